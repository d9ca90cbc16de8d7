/* Changes the state of a thread or a CPU, and appends the change to its track. Every tracker makes
 * its changes through these functions. */
#pragma once

#include "model/state.h"

static inline void tl_set_state(TlModel *model, guint32 thread, TlChange change)
{
    tl_task(model, thread)->state = change.state;
    tl_track_append(&tl_thread(model, thread)->track, model->writer, tl_partition_of_thread(thread),
                    change);
}

/* Puts on the track what a thread that is on a CPU does now. */
static inline void tl_append_running_state(TlModel *model, guint32 thread, gint64 time,
                                           guint8 flags)
{
    const TlTask *task = tl_task(model, thread);
    const TlCpu *cpu = tl_cpu(model, task->lane);
    tl_set_state(model, thread,
                 (TlChange){.time = time,
                            .subject = cpu->depth ? cpu->interrupts[cpu->depth - 1] : task->call,
                            .lane = (guint16)task->lane,
                            .state = cpu->depth ? TL_THREAD_INTERRUPTED : task->mode,
                            .flags = flags});
}

/* Puts on the track what a CPU does now. */
static inline void tl_append_cpu_state(TlModel *model, guint lane, gint64 time, guint8 flags)
{
    const TlCpu *cpu = tl_cpu(model, lane);
    guint16 interrupt = cpu->depth ? cpu->interrupts[cpu->depth - 1] : 0;
    guint8 state = MIN(cpu->thread, TL_CPU_BUSY);
    if (cpu->depth)
        state += tl_trace_interrupt(model->trace, interrupt)->soft ? TL_CPU_SOFTIRQ_UNKNOWN
                                                                   : TL_CPU_IRQ_UNKNOWN;
    tl_track_append(TL_AT(model->trace->tracks, TlTrack, lane), model->writer,
                    tl_partition_of_lane(lane),
                    (TlChange){.time = time,
                               .subject = cpu->thread,
                               .interrupt = interrupt,
                               .state = state,
                               .flags = flags});
}
G_STATIC_ASSERT((int)TL_NOBODY == (int)TL_CPU_UNKNOWN && (int)TL_IDLE == (int)TL_CPU_IDLE);

/* Whether the thread is in a call is unknown from now on. */
static inline void tl_forget_call(TlTask *task)
{
    task->mode = TL_THREAD_RUNNING;
    task->call = task->call_actor = 0;
}

/* Puts a thread that is on no CPU in a waiting state. While events are being lost, or if the thread
 * may be on a CPU that is not recorded, its state becomes unknown instead. */
void tl_begin_wait(TlModel *model, guint32 thread, TlChange change);
/* The change for a thread that is woken now, in the context of @waker. */
TlChange tl_wake_change(const TlModel *model, const TlNow *now, guint32 waker);

/* Each of these makes something unknown from @time on. The first two are for a thread that is on
 * no CPU. */
void tl_forget_state(TlModel *model, guint32 thread, gint64 time);
void tl_forget_state_and_call(TlModel *model, guint32 thread, gint64 time);
/* The CPU, and the thread that is on it. */
void tl_forget_cpu(TlModel *model, guint lane, gint64 time);
/* The thread, and the CPU if it is on one. */
void tl_forget_thread(TlModel *model, guint32 thread, gint64 time);
