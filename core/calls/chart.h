/* The calls of each thread over time, for a flame chart. */
#pragma once

#include "calls/frames.h"

typedef struct {
    TlRange when;
    guint32 function;
    guint16 inherited, partial;
} TlCallSpan;

typedef struct {
    GArray *functions; /* TlFunction */
    /* For each thread, NULL or an array with an entry for each depth: a GArray of TlCallSpan in
     * order of time. */
    GPtrArray *threads;
} TlCallChart;

TlCallChart *tl_call_chart_new(const TlTrace *trace, TlSymbolPaths paths,
                               GCancellable *cancellable);
void tl_call_chart_free(TlCallChart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCallChart, tl_call_chart_free)
