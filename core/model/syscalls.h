/* The tracker of system calls: names them, and pairs each exit with its entry. Most events of a
 * kernel's trace are these, so the usual path is inline, and keeps a TlNow in registers. */
#pragma once

#include "model/transitions.h"

/* An entry that has only a number gets a class of its own for each call, so that whatever counts
 * by class counts by call. */
guint16 tl_syscalls_class_for_number(TlModel *model, const TlClass *class, gint64 number);
/* Puts the thread's new mode on its track when calls may have been lost, when the thread is not
 * known to be on @lane, or when an interrupt seems to run there. */
void tl_syscalls_append_doubtful_mode(TlModel *model, guint32 thread, guint lane, gint64 time);

G_ALWAYS_INLINE static inline void tl_syscalls_append_mode(TlModel *model, const TlNow *now,
                                                           TlTask *task, TlThreadState mode,
                                                           guint32 call)
{
    const TlCpu *cpu = now->cpu;
    TlTrack *track = &tl_thread(model, now->thread)->track;
    task->mode = mode;
    task->call = call;
    task->has_early_wake = FALSE;
    if (G_UNLIKELY(now->time < cpu->calls_lost || task->lane != (gint32)now->lane || cpu->depth ||
                   cpu->in_timer || cpu->block_done)) {
        tl_syscalls_append_doubtful_mode(model, now->thread, now->lane, now->time);
        return;
    }
    task->state = mode;
    tl_track_append(
        track, model->writer, tl_partition_of_thread(now->thread),
        (TlChange){.time = now->time, .subject = call, .lane = (guint16)now->lane, .state = mode});
}

G_ALWAYS_INLINE static inline void tl_syscalls_on_entry(TlModel *model, TlNow *now)
{
    if (!now->class->detail)
        now->event->class_id = tl_syscalls_class_for_number(
            model, now->class, tl_now_integer(now, TL_SLOT_NUMBER, -1));
    if (now->thread < TL_FIRST_TASK)
        return;
    TlTask *task = tl_task(model, now->thread);
    task->call_actor = now->event->actor;
    task->call_batch = model->batch_number;
    task->call_begin = now->time;
    task->calls_have_tid = tl_class_has(now->class, TL_SLOT_OWN_TID);
    tl_syscalls_append_mode(model, now, task, TL_THREAD_SYSCALL, now->event->class_id);
}

G_ALWAYS_INLINE static inline void tl_syscalls_on_exit(TlModel *model, TlNow *now)
{
    enum { MAX_ERRNO = 4095 };
    if (now->thread < TL_FIRST_TASK)
        return;
    TlTask *task = tl_task(model, now->thread);
    const char *name = now->class->detail;
    if (task->call_actor && (!name || name == model->trace->catalog->classes[task->call]->detail)) {
        gint64 result = tl_now_integer(now, TL_SLOT_RESULT, 0);
        gboolean failed = result < 0 && result >= -MAX_ERRNO;
        gboolean is_paired =
            task->call_batch == model->batch_number && task->call_actor == now->event->actor;
        now->event->flags = failed * TL_EVENT_FAILED | is_paired * TL_EVENT_PAIRED;
        if (G_UNLIKELY(!is_paired))
            TL_APPEND(model->pending->crossing_calls, TlCrossingCall,
                      .when = {task->call_begin, now->time}, .actor = task->call_actor,
                      .class_id = (guint16)task->call, .failed = (guint16)failed);
    }
    task->call_actor = 0;
    tl_syscalls_append_mode(model, now, task, TL_THREAD_USER, 0);
}
