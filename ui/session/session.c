#include "session/session.h"

#include "session/keep.h"
#include "session/overlays.h"
#include "session/search.h"

enum { MANY_THREADS = 40, MAX_HISTORY = 200, SLIDE_PAUSE_US = 600000 };
/* Flame charts keep every call in memory, so a larger trace gets them only when asked. */
enum { MAX_CHARTED_EVENTS = 5000000 };

typedef struct {
    TlChanges changes;
    TlWatcher watcher;
    gpointer data;
} Watch;

typedef struct {
    gpointer data;
    GDestroyNotify clear;
} Part;

TlSession *tl_session_new(void)
{
    TlSession *session = g_new(TlSession, 1);
    *session = (TlSession){
        .focus = TL_NO_FOCUS,
        .moment = {TL_UNKNOWN, TL_UNKNOWN},
        .span_start = TL_UNKNOWN,
        .pointer = -1,
        .look.arrows = TRUE,
        .rows = {.pinned = TL_ARRAY_NEW(guint32),
                 .folded = TL_ARRAY_NEW(guint32),
                 .involved = TL_ARRAY_NEW(guint32)},
        .notes = {tl_notes_new(), tl_notes_new()},
        .history = {TL_ARRAY_NEW(TlRange), TL_ARRAY_NEW(TlRange)},
        .watchers = TL_ARRAY_NEW(Watch),
        .parts = TL_ARRAY_NEW(Part),
    };
    tl_session_start_keeping(session);
    tl_session_start_overlays(session);
    return session;
}

void tl_session_free(TlSession *session)
{
    g_array_set_size(session->watchers, 0);
    tl_job_cancel(&session->load.job);
    tl_session_set_trace(session, NULL);
    TL_FOREACH (Part, part, session->parts)
        if (part->clear)
            part->clear(part->data);
    TL_FOREACH (Part, part, session->parts)
        g_free(part->data);
    g_free(session->rows.text);
    g_free(session->search.text);
    g_free(session->load.error);
    g_strfreev(session->load.paths);
    tl_options_clear(&session->load.options);
    tl_notes_free(session->notes.all);
    tl_notes_free(session->notes.unsaved);
    GArray *arrays[] = {session->rows.pinned,  session->rows.folded,     session->rows.involved,
                        session->history.back, session->history.forward, session->watchers,
                        session->parts};
    for (guint i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(session);
}

void tl_session_watch(TlSession *session, TlChanges changes, TlWatcher watcher, gpointer data)
{
    TL_APPEND(session->watchers, Watch, changes, watcher, data);
}

gpointer tl_session_new_part(TlSession *session, gsize size, GDestroyNotify clear)
{
    gpointer data = g_malloc0(size);
    TL_APPEND(session->parts, Part, data, clear);
    return data;
}

void tl_session_announce(TlSession *session, TlChanges changes)
{
    TL_FOREACH (Watch, watch, session->watchers)
        if (watch->changes & changes)
            watch->watcher(watch->data, changes);
}

G_GNUC_PRINTF(3, 0)
static void announce_message(TlSession *session, gboolean stays, const char *format,
                             va_list arguments)
{
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    g_autofree char *message = g_utf8_make_valid(bytes, -1);
    session->message = message;
    session->message_stays = stays;
    tl_session_announce(session, TL_CHANGED_MESSAGE);
    session->message = NULL;
}

void tl_session_tell(TlSession *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    announce_message(session, FALSE, format, arguments);
    va_end(arguments);
}

void tl_session_warn(TlSession *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    announce_message(session, TRUE, format, arguments);
    va_end(arguments);
}

static TlRange fit_into_trace(const TlSession *session, TlRange range)
{
    TlRange all = tl_trace_everything(session->trace);
    gint64 length = MAX(MIN(tl_range_length(range), tl_range_length(all)), TL_MIN_VISIBLE_NS);
    gint64 begin = MAX(MIN(range.begin, all.end - length), all.begin);
    return (TlRange){begin, begin + length};
}

static void forget_trace(TlSession *session)
{
    tl_session_stop_keeping(session);
    tl_session_stop_search(session);
    tl_session_drop_overlays(session);
    tl_job_cancel(&session->seek);
    tl_query_clear(&session->scope);
    g_clear_pointer(&session->trace, tl_trace_unref);
    session->scope = (TlQuery){0};
    session->visible = session->selection = (TlRange){0};
    session->focus = TL_NO_FOCUS;
    session->span_start = TL_UNKNOWN;
    session->moment = (TlRange){TL_UNKNOWN, TL_UNKNOWN};
    session->rows.root = TL_NOBODY;
    g_array_set_size(session->rows.involved, 0);
    g_array_set_size(session->rows.pinned, 0);
    g_array_set_size(session->rows.folded, 0);
    g_array_set_size(session->history.back, 0);
    g_array_set_size(session->history.forward, 0);
    tl_session_announce(session, TL_CHANGED_TRACE | TL_CHANGED_NOTES | TL_CHANGED_SEARCH);
}

void tl_session_set_trace(TlSession *session, TlTrace *trace)
{
    if (!trace) {
        forget_trace(session);
        return;
    }
    gboolean showed_all =
        !session->trace ||
        tl_range_length(session->visible) >= tl_range_length(tl_trace_everything(session->trace));
    g_clear_pointer(&session->trace, tl_trace_unref);
    session->trace = trace;
    if (showed_all)
        session->visible = fit_into_trace(session, tl_trace_everything(trace));
    if (!session->rows.active_only_chosen)
        session->rows.active_only = trace->threads->len > MANY_THREADS;
    if (!session->rows.charts_chosen)
        session->rows.charts = trace->n_events <= MAX_CHARTED_EVENTS;
    tl_session_announce(session, TL_CHANGED_TRACE);
}

static void move_to(TlSession *session, TlRange range, gboolean new_step)
{
    range = fit_into_trace(session, range);
    if (range.begin == session->visible.begin && range.end == session->visible.end)
        return;
    if (new_step) {
        if (session->history.back->len == MAX_HISTORY)
            g_array_remove_index(session->history.back, 0);
        g_array_append_val(session->history.back, session->visible);
        g_array_set_size(session->history.forward, 0);
    }
    session->visible = range;
    tl_session_announce(session, TL_CHANGED_VISIBLE);
}

void tl_session_show(TlSession *session, TlRange range)
{
    session->history.last_move = 0;
    move_to(session, range, TRUE);
}

void tl_session_slide(TlSession *session, TlRange range)
{
    gint64 now = g_get_monotonic_time();
    move_to(session, range, now - session->history.last_move > SLIDE_PAUSE_US);
    session->history.last_move = now;
}

void tl_session_travel(TlSession *session, int direction)
{
    GArray *from = direction < 0 ? session->history.back : session->history.forward;
    GArray *to = direction < 0 ? session->history.forward : session->history.back;
    if (from->len == 0)
        return;
    g_array_append_val(to, session->visible);
    session->visible = *TL_AT(from, TlRange, from->len - 1);
    g_array_set_size(from, from->len - 1);
    session->history.last_move = 0;
    tl_session_announce(session, TL_CHANGED_VISIBLE);
}

void tl_session_select(TlSession *session, TlRange range)
{
    range = tl_range_clip(range, tl_trace_everything(session->trace));
    if (tl_range_length(range) == 0)
        range = (TlRange){0};
    if (range.begin == session->selection.begin && range.end == session->selection.end)
        return;
    session->selection = range;
    tl_session_announce(session, TL_CHANGED_SELECTION);
}

void tl_session_focus(TlSession *session, TlFocus focus)
{
    tl_job_cancel(&session->seek);
    session->focus = focus;
    if (focus.time != TL_UNKNOWN && !tl_range_contains(session->visible, focus.time)) {
        gint64 length = tl_range_length(session->visible);
        tl_session_slide(session,
                         (TlRange){focus.time - length / 2, focus.time - length / 2 + length});
    }
    tl_session_announce(session, TL_CHANGED_FOCUS);
}

static GArray *share_ids(GArray *ids)
{
    return ids ? g_array_ref(ids) : NULL;
}

TlQuery tl_session_query(const TlSession *session, gboolean whole_trace)
{
    TlQuery query = session->scope;
    query.range = whole_trace || tl_range_length(session->selection) == 0
                      ? tl_trace_everything(session->trace)
                      : session->selection;
    query.pids = share_ids(query.pids);
    query.tids = share_ids(query.tids);
    query.cpus = share_ids(query.cpus);
    query.arguments = tl_arguments_copy(session->load.options.arguments);
    return query;
}

TlScene *tl_session_scene(const TlSession *session, int width, int height, int scale)
{
    TlScene *scene = tl_scene_new(session->trace, session->visible, width);
    scene->hits = session->search.hits ? tl_hits_ref(session->search.hits) : NULL;
    scene->notes = tl_notes_copy(session->notes.all);
    scene->overlays = tl_overlays_ref(session->overlays.shown);
    scene->moment = session->moment;
    for (guint i = 0; i < MIN(session->rows.involved->len, TL_MAX_INVOLVED); i++)
        scene->involved[i] = *TL_AT(session->rows.involved, guint32, i);
    scene->palette = tl_palette(session->look.dark);
    scene->selection = session->selection;
    scene->cursor = session->focus.time;
    scene->thread = session->focus.thread;
    scene->lane = session->focus.lane;
    scene->height = height;
    scene->scale = CLAMP(scale, 1, 4);
    scene->clock = session->look.clock;
    scene->color_by_cpu = session->look.color_by_cpu;
    scene->arrows = session->look.arrows;
    return scene;
}
