#include "timeline/row-source.h"

/* Rows that came and went during a zoom would be hard to follow, so they wait for it to end. */
enum { SETTLE_MS = 250 };

struct _TlRowSource {
    GObject parent_instance;
    TlSession *session;
    TlPaneKind kind;
    TlRows *rows;
    gboolean stale, gave_busiest;
    guint timer;
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlRowSource, tl_row_source, G_TYPE_OBJECT)

static guint changed_signal;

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

static void rebuild(TlRowSource *self);

static void deliver(gpointer owner, gpointer data)
{
    TlRowSource *self = owner;
    const Request *request = data;
    g_clear_pointer(&self->rows, tl_rows_unref);
    self->rows = tl_rows_ref(request->rows);
    self->gave_busiest |= request->wants_busiest;
    g_signal_emit(self, changed_signal, 0, self->rows, request->busiest);
    if (self->stale)
        rebuild(self);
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

static void rebuild(TlRowSource *self)
{
    static const TlJobClass class = {.work = build, .done = deliver, .clear = clear_request};
    const TlSession *session = self->session;
    self->stale = tl_job_is_running(&self->job);
    if (self->stale)
        return;
    Request *request = g_new(Request, 1);
    *request = (Request){
        .trace = tl_trace_ref(tl_session_get_trace(session)),
        .scope = tl_document_query(session->document),
        .kind = self->kind,
        .pinned = g_array_copy(tl_row_settings_get_pinned(session->rows)),
        .involved = g_array_copy(tl_selection_get_involved(session->selection)),
        .overlays = tl_overlays_ref(tl_overlay_builder_get_shown(session->overlays)),
        .wants_busiest = self->kind == TL_PANE_THREADS && !self->gave_busiest &&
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
    tl_job_start(&self->job, &class, self, request);
}

static gboolean on_settled(gpointer data)
{
    TlRowSource *self = data;
    self->timer = 0;
    rebuild(self);
    return G_SOURCE_REMOVE;
}

static void forget_rows(TlRowSource *self)
{
    tl_job_cancel(&self->job);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_pointer(&self->rows, tl_rows_unref);
}

static void on_changed(TlRowSource *self)
{
    if (tl_session_get_trace(self->session)) {
        rebuild(self);
        return;
    }
    forget_rows(self);
    self->gave_busiest = FALSE;
    g_signal_emit(self, changed_signal, 0, NULL, TL_NOBODY);
}

static void on_moved(TlRowSource *self)
{
    const TlSession *session = self->session;
    g_clear_handle_id(&self->timer, g_source_remove);
    if (tl_row_settings_get_active_only(session->rows) ||
        tl_row_settings_get_order(session->rows) == TL_ROW_ORDER_CPU_TIME)
        self->timer = g_timeout_add(SETTLE_MS, on_settled, self);
}

static void on_focus_changed(TlRowSource *self)
{
    guint32 thread = tl_selection_get_focus(self->session->selection).thread;
    if (thread && (!self->rows || tl_rows_find_thread(self->rows, thread) < 0))
        rebuild(self);
}

static void dispose(GObject *object)
{
    TlRowSource *self = TL_ROW_SOURCE(object);
    forget_rows(self);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(tl_row_source_parent_class)->dispose(object);
}

static void tl_row_source_class_init(TlRowSourceClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    changed_signal = g_signal_new("changed", TL_TYPE_ROW_SOURCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_UINT);
}

static void tl_row_source_init(TlRowSource *self)
{
}

static void follow(TlRowSource *self, gpointer source, const char *signal,
                   void (*handler)(TlRowSource *))
{
    g_signal_connect_object(source, signal, G_CALLBACK(handler), self, G_CONNECT_SWAPPED);
}

TlRowSource *tl_row_source_new(TlSession *session, TlPaneKind kind)
{
    TlRowSource *self = g_object_new(TL_TYPE_ROW_SOURCE, NULL);
    self->session = g_object_ref(session);
    self->kind = kind;
    follow(self, session->document, "notify::trace", on_changed);
    follow(self, session->overlays, "notify::shown", on_changed);
    if (kind != TL_PANE_PINNED)
        follow(self, session->document, "scope-changed", on_changed);
    if (kind != TL_PANE_LANES) {
        follow(self, session->rows, "notify", on_changed);
        follow(self, session->selection, "notify::involved", on_changed);
    }
    if (kind == TL_PANE_THREADS) {
        follow(self, session->viewport, "moved", on_moved);
        follow(self, session->selection, "notify::focus", on_focus_changed);
    }
    if (tl_session_get_trace(session))
        rebuild(self);
    return self;
}
