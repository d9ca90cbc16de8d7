#include "base/crew.h"

#include <sched.h>

struct TlCrew {
    GFunc work;
    gpointer data;
    GAsyncQueue *jobs; /* the crew itself ends a thread */
    GPtrArray *threads;
};

static gpointer do_jobs(gpointer data)
{
    TlCrew *crew = data;
    if (sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    for (gpointer job; (job = g_async_queue_pop(crew->jobs)) != crew;)
        crew->work(job, crew->data);
    return NULL;
}

TlCrew *tl_crew_new(const char *name, guint n_threads, GFunc work, gpointer data)
{
    TlCrew *crew = g_new(TlCrew, 1);
    *crew = (TlCrew){
        .work = work, .data = data, .jobs = g_async_queue_new(), .threads = g_ptr_array_new()};
    while (crew->threads->len < n_threads)
        g_ptr_array_add(crew->threads, g_thread_new(name, do_jobs, crew));
    return crew;
}

void tl_crew_push(TlCrew *crew, gpointer job)
{
    g_async_queue_push(crew->jobs, job);
}

void tl_crew_free(TlCrew *crew)
{
    for (guint i = 0; i < crew->threads->len; i++)
        g_async_queue_push(crew->jobs, crew);
    for (guint i = 0; i < crew->threads->len; i++)
        g_thread_join(crew->threads->pdata[i]);
    g_ptr_array_unref(crew->threads);
    g_async_queue_unref(crew->jobs);
    g_free(crew);
}
