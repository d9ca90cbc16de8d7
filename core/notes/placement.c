#include "notes/placement.h"

#include "store/log.h"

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

/* The recordings of one boot all take the time of day from whichever was opened first. */
static gint64 time_of_boot(const TlTrace *trace, const TlRecording *recording)
{
    const TlHost *host = tl_catalog_host(trace->catalog, recording->host);
    return host->boot && *host->boot ? host->clock_offset : 0;
}

gint64 tl_clock_reading(const TlTrace *trace, guint recording, gint64 instant)
{
    const TlRecording *described = tl_catalog_recording(trace->catalog, recording);
    return tl_instant_add(tl_recording_own_time(described, instant),
                          -time_of_boot(trace, described));
}

gint64 tl_instant_of_reading(const TlTrace *trace, guint recording, gint64 reading)
{
    const TlRecording *described = tl_catalog_recording(trace->catalog, recording);
    return tl_recording_shown_time(described,
                                   tl_instant_add(reading, time_of_boot(trace, described)));
}

/* Between the time since the start of the trace and a recording's own clock. */
typedef gint64 (*Conversion)(const TlTrace *trace, guint recording, gint64 time);

static gint64 to_clock(const TlTrace *trace, guint recording, gint64 since_start)
{
    return tl_clock_reading(trace, recording, tl_instant_add(trace->start, since_start));
}

static gint64 from_clock(const TlTrace *trace, guint recording, gint64 reading)
{
    return tl_instant_add(tl_instant_of_reading(trace, recording, reading), -trace->start);
}

static TlRange convert_range(Conversion convert, const TlTrace *trace, guint recording,
                             TlRange range)
{
    return (TlRange){convert(trace, recording, range.begin), convert(trace, recording, range.end)};
}

static TlLastView convert_view(Conversion convert, const TlTrace *trace, guint recording,
                               TlLastView view)
{
    view.visible = convert_range(convert, trace, recording, view.visible);
    view.selection = convert_range(convert, trace, recording, view.selection);
    if (view.cursor != TL_UNKNOWN)
        view.cursor = convert(trace, recording, view.cursor);
    return view;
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

static void name_recording(TlNotesFile *file, const TlTrace *trace, guint recording)
{
    const char *identity = tl_catalog_recording(trace->catalog, recording)->identity;
    if (!tl_notes_file_start(file, identity))
        TL_APPEND(file->starts, TlRecordingStart, .recording = identity,
                  .time = to_clock(trace, recording, 0));
}

void tl_notes_file_put_mark(TlNotesFile *file, const TlTrace *trace, const TlMark *mark)
{
    int recording = tl_recording_with_identity(trace, mark->recording);
    g_return_if_fail(recording >= 0);
    TlMark stored = *mark;
    name_recording(file, trace, recording);
    stored.when = convert_range(to_clock, trace, recording, mark->when);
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
    name_recording(file, trace, recording);
    TlLastView stored = convert_view(to_clock, trace, recording, *view);
    stored.thread = TL_NOBODY;
    tl_notes_put_view(file->notes, &stored);
    file->view_recording = tl_catalog_recording(trace->catalog, recording)->identity;
    file->thread.id = thread ? thread->first_tid : 0;
    file->thread.birth = thread && thread->birth != TL_UNKNOWN
                             ? tl_clock_reading(trace, recording, thread->birth)
                             : TL_UNKNOWN;
}

gboolean tl_stored_mark_place(const TlMark *stored, const TlTrace *trace, TlMark *mark)
{
    int recording = tl_recording_with_identity(trace, stored->recording);
    if (recording < 0)
        return FALSE;
    *mark = *stored;
    mark->when = convert_range(from_clock, trace, recording, stored->when);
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
    *view = convert_view(from_clock, trace, recording, file->notes->view);
    gint64 birth = file->thread.birth;
    if (birth != TL_UNKNOWN)
        birth = tl_instant_of_reading(trace, recording, birth);
    gint64 about = view->cursor == TL_UNKNOWN ? view->visible.begin : view->cursor;
    if (file->thread.id > 0)
        view->thread = find_thread(trace, tl_catalog_recording(trace->catalog, recording)->host,
                                   file->thread.id, birth, tl_instant_add(trace->start, about));
    return tl_trace_overlaps(trace, view->visible);
}
