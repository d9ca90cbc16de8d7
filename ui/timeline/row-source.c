#include "timeline/row-source.h"

#include "views/widgets.h"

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
        .trace = tl_trace_ref(tl_session_get_trace(session)),
        .scope = tl_document_query(session->document),
        .kind = source->kind,
        .pinned = g_array_copy(tl_row_settings_get_pinned(session->rows)),
        .involved = g_array_copy(tl_selection_get_involved(session->selection)),
        .overlays = tl_overlays_ref(tl_overlay_builder_get_shown(session->overlays)),
        .wants_busiest = source->kind == TL_PANE_THREADS && !source->gave_busiest &&
                         tl_session_get_trace(session)->complete,
        .text = g_strdup(tl_row_settings_get_text(session->rows)),
        .options = {.range = tl_viewport_get_range(session->viewport),
                    .active_only = tl_row_settings_get_active_only(session->rows),
                    .flat = tl_row_settings_get_flat(session->rows),
                    .order = tl_row_settings_get_order(session->rows),
                    .root = tl_row_settings_get_root(session->rows),
                    .kept = tl_selection_get_focus(session->selection).thread,
                    .folded = g_array_copy(tl_row_settings_get_folded(session->rows))},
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

static void on_changed(Source *source)
{
    if (tl_session_get_trace(source->session)) {
        rebuild(source);
        return;
    }
    clear_source(source);
    source->gave_busiest = FALSE;
    source->changed(source->owner, NULL, TL_NOBODY);
}

static void on_moved(Source *source)
{
    const TlSession *session = source->session;
    g_clear_handle_id(&source->timer, g_source_remove);
    if (tl_row_settings_get_active_only(session->rows) ||
        tl_row_settings_get_order(session->rows) == TL_ROW_ORDER_CPU_TIME)
        source->timer = g_timeout_add(SETTLE_MS, on_settled, source);
}

static void on_focus_changed(Source *source)
{
    guint32 thread = tl_selection_get_focus(source->session->selection).thread;
    if (thread && (!source->rows || tl_rows_find_thread(source->rows, thread) < 0))
        rebuild(source);
}

void tl_row_source_add(GtkWidget *widget, TlSession *session, TlPaneKind kind,
                       TlRowsChanged changed, gpointer owner)
{
    Source *source = g_malloc0(sizeof *source);
    *source = (Source){session, kind, changed, owner};
    tl_widget_own(widget, session, source, clear_source);
    tl_widget_follow(widget, session->document, "notify::trace", G_CALLBACK(on_changed), source);
    if (kind != TL_PANE_PINNED)
        tl_widget_follow(widget, session->document, "scope-changed", G_CALLBACK(on_changed),
                         source);
    tl_widget_follow(widget, session->overlays, "notify::shown", G_CALLBACK(on_changed), source);
    if (kind != TL_PANE_LANES) {
        tl_widget_follow(widget, session->rows, "notify", G_CALLBACK(on_changed), source);
        tl_widget_follow(widget, session->selection, "notify::involved", G_CALLBACK(on_changed),
                         source);
    }
    if (kind == TL_PANE_THREADS) {
        tl_widget_follow(widget, session->viewport, "moved", G_CALLBACK(on_moved), source);
        tl_widget_follow(widget, session->selection, "notify::focus", G_CALLBACK(on_focus_changed),
                         source);
    }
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
    return has(tl_row_settings_get_pinned(session->rows), thread) ||
           has(tl_selection_get_involved(session->selection), thread);
}

void tl_rows_toggle_pin(TlSession *session, int unused)
{
    if (tl_selection_get_focus(session->selection).thread)
        tl_row_settings_toggle_pin(session->rows,
                                   tl_selection_get_focus(session->selection).thread);
}

void tl_rows_toggle_fold(TlSession *session, guint32 thread)
{
    tl_row_settings_toggle_fold(session->rows,
                                tl_trace_thread(tl_session_get_trace(session), thread)->process);
}

void tl_rows_restrict(TlSession *session, int to_process)
{
    guint32 root = to_process ? tl_trace_thread(tl_session_get_trace(session),
                                                tl_selection_get_focus(session->selection).thread)
                                    ->process
                              : TL_NOBODY;
    g_object_set(session->rows, "root", root, NULL);
    if (!to_process)
        tl_document_widen_scope(session->document);
}

void tl_rows_fold_all(TlSession *session, int fold)
{
    tl_row_settings_fold_all(session->rows, fold);
}
