#include "model/scheduler.h"

#include "model/health.h"
#include "model/interrupts.h"
#include "model/lives.h"
#include "model/transitions.h"

#include <glib/gi18n.h>

/* Bits of a switch's state that are the same in every kernel. */
enum { STATE_UNINTERRUPTIBLE = 2, STATE_STOPPED = 4, STATE_TRACED = 8 };

/* A CPU leaves idle sooner than this for a thread in its queue. */
enum { IDLE_EXIT_NS = 1000000 };

static gint64 last_change(const TlModel *model, guint32 thread)
{
    return tl_track_last_time(&tl_thread(model, thread)->track);
}

/* As tl_lives_find_or_add(), but reads the name only if it is needed. */
static inline guint32 living_thread(TlModel *model, const TlNow *now, TlSlot id, TlSlot name)
{
    gint32 tid = tl_now_id(now, id);
    guint32 thread = tl_lives_find(model, now->host, tid);
    return G_LIKELY(thread && tl_thread(model, thread)->end == TL_UNKNOWN)
               ? thread
               : tl_lives_find_or_add(model, now, tid, tl_now_bytes(now, name));
}

static TlThreadState waiting_state(const TlDialect *dialect, gint64 bits)
{
    if (bits == 0 || bits & dialect->preempted)
        return TL_THREAD_PREEMPTED;
    if (bits & (STATE_STOPPED | STATE_TRACED))
        return TL_THREAD_STOPPED;
    return bits & STATE_UNINTERRUPTIBLE && !(bits & dialect->idle) ? TL_THREAD_UNINTERRUPTIBLE
                                                                   : TL_THREAD_SLEEPING;
}

static void switch_out(TlModel *model, const TlNow *now, guint32 thread)
{
    TlTask *task = tl_task(model, thread);
    gint64 bits = tl_now_integer(now, TL_SLOT_STATE, -1);
    guint32 dead = now->class->dialect.dead;
    TlThreadState state = waiting_state(&now->class->dialect, bits);
    TlChange change = {.time = now->time,
                       .subject = task->call,
                       .lane = TL_NO_LANE,
                       .state = state,
                       .flags = state == TL_THREAD_PREEMPTED ? TL_CHANGE_PREEMPTION : 0};
    tl_lives_follow_name(model, now, thread, TL_SLOT_NAME);
    tl_interrupts_suspend(model, now, thread);
    task->lane = -1;
    task->last_lane = (gint32)now->lane;
    task->has_run = TRUE;
    task->woken_early = task->has_early_wake && state != TL_THREAD_PREEMPTED;
    task->has_early_wake = FALSE;
    if (task->woken_early) {
        change = task->early_wake;
        change.time = now->time;
        task->early_wake.state = state;
    }
    if (bits < 0)
        tl_forget_state_and_call(model, thread, now->time);
    else if (state != TL_THREAD_PREEMPTED && (dead ? (bits & dead) != 0 : task->exited))
        tl_lives_end(model, thread, now->time);
    else
        tl_begin_wait(model, thread, change);
}

static void switch_in(TlModel *model, const TlNow *now, guint32 thread)
{
    TlTask *task = tl_task(model, thread);
    guint8 flags = TL_CHANGE_SWITCH;
    tl_interrupts_resume(model, now, thread);
    if (task->last_lane >= 0 && task->last_lane != (gint32)now->lane)
        flags |= TL_CHANGE_MIGRATION;
    task->lane = task->last_lane = (gint32)now->lane;
    task->has_run = TRUE;
    task->woken_early = task->awaits_cpu = FALSE;
    if (G_UNLIKELY(now->time < now->cpu->calls_lost))
        tl_forget_call(task);
    tl_append_running_state(model, thread, now->time, flags);
}

/* A switch was missed, at some time after the last thing that we saw of this CPU. */
static void missed_switch(TlModel *model, const TlNow *now, gint32 tid)
{
    guint32 believed = now->cpu->thread;
    gint64 since = MAX(tl_track_last_time(TL_AT(model->trace->tracks, TlTrack, now->lane)),
                       last_change(model, believed));
    tl_health_contradiction(model, now->lane, (TlRange){since, now->time},
                            _("Thread %d leaves the CPU, but thread %d was the last to get it."),
                            tid, tl_thread(model, believed)->tid);
    tl_forget_cpu(model, now->lane, since);
}

static guint32 leaving_thread(TlModel *model, const TlNow *now)
{
    gint32 tid = tl_now_id(now, TL_SLOT_TID);
    guint32 running = now->cpu->thread;
    if (G_LIKELY(running && tl_thread(model, running)->tid == tid &&
                 !tl_task(model, running)->exited) ||
        (running && (tl_lives_find(model, now->host, tid) == running ||
                     tl_thread(model, running)->tid == tid ||
                     (tid < 0 && tl_task(model, running)->exited) || /* its id is gone already */
                     tl_lives_detect_id_swap(model, running, tid, now->time))))
        return running;
    if (running)
        missed_switch(model, now, tid);
    /* It may have been freed just before this, its last switch. */
    guint32 thread = tl_lives_find(model, now->host, tid);
    if (!tl_task(model, thread)->exited ||
        !(tl_now_integer(now, TL_SLOT_STATE, 0) & now->class->dialect.dead))
        thread = tl_lives_find_or_add(model, now, tid, tl_now_bytes(now, TL_SLOT_NAME));
    if (thread < TL_FIRST_TASK || tl_task(model, thread)->lane >= 0)
        return TL_NOBODY;
    /* It ran here for a while that we did not see, so it was not waiting all along. A call that it
     * entered under its own id needs no switch to be its own. */
    TlTask *task = tl_task(model, thread);
    if (!task->calls_have_tid || task->call_begin <= tl_host(model, now->host)->calls_lost)
        tl_forget_call(task);
    tl_forget_state(model, thread, last_change(model, thread));
    return thread;
}

static gboolean is_runnable(const TlTask *task)
{
    return task->state == TL_THREAD_WOKEN || task->state == TL_THREAD_PREEMPTED;
}

/* A thread that seemed to wait while this CPU idled was rather on one that is not recorded. */
static void check_wait_on_idle_cpu(TlModel *model, const TlNow *now, guint32 next)
{
    TlCpu *cpu = now->cpu;
    if (tl_now_id(now, TL_SLOT_TID) == 0)
        cpu->idle_until = now->time;
    if (next < TL_FIRST_TASK || !is_runnable(tl_task(model, next)))
        return;
    gint64 since = last_change(model, next);
    if (cpu->idle_until - since > IDLE_EXIT_NS)
        tl_forget_state_and_call(model, next, since);
}

void tl_scheduler_finish(TlModel *model)
{
    for (guint32 i = TL_FIRST_TASK; i < model->tasks->len; i++)
        if (tl_host(model, tl_thread(model, i)->host)->misses_cpus &&
            is_runnable(tl_task(model, i)))
            tl_forget_state_and_call(model, i, last_change(model, i));
}

void tl_scheduler_on_switch(TlModel *model, TlNow *now)
{
    guint32 previous = leaving_thread(model, now);
    if (previous >= TL_FIRST_TASK) {
        switch_out(model, now, previous);
        now->event->actor = tl_thread(model, previous)->actor;
    } else if (tl_now_id(now, TL_SLOT_TID) == 0) {
        now->event->actor = TL_IDLE;
    }
    TlCpu *cpu = now->cpu;
    cpu->thread = TL_NOBODY;
    cpu->depth = cpu->in_timer = cpu->block_done = 0;
    if (cpu->first_switch == TL_UNKNOWN)
        cpu->first_switch = now->time;

    guint32 next = living_thread(model, now, TL_SLOT_OTHER_TID, TL_SLOT_OTHER_NAME);
    gboolean lost = now->time < cpu->switches_lost;
    if (G_UNLIKELY(tl_host(model, now->host)->misses_cpus))
        check_wait_on_idle_cpu(model, now, next);
    if (next >= TL_FIRST_TASK) {
        gint32 elsewhere = tl_task(model, next)->lane;
        tl_lives_follow_name(model, now, next, TL_SLOT_OTHER_NAME);
        /* perf ends a recording by going to each CPU in turn, and turning its events off. */
        if (G_UNLIKELY(elsewhere >= 0) && g_strcmp0(tl_thread(model, next)->name, "perf") != 0)
            tl_health_contradiction(model, elsewhere, (TlRange){now->time, now->time},
                                    _("Thread %d gets CPU %d without having left this one."),
                                    tl_thread(model, next)->tid,
                                    tl_trace_cpu(model->trace, now->lane));
        if (G_UNLIKELY(elsewhere >= 0 || lost))
            tl_forget_thread(model, next, now->time);
        if (!lost)
            switch_in(model, now, next);
    }
    cpu->thread = lost ? TL_NOBODY : next;
    tl_append_cpu_state(model, now->lane, now->time, TL_CHANGE_SWITCH);
}

/* A waking names the CPU that the thread last ran on, and a wake-up the one that it will. */
static void check_target(TlModel *model, const TlNow *now, guint32 thread)
{
    gint64 cpu = tl_now_integer(now, TL_SLOT_CPU, -1);
    TlTask *task = tl_task(model, thread);
    if (G_LIKELY(cpu < 0 || cpu > TL_MAX_CPU || tl_host(model, now->host)->recorded_cpus[cpu]) ||
        tl_class_has(now->class, TL_SLOT_OWN_CPU) || tl_trace_cpu(model->trace, now->lane) < 0 ||
        (now->class->role == TL_ROLE_WAKING && !task->has_run))
        return;
    task->uses_unrecorded_cpu = TRUE;
    tl_forget_state_and_call(model, thread, last_change(model, thread));
    tl_health_missed_cpu(model, now, (guint)cpu);
}

/* Only a thread that sleeps can be woken, so this one ran where we did not see. */
static void check_second_waking(TlModel *model, const TlNow *now, guint32 thread)
{
    gint64 since = last_change(model, thread);
    if (model->roles_seen & TL_SWITCH_ROLES)
        tl_health_contradiction(model, -1, (TlRange){since, now->time},
                                _("Thread %d is woken again, but was not seen to run."),
                                tl_thread(model, thread)->tid);
    tl_forget_state_and_call(model, thread, since);
}

void tl_scheduler_on_wake(TlModel *model, TlNow *now)
{
    guint32 thread = living_thread(model, now, TL_SLOT_TID, TL_SLOT_NAME);
    if (thread < TL_FIRST_TASK)
        return;
    TlTask *task = tl_task(model, thread);
    gboolean begins = now->class->role == TL_ROLE_WAKING;
    if (task->lane >= 0) {
        /* The waker may have seen it about to sleep. If the wake-up completes first, it never
         * does. */
        task->has_early_wake = begins;
        if (begins)
            task->early_wake = tl_wake_change(model, now, now->thread);
        return;
    }
    if (task->woken_early && begins) {
        /* A second waking: the first was used up, and it slept after all. */
        tl_set_state(model, thread,
                     (TlChange){.time = last_change(model, thread),
                                .subject = task->call,
                                .lane = TL_NO_LANE,
                                .state = task->early_wake.state});
    }
    task->woken_early = FALSE;
    check_target(model, now, thread);
    if (G_UNLIKELY(task->awaits_cpu) && begins)
        check_second_waking(model, now, thread);
    if (is_runnable(task) || !tl_now_integer(now, TL_SLOT_RESULT, TRUE))
        return;
    TlChange change = tl_wake_change(model, now, now->thread);
    if (now->class->role == TL_ROLE_WAKEUP)
        change.flags |= TL_CHANGE_INFERRED;
    tl_begin_wait(model, thread, change);
    task->awaits_cpu = task->state == TL_THREAD_WOKEN;
}
