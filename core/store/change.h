/* The states of threads and CPUs, and the change from one to the next, of which tracks are made. */
#pragma once

#include "base/time.h"

typedef enum {
    TL_THREAD_UNKNOWN,
    TL_THREAD_RUNNING, /* on a CPU, and the trace does not say in which mode */
    TL_THREAD_USER,
    TL_THREAD_SYSCALL,
    TL_THREAD_INTERRUPTED,
    TL_THREAD_PREEMPTED,
    TL_THREAD_WOKEN,
    TL_THREAD_SLEEPING,
    TL_THREAD_UNINTERRUPTIBLE,
    TL_THREAD_STOPPED,
} TlThreadState;

/* An interrupt's state also says what it interrupted. */
typedef enum {
    TL_CPU_UNKNOWN,
    TL_CPU_IDLE,
    TL_CPU_BUSY,
    TL_CPU_IRQ_UNKNOWN,
    TL_CPU_IRQ_IDLE,
    TL_CPU_IRQ_BUSY,
    TL_CPU_SOFTIRQ_UNKNOWN,
    TL_CPU_SOFTIRQ_IDLE,
    TL_CPU_SOFTIRQ_BUSY,
} TlCpuState;

enum { TL_STATE_COUNT = 10, TL_TRACK_BLOCK = 128, TL_NO_LANE = 0xffff };

static inline gboolean tl_state_is_on_cpu(guint state)
{
    return state >= TL_THREAD_RUNNING && state <= TL_THREAD_INTERRUPTED;
}

static inline gboolean tl_state_is_blocked(guint state)
{
    return state >= TL_THREAD_SLEEPING;
}

/* TL_CPU_UNKNOWN, TL_CPU_IDLE or TL_CPU_BUSY. */
static inline TlCpuState tl_cpu_occupancy(guint state)
{
    return state % 3;
}

/* Flag 1 << N is counted in TlTotals.counts[N]. */
enum { TL_COUNT_SWITCHES, TL_COUNT_PREEMPTIONS, TL_COUNT_MIGRATIONS, TL_COUNT_KINDS };

typedef enum {
    TL_CHANGE_SWITCH = 1, /* a thread's switch-in, or any switch of a CPU */
    TL_CHANGE_PREEMPTION = 2,
    TL_CHANGE_MIGRATION = 4,
    /* Of TL_THREAD_WOKEN: the waker comes from an event that may have run on the wakee's CPU. */
    TL_CHANGE_INFERRED = 8,
    /* The bits above hold a TlWakeSource. */
    TL_CHANGE_WAKE_SHIFT = 4,
} TlChangeFlags;

typedef enum {
    TL_WAKE_UNKNOWN,
    TL_WAKE_THREAD,
    TL_WAKE_INTERRUPT,
    TL_WAKE_TIMER,
    TL_WAKE_BLOCK_IO,
} TlWakeSource;

/* Several changes may share an instant; the last one holds.
 *
 * Of a thread: @lane is its CPU while it is on one, the waker's CPU when WOKEN, else TL_NO_LANE.
 * @subject is, when INTERRUPTED, an index into TlTrace.interrupts; when WOKEN, the waking thread
 * for TL_WAKE_THREAD and else an interrupt (0 if unknown); in other states, the class of the entry
 * of the system call that it is in, or 0.
 *
 * Of a CPU: @subject is the thread, and @interrupt an index into TlTrace.interrupts, or 0. */
typedef struct {
    gint64 time;
    guint32 subject;
    union {
        guint16 lane;
        guint16 interrupt;
    };
    guint8 state, flags;
} TlChange;

/* A change, and how long it holds. */
typedef struct {
    TlRange when;
    TlChange change;
} TlStateSpan;

static inline TlWakeSource tl_change_wake_source(const TlChange *change)
{
    return change->flags >> TL_CHANGE_WAKE_SHIFT;
}
