#include "model/lives.h"

#include "base/error.h"
#include "base/text.h"
#include "model/processes.h"
#include "model/transitions.h"

#include <glib/gi18n.h>

guint32 tl_lives_find(const TlModel *model, guint host, gint32 tid)
{
    if (tid <= 0)
        return tid == 0 ? TL_IDLE : TL_NOBODY;
    TlRecentLife *recent = tl_recent_life(model, host, tid);
    if (G_UNLIKELY(recent->tid != tid))
        *recent = (TlRecentLife){.tid = tid,
                                 .thread = GPOINTER_TO_UINT(g_hash_table_lookup(
                                     tl_host(model, host)->threads, GINT_TO_POINTER(tid)))};
    return recent->thread;
}

void tl_lives_begin_actor(TlModel *model, guint32 index, gint64 time)
{
    TlThread *thread = tl_thread(model, index);
    thread->actor = tl_trace_add_actor(model->trace, (TlActor){.name = thread->name,
                                                               .since = time,
                                                               .tid = thread->tid,
                                                               .thread = index,
                                                               .previous = thread->actor});
}

/* TL_NOBODY frees the id. */
static void assign_id(TlModel *model, guint host, gint32 tid, guint32 index)
{
    g_hash_table_insert(tl_host(model, host)->threads, GINT_TO_POINTER(tid),
                        GUINT_TO_POINTER(index));
    *tl_recent_life(model, host, tid) = (TlRecentLife){.tid = tid, .thread = index};
}

static guint32 begin_life(TlModel *model, const TlNow *now, gint32 tid, gint64 birth,
                          gboolean reused)
{
    guint32 index = model->trace->threads->len;
    if (index == TL_MAX_THREADS)
        tl_fail(&model->error, TL_ERROR_INPUT, _("more than %d threads"), TL_MAX_THREADS);
    TL_APPEND(model->trace->threads, TlThread, .name = tl_intern_string(""), .birth = birth,
              .end = TL_UNKNOWN,
              .earliest = reused || birth != TL_UNKNOWN ? now->time : -TL_MAX_TIME, .tid = tid,
              .first_tid = tid, .host = now->host);
    TL_APPEND(model->tasks, TlTask, .lane = -1, .last_lane = -1, .mode = TL_THREAD_RUNNING,
              .reuses_id = reused);
    tl_lives_begin_actor(model, index, -TL_MAX_TIME);
    return index;
}

guint32 tl_lives_add_unlisted(TlModel *model, const TlNow *now, gint32 tid)
{
    return begin_life(model, now, tid, TL_UNKNOWN, FALSE);
}

/* It has no process yet. */
static guint32 add_thread(TlModel *model, const TlNow *now, gint32 tid, gint64 birth)
{
    guint32 index =
        begin_life(model, now, tid, birth, tl_lives_find(model, now->host, tid) != TL_NOBODY);
    assign_id(model, now->host, tid, index);
    return index;
}

static void set_name(TlModel *model, guint32 index, TlPayload name, gint64 time)
{
    TlTask *task = tl_task(model, index);
    if (G_LIKELY(tl_task_has_name(task, name)) || name.size == 0 || index < TL_FIRST_TASK)
        return;
    memset(task->name, 0, sizeof task->name);
    memcpy(task->name, name.data, MIN(name.size, sizeof task->name));
    TlThread *thread = tl_thread(model, index);
    gboolean was_nameless = !*thread->name;
    thread->name = tl_intern((const char *)name.data, name.size);
    if (was_nameless)
        tl_trace_actor(model->trace, thread->actor)->name = thread->name;
    else
        tl_lives_begin_actor(model, index, time);
}

void tl_lives_rename(TlModel *model, guint32 thread, TlPayload name, gint64 time)
{
    tl_task(model, thread)->named_by_kernel |= name.size > 0;
    set_name(model, thread, name, time);
}

void tl_lives_suggest_name(TlModel *model, guint32 thread, TlPayload name, gint64 time)
{
    if (!tl_task(model, thread)->named_by_kernel)
        set_name(model, thread, name, time);
}

void tl_lives_end(TlModel *model, guint32 index, gint64 time)
{
    TlThread *thread = tl_thread(model, index);
    if (thread->end == TL_UNKNOWN)
        tl_processes_count_living(model, index, -1);
    thread->end = time;
    tl_task(model, index)->exited = TRUE;
    tl_forget_thread(model, index, time);
    tl_track_flush_tail(&thread->track, model->writer, tl_partition_of_thread(index));
}

guint32 tl_lives_find_or_add(TlModel *model, const TlNow *now, gint32 tid, TlPayload name)
{
    guint32 index = tl_lives_find(model, now->host, tid);
    if (tid <= 0 || (index && G_LIKELY(tl_thread(model, index)->end == TL_UNKNOWN)))
        return index;
    /* A thread runs on after its exit, and can even sleep as a zombie. That is the same life,
     * unless the id had time to come round again. */
    const TlTask *task = tl_task(model, index);
    if (index && !task->freed && now->time - tl_thread(model, index)->end < TL_SECOND &&
        (name.size == 0 || tl_task_has_name(task, name))) {
        tl_thread(model, index)->end = TL_UNKNOWN;
        tl_processes_count_living(model, index, 1);
        return index;
    }
    index = add_thread(model, now, tid, TL_UNKNOWN);
    tl_processes_create(model, index, TL_NOBODY);
    set_name(model, index, name, now->time);
    return index;
}

void tl_lives_swap_ids(TlModel *model, guint32 index, gint32 leader_tid, gint64 time)
{
    TlThread *thread = tl_thread(model, index);
    guint32 leader = tl_lives_find(model, thread->host, leader_tid);
    /* The dying leader is known by the other's id from now on, but keeps its own in our tables. */
    if (leader >= TL_FIRST_TASK && leader != index) {
        assign_id(model, thread->host, thread->tid, leader);
        if (tl_task(model, leader)->lane < 0 && tl_thread(model, leader)->end == TL_UNKNOWN)
            tl_lives_end(model, leader, time);
    } else {
        assign_id(model, thread->host, thread->tid, TL_NOBODY);
    }
    thread->tid = leader_tid;
    assign_id(model, thread->host, leader_tid, index);
    tl_lives_begin_actor(model, index, time);
}

gboolean tl_lives_detect_id_swap(TlModel *model, guint32 thread, gint32 tid, gint64 time)
{
    guint32 other = tl_lives_find(model, tl_thread(model, thread)->host, tid);
    if (thread < TL_FIRST_TASK || other < TL_FIRST_TASK ||
        tl_thread(model, thread)->process != tl_thread(model, other)->process)
        return FALSE;
    gint32 pid = tl_process_of(model, thread)->pid;
    guint32 leader = tid == pid ? other : thread, caller = tid == pid ? thread : other;
    if (tl_thread(model, leader)->tid != pid || !tl_task(model, leader)->exited ||
        tl_task(model, caller)->exited)
        return FALSE;
    tl_lives_swap_ids(model, caller, pid, time);
    return TRUE;
}

guint32 tl_lives_add_child(TlModel *model, const TlNow *now, guint32 parent, gint32 tid)
{
    guint32 earlier = tl_lives_find(model, now->host, tid);
    if (earlier && tl_thread(model, earlier)->end == TL_UNKNOWN) {
        /* ftrace and perf each tell of a fork twice. */
        const TlTask *task = tl_task(model, earlier);
        if (tl_thread(model, earlier)->birth != TL_UNKNOWN && !task->has_run && !task->exited &&
            now->time - tl_thread(model, earlier)->birth < TL_SECOND / 10)
            return earlier;
        tl_lives_end(model, earlier, now->time);
    }
    guint32 child = add_thread(model, now, tid, now->time);
    /* It begins inside its parent's system call, with an exit and no entry. */
    tl_task(model, child)->mode = tl_task(model, parent)->mode;
    tl_task(model, child)->call = tl_task(model, parent)->call;
    tl_begin_wait(model, child, tl_wake_change(model, now, parent));
    return child;
}

void tl_lives_finish(TlModel *model)
{
    const TlTrace *trace = model->trace;
    /* perf tells of births and ends before its first sample and after its last. */
    TL_FOREACH (TlProcess, process, trace->processes)
        process->birth = process->birth < trace->start ? TL_UNKNOWN : process->birth;
    for (guint32 index = 0; index < trace->threads->len; index++) {
        TlThread *thread = tl_thread(model, index);
        thread->birth = thread->birth < trace->start ? TL_UNKNOWN : thread->birth;
        thread->end = thread->end > trace->end ? TL_UNKNOWN : thread->end;
        if (model->roles_seen & TL_SWITCH_ROLES) {
            tl_track_flush_tail(&thread->track, model->writer, tl_partition_of_thread(index));
            continue;
        }
        /* A fork or a wake-up began a wait whose end no event could have shown. */
        tl_track_clear(&thread->track);
        thread->track = (TlTrack){0};
    }
}
