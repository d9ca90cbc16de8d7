#include "session/loader.h"

#include "reader/live/address.h"

typedef struct {
    const TlLoaderClass *class;
    gpointer owner;
    char **paths;
    TlLoadOptions options;
    GCancellable *cancellable;
    TlTrace *trace;
    GError *error;
} Load;

/* A snapshot or a warning on its way to the main thread. */
typedef struct {
    const TlLoaderClass *class;
    gpointer owner;
    GCancellable *cancellable;
    TlTrace *snapshot;
    char *warning;
} Update;

static gboolean receive_update(gpointer data)
{
    g_autofree Update *update = data;
    g_autoptr(GCancellable) cancellable = update->cancellable;
    g_autoptr(TlTrace) snapshot = update->snapshot;
    g_autofree char *warning = update->warning;
    if (g_cancellable_is_cancelled(cancellable))
        return G_SOURCE_REMOVE;
    if (warning)
        update->class->warning(update->owner, warning);
    else if (snapshot->n_events > 0 && !snapshot->complete)
        update->class->snapshot(update->owner, snapshot);
    return G_SOURCE_REMOVE;
}

static void send_update(const Load *load, TlTrace *snapshot, char *warning)
{
    Update *update = g_new(Update, 1);
    *update = (Update){.class = load->class,
                       .owner = load->owner,
                       .cancellable = g_object_ref(load->cancellable),
                       .snapshot = snapshot,
                       .warning = warning};
    /* At the priority of the job's result, so that none arrives after it. */
    g_idle_add_full(G_PRIORITY_DEFAULT, receive_update, update, NULL);
}

static void on_snapshot(const TlTrace *snapshot, gpointer data)
{
    send_update(data, tl_trace_ref(snapshot), NULL);
}

static void on_warning(const char *message, gpointer data)
{
    send_update(data, NULL, g_strdup(message));
}

static void run_load(gpointer data, GCancellable *cancellable)
{
    Load *load = data;
    load->cancellable = cancellable;
    if (!load->error)
        load->trace =
            tl_load((const char *const *)load->paths, &load->options, cancellable, &load->error);
}

static void finish_load(gpointer owner, gpointer data)
{
    const Load *load = data;
    if (load->trace)
        load->class->snapshot(owner, load->trace);
    else
        load->class->failure(owner, load->error);
}

static void clear_load(gpointer data)
{
    Load *load = data;
    g_strfreev(load->paths);
    g_object_unref(load->options.stop);
    g_clear_pointer(&load->options.read.offsets, g_array_unref);
    g_clear_pointer(&load->trace, tl_trace_unref);
    g_clear_error(&load->error);
}

void tl_loader_start(TlJob *job, const TlLoaderClass *class, gpointer owner,
                     const char *const *paths, const TlOptions *options, gboolean rebuild,
                     GCancellable *stop)
{
    static const TlJobClass job_class = {
        .work = run_load, .done = finish_load, .clear = clear_load};
    static const TlJobClass live_class = {
        .work = run_load, .done = finish_load, .clear = clear_load, .queue = TL_QUEUE_WAITING};
    Load *load = g_new(Load, 1);
    *load = (Load){.class = class, .owner = owner, .paths = g_strdupv((char **)paths)};
    tl_options_to_load(options, &load->options, &load->error);
    load->options.rebuild = rebuild;
    load->options.is_drawn = TRUE;
    load->options.stop = g_object_ref(stop);
    load->options.on_snapshot = on_snapshot;
    load->options.on_warning = on_warning;
    load->options.data = load;
    tl_job_start(job, tl_is_live_address(paths[0]) ? &live_class : &job_class, owner, load);
}
