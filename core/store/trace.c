#include "store/trace.h"

#include "base/error.h"
#include "base/text.h"

#include <malloc.h>

#include <glib/gi18n.h>

static const gsize arrays[] = {
    offsetof(TlTrace, threads),  offsetof(TlTrace, processes),  offsetof(TlTrace, programs),
    offsetof(TlTrace, actors),   offsetof(TlTrace, interrupts), offsetof(TlTrace, tracks),
    offsetof(TlTrace, findings), offsetof(TlTrace, blocks),     offsetof(TlTrace, class_counts),
    offsetof(TlTrace, channels), offsetof(TlTrace, mappings),   offsetof(TlTrace, clocks),
    offsetof(TlTrace, groups),
};

TlTrace *tl_trace_new(TlCatalog *catalog, TlStoreFile *file)
{
    TlTrace *trace = g_atomic_rc_box_new0(TlTrace);
    *trace = (TlTrace){
        .catalog = tl_catalog_ref(catalog),
        .file = tl_store_file_ref(file),
        .n_classes = 1,
        .threads = TL_ARRAY_NEW(TlThread),
        .processes = TL_ARRAY_NEW(TlProcess),
        .programs = TL_ARRAY_NEW(TlProgram),
        .actors = TL_ARRAY_NEW(TlActor),
        .interrupts = TL_ARRAY_NEW(TlInterrupt),
        .mappings = TL_ARRAY_NEW(TlMapping),
        .clocks = TL_ARRAY_NEW(TlHostClock),
        .tracks = TL_ARRAY_NEW(TlTrack),
        .findings = TL_ARRAY_NEW(TlFinding),
        .blocks = TL_ARRAY_NEW(TlLogBlock),
        .groups = TL_ARRAY_NEW(TlLogGroup),
        .class_counts = g_array_set_size(TL_ARRAY_NEW(guint64), 1),
        .channels = g_array_set_size(TL_ARRAY_NEW(TlChannelTotals), catalog->channels->len),
    };
    for (guint32 i = 0; i < TL_FIRST_TASK; i++) {
        const char *name = tl_intern_string(i == TL_IDLE ? "idle" : "");
        gint32 id = i == TL_IDLE ? 0 : -1;
        TL_APPEND(trace->threads, TlThread, .name = name, .birth = TL_UNKNOWN, .end = TL_UNKNOWN,
                  .earliest = -TL_MAX_TIME, .tid = id, .first_tid = id, .process = i, .actor = i);
        TL_APPEND(trace->processes, TlProcess, .birth = TL_UNKNOWN, .pid = id, .ppid = -1,
                  .leader = i);
        TL_APPEND(trace->actors, TlActor, .name = name, .since = -TL_MAX_TIME, .tid = id,
                  .thread = i);
    }
    TL_APPEND(trace->programs, TlProgram, .begin = TL_UNKNOWN);
    TL_APPEND(trace->interrupts, TlInterrupt, .name = tl_intern_string("interrupt"));
    return trace;
}

TlTrace *tl_trace_snapshot(TlTrace *trace)
{
    g_assert(!trace->track_memory);
    trace->sharing = trace->sharing ?: g_atomic_rc_box_alloc(1);
    TlTrace *copy = (g_atomic_rc_box_dup)(sizeof *trace, trace);
    (void)g_atomic_rc_box_acquire(copy->sharing);
    tl_catalog_ref(copy->catalog);
    tl_store_file_ref(copy->file);
    copy->identity = g_strdup(trace->identity);
    copy->cache_key = NULL;
    copy->analyses = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(arrays); i++) {
        GArray **array = &G_STRUCT_MEMBER(GArray *, copy, arrays[i]);
        *array = g_array_copy(*array);
    }
    TL_FOREACH (TlThread, thread, trace->threads)
        tl_track_share(&thread->track);
    TL_FOREACH (TlTrack, track, trace->tracks)
        tl_track_share(track);
    return copy;
}

/* What only snapshots held lies in small holes all over the heap, which no query would fill. */
static void trim_heap(gpointer unused)
{
    malloc_trim(0);
}

void tl_trace_end_sharing(TlTrace *trace)
{
    if (trace->sharing)
        g_atomic_rc_box_release_full(g_steal_pointer(&trace->sharing), trim_heap);
}

TlTrace *tl_trace_ref(const TlTrace *trace)
{
    return g_atomic_rc_box_acquire((TlTrace *)trace);
}

static void clear_tracks(TlTrace *trace)
{
    TL_FOREACH (TlThread, thread, trace->threads)
        tl_track_clear(&thread->track);
    TL_FOREACH (TlTrack, track, trace->tracks)
        tl_track_clear(track);
}

static void clear_trace(gpointer data)
{
    TlTrace *trace = data;
    if (!trace->track_memory)
        clear_tracks(trace);
    g_free(trace->track_memory);
    for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(G_STRUCT_MEMBER(GArray *, trace, arrays[i]));
    g_free(trace->identity);
    g_free(trace->cache_key);
    g_clear_pointer(&trace->analyses, g_ptr_array_unref);
    tl_store_file_unref(trace->file);
    tl_catalog_unref(trace->catalog);
    tl_trace_end_sharing(trace);
}

void tl_trace_unref(TlTrace *trace)
{
    g_atomic_rc_box_release_full(trace, clear_trace);
}

static TlJump jump_of_actor(const TlTrace *trace, guint32 index)
{
    return tl_trace_actor(trace, index)->jump;
}

static TlJump jump_of_program(const TlTrace *trace, guint32 index)
{
    return tl_trace_program(trace, index)->jump;
}

/* Two jumps of one length that follow each other are joined into one. */
static TlJump jump_after(const TlTrace *trace, guint32 previous,
                         TlJump (*jump_of)(const TlTrace *trace, guint32 index))
{
    if (!previous)
        return (TlJump){0};
    TlJump near = jump_of(trace, previous), far = jump_of(trace, near.to);
    gboolean joins = far.to && near.depth - far.depth == far.depth - jump_of(trace, far.to).depth;
    return (TlJump){.to = joins ? far.to : previous, .depth = near.depth + 1};
}

guint32 tl_trace_add_actor(TlTrace *trace, TlActor actor)
{
    actor.jump = jump_after(trace, actor.previous, jump_of_actor);
    return g_array_append_val(trace->actors, actor)->len - 1;
}

guint32 tl_trace_add_program(TlTrace *trace, TlProgram program)
{
    program.jump = jump_after(trace, program.previous, jump_of_program);
    return g_array_append_val(trace->programs, program)->len - 1;
}

gboolean tl_trace_check(const TlTrace *trace, GError **error)
{
    return !tl_store_file_is_damaged(trace->file) ||
           tl_fail(error, TL_ERROR_STORE, _("the trace's store in the cache is damaged"));
}

TlRange tl_thread_life(const TlTrace *trace, const TlThread *thread)
{
    return tl_trace_clip(
        trace, (TlRange){thread->earliest, thread->end == TL_UNKNOWN ? TL_MAX_TIME : thread->end});
}

TlTotals tl_thread_totals(const TlTrace *trace, const TlThread *thread, TlRange range)
{
    return tl_track_totals(&thread->track, trace->file,
                           tl_range_clip(range, tl_thread_life(trace, thread)));
}

const TlActor *tl_thread_actor_at(const TlTrace *trace, const TlThread *thread, gint64 time)
{
    const TlActor *actor = tl_trace_actor(trace, thread->actor);
    while (actor->since > time && actor->previous) {
        const TlActor *far = tl_trace_actor(trace, actor->jump.to);
        actor = actor->jump.to && far->since > time ? far : tl_trace_actor(trace, actor->previous);
    }
    return actor;
}

const char *tl_change_detail(const TlTrace *trace, const TlChange *change)
{
    if (change->state == TL_THREAD_INTERRUPTED)
        return tl_trace_interrupt(trace, change->subject)->name;
    return change->state == TL_THREAD_WOKEN ? NULL : tl_trace_class(trace, change->subject)->detail;
}

const char *tl_process_name(const TlTrace *trace, const TlProcess *process)
{
    return tl_trace_program(trace, process->program)->name
               ?: tl_trace_thread(trace, process->leader)->name;
}

guint32 tl_process_program_at(const TlTrace *trace, const TlProcess *process, gint64 time)
{
    guint32 index = process->program;
    while (tl_trace_program(trace, index)->begin > time) {
        const TlProgram *program = tl_trace_program(trace, index);
        guint32 far = program->jump.to;
        index = tl_trace_program(trace, far)->begin > time ? far : program->previous;
    }
    return index;
}

static int compare_lanes(gconstpointer first, gconstpointer second, gpointer data)
{
    const TlLane *lanes = data, *a = &lanes[*(const guint32 *)first],
                 *b = &lanes[*(const guint32 *)second];
    return a->host != b->host ? TL_COMPARE(a->host, b->host)
                              : TL_COMPARE((guint32)a->cpu, (guint32)b->cpu);
}

GArray *tl_trace_sorted_lanes(const TlTrace *trace)
{
    GArray *lanes = TL_ARRAY_NEW(guint32);
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        g_array_append_val(lanes, lane);
    g_array_sort_with_data(lanes, compare_lanes, trace->catalog->lanes);
    return lanes;
}

const char *tl_trace_lane_name(const TlTrace *trace, guint32 lane)
{
    if (lane >= trace->tracks->len)
        return "";
    const TlLane *place = &trace->catalog->lanes[lane];
    const char *name = place->cpu < 0 ? place->stream : tl_intern_printf("CPU %d", place->cpu);
    const char *host = tl_catalog_host(trace->catalog, place->host)->name;
    return trace->catalog->hosts->len > 1 && *host ? tl_intern_printf("%s %s", host, name) : name;
}

/* The instant nearest to the trace that has this local time of day. */
static gboolean parse_time_of_day(const TlTrace *trace, const char *text, gint64 *time)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    guint64 hour, minute;
    gint64 ns;
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_local(trace->start / TL_SECOND);
    if (!start || g_strv_length(parts) != 3 ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, 23, &hour, NULL) ||
        !g_ascii_string_to_unsigned(parts[1], 10, 0, 59, &minute, NULL) ||
        !tl_duration_parse(parts[2], TL_SECOND, &ns) || ns < 0 || ns >= 61 * TL_SECOND)
        return FALSE;
    gint64 minutes = ((gint64)hour - g_date_time_get_hour(start)) * 60 + (gint64)minute -
                     g_date_time_get_minute(start);
    *time =
        (g_date_time_to_unix(start) - g_date_time_get_second(start) + minutes * 60) * TL_SECOND +
        ns;
    gint64 next_day = *time + 86400 * TL_SECOND;
    if (*time < trace->start && next_day - trace->end < trace->start - *time)
        *time = next_day;
    return TRUE;
}

gboolean tl_trace_parse_time(const TlTrace *trace, const char *text, gint64 *time, GError **error)
{
    gint64 ns;
    if (text[0] == '@' && tl_duration_parse(text + 1, TL_SECOND, &ns)) {
        /* Other tools print seconds since the epoch; the two readings are decades apart. */
        gint64 on_clock = CLAMP(ns + trace->clock_offset, -TL_MAX_TIME, TL_MAX_TIME);
        *time = ABS(ns - trace->start) < ABS(on_clock - trace->start) ? ns : on_clock;
        return TRUE;
    }
    if (tl_duration_parse(text, 1, &ns)) {
        *time = CLAMP(trace->start + ns, -TL_MAX_TIME, TL_MAX_TIME);
        return TRUE;
    }
    return parse_time_of_day(trace, text, time) ||
           tl_fail(error, TL_ERROR_USAGE,
                   _("“%s” is not a time; write 1.5s, 200ms, whole nanoseconds, @205.868 or "
                     "17:20:09.5"),
                   text);
}

static int compare_spans(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlRange *)a)->begin, ((const TlRange *)b)->begin);
}

GArray *tl_trace_recorded_spans(const TlTrace *trace, guint32 host)
{
    const TlCatalog *catalog = trace->catalog;
    GArray *spans = TL_ARRAY_NEW(TlRange);
    for (guint i = 0; i < catalog->recordings->len; i++)
        TL_APPEND(spans, TlRange, TL_MAX_TIME, -TL_MAX_TIME);
    for (guint i = 0; trace->complete && i < trace->channels->len; i++) {
        const TlChannelTotals *totals = TL_AT(trace->channels, TlChannelTotals, i);
        guint32 recording = tl_catalog_channel(catalog, i)->recording;
        TlRange *span = TL_AT(spans, TlRange, recording);
        if (totals->events && tl_catalog_recording(catalog, recording)->host == host)
            *span = (TlRange){MIN(span->begin, totals->first), MAX(span->end, totals->last)};
    }
    g_array_sort(spans, compare_spans);
    guint kept = 0;
    TL_FOREACH (TlRange, span, spans) {
        TlRange *last = kept ? TL_AT(spans, TlRange, kept - 1) : NULL;
        if (last && span->begin <= last->end)
            last->end = MAX(last->end, span->end);
        else if (span->begin <= span->end)
            *TL_AT(spans, TlRange, kept++) = *span;
    }
    return g_array_set_size(spans, kept);
}
