/* The orders in which mutexes were taken, as a graph, cut down to the edges that lie on a cycle.
 * A program that keeps to one order leaves none. */
#pragma once

#include "base/array.h"

/* A thread asked for a mutex while it held others. */
typedef struct {
    gint64 time;
    guint32 thread, wanted;
    guint32 first_held, n_held; /* in TlLockNesting.held */
    gboolean never_got_it;
} TlNestedRequest;

typedef struct {
    GArray *requests; /* TlNestedRequest, without repeats */
    GArray *held;     /* guint32 locks */
} TlLockNesting;

typedef struct {
    guint32 held, wanted;
    const TlNestedRequest **requests; /* in order of time */
    guint n_requests;
} TlOrderEdge;

typedef struct {
    GArray *edges; /* TlOrderEdge, by the held lock and then the wanted one */

    /* Private. */
    const TlNestedRequest **requests;
} TlLockOrder;

TlLockOrder *tl_lock_order_new(const TlLockNesting *nesting, guint32 n_locks);
void tl_lock_order_free(TlLockOrder *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLockOrder, tl_lock_order_free)

const TlOrderEdge *tl_lock_order_from(const TlLockOrder *order, guint32 held, guint *count);
/* NULL if there is none. */
const TlOrderEdge *tl_lock_order_edge(const TlLockOrder *order, guint32 held, guint32 wanted);
