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
    GArray *counts;
    guint32 *slots; /* open addressing: an index into @counts plus 1 */
    guint32 mask;
    GArray *entries; /* for each actor, its last system call entry */
} TlCounter;

void tl_counter_init(TlCounter *counter);
void tl_counter_clear(TlCounter *counter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlCounter, tl_counter_clear)
void tl_counter_empty(TlCounter *counter);
void tl_counter_add(TlCounter *counter, const TlCount *count);
void tl_counter_add_all(TlCounter *counter, const TlCount *counts, guint32 n_counts);

/* Adds the time that a call spent in @range, and its error if it returned there. */
void tl_counter_add_call(TlCounter *counter, const TlCrossingCall *call, TlRange range);
/* Counts a batch's events in @range, and its calls that are not crossing ones. If there is @kept,
 * with a byte for each event, only events and entries that it marks count. */
void tl_counter_add_batch(TlCounter *counter, const TlCatalog *catalog, const TlBatch *batch,
                          TlRange range, const guint8 *kept);
