#include "session/analysis-monitor.h"

#include "analysis/analysis.h"
#include "session/job.h"

enum { POLL_MS = 100 };

typedef enum { IDLE, RUNNING, CANCELLED } State;

struct _TlAnalysisMonitor {
    GObject parent_instance;
    TlDocument *document;
    GPtrArray *closed; /* traces whose builds are still to be stopped */
    guint holds, timer;
    gboolean was_building;  /* at the last poll */
    gboolean is_cancelling; /* since Cancel, some query has always been running */
    State state;
    const char *title;
    double fraction;
};

G_DEFINE_FINAL_TYPE(TlAnalysisMonitor, tl_analysis_monitor, G_TYPE_OBJECT)

enum { PROP_RUNNING = 1, PROP_CANCELLED, PROP_TITLE, PROP_FRACTION, N_PROPS };
static GParamSpec *properties[N_PROPS];
static guint retry_signal;

gboolean tl_analysis_monitor_is_running(TlAnalysisMonitor *self)
{
    return self->state == RUNNING;
}

gboolean tl_analysis_monitor_is_cancelled(TlAnalysisMonitor *self)
{
    return self->state == CANCELLED;
}

const char *tl_analysis_monitor_get_title(TlAnalysisMonitor *self)
{
    return self->title;
}

double tl_analysis_monitor_get_fraction(TlAnalysisMonitor *self)
{
    return self->fraction;
}

static void set_state(TlAnalysisMonitor *self, State state, const char *title, double fraction)
{
    if (state == self->state && title == self->title && fraction == self->fraction)
        return;
    self->state = state;
    self->title = title;
    self->fraction = fraction;
    for (guint id = PROP_RUNNING; id < N_PROPS; id++)
        g_object_notify_by_pspec(G_OBJECT(self), properties[id]);
}

static gboolean poll_builds(gpointer data)
{
    TlAnalysisMonitor *self = data;
    double fraction = 0;
    const char *title = tl_document_is_complete(self->document)
                            ? tl_analyses_progress(tl_document_get_trace(self->document), &fraction)
                            : NULL;
    /* A query that was busy with something else at the click has begun the analysis again. */
    if (self->is_cancelling && self->state == CANCELLED && title == self->title) {
        tl_analyses_cancel(tl_document_get_trace(self->document));
        title = NULL;
    }
    self->is_cancelling &= tl_jobs_are_querying();
    /* Only from the second poll on, so that a short build does not flash. */
    if (title && self->was_building)
        set_state(self, RUNNING, title, CLAMP(fraction, 0, 1));
    else if (self->state == RUNNING || title == self->title)
        set_state(self, IDLE, NULL, 0);
    self->was_building = title != NULL;
    if (title || tl_jobs_are_querying())
        return G_SOURCE_CONTINUE;
    self->timer = 0;
    return G_SOURCE_REMOVE;
}

/* Only a query can begin a build, so an idle window needs no timer. */
static void start_polling(gpointer data)
{
    TlAnalysisMonitor *self = data;
    if (!self->timer)
        self->timer = g_timeout_add(POLL_MS, poll_builds, self);
}

void tl_analysis_monitor_cancel(TlAnalysisMonitor *self)
{
    if (self->state != RUNNING)
        return;
    tl_analyses_cancel(tl_document_get_trace(self->document));
    self->was_building = FALSE;
    self->is_cancelling = TRUE;
    set_state(self, CANCELLED, self->title, 0);
}

void tl_analysis_monitor_retry(TlAnalysisMonitor *self)
{
    if (self->state == CANCELLED)
        set_state(self, IDLE, NULL, 0);
    g_signal_emit(self, retry_signal, 0);
}

static void stop_builds(gpointer trace)
{
    tl_analyses_cancel(trace);
    tl_trace_unref(trace);
}

static void on_unloading(TlAnalysisMonitor *self)
{
    g_ptr_array_add(self->closed, tl_trace_ref(tl_document_get_trace(self->document)));
    set_state(self, IDLE, NULL, 0);
}

/* After the views have cancelled their jobs, which could otherwise begin new builds. */
static void stop_closed_traces(TlAnalysisMonitor *self)
{
    if (!self->holds)
        g_ptr_array_set_size(self->closed, 0);
}

void tl_analysis_monitor_hold(TlAnalysisMonitor *self)
{
    self->holds++;
}

void tl_analysis_monitor_release(TlAnalysisMonitor *self)
{
    self->holds--;
    stop_closed_traces(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    TlAnalysisMonitor *self = TL_ANALYSIS_MONITOR(object);
    switch (id) {
    case PROP_RUNNING:
        g_value_set_boolean(value, self->state == RUNNING);
        break;
    case PROP_CANCELLED:
        g_value_set_boolean(value, self->state == CANCELLED);
        break;
    case PROP_TITLE:
        g_value_set_string(value, self->title);
        break;
    case PROP_FRACTION:
        g_value_set_double(value, self->fraction);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    }
}

static void finalize(GObject *object)
{
    TlAnalysisMonitor *self = TL_ANALYSIS_MONITOR(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    if (tl_document_get_trace(self->document))
        tl_analyses_cancel(tl_document_get_trace(self->document));
    g_ptr_array_unref(self->closed);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tl_analysis_monitor_parent_class)->finalize(object);
}

static void tl_analysis_monitor_class_init(TlAnalysisMonitorClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->finalize = finalize;
    object_class->get_property = get_property;
    properties[PROP_RUNNING] =
        g_param_spec_boolean("running", NULL, NULL, FALSE, TL_PARAM_READ_ONLY);
    properties[PROP_CANCELLED] =
        g_param_spec_boolean("cancelled", NULL, NULL, FALSE, TL_PARAM_READ_ONLY);
    properties[PROP_TITLE] = g_param_spec_string("title", NULL, NULL, NULL, TL_PARAM_READ_ONLY);
    properties[PROP_FRACTION] =
        g_param_spec_double("fraction", NULL, NULL, 0, 1, 0, TL_PARAM_READ_ONLY);
    g_object_class_install_properties(object_class, N_PROPS, properties);
    retry_signal = g_signal_new("retry", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void tl_analysis_monitor_init(TlAnalysisMonitor *self)
{
    self->closed = g_ptr_array_new_with_free_func(stop_builds);
}

TlAnalysisMonitor *tl_analysis_monitor_new(TlDocument *document)
{
    TlAnalysisMonitor *self = g_object_new(TL_TYPE_ANALYSIS_MONITOR, NULL);
    self->document = g_object_ref(document);
    g_signal_connect_object(document, "unloading", G_CALLBACK(on_unloading), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "replaced", G_CALLBACK(stop_closed_traces), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    tl_jobs_watch_queries(start_polling, self);
    return self;
}
