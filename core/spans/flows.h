/* Flows: the links that a program records from work on one thread to the work that it causes. */
#pragma once

#include "analysis/analysis.h"

/* A link is a TlSpan from its @thread to the thread in its @detail. */
typedef struct {
    TlAnalysis analysis;
    /* Overlapping. A thread owns the links from and to it, and TL_NOBODY owns all. */
    const TlSpans *links;
} TlFlows;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFlows, tl_analysis_unref)

/* Reads nothing from the disk. */
gboolean tl_trace_has_flows(const TlTrace *trace);
TlFlows *tl_flows_get(const TlTrace *trace, GCancellable *cancellable, GError **error);
