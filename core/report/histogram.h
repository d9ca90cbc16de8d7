/* Counts lengths of time by powers of two, for the reports that are histograms. */
#pragma once

#include "report/report.h"

enum { TL_HISTOGRAM_BUCKETS = 64, TL_HISTOGRAM_COLUMNS = 5 };

extern const TlColumn tl_histogram_columns[TL_HISTOGRAM_COLUMNS];

/* Start it as {0}. */
typedef struct {
    struct {
        gint64 count, total_ns;
        TlRange longest;
        guint32 thread; /* of the longest */
    } buckets[TL_HISTOGRAM_BUCKETS];
} TlLengthCounts;

void tl_length_counts_add(TlLengthCounts *counts, TlRange when, guint32 thread);
/* A row for each bucket from the first that has any to the last. A row leads to its longest. */
void tl_length_counts_fill(const TlLengthCounts *counts, const TlReportRun *run);
