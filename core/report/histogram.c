#include "report/histogram.h"

#include "report/cells.h"

enum { FROM, BELOW, COUNT, SHARE, TOTAL };

const TlColumn tl_histogram_columns[] = {
    {.name = "from_ns", .title = N_("From"), .type = TL_COLUMN_DURATION},
    {.name = "below_ns", .title = N_("Below"), .type = TL_COLUMN_DURATION},
    {.name = "count", .title = N_("Count"), .type = TL_COLUMN_COUNT, .is_cost = TRUE},
    {.name = "count_pct", .title = N_("Share"), .type = TL_COLUMN_PERCENT},
    {.name = "total_ns", .title = N_("Total"), .type = TL_COLUMN_DURATION},
};

void tl_length_counts_add(TlLengthCounts *counts, TlRange when, guint32 thread)
{
    gint64 length = tl_range_length(when);
    guint index = length ? TL_HISTOGRAM_BUCKETS - (guint)__builtin_clzll((guint64)length) : 0;
    __auto_type bucket = &counts->buckets[index];
    if (!bucket->count++ || length > tl_range_length(bucket->longest)) {
        bucket->longest = when;
        bucket->thread = thread;
    }
    bucket->total_ns += length;
}

void tl_length_counts_fill(const TlLengthCounts *counts, const TlReportRun *run)
{
    gint64 all = 0, listed = 0;
    for (guint i = 0; i < TL_HISTOGRAM_BUCKETS; i++)
        all += counts->buckets[i].count;
    for (guint i = 0; listed < all; i++) {
        __auto_type bucket = &counts->buckets[i];
        listed += bucket->count;
        if (listed == 0)
            continue;
        TlRow *row;
        TlCell *cells = tl_table_add(run->table, &row);
        if (bucket->count)
            tl_row_place(row, run->trace, bucket->thread, bucket->longest);
        row->key = i;
        cells[FROM].number = (gint64)((G_GUINT64_CONSTANT(1) << i) / 2);
        cells[BELOW].number = (gint64)(G_GUINT64_CONSTANT(1) << i);
        cells[COUNT].number = bucket->count;
        cells[SHARE].number = tl_cell_share(bucket->count, all);
        cells[TOTAL].number = bucket->total_ns;
    }
}
