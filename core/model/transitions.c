#include "model/transitions.h"

void tl_forget_state(TlModel *model, guint32 thread, gint64 time)
{
    TlTask *task = tl_task(model, thread);
    task->has_early_wake = task->woken_early = task->awaits_cpu = FALSE;
    if (task->state != TL_THREAD_UNKNOWN)
        tl_set_state(
            model, thread,
            (TlChange){.time = time, .subject = 0, .lane = TL_NO_LANE, .state = TL_THREAD_UNKNOWN});
}

void tl_forget_state_and_call(TlModel *model, guint32 thread, gint64 time)
{
    tl_forget_call(tl_task(model, thread));
    tl_forget_state(model, thread, time);
}

void tl_forget_cpu(TlModel *model, guint lane, gint64 time)
{
    TlCpu *cpu = tl_cpu(model, lane);
    if (cpu->thread >= TL_FIRST_TASK) {
        tl_task(model, cpu->thread)->lane = -1;
        tl_forget_state_and_call(model, cpu->thread, time);
    }
    gboolean was_known = cpu->thread || cpu->depth;
    cpu->thread = TL_NOBODY;
    cpu->depth = cpu->in_timer = cpu->block_done = 0;
    if (was_known)
        tl_append_cpu_state(model, lane, time, 0);
}

void tl_forget_thread(TlModel *model, guint32 thread, gint64 time)
{
    if (tl_task(model, thread)->lane >= 0)
        tl_forget_cpu(model, tl_task(model, thread)->lane, time);
    else
        tl_forget_state_and_call(model, thread, time);
}

void tl_begin_wait(TlModel *model, guint32 thread, TlChange change)
{
    TlHostState *host = tl_host(model, tl_thread(model, thread)->host);
    TlTask *task = tl_task(model, thread);
    /* perf tells of forks long before it records switches. */
    if (G_UNLIKELY(change.time < host->waits_unknown_until || host->partly_recorded ||
                   !host->has_events || task->uses_unrecorded_cpu)) {
        tl_forget_state_and_call(model, thread, change.time);
        return;
    }
    if (G_UNLIKELY(!task->listed))
        g_array_append_val(host->known_waiters, thread);
    task->listed = TRUE;
    tl_set_state(model, thread, change);
}

TlChange tl_wake_change(const TlModel *model, const TlNow *now, guint32 waker)
{
    const TlCpu *cpu = now->cpu;
    gboolean in_interrupt =
        cpu->depth || tl_now_integer(now, TL_SLOT_OWN_FLAGS, 0) & (TL_IN_HARD_IRQ | TL_IN_SOFT_IRQ);
    /* The idle task wakes nobody: that was an interrupt that is not traced. */
    TlWakeSource source = cpu->in_timer                      ? TL_WAKE_TIMER
                          : cpu->block_done                  ? TL_WAKE_BLOCK_IO
                          : in_interrupt || waker == TL_IDLE ? TL_WAKE_INTERRUPT
                          : waker                            ? TL_WAKE_THREAD
                                                             : TL_WAKE_UNKNOWN;
    guint32 interrupt = cpu->depth ? cpu->interrupts[cpu->depth - 1] : 0;
    return (TlChange){.time = now->time,
                      .subject = source == TL_WAKE_THREAD ? waker : interrupt,
                      .lane = (guint16)now->lane,
                      .state = TL_THREAD_WOKEN,
                      .flags = source << TL_CHANGE_WAKE_SHIFT};
}
