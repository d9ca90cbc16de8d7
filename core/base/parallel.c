#include "base/parallel.h"

/* Shared, since a helper may come to it after the caller has returned. */
typedef struct {
    void (*work)(gpointer data); /* NULL once the caller has found none left */
    gpointer data;
    guint helping;
    GMutex lock;
    GCond done;
} Job;

static void clear_job(gpointer data)
{
    Job *job = data;
    g_mutex_clear(&job->lock);
    g_cond_clear(&job->done);
}

static void help(gpointer data, gpointer unused)
{
    Job *job = data;
    g_mutex_lock(&job->lock);
    void (*work)(gpointer) = job->work;
    if (work) {
        job->helping++;
        g_mutex_unlock(&job->lock);
        work(job->data);
        g_mutex_lock(&job->lock);
        job->helping--;
        g_cond_signal(&job->done);
    }
    g_mutex_unlock(&job->lock);
    g_atomic_rc_box_release_full(job, clear_job);
}

/* Once, since it reads a file, and each frame asks several times. */
static guint count_cores(void)
{
    static gsize count;
    if (g_once_init_enter(&count))
        g_once_init_leave(&count, g_get_num_processors());
    return (guint)count;
}

static gpointer start_helpers(gpointer unused)
{
    return g_thread_pool_new(help, NULL, MAX((int)count_cores() - 1, 1), TRUE, NULL);
}

void tl_run_on_cores(guint most, void (*work)(gpointer data), gpointer data)
{
    static GOnce helpers = G_ONCE_INIT;
    Job *job = g_atomic_rc_box_new0(Job);
    job->work = work;
    job->data = data;
    g_mutex_init(&job->lock);
    g_cond_init(&job->done);
    for (guint i = MIN(most, count_cores()); i > 1; i--)
        g_thread_pool_push(g_once(&helpers, start_helpers, NULL), g_atomic_rc_box_acquire(job),
                           NULL);
    work(data);
    g_mutex_lock(&job->lock);
    job->work = NULL;
    while (job->helping)
        g_cond_wait(&job->done, &job->lock);
    g_mutex_unlock(&job->lock);
    g_atomic_rc_box_release_full(job, clear_job);
}
