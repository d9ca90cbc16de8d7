/* The orders in which mutexes were taken, as a graph, cut down to the edges that lie on a cycle.
 * A program that keeps to one order leaves none. */
#pragma once

#include "sync/locks.h"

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

TlLockOrder *tl_lock_order_new(const TlLocks *locks);
void tl_lock_order_free(TlLockOrder *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLockOrder, tl_lock_order_free)

const TlOrderEdge *tl_lock_order_from(const TlLockOrder *order, guint32 held, guint *count);
/* NULL if there is none. */
const TlOrderEdge *tl_lock_order_edge(const TlLockOrder *order, guint32 held, guint32 wanted);
