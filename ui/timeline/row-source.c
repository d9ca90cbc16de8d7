#include "timeline/row-source.h"

/* Rows that came and went during a zoom would be hard to follow, so they wait for it to end. */
enum { SETTLE_MS = 250 };

typedef struct {
    TlSession *session;
    TlPaneKind kind;
    TlRowsChanged changed;
    gpointer owner;
    TlRows *rows;
    gboolean stale, gave_busiest;
    guint timer;
    TlJob job;
} Source;

typedef struct {
    TlTrace *trace;
    TlQuery scope;
    TlPaneKind kind;
    gboolean wants_busiest;
    GArray *pinned, *involved;
    TlOverlays *overlays;
    char *text;
    TlRowOptions options;
    TlRows *rows;
    guint32 busiest;
} Request;

static void build_threads(Request *request)
{
    const TlTrace *trace = request->trace;
    g_autofree guint8 *chosen = tl_query_threads(&request->scope, trace);
    request->options.chosen = chosen;
    request->options.text = request->text;
    request->rows = tl_lay_out_threads(trace, request->overlays, &request->options);
    if (request->wants_busiest)
        request->busiest = tl_trace_process(trace, tl_follow_busiest_process(trace))->leader;
}

static void build(gpointer data, GCancellable *cancellable)
{
    Request *request = data;
    if (request->kind == TL_PANE_THREADS) {
        build_threads(request);
    } else if (request->kind == TL_PANE_PINNED) {
        request->rows = tl_lay_out_pinned(request->trace, request->overlays, request->involved,
                                          request->pinned);
    } else {
        g_autofree guint8 *chosen = tl_query_lanes(&request->scope, request->trace);
        request->rows = tl_lay_out_lanes(request->trace, request->overlays, chosen);
    }
}

static void rebuild(Source *source);

static void deliver(gpointer owner, gpointer data)
{
    Source *source = owner;
    const Request *request = data;
    g_clear_pointer(&source->rows, tl_rows_unref);
    source->rows = tl_rows_ref(request->rows);
    source->gave_busiest |= request->wants_busiest;
    source->changed(source->owner, source->rows, request->busiest);
    if (source->stale)
        rebuild(source);
}

static void clear_request(gpointer data)
{
    Request *request = data;
    tl_rows_unref(request->rows);
    g_array_unref(request->pinned);
    g_array_unref(request->involved);
    tl_overlays_unref(request->overlays);
    g_array_unref(request->options.folded);
    g_free(request->text);
    tl_query_clear(&request->scope);
    tl_trace_unref(request->trace);
}

static void rebuild(Source *source)
{
    static const TlJobClass class = {build, deliver, clear_request};
    const TlSession *session = source->session;
    source->stale = tl_job_is_running(&source->job);
    if (source->stale)
        return;
    Request *request = g_new(Request, 1);
    *request = (Request){
        .trace = tl_trace_ref(session->trace),
        .scope = tl_session_query(session, TRUE),
        .kind = source->kind,
        .pinned = g_array_copy(session->rows.pinned),
        .involved = g_array_copy(session->rows.involved),
        .overlays = tl_overlays_ref(session->overlays.shown),
        .wants_busiest =
            source->kind == TL_PANE_THREADS && !source->gave_busiest && session->trace->complete,
        .text = g_strdup(session->rows.text),
        .options = {.range = session->visible,
                    .active_only = session->rows.active_only,
                    .flat = session->rows.flat,
                    .order = session->rows.order,
                    .root = session->rows.root,
                    .kept = session->focus.thread,
                    .folded = g_array_copy(session->rows.folded)},
    };
    tl_job_start(&source->job, &class, source, request);
}

static gboolean on_settled(gpointer data)
{
    Source *source = data;
    source->timer = 0;
    rebuild(source);
    return G_SOURCE_REMOVE;
}

static void clear_source(gpointer data)
{
    Source *source = data;
    tl_job_cancel(&source->job);
    g_clear_handle_id(&source->timer, g_source_remove);
    g_clear_pointer(&source->rows, tl_rows_unref);
}

static void on_changed(gpointer data, TlChanges changes)
{
    Source *source = data;
    const TlSession *session = source->session;
    if (!session->trace) {
        clear_source(source);
        source->gave_busiest = FALSE;
        source->changed(source->owner, NULL, TL_NOBODY);
    } else if (changes == TL_CHANGED_VISIBLE) {
        g_clear_handle_id(&source->timer, g_source_remove);
        if (session->rows.active_only || session->rows.order == TL_ROW_ORDER_CPU_TIME)
            source->timer = g_timeout_add(SETTLE_MS, on_settled, source);
    } else if (changes != TL_CHANGED_FOCUS ||
               (session->focus.thread &&
                (!source->rows || tl_rows_find_thread(source->rows, session->focus.thread) < 0))) {
        rebuild(source);
    }
}

void tl_row_source_add(TlSession *session, TlPaneKind kind, TlRowsChanged changed, gpointer owner)
{
    Source *source = tl_session_new_part(session, sizeof *source, clear_source);
    *source = (Source){session, kind, changed, owner};
    static const TlChanges causes[] = {
        [TL_PANE_LANES] = TL_CHANGED_SCOPE | TL_CHANGED_BANDS,
        [TL_PANE_PINNED] = TL_CHANGED_ROWS,
        [TL_PANE_THREADS] =
            TL_CHANGED_SCOPE | TL_CHANGED_VISIBLE | TL_CHANGED_ROWS | TL_CHANGED_FOCUS,
    };
    tl_session_watch(session, TL_CHANGED_TRACE | causes[kind], on_changed, source);
}

/* The set's length if it is no member. */
static guint place_in(GArray *set, guint32 member)
{
    guint place = 0;
    while (place < set->len && *TL_AT(set, guint32, place) != member)
        place++;
    return place;
}

static gboolean has(GArray *set, guint32 member)
{
    return place_in(set, member) < set->len;
}

gboolean tl_rows_is_pinned(const TlSession *session, guint32 thread)
{
    return has(session->rows.pinned, thread) || has(session->rows.involved, thread);
}

static void toggle(TlSession *session, GArray *set, guint32 member)
{
    guint place = place_in(set, member);
    if (place < set->len)
        g_array_remove_index(set, place);
    else
        g_array_append_val(set, member);
    tl_session_announce(session, TL_CHANGED_ROWS);
}

void tl_rows_toggle_pin(TlSession *session, int unused)
{
    if (session->focus.thread)
        toggle(session, session->rows.pinned, session->focus.thread);
}

void tl_rows_toggle_fold(TlSession *session, guint32 thread)
{
    toggle(session, session->rows.folded, tl_trace_thread(session->trace, thread)->process);
}

void tl_rows_restrict(TlSession *session, int to_process)
{
    session->rows.root =
        to_process ? tl_trace_thread(session->trace, session->focus.thread)->process : TL_NOBODY;
    if (!to_process) {
        g_clear_pointer(&session->scope.pids, g_array_unref);
        g_clear_pointer(&session->scope.tids, g_array_unref);
        g_clear_pointer(&session->scope.cpus, g_array_unref);
    }
    tl_session_announce(session, TL_CHANGED_SCOPE);
}

void tl_rows_fold_all(TlSession *session, int fold)
{
    g_array_set_size(session->rows.folded, 0);
    for (guint32 process = TL_FIRST_TASK; fold && process < session->trace->processes->len;
         process++)
        if (tl_trace_process(session->trace, process)->n_threads > 1)
            g_array_append_val(session->rows.folded, process);
    tl_session_announce(session, TL_CHANGED_ROWS);
}
