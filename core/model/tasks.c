#include "model/tasks.h"

#include "base/error.h"
#include "base/text.h"
#include "model/namespaces.h"
#include "model/processes.h"
#include "model/scheduler.h"

enum { CLONE_THREAD_FLAG = 0x10000 };
/* A state dump's status of a thread that waits. Those that can run report other values, wrongly. */
enum { DUMP_STATUS_WAITING = 5 };

guint32 tl_tasks_find(const TlModel *model, guint host, gint32 tid)
{
    if (tid <= 0)
        return tid == 0 ? TL_IDLE : TL_NOBODY;
    return GPOINTER_TO_UINT(
        g_hash_table_lookup(tl_host(model, host)->threads, GINT_TO_POINTER(tid)));
}

static void begin_actor(TlModel *model, guint32 index, gint64 time)
{
    TlThread *thread = tl_thread(model, index);
    thread->actor = tl_trace_add_actor(model->trace, (TlActor){.name = thread->name,
                                                               .since = time,
                                                               .tid = thread->tid,
                                                               .thread = index,
                                                               .previous = thread->actor});
}

static void claim_id(TlModel *model, guint32 index, gint32 tid)
{
    g_hash_table_insert(tl_host(model, tl_thread(model, index)->host)->threads,
                        GINT_TO_POINTER(tid), GUINT_TO_POINTER(index));
}

static guint32 begin_life(TlModel *model, const TlNow *now, gint32 tid, gint64 birth,
                          gboolean reused)
{
    guint32 index = model->trace->threads->len;
    if (index == TL_MAX_THREADS)
        tl_fail(&model->error, TL_ERROR_INPUT, "more than %d threads", TL_MAX_THREADS);
    TL_APPEND(model->trace->threads, TlThread, tl_intern_string(""), birth, TL_UNKNOWN,
              reused || birth != TL_UNKNOWN ? now->time : -TL_MAX_TIME, tid, tid,
              .host = now->host);
    TL_APPEND(model->tasks, TlTask, -1, -1, .mode = TL_THREAD_RUNNING, .reuses_id = reused);
    begin_actor(model, index, -TL_MAX_TIME);
    return index;
}

guint32 tl_tasks_add_unlisted(TlModel *model, const TlNow *now, gint32 tid)
{
    return begin_life(model, now, tid, TL_UNKNOWN, FALSE);
}

/* It has no process yet. */
static guint32 add_thread(TlModel *model, const TlNow *now, gint32 tid, gint64 birth)
{
    guint32 index =
        begin_life(model, now, tid, birth, tl_tasks_find(model, now->host, tid) != TL_NOBODY);
    claim_id(model, index, tid);
    return index;
}

static gboolean has_name(const TlTask *task, TlPayload name)
{
    guint32 size = MIN(name.size, TL_NAME_BYTES);
    return memcmp(task->name, name.data, size) == 0 && (size == TL_NAME_BYTES || !task->name[size]);
}

static void set_name(TlModel *model, guint32 index, TlPayload name, gint64 time)
{
    TlTask *task = tl_task(model, index);
    if (G_LIKELY(has_name(task, name)) || name.size == 0 || index < TL_FIRST_TASK)
        return;
    memset(task->name, 0, sizeof task->name);
    memcpy(task->name, name.data, MIN(name.size, sizeof task->name));
    TlThread *thread = tl_thread(model, index);
    gboolean was_nameless = !*thread->name;
    thread->name = tl_intern((const char *)name.data, name.size);
    if (was_nameless)
        tl_trace_actor(model->trace, thread->actor)->name = thread->name;
    else
        begin_actor(model, index, time);
}

void tl_tasks_rename(TlModel *model, guint32 thread, TlPayload name, gint64 time)
{
    tl_task(model, thread)->named_by_kernel |= name.size > 0;
    set_name(model, thread, name, time);
}

void tl_tasks_end(TlModel *model, guint32 index, gint64 time)
{
    TlThread *thread = tl_thread(model, index);
    if (thread->end == TL_UNKNOWN)
        tl_processes_count_living(model, index, -1);
    thread->end = time;
    tl_task(model, index)->exited = TRUE;
    tl_scheduler_forget(model, index, time);
    tl_track_rest(&thread->track, model->writer, tl_shelf_of_thread(index));
}

guint32 tl_tasks_living(TlModel *model, const TlNow *now, gint32 tid, TlPayload name)
{
    guint32 index = tl_tasks_find(model, now->host, tid);
    if (tid <= 0 || (index && G_LIKELY(tl_thread(model, index)->end == TL_UNKNOWN)))
        return index;
    /* A thread runs on after its exit, and can even sleep as a zombie. That is the same life,
     * unless the id had time to come round again. */
    const TlTask *task = tl_task(model, index);
    if (index && !task->freed && now->time - tl_thread(model, index)->end < TL_SECOND &&
        (name.size == 0 || has_name(task, name))) {
        tl_thread(model, index)->end = TL_UNKNOWN;
        tl_processes_count_living(model, index, 1);
        return index;
    }
    index = add_thread(model, now, tid, TL_UNKNOWN);
    tl_processes_found(model, index, TL_NOBODY);
    set_name(model, index, name, now->time);
    return index;
}

static void trade_ids(TlModel *model, guint32 index, gint32 leader_tid, gint64 time)
{
    TlThread *thread = tl_thread(model, index);
    guint32 leader = tl_tasks_find(model, thread->host, leader_tid);
    /* The dying leader is known by the other's id from now on, but keeps its own in our tables. */
    if (leader >= TL_FIRST_TASK && leader != index) {
        claim_id(model, leader, thread->tid);
        if (tl_task(model, leader)->lane < 0 && tl_thread(model, leader)->end == TL_UNKNOWN)
            tl_tasks_end(model, leader, time);
    } else {
        g_hash_table_remove(tl_host(model, thread->host)->threads, GINT_TO_POINTER(thread->tid));
    }
    thread->tid = leader_tid;
    claim_id(model, index, leader_tid);
    begin_actor(model, index, time);
}

gboolean tl_tasks_trade_ids(TlModel *model, guint32 thread, gint32 tid, gint64 time)
{
    guint32 other = tl_tasks_find(model, tl_thread(model, thread)->host, tid);
    if (thread < TL_FIRST_TASK || other < TL_FIRST_TASK ||
        tl_thread(model, thread)->process != tl_thread(model, other)->process)
        return FALSE;
    gint32 pid = tl_process_of(model, thread)->pid;
    guint32 leader = tid == pid ? other : thread, heir = tid == pid ? thread : other;
    if (tl_thread(model, leader)->tid != pid || !tl_task(model, leader)->exited ||
        tl_task(model, heir)->exited)
        return FALSE;
    trade_ids(model, heir, pid, time);
    return TRUE;
}

guint32 tl_tasks_owner(TlModel *model, const TlNow *now)
{
    gint32 tid = tl_now_id(now, TL_SLOT_OWN_TID);
    guint32 running = tl_cpu(model, now->lane)->thread, owner = running;
    if (tid < 0)
        return running;
    if (G_UNLIKELY(tl_class_has(now->class, TL_SLOT_OWN_NAMESPACE)) && tl_namespaces_contain(now)) {
        owner = tl_namespaces_owner(model, now);
        if (!tl_task(model, owner)->named_by_kernel)
            set_name(model, owner, tl_now_bytes(now, TL_SLOT_OWN_NAME), now->time);
        return owner;
    }
    if (tl_thread(model, running)->tid != tid &&
        !tl_tasks_trade_ids(model, running, tid, now->time)) {
        owner = tl_tasks_find(model, now->host, tid);
        /* An id from inside a container names nobody, or somebody who is not running. */
        if (now->class->virtual_ids && running >= TL_FIRST_TASK &&
            (tl_task(model, owner)->lane < 0 || tl_task(model, running)->virtual_tid == tid)) {
            tl_task(model, running)->virtual_tid = tid;
            return running;
        }
        if (!owner || !tl_task(model, owner)->exited || tl_task(model, owner)->freed ||
            now->time - MAX(tl_thread(model, owner)->end, -TL_MAX_TIME) >= TL_SECOND)
            owner = tl_tasks_living(model, now, tid, tl_now_bytes(now, TL_SLOT_OWN_NAME));
        else if (tl_task(model, owner)->lane < 0)
            tl_tasks_end(model, owner, now->time); /* it was still on its way out */
    }
    if (owner >= TL_FIRST_TASK) {
        if (tl_process_of(model, owner)->pid < 0)
            tl_processes_identify(model, owner, tl_now_id(now, TL_SLOT_OWN_PID), FALSE);
        if (!tl_task(model, owner)->named_by_kernel)
            set_name(model, owner, tl_now_bytes(now, TL_SLOT_OWN_NAME), now->time);
    }
    return owner;
}

static guint32 subject_of(TlModel *model, const TlNow *now, TlSlot id_slot, TlPayload name)
{
    gint32 tid = tl_now_id(now, id_slot);
    if (tid < 0 || tl_tasks_trade_ids(model, now->thread, tid, now->time))
        return now->thread;
    return tl_tasks_living(model, now, tid, name);
}

static guint32 add_child(TlModel *model, const TlNow *now, guint32 parent, gint32 tid)
{
    guint32 earlier = tl_tasks_find(model, now->host, tid);
    if (earlier && tl_thread(model, earlier)->end == TL_UNKNOWN) {
        /* ftrace and perf each tell of a fork twice. */
        const TlTask *task = tl_task(model, earlier);
        if (tl_thread(model, earlier)->birth != TL_UNKNOWN && !task->has_run && !task->exited &&
            now->time - tl_thread(model, earlier)->birth < TL_SECOND / 10)
            return earlier;
        tl_tasks_end(model, earlier, now->time);
    }
    guint32 child = add_thread(model, now, tid, now->time);
    /* It begins inside its parent's system call, with an exit and no entry. */
    tl_task(model, child)->mode = tl_task(model, parent)->mode;
    tl_task(model, child)->call = tl_task(model, parent)->call;
    tl_scheduler_wait(model, child, tl_scheduler_wake_of(model, now, parent));
    return child;
}

void tl_track_fork(TlModel *model, TlNow *now)
{
    gint32 tid = tl_now_id(now, TL_SLOT_OTHER_TID), pid = tl_now_id(now, TL_SLOT_OTHER_PID);
    if (tid <= 0)
        return;
    guint32 parent = subject_of(model, now, TL_SLOT_TID, tl_now_bytes(now, TL_SLOT_NAME));
    tl_tasks_rename(model, parent, tl_now_bytes(now, TL_SLOT_NAME), now->time);
    tl_processes_identify(model, parent, tl_now_id(now, TL_SLOT_PID), FALSE);
    guint32 family = parent >= TL_FIRST_TASK ? tl_thread(model, parent)->process : TL_NOBODY;
    gboolean is_thread = pid > 0 && pid != tid;
    if (tl_class_has(now->class, TL_SLOT_FLAGS)) {
        is_thread = (tl_now_integer(now, TL_SLOT_FLAGS, 0) & CLONE_THREAD_FLAG) != 0;
        pid = is_thread ? -1 : tid;
    }

    guint32 child = add_child(model, now, parent, tid);
    if (!tl_thread(model, child)->process && is_thread && family)
        tl_processes_join(model, child, family);
    else if (!tl_thread(model, child)->process)
        tl_processes_found(model, child, family);
    tl_processes_identify(model, child, pid, !is_thread);
    TlPayload name = tl_now_bytes(now, TL_SLOT_OTHER_NAME);
    char inherited[TL_NAME_BYTES];
    memcpy(inherited, tl_task(model, parent)->name, sizeof inherited);
    if (name.size == 0)
        name =
            (TlPayload){(const guint8 *)inherited, (guint32)strnlen(inherited, sizeof inherited)};
    tl_tasks_rename(model, child, name, now->time);
}

/* As the kernel makes it: the file's base name, cut short. */
static TlPayload name_of_program(TlPayload path)
{
    const guint8 *slash = memrchr(path.data, '/', path.size), *base = slash ? slash + 1 : path.data;
    return (TlPayload){base, (guint32)MIN(path.data + path.size - base, TL_NAME_BYTES - 1)};
}

void tl_track_exec(TlModel *model, TlNow *now)
{
    gint32 tid = tl_now_id(now, TL_SLOT_TID), old_tid = tl_now_id(now, TL_SLOT_OTHER_TID);
    if (tid <= 0)
        return;
    TlPayload path = tl_now_bytes(now, TL_SLOT_NAME), nameless = {path.data, 0};
    guint32 index = tl_tasks_find(model, now->host, tid);
    if (old_tid > 0 && old_tid != tid && tl_thread(model, index)->first_tid != old_tid) {
        index = tl_tasks_living(model, now, old_tid, nameless);
        tl_processes_identify(model, tl_tasks_find(model, now->host, tid), tid, FALSE);
        tl_processes_identify(model, index, tid, FALSE);
        trade_ids(model, index, tid, now->time);
    } else {
        index = subject_of(model, now, TL_SLOT_TID, nameless);
        tl_processes_identify(model, index, tid, FALSE);
    }

    /* perf tells of an exec by name before it maps the program, and the tracepoint then by path. */
    gboolean announced = tl_task(model, index)->exec_announced;
    tl_task(model, index)->exec_announced = now->class->sideband;
    if (announced && !now->class->sideband) {
        tl_trace_program(model->trace, tl_process_of(model, index)->program)->path =
            tl_intern((const char *)path.data, path.size);
        return;
    }

    /* The kernel renames a little before this event, and a switch may have shown that already. */
    TlPayload name = name_of_program(path);
    const TlThread *thread = tl_thread(model, index);
    const TlActor *actor = tl_trace_actor(model->trace, thread->actor);
    gint64 program_begin =
        tl_trace_program(model->trace, tl_process_of(model, index)->program)->begin;
    if (has_name(tl_task(model, index), name) && actor->previous && actor->since > program_begin)
        actor = tl_trace_actor(model->trace, actor->previous);
    tl_processes_exec(model, index, actor->name, tl_intern((const char *)path.data, path.size),
                      now->time);
    guint32 before = thread->actor;
    tl_tasks_rename(model, index, name, now->time);
    if (thread->actor == before)
        begin_actor(model, index, now->time);
}

void tl_track_exit(TlModel *model, TlNow *now)
{
    TlPayload name = tl_now_bytes(now, TL_SLOT_NAME);
    guint32 thread = subject_of(model, now, TL_SLOT_TID, name);
    if (thread < TL_FIRST_TASK)
        return;
    tl_tasks_rename(model, thread, name, now->time);
    tl_task(model, thread)->exited = TRUE;
    /* On a CPU that we follow, it ends with its last switch. */
    if (tl_task(model, thread)->lane < 0)
        tl_tasks_end(model, thread, now->time);
}

/* This may come before the last switch, or after the id was given out again. */
void tl_track_free(TlModel *model, TlNow *now)
{
    guint32 thread = tl_tasks_find(model, now->host, tl_now_id(now, TL_SLOT_TID));
    TlTask *task = tl_task(model, thread);
    if (thread < TL_FIRST_TASK || task->lane >= 0)
        return;
    if (task->reuses_id && !task->exited) {
        task->reuses_id = FALSE;
    } else if (task->exited || task->state == TL_THREAD_UNKNOWN) {
        task->freed = TRUE;
        if (tl_thread(model, thread)->end == TL_UNKNOWN)
            tl_tasks_end(model, thread, now->time);
    }
}

/* These calls rename only the caller. A write to a "comm" file in /proc may rename another thread.
 */
static gboolean renames_itself(const TlModel *model, guint32 thread)
{
    static const char *const calls[] = {"prctl", "execve", "execveat", NULL};
    guint32 call = tl_task(model, thread)->call;
    const char *name = call ? model->trace->catalog->classes[call]->detail : NULL;
    return name && g_strv_contains(calls, name);
}

void tl_track_rename(TlModel *model, TlNow *now)
{
    /* From Linux 6.14 the event names no thread. The next switch then shows whose name changed. */
    if (!tl_class_has(now->class, TL_SLOT_TID) && !renames_itself(model, now->thread))
        return;
    TlPayload name = tl_now_bytes(now, TL_SLOT_NAME);
    guint32 thread = subject_of(model, now, TL_SLOT_TID, (TlPayload){name.data, 0});
    tl_processes_identify(model, thread, tl_now_id(now, TL_SLOT_PID), FALSE);
    tl_tasks_rename(model, thread, name, now->time);
}

/* The dump races with live events, so it only fills in what is not known. */
void tl_track_task_dump(TlModel *model, TlNow *now)
{
    gint32 tid = tl_now_id(now, TL_SLOT_TID), ppid = tl_now_id(now, TL_SLOT_OTHER_PID);
    TlPayload name = tl_now_bytes(now, TL_SLOT_NAME);
    guint32 thread = tl_tasks_find(model, now->host, tid);
    if (!thread)
        thread = tl_tasks_living(model, now, tid, name);
    if (thread < TL_FIRST_TASK)
        return;
    if (!tl_task(model, thread)->named_by_kernel)
        tl_tasks_rename(model, thread, name, now->time);
    tl_processes_identify(model, thread, tl_now_id(now, TL_SLOT_PID), FALSE);
    if (ppid == 0 && tl_process_of(model, thread)->ppid < 0)
        tl_process_of(model, thread)->ppid = 0;
    if (ppid > 0 && !tl_process_of(model, thread)->parent) {
        guint32 parent = tl_tasks_find(model, now->host, ppid);
        if (!parent)
            parent = tl_tasks_living(model, now, ppid, (TlPayload){name.data, 0});
        tl_processes_identify(model, parent, ppid, FALSE);
        tl_processes_adopt(model, thread, tl_thread(model, parent)->process);
    }
    const TlTask *task = tl_task(model, thread);
    if (task->state == TL_THREAD_UNKNOWN && !task->exited &&
        tl_now_integer(now, TL_SLOT_STATE, 0) == DUMP_STATUS_WAITING)
        tl_scheduler_wait(model, thread,
                          (TlChange){now->time, 0, {TL_NO_LANE}, TL_THREAD_SLEEPING});
}

void tl_track_name_hint(TlModel *model, TlNow *now)
{
    guint32 thread = tl_tasks_find(model, now->host, tl_now_id(now, TL_SLOT_TID));
    if (!*tl_thread(model, thread)->name)
        set_name(model, thread, tl_now_bytes(now, TL_SLOT_NAME), now->time);
}

void tl_tasks_finish(TlModel *model)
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
            tl_track_rest(&thread->track, model->writer, tl_shelf_of_thread(index));
            continue;
        }
        /* A fork or a wake-up began a wait whose end no event could have shown. */
        tl_track_clear(&thread->track);
        thread->track = (TlTrack){0};
    }
}
