/* Counts of events and system calls, by actor and class. */
#pragma once

#include "store/log.h"

/* The events of one class by one actor. For a system call's entry, also the calls it began. */
typedef struct {
    guint32 actor;
    guint32 class_id;
    guint64 events, errors;
    gint64 total_ns, max_ns;
} TlCount;

static inline void tl_count_add(TlCount *sum, const TlCount *count)
{
    sum->events += count->events;
    sum->errors += count->errors;
    sum->total_ns += count->total_ns;
    sum->max_ns = MAX(sum->max_ns, count->max_ns);
}

/* A system call that ended in a block but began before it, or under another actor. */
typedef struct {
    TlRange when;
    guint32 actor;    /* at its entry */
    guint16 class_id; /* of its entry */
    guint16 failed;
} TlCrossingCall;

/* A set of TlCount, by actor and class. */
typedef struct {
    gsize n_counts; /* that have events */

    /* Private. */
    GArray *runs, *events, *calls;
    guint32 *slots; /* open addressing: an index into @runs plus 1 */
    guint32 mask, run_bits;
    GArray *neighbours; /* for each run's worth of actors */
    guint8 *columns;    /* by class */
    guint8 n_columns[2];
} TlCounter;

void tl_counter_init(TlCounter *counter);
void tl_counter_clear(TlCounter *counter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlCounter, tl_counter_clear)
void tl_counter_empty(TlCounter *counter);
/* In bytes. */
gsize tl_counter_size(const TlCounter *counter);

/* Gets some counts at a time, and may overwrite them. */
typedef void (*TlCountsVisitor)(TlCount *counts, guint32 n_counts, gpointer data);
/* Leaves out the counts that are all zeros. */
void tl_counter_visit(const TlCounter *counter, TlCountsVisitor visit, gpointer data);
/* Two visitors: one adds to a TlCounter, and one appends to a GArray. */
void tl_counter_add_all(TlCount *counts, guint32 n_counts, gpointer counter);
void tl_counts_append(TlCount *counts, guint32 n_counts, gpointer array);

/* Adds the time that a call spent in @range, and its error if it returned there. */
void tl_counter_add_calls(TlCounter *counter, const TlCrossingCall *calls, guint32 count,
                          TlRange range);
/* Counts a batch's events in @range, and its calls that are not crossing ones. If there is @kept,
 * with a byte for each event, only events and entries that it marks count. */
void tl_counter_add_batch(TlCounter *counter, const TlCatalog *catalog, const TlBatch *batch,
                          TlRange range, const guint8 *kept);
