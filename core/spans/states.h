/* Splits a span's time by what its thread was doing. */
#pragma once

#include "spans/record.h"

typedef struct {
    gint64 on_cpu_ns, runnable_ns, blocked_ns, unknown_ns;
} TlSpanStates;

/* It remembers where it last read each thread's states, so spans that come in order of time cost
 * few reads. One thread at a time. */
typedef struct TlStateMeter TlStateMeter;

TlStateMeter *tl_state_meter_new(const TlTrace *trace);
void tl_state_meter_free(TlStateMeter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlStateMeter, tl_state_meter_free)

/* FALSE if the trace has no scheduler events, or the span is not all on one thread. */
gboolean tl_state_meter_measure(TlStateMeter *meter, const TlSpanInstance *span,
                                TlSpanStates *states);
