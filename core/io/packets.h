/* The analysis that stores the packets between hosts, with the threads that sent them and that they
 * woke. It has none between hosts whose clocks disagree, since their times would mislead. */
#pragma once

#include "analysis/analysis.h"

/* A packet is a TlSpan from its @thread to the thread in its @detail; either may be TL_NOBODY. Its
 * @subject is the lane on which it left, and its @extra that on which it arrived. */
typedef struct {
    TlAnalysis analysis;
    /* Overlapping. A thread owns the packets from and to it, and TL_NOBODY owns all. */
    const TlSpans *ways;
} TlPackets;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlPackets, tl_analysis_unref)

/* Reads nothing from the disk. */
gboolean tl_trace_has_packets(const TlTrace *trace);
TlPackets *tl_packets_get(const TlTrace *trace, GCancellable *cancellable, GError **error);
/* Finds the last packet that woke @thread during @sleep, with both its ends included. */
gboolean tl_packets_find_waker(const TlPackets *packets, guint32 thread, TlRange sleep,
                               TlSpan *packet);
