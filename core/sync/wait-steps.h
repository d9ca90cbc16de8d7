/* Why a thread was waiting: each of its sleeps is replaced by what the thread that woke it did
 * meanwhile, and so on, back to running threads, timers, interrupts and block I/O. A sleep that a
 * packet ends leads to the thread on another host that sent it. */
#pragma once

#include "io/packets.h"
#include "query/query.h"

#define TL_REASON_BLOCK_IO "block I/O"

typedef enum {
    TL_STEP_RUNNING,
    TL_STEP_INTERRUPTED,
    TL_STEP_RUNNABLE,
    TL_STEP_BLOCKED,
    TL_STEP_UNKNOWN,
    TL_STEP_ABSENT, /* the thread did not exist */
} TlStepState;

typedef struct {
    TlRange when;
    guint32 thread;
    guint32 depth; /* 0 for the thread that was asked about */
    TlStepState state;
    const char *reason; /* interned, or NULL */
} TlWaitStep;

const char *tl_step_state_name(TlStepState state);
/* Visits, in order, steps that cover @range exactly once. @packets may be NULL. */
void tl_wait_steps_find(const TlTrace *trace, const TlPackets *packets, guint32 thread,
                        TlRange range, void (*visit)(const TlWaitStep *step, gpointer data),
                        gpointer data, GCancellable *cancellable);
