/* Simulates a kernel that schedules threads at random, and writes its trace. */
#pragma once

#include "support/writer.h"

typedef enum { DOING_USER, DOING_SYSCALL, DOING_IRQ, DOING_RUNNABLE, DOING_BLOCKED } Activity;

/* What the simulation did, for a test to add up by itself. */
typedef struct {
    gint64 begin, end;
    gint32 tid, cpu; /* the CPU counts only while the thread is on it */
    Activity activity;
} Span;

typedef struct {
    gint64 begin, end; /* G_MAXINT64 if the call never returned */
    gint32 tid;
    guint name; /* an index into workload_calls */
    gboolean failed;
} Call;

typedef struct {
    gint64 time;
    gint32 cpu, from, to; /* thread ids; 0 is idle */
    gboolean preempted;
} Switch;

typedef struct {
    GArray *spans, *calls, *switches;
    GArray *event_times; /* gint64 */
} History;

enum { WORKLOAD_CALLS = 4, WORKLOAD_FIRST_TID = 100, WORKLOAD_THREADS_PER_PROCESS = 4 };
extern const char *const workload_calls[WORKLOAD_CALLS];

typedef struct {
    Machine machine;
    guint32 seed;
    guint cpus, threads;
    /* So many of the threads, in whole processes, also trace their function calls and a mutex for
     * each process. They get half of the wake-ups. Not with a history. */
    guint instrumented;
    /* Each process's first thread writes atrace's spans and a counter. Not with @instrumented. */
    gboolean has_marks;
    guint64 events;   /* at least so many, and at most a few more */
    History *history; /* gets what happened; or NULL */
} Workload;

/* Returns the time of the last event. */
gint64 workload_write(const char *folder, Workload workload);

static inline gint32 workload_pid(gint32 tid)
{
    return tid - (tid - WORKLOAD_FIRST_TID) % WORKLOAD_THREADS_PER_PROCESS;
}
