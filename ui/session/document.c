#include "session/document.h"

#include "report/channels.h"
#include "session/loader.h"
#include "session/pacer.h"

#include <glib/gi18n.h>

struct _TlDocument {
    GObject parent_instance;
    char **paths;
    TlOptions options;
    TlTrace *trace;
    TlQuery scope;
    char *error;
    gboolean rebuilt;      /* this load did not trust the cache */
    gboolean options_used; /* an earlier load has shown what they ask for */
    TlJob load;
    GCancellable *stop;
    TlPacer pacer;
};

G_DEFINE_FINAL_TYPE(TlDocument, tl_document, G_TYPE_OBJECT)

enum { PROP_TRACE = 1, PROP_PATHS, PROP_ERROR, PROP_LOADING, PROP_SYNCHRONIZED, N_PROPS };
static GParamSpec *properties[N_PROPS];

enum { REPLACED, GROWN, LOADED, UNLOADING, SCOPE_CHANGED, SYMBOLS_CHANGED, MESSAGE, N_SIGNALS };
static guint signals[N_SIGNALS];

TlTrace *tl_document_get_trace(TlDocument *self)
{
    return self->trace;
}

gboolean tl_document_is_complete(TlDocument *self)
{
    return self->trace && self->trace->complete;
}

gboolean tl_document_can_analyse(TlDocument *self)
{
    return self->trace && (self->trace->complete || self->trace->is_live);
}

gboolean tl_document_is_loading(TlDocument *self)
{
    return tl_job_is_running(&self->load);
}

const char *const *tl_document_get_paths(TlDocument *self)
{
    return (const char *const *)self->paths;
}

const TlOptions *tl_document_get_options(TlDocument *self)
{
    return &self->options;
}

const char *tl_document_get_error(TlDocument *self)
{
    return self->error;
}

const TlQuery *tl_document_get_scope(TlDocument *self)
{
    return &self->scope;
}

static GArray *share_ids(GArray *ids)
{
    return ids ? g_array_ref(ids) : NULL;
}

TlQuery tl_document_query(TlDocument *self)
{
    TlQuery query = self->scope;
    query.range = tl_trace_everything(self->trace);
    query.pids = share_ids(query.pids);
    query.tids = share_ids(query.tids);
    query.cpus = share_ids(query.cpus);
    query.arguments = tl_arguments_copy(self->options.arguments);
    return query;
}

G_GNUC_PRINTF(3, 0)
static void emit_message(TlDocument *self, gboolean stays, const char *format, va_list arguments)
{
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    g_signal_emit(self, signals[MESSAGE], 0, text, stays);
}

void tl_document_tell(TlDocument *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit_message(self, FALSE, format, arguments);
    va_end(arguments);
}

void tl_document_warn(TlDocument *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit_message(self, TRUE, format, arguments);
    va_end(arguments);
}

void tl_document_add_follower(TlDocument *self, gpointer follower, GCallback update)
{
    g_signal_connect_object(self, "notify::trace", G_CALLBACK(g_object_freeze_notify), follower,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self, "notify::trace", update, follower, G_CONNECT_SWAPPED);
    g_signal_connect_object(self, "notify::trace", G_CALLBACK(g_object_thaw_notify), follower,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void notify_all(TlDocument *self)
{
    for (guint id = PROP_TRACE; id < N_PROPS; id++)
        g_object_notify_by_pspec(G_OBJECT(self), properties[id]);
}

static void tell_of_replacement(TlDocument *self)
{
    tl_pacer_stop(&self->pacer);
    notify_all(self);
    g_signal_emit(self, signals[REPLACED], 0);
}

static void tell_of_growth(gpointer self)
{
    g_signal_emit(self, signals[GROWN], 0);
}

/* @error says why, or is NULL. */
static void drop_trace(TlDocument *self, const GError *error)
{
    if (self->trace)
        g_signal_emit(self, signals[UNLOADING], 0);
    g_clear_pointer(&self->trace, tl_trace_unref);
    tl_query_clear(&self->scope);
    self->scope = (TlQuery){0};
    g_free(self->error);
    self->error = error ? g_utf8_make_valid(error->message, -1) : NULL;
    tell_of_replacement(self);
}

/* Queries on workers may outlive the options. */
static void intern_paths(TlDocument *self)
{
    const TlOptions *options = &self->options;
    self->scope.symbols = (TlSymbolPaths){.sysroot = g_intern_string(options->sysroot),
                                          .kallsyms = g_intern_string(options->kallsyms)};
    self->scope.input = tl_options_input_words(options, tl_document_get_paths(self));
}

static gboolean make_scope(TlDocument *self)
{
    /* The search compiles the filter, and tl_document_query() adds the arguments. */
    TlOptions options = self->options;
    options.filter = NULL;
    options.arguments = NULL;
    g_auto(TlQuery) query = {0};
    g_autoptr(GError) error = NULL;
    if (!tl_options_to_query(&options, self->trace, &query, &error)) {
        tl_document_warn(self, "%s", error->message);
        return FALSE;
    }
    tl_query_clear(&self->scope);
    self->scope = query;
    query = (TlQuery){0};
    intern_paths(self);
    g_signal_emit(self, signals[SCOPE_CHANGED], 0);
    return TRUE;
}

static gboolean say_what_to_show(const TlOptions *options)
{
    return options->from || options->to || options->pids || options->tids || options->cpus ||
           options->host || options->filter;
}

static void on_snapshot(gpointer owner, const TlTrace *snapshot)
{
    TlDocument *self = owner;
    gboolean grows = self->trace && snapshot->is_live;
    g_clear_pointer(&self->trace, tl_trace_unref);
    self->trace = tl_trace_ref(snapshot);
    if (grows)
        notify_all(self);
    else
        tell_of_replacement(self);
    if (snapshot->is_live && !grows)
        make_scope(self);
    if (snapshot->is_live)
        tl_pacer_request(&self->pacer);
    if (!snapshot->complete)
        return;
    gboolean first_use = make_scope(self) && !self->options_used;
    self->options_used |= first_use;
    g_signal_emit(self, signals[LOADED], 0, first_use && say_what_to_show(&self->options));
}

static void on_warning(gpointer owner, const char *message)
{
    tl_document_warn(owner, "%s", message);
}

static void on_failure(gpointer owner, const GError *error)
{
    drop_trace(owner, error);
}

static void start_load(TlDocument *self, gboolean rebuild)
{
    static const TlLoaderClass class = {
        .snapshot = on_snapshot, .warning = on_warning, .failure = on_failure};
    self->rebuilt = rebuild;
    g_clear_object(&self->stop);
    self->stop = g_cancellable_new();
    tl_loader_start(&self->load, &class, self, tl_document_get_paths(self), &self->options, rebuild,
                    self->stop);
    drop_trace(self, NULL);
}

void tl_document_open(TlDocument *self, const char *const *paths, TlOptions *options)
{
    g_strfreev(self->paths);
    self->paths = g_strdupv((char **)paths);
    tl_options_clear(&self->options);
    self->options = options ? *options : (TlOptions){0};
    self->options_used = FALSE;
    if (options)
        *options = (TlOptions){0};
    start_load(self, FALSE);
}

void tl_document_set_offsets(TlDocument *self, const char *const *offsets)
{
    g_strfreev(self->options.offsets);
    self->options.offsets = g_strdupv((char **)offsets);
    start_load(self, FALSE);
}

void tl_document_add_paths(TlDocument *self, const char *const *paths)
{
    g_auto(GStrv) earlier = self->paths;
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_addv(all, (const char **)earlier);
    g_strv_builder_addv(all, (const char **)paths);
    self->paths = g_strv_builder_end(all);
    start_load(self, FALSE);
}

void tl_document_close(TlDocument *self)
{
    tl_job_cancel(&self->load);
    g_clear_pointer(&self->paths, g_strfreev);
    drop_trace(self, NULL);
}

void tl_document_stop_following(TlDocument *self)
{
    g_cancellable_cancel(self->stop);
}

void tl_document_check_store(TlDocument *self)
{
    g_autoptr(GError) error = NULL;
    if (!tl_document_is_complete(self) || tl_trace_check(self->trace, &error))
        return;
    if (self->rebuilt) {
        drop_trace(self, error);
        return;
    }
    tl_document_tell(self, _("The cached copy was damaged. Reading the trace again."));
    start_load(self, TRUE);
}

static void replace_text(char **text, const char *replacement)
{
    g_autofree char *old = *text;
    *text = g_strdup(replacement);
}

void tl_document_set_config(TlDocument *self, const char *path)
{
    tl_document_set_argument(self, &tl_parameter_config, path);
    g_signal_emit(self, signals[SCOPE_CHANGED], 0);
}

void tl_document_set_symbols(TlDocument *self, TlSymbolPaths paths)
{
    replace_text(&self->options.sysroot, paths.sysroot);
    replace_text(&self->options.kallsyms, paths.kallsyms);
    intern_paths(self);
    g_signal_emit(self, signals[SCOPE_CHANGED], 0);
    g_signal_emit(self, signals[SYMBOLS_CHANGED], 0);
}

void tl_document_set_argument(TlDocument *self, const TlParameter *parameter, const char *text)
{
    tl_arguments_set(&self->options.arguments, parameter, text);
}

void tl_document_widen_scope(TlDocument *self)
{
    g_clear_pointer(&self->scope.pids, g_array_unref);
    g_clear_pointer(&self->scope.tids, g_array_unref);
    g_clear_pointer(&self->scope.cpus, g_array_unref);
    self->scope.host = NULL;
    g_signal_emit(self, signals[SCOPE_CHANGED], 0);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    TlDocument *self = TL_DOCUMENT(object);
    switch (id) {
    case PROP_TRACE:
        g_value_set_boxed(value, self->trace);
        break;
    case PROP_PATHS:
        g_value_set_boxed(value, self->paths);
        break;
    case PROP_ERROR:
        g_value_set_string(value, self->error);
        break;
    case PROP_LOADING:
        g_value_set_boolean(value, tl_document_is_loading(self));
        break;
    case PROP_SYNCHRONIZED:
        g_value_set_boolean(value, self->options.synchronize);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    }
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
    TlDocument *self = TL_DOCUMENT(object);
    if (id != PROP_SYNCHRONIZED) {
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    } else if (tl_document_is_complete(self) && self->trace->clocks->len > 1) {
        self->options.synchronize = g_value_get_boolean(value);
        start_load(self, FALSE);
    } else {
        tl_document_tell(self, _("Open the traces of several hosts to synchronize them."));
    }
}

static void dispose(GObject *object)
{
    TlDocument *self = TL_DOCUMENT(object);
    tl_job_cancel(&self->load);
    tl_pacer_stop(&self->pacer);
    g_clear_object(&self->stop);
    G_OBJECT_CLASS(tl_document_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    TlDocument *self = TL_DOCUMENT(object);
    g_clear_pointer(&self->trace, tl_trace_unref);
    tl_query_clear(&self->scope);
    tl_options_clear(&self->options);
    g_strfreev(self->paths);
    g_free(self->error);
    G_OBJECT_CLASS(tl_document_parent_class)->finalize(object);
}

static void tl_document_class_init(TlDocumentClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->dispose = dispose;
    object_class->finalize = finalize;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    properties[PROP_TRACE] =
        g_param_spec_boxed("trace", NULL, NULL, TL_TYPE_TRACE, TL_PARAM_READ_ONLY);
    properties[PROP_PATHS] =
        g_param_spec_boxed("paths", NULL, NULL, G_TYPE_STRV, TL_PARAM_READ_ONLY);
    properties[PROP_ERROR] = g_param_spec_string("error", NULL, NULL, NULL, TL_PARAM_READ_ONLY);
    properties[PROP_LOADING] =
        g_param_spec_boolean("loading", NULL, NULL, FALSE, TL_PARAM_READ_ONLY);
    properties[PROP_SYNCHRONIZED] = g_param_spec_boolean(
        "synchronized", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_properties(object_class, N_PROPS, properties);
    signals[REPLACED] = g_signal_new("replaced", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0,
                                     NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[GROWN] = g_signal_new("grown", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
    signals[LOADED] = g_signal_new("loaded", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
    signals[UNLOADING] = g_signal_new("unloading", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[SCOPE_CHANGED] = g_signal_new("scope-changed", G_TYPE_FROM_CLASS(class),
                                          G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[SYMBOLS_CHANGED] = g_signal_new("symbols-changed", G_TYPE_FROM_CLASS(class),
                                            G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[MESSAGE] = g_signal_new("message", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_BOOLEAN);
}

static void tl_document_init(TlDocument *self)
{
    self->pacer = (TlPacer){.due = tell_of_growth, .data = self};
}

TlDocument *tl_document_new(void)
{
    return g_object_new(TL_TYPE_DOCUMENT, NULL);
}
