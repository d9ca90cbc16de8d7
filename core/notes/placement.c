#include "notes/placement.h"

#include "store/log.h"

gint64 tl_instant_add(gint64 instant, gint64 by)
{
    gint64 sum;
    if (__builtin_add_overflow(instant, by, &sum))
        sum = by < 0 ? -TL_MAX_TIME : TL_MAX_TIME;
    return CLAMP(sum, -TL_MAX_TIME, TL_MAX_TIME);
}

TlRange tl_range_moved(TlRange range, gint64 by)
{
    return (TlRange){tl_instant_add(range.begin, by), tl_instant_add(range.end, by)};
}

TlLastView tl_view_moved(const TlLastView *view, gint64 by)
{
    TlLastView moved = *view;
    moved.visible = tl_range_moved(view->visible, by);
    moved.selection = tl_range_moved(view->selection, by);
    if (view->cursor != TL_UNKNOWN)
        moved.cursor = tl_instant_add(view->cursor, by);
    return moved;
}

int tl_recording_with_identity(const TlTrace *trace, const char *identity)
{
    for (guint i = 0; i < trace->catalog->recordings->len; i++)
        if (tl_catalog_recording(trace->catalog, i)->identity == identity)
            return (int)i;
    return -1;
}

gint64 tl_recording_origin(const TlTrace *trace, guint recording)
{
    const TlRecording *described = tl_catalog_recording(trace->catalog, recording);
    const TlHost *host = tl_catalog_host(trace->catalog, described->host);
    /* The recordings of one boot all take the time of day from whichever was opened first. */
    return tl_instant_add(described->shift, host->boot && *host->boot ? host->clock_offset : 0);
}

/* The start of the trace on a recording's own clock. */
static gint64 start_on_clock(const TlTrace *trace, guint recording)
{
    return tl_instant_add(trace->start, -tl_recording_origin(trace, recording));
}

TlRange tl_recording_span(const TlTrace *trace, guint recording)
{
    TlRange span = {TL_MAX_TIME, -TL_MAX_TIME};
    for (guint i = 0; i < trace->channels->len; i++) {
        const TlChannelTotals *totals = TL_AT(trace->channels, TlChannelTotals, i);
        if (totals->events && tl_catalog_channel(trace->catalog, i)->recording == recording)
            span = (TlRange){MIN(span.begin, totals->first), MAX(span.end, totals->last)};
    }
    return span;
}

static gboolean is_on_host(const TlTrace *trace, guint recording, int host)
{
    return host == TL_ANY_HOST ||
           tl_catalog_recording(trace->catalog, recording)->host == (guint)host;
}

/* An event knows the name of its channel and its host, but not its recording. */
static int recording_of(const TlTrace *trace, const TlEvent *event)
{
    int host = (int)trace->catalog->lanes[event->lane].host;
    const char *name = tl_trace_class(trace, event->class_id)->channel;
    int found = -1;
    for (guint i = 0; i < trace->channels->len; i++) {
        const TlChannel *channel = tl_catalog_channel(trace->catalog, i);
        const TlChannelTotals *totals = TL_AT(trace->channels, TlChannelTotals, i);
        if (!is_on_host(trace, channel->recording, host) || event->time < totals->first ||
            event->time > totals->last)
            continue;
        found = (int)channel->recording;
        if (g_strcmp0(channel->name, name) == 0)
            break;
    }
    return found;
}

int tl_recording_of_event(const TlTrace *trace, gint64 instant, int host)
{
    g_auto(TlLogReader) log = {.trace = trace};
    const TlEvent *event;
    for (guint64 position = tl_log_find(&log, instant);
         (event = tl_log_event(&log, position)) && event->time == instant; position++) {
        int recording = recording_of(trace, event);
        if (recording >= 0 && is_on_host(trace, recording, host))
            return recording;
    }
    return -1;
}

int tl_recording_at(const TlTrace *trace, gint64 instant, int host)
{
    guint count = trace->catalog->recordings->len;
    if (count <= 1)
        return (int)count - 1;
    int best = tl_recording_of_event(trace, instant, host);
    if (best >= 0)
        return best;
    gint64 best_distance = G_MAXINT64;
    gboolean best_is_kernel = FALSE;
    for (guint i = 0; i < count; i++) {
        if (!is_on_host(trace, i, host))
            continue;
        TlRange span = tl_recording_span(trace, i);
        gint64 distance =
            MAX(MAX(tl_instant_add(span.begin, -instant), tl_instant_add(instant, -span.end)), 0);
        gboolean is_kernel = g_str_equal(tl_catalog_recording(trace->catalog, i)->domain, "kernel");
        if (distance < best_distance || (distance == best_distance && is_kernel > best_is_kernel)) {
            best = (int)i;
            best_distance = distance;
            best_is_kernel = is_kernel;
        }
    }
    return MAX(best, 0);
}

gboolean tl_trace_overlaps(const TlTrace *trace, TlRange when)
{
    return when.end >= 0 && when.begin <= tl_range_length(tl_trace_everything(trace));
}

void tl_mark_attach(TlMark *mark, const TlTrace *trace, int host)
{
    int recording = tl_recording_at(trace, tl_instant_add(trace->start, mark->when.begin), host);
    mark->recording =
        recording < 0 ? NULL : tl_catalog_recording(trace->catalog, recording)->identity;
}

/* Returns the start of the trace on that recording's clock. */
static gint64 name_recording(TlNotesFile *file, const TlTrace *trace, guint recording)
{
    const char *identity = tl_catalog_recording(trace->catalog, recording)->identity;
    gint64 start = start_on_clock(trace, recording);
    if (!tl_notes_file_start(file, identity))
        TL_APPEND(file->starts, TlRecordingStart, .recording = identity, .time = start);
    return start;
}

void tl_notes_file_put_mark(TlNotesFile *file, const TlTrace *trace, const TlMark *mark)
{
    int recording = tl_recording_with_identity(trace, mark->recording);
    g_return_if_fail(recording >= 0);
    TlMark stored = *mark;
    stored.when = tl_range_moved(mark->when, name_recording(file, trace, recording));
    tl_notes_put_mark(file->notes, &stored);
}

void tl_notes_file_put_view(TlNotesFile *file, const TlTrace *trace, const TlLastView *view)
{
    const TlThread *thread = view->thread >= TL_FIRST_TASK && view->thread < trace->threads->len
                                 ? tl_trace_thread(trace, view->thread)
                                 : NULL;
    gint64 about = view->cursor == TL_UNKNOWN ? view->visible.begin : view->cursor;
    int recording = tl_recording_at(trace, tl_instant_add(trace->start, about),
                                    thread ? (int)thread->host : TL_ANY_HOST);
    if (recording < 0)
        return;
    TlLastView stored = tl_view_moved(view, name_recording(file, trace, recording));
    stored.thread = TL_NOBODY;
    tl_notes_put_view(file->notes, &stored);
    file->view_recording = tl_catalog_recording(trace->catalog, recording)->identity;
    file->thread.id = thread ? thread->first_tid : 0;
    file->thread.birth = thread && thread->birth != TL_UNKNOWN
                             ? tl_instant_add(thread->birth, -tl_recording_origin(trace, recording))
                             : TL_UNKNOWN;
}

gboolean tl_stored_mark_place(const TlMark *stored, const TlTrace *trace, TlMark *mark)
{
    int recording = tl_recording_with_identity(trace, stored->recording);
    if (recording < 0)
        return FALSE;
    *mark = *stored;
    mark->when = tl_range_moved(stored->when, -start_on_clock(trace, recording));
    return tl_trace_overlaps(trace, mark->when);
}

/* Whether a birth is known depends on which chunks are open, so an unknown one matches any. Among
 * several lives of the id, the one that was alive at @instant is then preferred. */
static guint32 find_thread(const TlTrace *trace, guint32 host, gint64 id, gint64 birth,
                           gint64 instant)
{
    guint32 best = TL_NOBODY;
    int best_score = -1;
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(trace, i);
        gboolean same_birth = thread->birth == birth;
        if (thread->host != host || thread->first_tid != id ||
            !(same_birth || thread->birth == TL_UNKNOWN || birth == TL_UNKNOWN))
            continue;
        int score = 2 * same_birth + tl_range_contains(tl_thread_life(trace, thread), instant);
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

gboolean tl_stored_view_place(const TlNotesFile *file, const TlTrace *trace, TlLastView *view)
{
    int recording = tl_recording_with_identity(trace, file->view_recording);
    if (recording < 0 || !tl_notes_has_view(file->notes))
        return FALSE;
    *view = tl_view_moved(&file->notes->view, -start_on_clock(trace, recording));
    gint64 birth = file->thread.birth;
    if (birth != TL_UNKNOWN)
        birth = tl_instant_add(birth, tl_recording_origin(trace, recording));
    gint64 about = view->cursor == TL_UNKNOWN ? view->visible.begin : view->cursor;
    if (file->thread.id > 0)
        view->thread = find_thread(trace, tl_catalog_recording(trace->catalog, recording)->host,
                                   file->thread.id, birth, tl_instant_add(trace->start, about));
    return tl_trace_overlaps(trace, view->visible);
}
