/* Work off the main thread, where the newest request wins. */
#pragma once

#include <gio/gio.h>

typedef enum {
    TL_QUEUE_QUERIES,
    TL_QUEUE_PAINTING, /* one thread, which keeps its fonts and shaped text */
    TL_QUEUE_NOTES,    /* one thread, so that changes are stored in order */
    TL_QUEUE_WAITING,  /* for a relay or a tracer, which may take hours; a thread for each */
    TL_QUEUE_COUNT,
} TlQueue;

enum { TL_MAX_QUERY_THREADS = 8 };

typedef struct {
    /* On a worker. It runs even if the job was cancelled first. */
    void (*work)(gpointer data, GCancellable *cancellable);
    /* On the main thread, unless the job was cancelled. May be NULL. */
    void (*done)(gpointer owner, gpointer data);
    /* Releases what @data holds; the job then frees @data itself. */
    void (*clear)(gpointer data);
    TlQueue queue;
} TlJobClass;

/* A place for one job at a time. Start it as {0}, and cancel it before its owner goes. */
typedef struct {
    GCancellable *cancellable; /* NULL when no job is running */
} TlJob;

/* Cancels the job that is there, and takes @data. */
void tl_job_start(TlJob *job, const TlJobClass *class, gpointer owner, gpointer data);
/* For work that must go on though its owner goes, such as saving. */
void tl_job_run_detached(const TlJobClass *class, gpointer data);
void tl_job_cancel(TlJob *job);

static inline gboolean tl_job_is_running(const TlJob *job)
{
    return job->cancellable != NULL;
}

/* Whether any job of TL_QUEUE_QUERIES is unfinished, even a cancelled one. */
gboolean tl_jobs_are_querying(void);
typedef void (*TlQueryWatcher)(gpointer object);
/* Calls @started(@object) whenever such a job starts, for as long as that GObject lives. */
void tl_jobs_watch_queries(TlQueryWatcher started, gpointer object);

/* Waits for all work, so that notes are stored and scratch files removed before the process ends.
 */
void tl_jobs_finish(void);
