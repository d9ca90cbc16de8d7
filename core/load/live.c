#include "load/live.h"

#include "base/error.h"
#include "base/text.h"
#include "load/build.h"
#include "load/cache.h"
#include "reader/input.h"
#include "reader/live/feed.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <sys/statvfs.h>

enum { POLL_US = 50000, SNAPSHOT_US = 200000, DEFAULT_LIMIT_MB = 8192 };

typedef struct {
    const char *address;
    const TlLoadOptions *options;
    TlInput *input;
    TlFollower *follower;
    TlFeed *feed;
    TlBuilder *builder;
    gint64 horizon; /* all before it is in the trace */
    gboolean has_unpublished, told_of_stall, told_of_tails;
    gint64 next_snapshot;
} Live;

/* In bytes: the setting, or half the free room if that is less. */
static guint64 store_limit(const TlStoreFile *file)
{
    guint64 megabytes = DEFAULT_LIMIT_MB;
    g_ascii_string_to_unsigned(g_getenv("THREADLINE_LIVE_LIMIT_MB") ?: "", 10, 1, G_MAXUINT32,
                               &megabytes, NULL);
    struct statvfs disk;
    return fstatvfs(tl_store_file_descriptor(file), &disk) == 0
               ? MIN(megabytes << 20, (guint64)disk.f_bavail * disk.f_frsize / 2)
               : megabytes << 20;
}

static void warn(const Live *live, const char *cause)
{
    tl_findings_add(live->input->findings, TL_FINDING_LIVE, "%s: %s", live->address, cause);
    const GArray *findings = live->input->findings;
    if (live->options->on_warning)
        live->options->on_warning(TL_AT(findings, TlFinding, findings->len - 1)->message,
                                  live->options->data);
}

static gboolean read_until(Live *live, gint64 horizon, GError **error)
{
    g_autoptr(GPtrArray) due = tl_feed_release(live->feed, horizon);
    live->has_unpublished |= due->len > 0;
    return due->len == 0 || tl_builder_read(live->builder, due, error);
}

static gboolean publish(Live *live, GError **error)
{
    gint64 now = g_get_monotonic_time();
    if (!live->options->on_snapshot || !live->has_unpublished || now < live->next_snapshot)
        return TRUE;
    g_autoptr(TlTrace) snapshot = tl_builder_snapshot(live->builder, error);
    if (!snapshot)
        return FALSE;
    /* The next streams will add to the catalog while the snapshot is being read. */
    g_autoptr(TlCatalog) growing = snapshot->catalog;
    snapshot->catalog = tl_catalog_snapshot(growing);
    snapshot->is_live = TRUE;
    live->options->on_snapshot(snapshot, live->options->data);
    live->has_unpublished = FALSE;
    live->next_snapshot = now + MAX(SNAPSHOT_US, 4 * (g_get_monotonic_time() - now));
    return TRUE;
}

/* One round. Sets @over if it was the last; an error means that the trace is lost. */
static gboolean advance(Live *live, gboolean *over, GError **error)
{
    g_autoptr(GError) fault = NULL;
    gboolean polled = tl_follower_poll(live->follower, &fault);
    g_autoptr(GError) unreadable = NULL;
    tl_feed_take(live->feed, live->follower, &unreadable);
    *over = !polled || unreadable || live->follower->has_ended;
    const GError *cause = unreadable ?: fault;
    if (cause && !g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        warn(live, tl_intern_printf(_("%s. The trace has what came until then."), cause->message));
    if (live->follower->stalled && !live->told_of_stall) {
        warn(live, tl_intern_printf(_("the stream “%s” does not report, and is not waited for."),
                                    live->follower->stalled));
        live->told_of_stall = TRUE;
    }
    if (live->follower->may_lack_tails && !live->told_of_tails) {
        warn(live, _("with --buffers-pid, the relay may not pass on a process's last events. Its "
                     "files have them all."));
        live->told_of_tails = TRUE;
    }
    live->horizon = tl_feed_time(live->feed, live->follower->horizon);
    return read_until(live, live->horizon, error) && publish(live, error);
}

static gboolean follow(Live *live, const TlStoreFile *file, GError **error)
{
    guint64 limit = store_limit(file);
    gint64 began = g_get_monotonic_time(), duration_us = live->options->duration / 1000;
    for (gboolean over = FALSE; !over;) {
        gboolean is_last = live->options->duration && g_get_monotonic_time() - began >= duration_us;
        if (!advance(live, &over, error))
            return FALSE;
        if (!over && tl_store_file_size(file) >= limit) {
            warn(live, tl_intern_printf(
                           _("stopped at the limit of %" PRIu64 " MB on disk. "
                             "THREADLINE_LIVE_LIMIT_MB sets it, up to half the room under TMPDIR."),
                           limit >> 20));
            over = TRUE;
        }
        over |= is_last;
        if (!over && !live->follower->is_behind)
            g_usleep(POLL_US);
    }
    return TRUE;
}

static TlTrace *finish(Live *live, GError **error)
{
    if (!read_until(live, TL_MAX_TIME, error))
        return NULL;
    if (live->input->catalog->recordings->len == 0) {
        const GArray *findings = live->input->findings;
        if (findings->len)
            tl_fail(error, TL_ERROR_INPUT, "%s", TL_AT(findings, TlFinding, 0)->message);
        tl_fail(error, TL_ERROR_INPUT, _("%s: the session sent no events"), live->address);
        return NULL;
    }
    TlTrace *trace = tl_builder_finish(live->builder, error);
    if (trace && trace->n_events && trace->end > live->horizon)
        TL_APPEND(trace->findings, TlFinding, .kind = TL_FINDING_LIVE_END, .lane = -1,
                  .when = {MAX(live->horizon, trace->start), trace->end}, .count = TL_UNKNOWN,
                  .hidden_roles = G_MAXUINT64,
                  .message = tl_intern_string(_("Only some streams had sent their last events.")));
    return trace;
}

static void pass_on(GCancellable *source, gpointer interrupt)
{
    g_cancellable_cancel(interrupt);
}

static TlTrace *load(Live *live, GCancellable *interrupt, GError **error)
{
    g_auto(TlLiveAddress) address = {0};
    if (!tl_live_address_parse(live->address, &address, error))
        return NULL;
    g_autoptr(TlFollower) follower = tl_follower_new(&address, interrupt, error);
    if (!follower) {
        g_prefix_error(error, "%s: ", live->address);
        return NULL;
    }
    g_autoptr(TlStoreFile) file = tl_cache_new_file(FALSE, error);
    g_autoptr(TlFeed) feed = file ? tl_feed_new(live->input, live->address, error) : NULL;
    if (!feed)
        return NULL;
    static const TlLoadOptions without_snapshots;
    g_autoptr(TlBuilder) builder = tl_builder_new(live->input, file, &without_snapshots);
    live->follower = follower;
    live->feed = feed;
    live->builder = builder;
    return follow(live, file, error) ? finish(live, error) : NULL;
}

TlTrace *tl_load_live(const char *address, const TlLoadOptions *options, GCancellable *cancellable,
                      GError **error)
{
    g_autoptr(GCancellable) interrupt = g_cancellable_new();
    GCancellable *const reasons[] = {cancellable, options->stop};
    gulong links[G_N_ELEMENTS(reasons)] = {0};
    for (guint i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (reasons[i])
            links[i] = g_cancellable_connect(reasons[i], G_CALLBACK(pass_on), interrupt, NULL);
    g_autoptr(TlInput) input = tl_input_new(&options->read, cancellable);
    TlTrace *trace =
        load(&(Live){.address = address, .options = options, .input = input}, interrupt, error);
    for (guint i = 0; i < G_N_ELEMENTS(reasons); i++)
        g_cancellable_disconnect(reasons[i], links[i]);
    return trace;
}
