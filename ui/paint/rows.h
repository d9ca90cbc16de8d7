/* Which rows a timeline has, and in what order. A set of rows is immutable and shared. */
#pragma once

#include "paint/shared.h"
#include "store/trace.h"

typedef enum { TL_ROW_ORDER_BIRTH, TL_ROW_ORDER_NAME, TL_ROW_ORDER_CPU_TIME } TlRowOrder;

typedef struct {
    TlRange range;    /* for @active_only and the order by CPU time */
    const char *text; /* part of a name, or a whole id; NULL for all */
    gboolean active_only, flat;
    TlRowOrder order;
    guint32 root;         /* only this process and its descendants, unless TL_NOBODY */
    guint32 kept;         /* a thread to show even if it is not active */
    const guint8 *chosen; /* a byte for each thread, or NULL for all */
    GArray *folded;       /* processes, as guint32, or NULL */
    TlShared *chart;      /* a TlCallChart whose rows go under their threads', or NULL */
} TlRowOptions;

typedef enum { TL_ROW_STATES, TL_ROW_CALLS, TL_ROW_HOLDER, TL_ROW_QUEUE } TlRowKind;
enum { TL_MAX_CALL_ROWS = 40 };

/* In a tree, a process is the row of its leader. */
typedef struct {
    guint32 id; /* a thread, or a lane; TL_NOBODY on a lock's rows */
    guint32 depth;
    guint32 descendants; /* the rows under it, folded or not */
    guint8 folded, pinned;
    guint8 context; /* shown only as an ancestor of others */
    guint8 kind;    /* a TlRowKind */
    guint8 level;   /* how far under its thread's own row it is */
} TlTimelineRow;

typedef struct {
    gboolean of_lanes;
    GArray *rows;    /* TlTimelineRow */
    guint32 *places; /* by id: the index of its row plus 1, or 0 */
    guint n_ids;
    guint n_matching;       /* the threads that pass the options, folded or not */
    TlShared *chart, *lock; /* a TlCallChart and a TlLockLane, or NULL */
} TlRows;

TlRows *tl_rows_of_threads(const TlTrace *trace, const TlRowOptions *options);
/* @chosen is a byte for each lane, or NULL for all. */
TlRows *tl_rows_of_lanes(const TlTrace *trace, const guint8 *chosen);
/* The rows of @lock, the threads @involved in a finding, and those @pinned with their charts. The
 * arrays hold guint32; @lock and @chart may be NULL. */
TlRows *tl_rows_of_pinned(const TlTrace *trace, TlShared *lock, GArray *involved, GArray *pinned,
                          TlShared *chart);
TlRows *tl_rows_ref(TlRows *rows);
void tl_rows_unref(TlRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRows, tl_rows_unref)

static inline const TlTimelineRow *tl_rows_get(const TlRows *rows, guint index)
{
    return TL_AT(rows->rows, TlTimelineRow, index);
}

/* The index of the row of a thread or lane, or -1. */
static inline int tl_rows_find(const TlRows *rows, guint32 id)
{
    return id < rows->n_ids ? (int)rows->places[id] - 1 : -1;
}

/* Without scheduling events there are no states, and rows show their events instead. */
static inline gboolean tl_trace_has_states(const TlTrace *trace)
{
    return (trace->roles & TL_ROLE_BIT(TL_ROLE_SWITCH)) != 0;
}

/* A thread's last name, or a stand-in if the trace gives none. */
const char *tl_thread_label(const TlTrace *trace, guint32 thread);
