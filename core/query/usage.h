/* What the threads and processes that a query chooses did in its range. */
#pragma once

#include "query/family.h"
#include "query/query.h"
#include "store/summary.h"

typedef struct {
    gint64 cpu_ns, runnable_ns, blocked_ns, unknown_ns;
    gint64 events;
    TlCount calls;         /* system calls */
    gint64 descendants_ns; /* on a CPU, whether chosen or not */
    guint32 threads;       /* 0 if it is not chosen, or did not exist in the range */
} TlUse;

/* Linked lists of counts. Each link is a position plus 1, or 0 at the end. */
typedef struct {
    guint32 *first, *next;
} TlCountLists;

typedef struct {
    TlFamily *family;
    TlUse *threads, *programs, *processes; /* by index */
    GArray *counts;                        /* TlCount */
    TlCountLists by_process, by_program;
    guint32 *program_of_actor;
} TlUsage;

TlUsage *tl_usage_new(const TlQuery *query, const TlTrace *trace, GCancellable *cancellable);
void tl_usage_free(TlUsage *usage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlUsage, tl_usage_free)

/* A byte for each thread: whether its ids are chosen, it existed in the range, ran or had an event
 * on a chosen CPU, and had an event that matches the filter. */
guint8 *tl_usage_threads(const TlQuery *query, const TlTrace *trace, GCancellable *cancellable);

/* A process's programs in order, as guint32; and the time for which one of them ran. */
void tl_usage_list_programs(const TlTrace *trace, guint32 process, GArray *programs);
TlRange tl_usage_program_time(const TlTrace *trace, const GArray *programs, guint position);
const char *tl_usage_program_name(const TlTrace *trace, guint32 index);

/* The counts of one name. */
typedef struct {
    const char *name;
    TlCount sum;
} TlNamedCount;

/* Fills @sums, the most frequent first, with the system calls or else the event types of a
 * process; only those of @program, unless that is 0. */
void tl_usage_sum_by_name(const TlUsage *usage, const TlTrace *trace, guint32 process,
                          guint32 program, gboolean syscalls, GArray *sums);
/* The same for the event types of any array of TlCount. */
void tl_counts_by_name(const TlTrace *trace, const GArray *counts, GArray *sums);
