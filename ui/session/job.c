#include "session/job.h"

typedef struct {
    TlJob *job;
    const TlJobClass *class;
    gpointer owner, data;
    GCancellable *cancellable;
} Run;

static GThreadPool *pools[TL_QUEUE_COUNT];

static gboolean deliver(gpointer data)
{
    Run *run = data;
    if (!g_cancellable_is_cancelled(run->cancellable)) {
        g_clear_object(&run->job->cancellable);
        run->class->done(run->owner, run->data);
    }
    run->class->clear(run->data);
    g_free(run->data);
    g_object_unref(run->cancellable);
    g_free(run);
    return G_SOURCE_REMOVE;
}

static void work(gpointer data, gpointer unused)
{
    Run *run = data;
    run->class->work(run->data, run->cancellable);
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver, run, NULL);
}

void tl_job_start(TlJob *job, const TlJobClass *class, gpointer owner, gpointer data)
{
    tl_job_cancel(job);
    job->cancellable = g_cancellable_new();
    Run *run = g_new(Run, 1);
    *run = (Run){job, class, owner, data, g_object_ref(job->cancellable)};
    GThreadPool **pool = &pools[class->queue];
    if (!*pool)
        *pool = g_thread_pool_new(work, NULL,
                                  class->queue == TL_QUEUE_QUERIES ? TL_MAX_QUERY_THREADS : 1,
                                  class->queue == TL_QUEUE_PAINTING, NULL);
    g_thread_pool_push(*pool, run, NULL);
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
