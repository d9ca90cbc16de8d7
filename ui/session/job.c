#include "session/job.h"

typedef struct {
    TlJob *job;
    const TlJobClass *class;
    gpointer owner, data;
} Run;

typedef struct {
    TlQueryWatcher started;
    gpointer object;
} Watcher;

/* Not GTask's own pool, which keeps no order and cannot be waited for. */
static GThreadPool *pools[TL_QUEUE_COUNT];

static guint n_queries;
static GSList *watchers;

gboolean tl_jobs_are_querying(void)
{
    return n_queries > 0;
}

static void remove_watcher(gpointer watcher, GObject *former_object)
{
    watchers = g_slist_remove(watchers, watcher);
    g_free(watcher);
}

void tl_jobs_watch_queries(TlQueryWatcher started, gpointer object)
{
    Watcher *watcher = g_new(Watcher, 1);
    *watcher = (Watcher){.started = started, .object = object};
    watchers = g_slist_prepend(watchers, watcher);
    g_object_weak_ref(object, remove_watcher, watcher);
}

static void count_query(void)
{
    n_queries++;
    for (const GSList *link = watchers; link; link = link->next) {
        const Watcher *watcher = link->data;
        watcher->started(watcher->object);
    }
}

static void deliver(GObject *unused, GAsyncResult *result, gpointer data)
{
    g_autofree Run *run = data;
    if (run->class->queue == TL_QUEUE_QUERIES)
        n_queries--;
    /* FALSE once it is cancelled, when the job and its owner may be gone. */
    if (g_task_propagate_boolean(G_TASK(result), NULL) && run->job) {
        g_clear_object(&run->job->cancellable);
        if (run->class->done)
            run->class->done(run->owner, run->data);
    }
    run->class->clear(run->data);
    g_free(run->data);
}

static void work(gpointer data, gpointer unused)
{
    g_autoptr(GTask) task = data;
    const Run *run = g_task_get_task_data(task);
    run->class->work(run->data, g_task_get_cancellable(task));
    g_task_return_boolean(task, TRUE);
}

static void enqueue(TlJob *job, const TlJobClass *class, gpointer owner, gpointer data)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.job = job, .class = class, .owner = owner, .data = data};
    GTask *task = g_task_new(NULL, job ? job->cancellable : NULL, deliver, run);
    g_task_set_task_data(task, run, NULL);
    if (class->queue == TL_QUEUE_QUERIES)
        count_query();
    static const int n_threads[TL_QUEUE_COUNT] = {[TL_QUEUE_QUERIES] = TL_MAX_QUERY_THREADS,
                                                  [TL_QUEUE_PAINTING] = 1,
                                                  [TL_QUEUE_NOTES] = 1,
                                                  [TL_QUEUE_WAITING] = -1};
    GThreadPool **pool = &pools[class->queue];
    if (!*pool)
        *pool = g_thread_pool_new(work, NULL, n_threads[class->queue],
                                  class->queue == TL_QUEUE_PAINTING, NULL);
    g_thread_pool_push(*pool, task, NULL);
}

void tl_job_start(TlJob *job, const TlJobClass *class, gpointer owner, gpointer data)
{
    tl_job_cancel(job);
    job->cancellable = g_cancellable_new();
    enqueue(job, class, owner, data);
}

void tl_job_run_detached(const TlJobClass *class, gpointer data)
{
    enqueue(NULL, class, NULL, data);
}

void tl_job_cancel(TlJob *job)
{
    g_cancellable_cancel(job->cancellable);
    g_clear_object(&job->cancellable);
}

void tl_jobs_finish(void)
{
    for (guint queue = 0; queue < TL_QUEUE_COUNT; queue++)
        if (pools[queue])
            g_thread_pool_free(g_steal_pointer(&pools[queue]), FALSE, TRUE);
}
