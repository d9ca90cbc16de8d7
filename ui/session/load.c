#include "session/load.h"

#include "report/channels.h"
#include "session/keep.h"
#include "session/overlays.h"
#include "session/search.h"

#include <glib/gi18n.h>

typedef struct {
    TlSession *session; /* for the main thread only, while the load is not cancelled */
    char **paths;
    TlLoadOptions options;
    GCancellable *cancellable;
    TlTrace *trace;
    GError *error;
} Load;

/* A snapshot or a warning on its way to the main thread. */
typedef struct {
    TlSession *session;
    GCancellable *cancellable;
    TlTrace *snapshot;
    char *warning;
} News;

static gboolean receive_news(gpointer data)
{
    g_autofree News *news = data;
    g_autoptr(GCancellable) cancellable = news->cancellable;
    g_autoptr(TlTrace) snapshot = news->snapshot;
    g_autofree char *warning = news->warning;
    if (g_cancellable_is_cancelled(cancellable))
        return G_SOURCE_REMOVE;
    if (warning)
        tl_session_warn(news->session, "%s", warning);
    else if (snapshot->n_events > 0 && !snapshot->complete)
        tl_session_set_trace(news->session, g_steal_pointer(&snapshot));
    return G_SOURCE_REMOVE;
}

static void send_news(const Load *load, TlTrace *snapshot, char *warning)
{
    News *news = g_new(News, 1);
    *news = (News){load->session, g_object_ref(load->cancellable), snapshot, warning};
    /* At the priority of the job's result, so that none arrives after it. */
    g_idle_add_full(G_PRIORITY_DEFAULT, receive_news, news, NULL);
}

static void on_snapshot(const TlTrace *snapshot, gpointer data)
{
    send_news(data, tl_trace_ref(snapshot), NULL);
}

static void on_warning(const char *message, gpointer data)
{
    send_news(data, NULL, g_strdup(message));
}

static void run_load(gpointer data, GCancellable *cancellable)
{
    Load *load = data;
    load->cancellable = cancellable;
    if (!load->error)
        load->trace =
            tl_load((const char *const *)load->paths, &load->options, cancellable, &load->error);
}

static void focus_first_chosen(TlSession *session)
{
    g_autofree guint8 *chosen = tl_query_threads(&session->scope, session->trace);
    for (guint32 thread = TL_FIRST_TASK; thread < session->trace->threads->len; thread++)
        if (chosen[thread]) {
            tl_session_focus(session, (TlFocus){TL_UNKNOWN, thread, -1, TL_NO_EVENT});
            return;
        }
}

/* Queries on workers may outlive the options. */
static void intern_options(TlSession *session)
{
    const TlOptions *options = &session->load.options;
    session->scope.symbols =
        (TlSymbolPaths){g_intern_string(options->sysroot), g_intern_string(options->kallsyms)};
}

/* Returns whether the options say what to show. */
static gboolean apply_options(TlSession *session)
{
    TlOptions options = session->load.options;
    const char *filter = g_steal_pointer(&options.filter);
    /* The arguments can change later, so tl_session_query() adds them. */
    options.arguments = NULL;
    g_auto(TlQuery) query = {0};
    g_autoptr(GError) error = NULL;
    if (!tl_options_to_query(&options, session->trace, &query, &error)) {
        tl_session_warn(session, "%s", error->message);
        return FALSE;
    }
    session->scope = query;
    intern_options(session);
    query = (TlQuery){0};
    tl_session_announce(session, TL_CHANGED_SCOPE);
    if (session->load.options_used)
        return FALSE;
    session->load.options_used = TRUE;
    if (options.from || options.to) {
        tl_session_show(session, session->scope.range);
        tl_session_select(session, session->scope.range);
    }
    if (options.pids || options.tids)
        focus_first_chosen(session);
    if (filter) {
        g_autofree char *text = g_utf8_make_valid(filter, -1);
        tl_session_search(session, text);
    }
    return options.from || options.to || options.pids || options.tids || options.cpus || filter;
}

static void finish_load(gpointer owner, gpointer data)
{
    TlSession *session = owner;
    Load *load = data;
    if (!load->trace) {
        session->load.error = g_utf8_make_valid(load->error->message, -1);
        tl_session_set_trace(session, NULL);
        return;
    }
    tl_session_set_trace(session, g_steal_pointer(&load->trace));
    tl_session_restart_search(session);
    gboolean directed = apply_options(session);
    tl_session_rebuild_overlays(session);
    tl_session_load_notes(session, !directed);
}

static void clear_load(gpointer data)
{
    Load *load = data;
    g_strfreev(load->paths);
    g_clear_pointer(&load->options.read.offsets, g_array_unref);
    g_clear_pointer(&load->trace, tl_trace_unref);
    g_clear_error(&load->error);
}

static void start_load(TlSession *session, gboolean rebuild)
{
    static const TlJobClass class = {run_load, finish_load, clear_load};
    Load *load = g_new(Load, 1);
    *load = (Load){session, g_strdupv(session->load.paths)};
    tl_options_to_load(&session->load.options, &load->options, &load->error);
    load->options.rebuild = rebuild;
    load->options.on_snapshot = on_snapshot;
    load->options.on_warning = on_warning;
    load->options.data = load;
    session->load.rebuilt = rebuild;
    g_clear_pointer(&session->load.error, g_free);
    tl_job_start(&session->load.job, &class, session, load);
    tl_session_set_trace(session, NULL);
}

void tl_session_open(TlSession *session, const char *const *paths, TlOptions *options)
{
    g_strfreev(session->load.paths);
    session->load.paths = g_strdupv((char **)paths);
    tl_options_clear(&session->load.options);
    session->load.options = options ? *options : (TlOptions){0};
    session->load.options_used = FALSE;
    if (options)
        *options = (TlOptions){0};
    start_load(session, FALSE);
}

void tl_session_set_offsets(TlSession *session, const char *const *offsets)
{
    g_strfreev(session->load.options.offsets);
    session->load.options.offsets = g_strdupv((char **)offsets);
    start_load(session, FALSE);
}

void tl_session_add_paths(TlSession *session, const char *const *paths)
{
    g_auto(GStrv) earlier = session->load.paths;
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_addv(all, (const char **)earlier);
    g_strv_builder_addv(all, (const char **)paths);
    session->load.paths = g_strv_builder_end(all);
    start_load(session, FALSE);
}

void tl_session_set_config(TlSession *session, const char *path)
{
    tl_arguments_set(&session->load.options.arguments, &tl_parameter_config, path);
    tl_session_announce(session, TL_CHANGED_SCOPE);
}

void tl_session_set_symbols(TlSession *session, TlSymbolPaths paths)
{
    TlOptions *options = &session->load.options;
    g_free(options->sysroot);
    g_free(options->kallsyms);
    options->sysroot = g_strdup(paths.sysroot);
    options->kallsyms = g_strdup(paths.kallsyms);
    session->scope.symbols =
        (TlSymbolPaths){g_intern_string(paths.sysroot), g_intern_string(paths.kallsyms)};
    tl_session_announce(session, TL_CHANGED_SCOPE);
    tl_session_rebuild_overlays(session);
}

void tl_session_cancel_load(TlSession *session)
{
    tl_job_cancel(&session->load.job);
    g_clear_pointer(&session->load.error, g_free);
    g_clear_pointer(&session->load.paths, g_strfreev);
    tl_session_set_trace(session, NULL);
}

void tl_session_check_store(TlSession *session)
{
    g_autoptr(GError) error = NULL;
    if (!tl_session_is_complete(session) || tl_trace_check(session->trace, &error))
        return;
    if (session->load.rebuilt) {
        session->load.error = g_utf8_make_valid(error->message, -1);
        tl_session_set_trace(session, NULL);
        return;
    }
    tl_session_tell(session, _("The cached copy was damaged. Reading the trace again."));
    start_load(session, TRUE);
}
