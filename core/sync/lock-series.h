/* Waits and holds are each stored twice. One lock's row needs its own spans over a long time, while
 * a report on a short range needs the spans of all locks. */
#pragma once

#include "series/spans.h"

typedef struct {
    TlSpanWriter *by_lock, *by_time;
} TlLockSeriesWriter;

void tl_lock_series_add_wait(const TlLockSeriesWriter *writer, const TlSpan *wait);
void tl_lock_series_add_hold(const TlLockSeriesWriter *writer, const TlSpan *hold);

typedef struct {
    const TlSpans *by_lock; /* the owner is the lock */
    const TlSpans *by_time; /* all have the owner 0 */
} TlLockSeries;

/* Visits the spans of all locks that touch @range, in no order. Returns FALSE if @visit did. */
gboolean tl_lock_series_visit(const TlLockSeries *series, TlRange range, TlSpanVisitor visit,
                              gpointer data);

/* The spans that touch one range, for a caller that goes through all locks in turn. They are held
 * in memory if they are few, and otherwise read for each lock. */
typedef struct TlLockSlice TlLockSlice;

TlLockSlice *tl_lock_slice_new(const TlLockSeries *series, TlRange range);
void tl_lock_slice_free(TlLockSlice *slice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLockSlice, tl_lock_slice_free)

/* Visits those of @lock, in no order. */
void tl_lock_slice_visit(const TlLockSlice *slice, guint32 lock, TlSpanVisitor visit,
                         gpointer data);
