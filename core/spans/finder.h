/* The analysis that reads the events which begin and end spans, and stores the spans. */
#pragma once

#include "analysis/class.h"

/* What the reports should tell of. */
typedef struct {
    guint64 n_spans;
    guint64 ends_without_begin;
    guint64 has_too_many_names;
} TlSpanTotals;

typedef struct {
    TlAnalysis analysis;
    /* Both have every span: see record.h. In the second the owner is the name. */
    const TlSpans *by_owner, *by_name;
    GPtrArray *names, *sources;
    GArray *addresses; /* TlAddressName */
    TlSpanTotals totals;
} TlFoundSpans;

/* The first uses the automatic rules. The second takes a TlSpanRule. */
extern const TlAnalysisClass tl_automatic_spans_class, tl_own_spans_class;
