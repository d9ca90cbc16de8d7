#include "session/search.h"

#include "session/job.h"

enum { PROGRESS_MS = 100 };

typedef struct {
    TlTrace *trace;
    TlFilter *filter;
    guint64 count; /* so far; atomic */
    TlHits *hits;
} Scan;

struct _TlSearch {
    GObject parent_instance;
    TlDocument *document;
    char *text, *error;
    guint error_column;
    TlFilter *filter;
    TlHits *hits;
    guint64 count;
    TlJob job;
    const Scan *scan; /* the job's, while the timer runs */
    guint progress_timer;
};

G_DEFINE_FINAL_TYPE(TlSearch, tl_search, G_TYPE_OBJECT)

enum { PROP_TEXT = 1, PROP_ERROR, PROP_COUNT, PROP_RUNNING, PROP_HITS, N_PROPS };
static GParamSpec *properties[N_PROPS];

const char *tl_search_get_text(TlSearch *self)
{
    return self->text;
}

const char *tl_search_get_error(TlSearch *self)
{
    return self->error;
}

guint tl_search_get_error_column(TlSearch *self)
{
    return self->error_column;
}

TlFilter *tl_search_get_filter(TlSearch *self)
{
    return self->filter;
}

gboolean tl_search_is_running(TlSearch *self)
{
    return tl_job_is_running(&self->job);
}

TlHits *tl_search_get_hits(TlSearch *self)
{
    return self->hits;
}

guint64 tl_search_get_count(TlSearch *self)
{
    return self->count;
}

static void notify_result(TlSearch *self)
{
    for (guint id = PROP_ERROR; id <= PROP_HITS; id++)
        g_object_notify_by_pspec(G_OBJECT(self), properties[id]);
}

/* Drops the filter and its hits, and keeps the text. */
static void stop(TlSearch *self)
{
    tl_job_cancel(&self->job);
    g_clear_handle_id(&self->progress_timer, g_source_remove);
    g_clear_pointer(&self->filter, tl_filter_unref);
    g_clear_pointer(&self->hits, tl_hits_unref);
    g_clear_pointer(&self->error, g_free);
    self->count = 0;
}

static void note_progress(guint64 hits, gpointer data)
{
    __atomic_store_n(&((Scan *)data)->count, hits, __ATOMIC_RELAXED);
}

static gboolean show_progress(gpointer data)
{
    TlSearch *self = data;
    self->count = __atomic_load_n(&self->scan->count, __ATOMIC_RELAXED);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_COUNT]);
    return G_SOURCE_CONTINUE;
}

static void run_scan(gpointer data, GCancellable *cancellable)
{
    Scan *scan = data;
    scan->hits = tl_search(scan->trace, scan->filter, note_progress, scan, cancellable);
}

static void finish_scan(gpointer owner, gpointer data)
{
    TlSearch *self = owner;
    Scan *scan = data;
    g_clear_handle_id(&self->progress_timer, g_source_remove);
    g_autoptr(GError) error = NULL;
    if (tl_filter_check(scan->filter, &self->error_column, &error)) {
        g_clear_pointer(&self->hits, tl_hits_unref);
        self->hits = g_steal_pointer(&scan->hits);
        self->count = tl_hits_count(self->hits);
    } else {
        stop(self);
        self->error = g_utf8_make_valid(error->message, -1);
    }
    notify_result(self);
    tl_document_check_store(self->document);
}

static void clear_scan(gpointer data)
{
    Scan *scan = data;
    g_clear_pointer(&scan->hits, tl_hits_unref);
    tl_filter_unref(scan->filter);
    tl_trace_unref(scan->trace);
}

static void start_scan(TlSearch *self)
{
    static const TlJobClass class = {.work = run_scan, .done = finish_scan, .clear = clear_scan};
    Scan *scan = g_new(Scan, 1);
    *scan = (Scan){.trace = tl_trace_ref(tl_document_get_trace(self->document)),
                   .filter = tl_filter_ref(self->filter)};
    self->scan = scan;
    tl_job_start(&self->job, &class, self, scan);
}

static void restart(TlSearch *self)
{
    const TlTrace *trace = tl_document_get_trace(self->document);
    stop(self);
    g_autoptr(GError) error = NULL;
    if (self->text && tl_document_can_analyse(self->document))
        self->filter = tl_filter_new(trace, self->text, &self->error_column, &error);
    if (error)
        self->error = g_utf8_make_valid(error->message, -1);
    if (self->filter) {
        self->progress_timer = g_timeout_add(PROGRESS_MS, show_progress, self);
        start_scan(self);
    }
    notify_result(self);
}

void tl_search_set_text(TlSearch *self, const char *text)
{
    if (text && text[strspn(text, " ")] == '\0')
        text = NULL;
    if (g_strcmp0(text, self->text) == 0)
        return;
    g_autofree char *earlier = self->text;
    self->text = g_strdup(text);
    restart(self);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_TEXT]);
}

static void follow_trace(TlSearch *self)
{
    if (!tl_document_get_trace(self->document))
        restart(self);
}

/* The hits so far stay until the new ones are known. */
static void on_grown(TlSearch *self)
{
    TlFilter *filter =
        self->hits ? tl_filter_new(tl_document_get_trace(self->document), self->text, NULL, NULL)
                   : NULL;
    if (filter) {
        tl_filter_unref(self->filter);
        self->filter = filter;
        start_scan(self);
    } else if (self->text) {
        restart(self);
    }
}

static void on_loaded(TlSearch *self, gboolean directed)
{
    const char *filter = tl_document_get_options(self->document)->filter;
    restart(self);
    if (directed && filter) {
        g_autofree char *text = g_utf8_make_valid(filter, -1);
        tl_search_set_text(self, text);
    }
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    TlSearch *self = TL_SEARCH(object);
    switch (id) {
    case PROP_TEXT:
        g_value_set_string(value, self->text);
        break;
    case PROP_ERROR:
        g_value_set_string(value, self->error);
        break;
    case PROP_COUNT:
        g_value_set_uint64(value, self->count);
        break;
    case PROP_RUNNING:
        g_value_set_boolean(value, tl_search_is_running(self));
        break;
    case PROP_HITS:
        g_value_set_pointer(value, self->hits);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    }
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
    TlSearch *self = TL_SEARCH(object);
    switch (id) {
    case PROP_TEXT:
        tl_search_set_text(self, g_value_get_string(value));
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    }
}

static void dispose(GObject *object)
{
    TlSearch *self = TL_SEARCH(object);
    stop(self);
    g_clear_pointer(&self->text, g_free);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tl_search_parent_class)->dispose(object);
}

static void tl_search_class_init(TlSearchClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->dispose = dispose;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    properties[PROP_TEXT] = g_param_spec_string("text", NULL, NULL, NULL, TL_PARAM_READ_WRITE);
    properties[PROP_ERROR] = g_param_spec_string("error", NULL, NULL, NULL, TL_PARAM_READ_ONLY);
    properties[PROP_COUNT] =
        g_param_spec_uint64("count", NULL, NULL, 0, G_MAXUINT64, 0, TL_PARAM_READ_ONLY);
    properties[PROP_RUNNING] =
        g_param_spec_boolean("running", NULL, NULL, FALSE, TL_PARAM_READ_ONLY);
    properties[PROP_HITS] = g_param_spec_pointer("hits", NULL, NULL, TL_PARAM_READ_ONLY);
    g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void tl_search_init(TlSearch *self)
{
}

TlSearch *tl_search_new(TlDocument *document)
{
    TlSearch *self = g_object_new(TL_TYPE_SEARCH, NULL);
    self->document = g_object_ref(document);
    tl_document_add_follower(document, self, G_CALLBACK(follow_trace));
    g_signal_connect_object(document, "grown", G_CALLBACK(on_grown), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
    return self;
}
