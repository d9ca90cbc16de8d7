#include "base/parallel.h"

typedef struct {
    void (*work)(gpointer data);
    gpointer data;
} Job;

static gpointer run_job(gpointer data)
{
    const Job *job = data;
    job->work(job->data);
    return NULL;
}

void tl_run_on_cores(guint most, void (*work)(gpointer data), gpointer data)
{
    Job job = {work, data};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint i = 1; i < MIN(most, g_get_num_processors()); i++)
        g_ptr_array_add(threads, g_thread_new("query", run_job, &job));
    work(data);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}
