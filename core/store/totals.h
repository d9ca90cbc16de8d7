/* The time that a thread or CPU spent in each state, and how often it switched. */
#pragma once

#include "store/change.h"

typedef struct {
    gint64 ns[TL_STATE_COUNT];
    guint32 counts[TL_COUNT_KINDS];
} TlTotals;

static inline void tl_totals_add(TlTotals *totals, const TlChange *change, gint64 end)
{
    totals->ns[change->state] += end - change->time;
#pragma GCC unroll 4
    for (guint kind = 0; kind < TL_COUNT_KINDS; kind++)
        totals->counts[kind] += change->flags >> kind & 1;
}

/* Of a thread's totals. */
static inline gint64 tl_totals_on_cpu(const TlTotals *totals)
{
    return totals->ns[TL_THREAD_RUNNING] + totals->ns[TL_THREAD_USER] +
           totals->ns[TL_THREAD_SYSCALL] + totals->ns[TL_THREAD_INTERRUPTED];
}

static inline gint64 tl_totals_runnable(const TlTotals *totals)
{
    return totals->ns[TL_THREAD_PREEMPTED] + totals->ns[TL_THREAD_WOKEN];
}

static inline gint64 tl_totals_blocked(const TlTotals *totals)
{
    return totals->ns[TL_THREAD_SLEEPING] + totals->ns[TL_THREAD_UNINTERRUPTIBLE] +
           totals->ns[TL_THREAD_STOPPED];
}

/* Of a CPU's totals: the time that it was unknown, idle or busy, interrupts included. */
static inline gint64 tl_totals_occupied(const TlTotals *totals, TlCpuState occupancy)
{
    return totals->ns[occupancy] + totals->ns[TL_CPU_IRQ_UNKNOWN + occupancy] +
           totals->ns[TL_CPU_SOFTIRQ_UNKNOWN + occupancy];
}
