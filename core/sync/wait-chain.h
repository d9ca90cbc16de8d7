/* The analysis that stores one thread's wait chain during one range, for the table and the
 * timeline to share. A long range has millions of steps. */
#pragma once

#include "analysis/analysis.h"
#include "sync/wait-steps.h"

typedef struct {
    TlAnalysis analysis;
    const TlSpans *steps; /* read them with tl_wait_chain_visit() */
    const TlSpans *parts; /* by thread, on level 0; read one with tl_wait_chain_part() */
    GPtrArray *reasons;   /* the first is NULL */
} TlWaitChain;

/* The chain of @waiter during the part of @range that is in the trace. See tl_analysis_get(). */
TlWaitChain *tl_wait_chain_get(const TlTrace *trace, guint32 waiter, TlRange range,
                               GCancellable *cancellable, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlWaitChain, tl_analysis_unref)

/* Visits the steps in order. Return FALSE to stop. */
void tl_wait_chain_visit(const TlWaitChain *chain,
                         gboolean (*visit)(const TlWaitStep *step, gpointer data), gpointer data);

/* A thread's part in the chain: consecutive steps of its own or, for the waiter, also those of
 * another thread. */
typedef struct {
    guint32 from, to;   /* the threads that the chain comes from and goes to, or TL_NOBODY */
    const char *reason; /* why it is blocked, or NULL */
    guint32 awaited;    /* that other thread, or TL_NOBODY */
} TlChainPart;

TlChainPart tl_wait_chain_part(const TlWaitChain *chain, const TlSpan *part);
