#include "analysis/analysis.h"

#include "analysis/storage.h"
#include "base/progress.h"

#include <glib/gi18n.h>

/* Each holds a file open. One that is forgotten comes back from the cache. */
enum { MAX_VARIANTS_OF_A_CLASS = 4 };

/* One analysis of one trace: ready, or on its way. */
typedef struct {
    const TlAnalysisClass *class;
    char *key;
    TlProgress *progress;
    gboolean is_building, is_done;
    gboolean cancelled_for_all; /* and not only because its first caller left */
    TlAnalysis *analysis;
    GError *error;
} Entry;

/* Guards each trace's list of entries, which is newest first, and all of them. */
static GMutex lock;
static GCond changed;

static void clear_entry(gpointer data)
{
    Entry *entry = data;
    g_free(entry->key);
    g_object_unref(entry->progress);
    tl_analysis_unref(entry->analysis);
    g_clear_error(&entry->error);
}

static void unref_entry(gpointer entry)
{
    g_atomic_rc_box_release_full(entry, clear_entry);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, unref_entry)

static GPtrArray *entries_of(const TlTrace *trace)
{
    TlTrace *owner = (TlTrace *)trace;
    if (!owner->analyses)
        owner->analyses = g_ptr_array_new_with_free_func(unref_entry);
    return owner->analyses;
}

static Entry *find_entry(GPtrArray *entries, const TlAnalysisClass *class, const char *key)
{
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (entry->class == class && g_str_equal(entry->key, key) &&
            (entry->is_done || !entry->cancelled_for_all))
            return entry;
    }
    return NULL;
}

static Entry *add_entry(GPtrArray *entries, const TlAnalysisClass *class, const char *key)
{
    for (guint i = 0, variants = 1; i < entries->len; i++) {
        const Entry *older = entries->pdata[i];
        if (older->class == class && older->is_done && ++variants > MAX_VARIANTS_OF_A_CLASS)
            g_ptr_array_remove_index(entries, i--);
    }
    Entry *entry = g_atomic_rc_box_new0(Entry);
    *entry = (Entry){.class = class, .key = g_strdup(key), .progress = tl_progress_new()};
    g_ptr_array_insert(entries, 0, entry);
    return entry;
}

static void cancel_build(GCancellable *caller, gpointer progress)
{
    g_cancellable_cancel(progress);
}

static TlAnalysis *build(Entry *entry, const TlTrace *trace, const TlAnalysisVariant *variant,
                         GCancellable *caller, GError **error)
{
    g_mutex_lock(&lock);
    entry->is_building = TRUE;
    g_mutex_unlock(&lock);
    gulong link =
        caller && entry->class->stops_with_caller
            ? g_cancellable_connect(caller, G_CALLBACK(cancel_build), entry->progress, NULL)
            : 0;
    TlAnalysis *analysis =
        tl_analysis_build(entry->class, trace, variant, G_CANCELLABLE(entry->progress), error);
    g_cancellable_disconnect(caller, link);
    return analysis;
}

static void fill_entry(Entry *entry, const TlTrace *trace, const TlAnalysisVariant *variant,
                       GCancellable *caller)
{
    GError *error = NULL;
    TlAnalysis *analysis = tl_analysis_open_stored(entry->class, trace, variant->key);
    if (!analysis)
        analysis = build(entry, trace, variant, caller, &error);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    entry->analysis = analysis;
    entry->error = error;
    entry->is_building = FALSE;
    entry->is_done = TRUE;
    if (!analysis)
        g_ptr_array_remove(entries_of(trace), entry);
    g_cond_broadcast(&changed);
}

static void wake_waiters(GCancellable *caller, gpointer data)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_cond_broadcast(&changed);
}

/* Returns an entry that is done, or NULL once @caller is cancelled. */
static Entry *await_entry(const TlAnalysisClass *class, const TlTrace *trace,
                          const TlAnalysisVariant *variant, GCancellable *caller)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    /* Under the lock, so that no build begins after the caller and then all builds are cancelled.
     */
    if (g_cancellable_is_cancelled(caller))
        return NULL;
    Entry *known = find_entry(entries_of(trace), class, variant->key);
    g_autoptr(Entry) entry =
        g_atomic_rc_box_acquire(known ? known : add_entry(entries_of(trace), class, variant->key));
    if (!known) {
        g_clear_pointer(&locker, g_mutex_locker_free);
        fill_entry(entry, trace, variant, caller);
        return g_steal_pointer(&entry);
    }
    while (!entry->is_done && !g_cancellable_is_cancelled(caller))
        g_cond_wait(&changed, &lock);
    return entry->is_done ? g_steal_pointer(&entry) : NULL;
}

gpointer tl_analysis_get(const TlAnalysisClass *class, const TlTrace *trace,
                         const TlAnalysisVariant *variant, GCancellable *cancellable,
                         GError **error)
{
    static const TlAnalysisVariant only = {.key = ""};
    gulong link =
        cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(wake_waiters), NULL, NULL) : 0;
    g_autoptr(Entry) entry = NULL;
    do {
        g_clear_pointer(&entry, unref_entry);
        entry = await_entry(class, trace, variant ? variant : &only, cancellable);
    } while (entry && !entry->cancelled_for_all &&
             g_error_matches(entry->error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
    g_cancellable_disconnect(cancellable, link);
    if (!entry)
        g_cancellable_set_error_if_cancelled(cancellable, error);
    else if (entry->error)
        g_propagate_error(error, g_error_copy(entry->error));
    return entry ? tl_analysis_ref(entry->analysis) : NULL;
}

gpointer tl_analysis_peek(const TlAnalysisClass *class, const TlTrace *trace)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const Entry *entry = find_entry(entries_of(trace), class, "");
    return entry && entry->is_done ? tl_analysis_ref(entry->analysis) : NULL;
}

const char *tl_analyses_progress(const TlTrace *trace, double *fraction)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    GPtrArray *entries = entries_of(trace);
    for (guint i = entries->len; i-- > 0;) {
        const Entry *entry = entries->pdata[i];
        if (entry->is_building && !entry->cancelled_for_all) {
            *fraction = tl_progress_get(entry->progress);
            return _(entry->class->title);
        }
    }
    return NULL;
}

void tl_analyses_cancel(const TlTrace *trace)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    GPtrArray *entries = entries_of(trace);
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (!entry->is_done) {
            entry->cancelled_for_all = TRUE;
            g_cancellable_cancel(G_CANCELLABLE(entry->progress));
        }
    }
}
