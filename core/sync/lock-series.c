#include "sync/lock-series.h"

enum { MAX_SPANS_IN_MEMORY = 1 << 18 };

void tl_lock_series_add_wait(const TlLockSeriesWriter *writer, const TlSpan *wait)
{
    tl_span_writer_add_overlapping(writer->by_lock, wait->subject, wait);
    tl_span_writer_add_overlapping(writer->by_time, 0, wait);
}

void tl_lock_series_add_hold(const TlLockSeriesWriter *writer, const TlSpan *hold)
{
    tl_span_writer_add(writer->by_lock, (TlSeriesTrack){.owner = hold->subject}, hold);
    tl_span_writer_add_overlapping(writer->by_time, 0, hold);
}

gboolean tl_lock_series_visit(const TlLockSeries *series, TlRange range, TlSpanVisitor visit,
                              gpointer data)
{
    return tl_spans_visit_owner(series->by_time, 0, range, visit, data);
}

/* Each lock has a list of these. A link is an index plus 1, and 0 ends the list. */
typedef struct {
    TlSpan span;
    guint next;
} Item;

struct TlLockSlice {
    const TlLockSeries *series;
    TlRange range;
    GArray *items; /* NULL if there are too many */
    guint *first;  /* by lock */
};

static gboolean add_item(const TlSpan *span, gpointer data)
{
    TlLockSlice *slice = data;
    TL_APPEND(slice->items, Item, .span = *span, .next = slice->first[span->subject]);
    slice->first[span->subject] = slice->items->len;
    return slice->items->len < MAX_SPANS_IN_MEMORY;
}

TlLockSlice *tl_lock_slice_new(const TlLockSeries *series, TlRange range)
{
    TlLockSlice *slice = g_new(TlLockSlice, 1);
    *slice = (TlLockSlice){.series = series,
                           .range = range,
                           .items = TL_ARRAY_NEW(Item),
                           .first = g_new0(guint, series->by_time->limits.subject)};
    if (!tl_lock_series_visit(series, range, add_item, slice))
        g_clear_pointer(&slice->items, g_array_unref);
    return slice;
}

void tl_lock_slice_free(TlLockSlice *slice)
{
    g_clear_pointer(&slice->items, g_array_unref);
    g_free(slice->first);
    g_free(slice);
}

void tl_lock_slice_visit(const TlLockSlice *slice, guint32 lock, TlSpanVisitor visit, gpointer data)
{
    if (!slice->items) {
        tl_spans_visit_owner(slice->series->by_lock, lock, slice->range, visit, data);
        return;
    }
    for (guint link = slice->first[lock]; link;) {
        const Item *item = TL_AT(slice->items, Item, link - 1);
        if (!visit(&item->span, data))
            return;
        link = item->next;
    }
}
