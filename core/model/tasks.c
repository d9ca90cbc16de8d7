#include "model/tasks.h"

#include "base/text.h"
#include "model/lives.h"
#include "model/namespaces.h"
#include "model/processes.h"
#include "model/transitions.h"

enum { CLONE_THREAD_FLAG = 0x10000 };
/* A state dump's status of a thread that waits. Those that can run report other values, wrongly. */
enum { DUMP_STATUS_WAITING = 5 };

guint32 tl_tasks_owner(TlModel *model, const TlNow *now)
{
    gint32 tid = tl_now_id(now, TL_SLOT_OWN_TID);
    guint32 running = now->cpu->thread, owner = running;
    if (tid < 0)
        return running;
    if (G_UNLIKELY(tl_class_has(now->class, TL_SLOT_OWN_NAMESPACE)) && tl_namespaces_contain(now)) {
        owner = tl_namespaces_owner(model, now);
        tl_lives_suggest_name(model, owner, tl_now_bytes(now, TL_SLOT_OWN_NAME), now->time);
        return owner;
    }
    if (tl_thread(model, running)->tid != tid &&
        !tl_lives_detect_id_swap(model, running, tid, now->time)) {
        owner = tl_lives_find(model, now->host, tid);
        /* An id from inside a container names nobody, or somebody who is not running. */
        if (now->class->virtual_ids && running >= TL_FIRST_TASK &&
            (tl_task(model, owner)->lane < 0 || tl_task(model, running)->virtual_tid == tid)) {
            tl_task(model, running)->virtual_tid = tid;
            return running;
        }
        if (!owner || !tl_task(model, owner)->exited || tl_task(model, owner)->freed ||
            now->time - MAX(tl_thread(model, owner)->end, -TL_MAX_TIME) >= TL_SECOND)
            owner = tl_lives_find_or_add(model, now, tid, tl_now_bytes(now, TL_SLOT_OWN_NAME));
        else if (tl_task(model, owner)->lane < 0)
            tl_lives_end(model, owner, now->time); /* it was still on its way out */
    }
    if (owner >= TL_FIRST_TASK) {
        if (tl_process_of(model, owner)->pid < 0)
            tl_processes_identify(model, owner, tl_now_id(now, TL_SLOT_OWN_PID), FALSE);
        if (!tl_task(model, owner)->named_by_kernel)
            tl_lives_suggest_name(model, owner, tl_now_bytes(now, TL_SLOT_OWN_NAME), now->time);
    }
    return owner;
}

static guint32 subject_of(TlModel *model, const TlNow *now, TlSlot id_slot, TlPayload name)
{
    gint32 tid = tl_now_id(now, id_slot);
    if (tid < 0 || tl_lives_detect_id_swap(model, now->thread, tid, now->time))
        return now->thread;
    return tl_lives_find_or_add(model, now, tid, name);
}

void tl_tasks_on_fork(TlModel *model, TlNow *now)
{
    gint32 tid = tl_now_id(now, TL_SLOT_OTHER_TID), pid = tl_now_id(now, TL_SLOT_OTHER_PID);
    if (tid <= 0)
        return;
    guint32 parent = subject_of(model, now, TL_SLOT_TID, tl_now_bytes(now, TL_SLOT_NAME));
    tl_lives_rename(model, parent, tl_now_bytes(now, TL_SLOT_NAME), now->time);
    tl_processes_identify(model, parent, tl_now_id(now, TL_SLOT_PID), FALSE);
    guint32 family = parent >= TL_FIRST_TASK ? tl_thread(model, parent)->process : TL_NOBODY;
    gboolean is_thread = pid > 0 && pid != tid;
    if (tl_class_has(now->class, TL_SLOT_FLAGS)) {
        is_thread = (tl_now_integer(now, TL_SLOT_FLAGS, 0) & CLONE_THREAD_FLAG) != 0;
        pid = is_thread ? -1 : tid;
    }

    guint32 child = tl_lives_add_child(model, now, parent, tid);
    if (!tl_thread(model, child)->process && is_thread && family)
        tl_processes_join(model, child, family);
    else if (!tl_thread(model, child)->process)
        tl_processes_create(model, child, family);
    tl_processes_identify(model, child, pid, !is_thread);
    TlPayload name = tl_now_bytes(now, TL_SLOT_OTHER_NAME);
    char inherited[TL_NAME_BYTES];
    memcpy(inherited, tl_task(model, parent)->name, sizeof inherited);
    if (name.size == 0)
        name = (TlPayload){.data = (const guint8 *)inherited,
                           .size = (guint32)strnlen(inherited, sizeof inherited)};
    tl_lives_rename(model, child, name, now->time);
}

/* As the kernel makes it: the file's base name, cut short. */
static TlPayload name_of_program(TlPayload path)
{
    const guint8 *slash = memrchr(path.data, '/', path.size), *base = slash ? slash + 1 : path.data;
    return (TlPayload){.data = base,
                       .size = (guint32)MIN(path.data + path.size - base, TL_NAME_BYTES - 1)};
}

void tl_tasks_on_exec(TlModel *model, TlNow *now)
{
    gint32 tid = tl_now_id(now, TL_SLOT_TID), old_tid = tl_now_id(now, TL_SLOT_OTHER_TID);
    if (tid <= 0)
        return;
    TlPayload path = tl_now_bytes(now, TL_SLOT_NAME), nameless = {.data = path.data, .size = 0};
    guint32 index = tl_lives_find(model, now->host, tid);
    if (old_tid > 0 && old_tid != tid && tl_thread(model, index)->first_tid != old_tid) {
        index = tl_lives_find_or_add(model, now, old_tid, nameless);
        tl_processes_identify(model, tl_lives_find(model, now->host, tid), tid, FALSE);
        tl_processes_identify(model, index, tid, FALSE);
        tl_lives_swap_ids(model, index, tid, now->time);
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
    if (tl_task_has_name(tl_task(model, index), name) && actor->previous &&
        actor->since > program_begin)
        actor = tl_trace_actor(model->trace, actor->previous);
    tl_processes_exec(model, index, actor->name, tl_intern((const char *)path.data, path.size),
                      now->time);
    guint32 before = thread->actor;
    tl_lives_rename(model, index, name, now->time);
    if (thread->actor == before)
        tl_lives_begin_actor(model, index, now->time);
}

void tl_tasks_on_exit(TlModel *model, TlNow *now)
{
    TlPayload name = tl_now_bytes(now, TL_SLOT_NAME);
    guint32 thread = subject_of(model, now, TL_SLOT_TID, name);
    if (thread < TL_FIRST_TASK)
        return;
    tl_lives_rename(model, thread, name, now->time);
    tl_task(model, thread)->exited = TRUE;
    /* On a CPU that we follow, it ends with its last switch. */
    if (tl_task(model, thread)->lane < 0)
        tl_lives_end(model, thread, now->time);
}

/* This may come before the last switch, or after the id was given out again. */
void tl_tasks_on_free(TlModel *model, TlNow *now)
{
    guint32 thread = tl_lives_find(model, now->host, tl_now_id(now, TL_SLOT_TID));
    TlTask *task = tl_task(model, thread);
    if (thread < TL_FIRST_TASK || task->lane >= 0)
        return;
    if (task->reuses_id && !task->exited) {
        task->reuses_id = FALSE;
    } else if (task->exited || task->state == TL_THREAD_UNKNOWN) {
        task->freed = TRUE;
        if (tl_thread(model, thread)->end == TL_UNKNOWN)
            tl_lives_end(model, thread, now->time);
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

void tl_tasks_on_rename(TlModel *model, TlNow *now)
{
    /* From Linux 6.14 the event names no thread. The next switch then shows whose name changed. */
    if (!tl_class_has(now->class, TL_SLOT_TID) && !renames_itself(model, now->thread))
        return;
    TlPayload name = tl_now_bytes(now, TL_SLOT_NAME);
    guint32 thread = subject_of(model, now, TL_SLOT_TID, (TlPayload){.data = name.data, .size = 0});
    tl_processes_identify(model, thread, tl_now_id(now, TL_SLOT_PID), FALSE);
    tl_lives_rename(model, thread, name, now->time);
}

/* The dump races with live events, so it only fills in what is not known. */
void tl_tasks_on_dump(TlModel *model, TlNow *now)
{
    gint32 tid = tl_now_id(now, TL_SLOT_TID), ppid = tl_now_id(now, TL_SLOT_OTHER_PID);
    TlPayload name = tl_now_bytes(now, TL_SLOT_NAME);
    guint32 thread = tl_lives_find(model, now->host, tid);
    if (!thread)
        thread = tl_lives_find_or_add(model, now, tid, name);
    if (thread < TL_FIRST_TASK)
        return;
    if (!tl_task(model, thread)->named_by_kernel)
        tl_lives_rename(model, thread, name, now->time);
    tl_processes_identify(model, thread, tl_now_id(now, TL_SLOT_PID), FALSE);
    if (ppid == 0 && tl_process_of(model, thread)->ppid < 0)
        tl_process_of(model, thread)->ppid = 0;
    if (ppid > 0 && !tl_process_of(model, thread)->parent) {
        guint32 parent = tl_lives_find(model, now->host, ppid);
        if (!parent)
            parent =
                tl_lives_find_or_add(model, now, ppid, (TlPayload){.data = name.data, .size = 0});
        tl_processes_identify(model, parent, ppid, FALSE);
        tl_processes_adopt(model, thread, tl_thread(model, parent)->process);
    }
    const TlTask *task = tl_task(model, thread);
    if (task->state == TL_THREAD_UNKNOWN && !task->exited &&
        tl_now_integer(now, TL_SLOT_STATE, 0) == DUMP_STATUS_WAITING)
        tl_begin_wait(
            model, thread,
            (TlChange){
                .time = now->time, .subject = 0, .lane = TL_NO_LANE, .state = TL_THREAD_SLEEPING});
}

/* For formats in which an id may be 0, or the same in several processes. */
void tl_tasks_on_declaration(TlModel *model, TlNow *now)
{
    TlPayload name = tl_now_bytes(now, TL_SLOT_NAME);
    guint32 index = tl_lives_find_or_add(model, now, tl_now_id(now, TL_SLOT_TID), name);
    if (index < TL_FIRST_TASK)
        return;
    TlThread *thread = tl_thread(model, index);
    thread->tid = thread->first_tid = tl_now_id(now, TL_SLOT_OTHER_TID);
    tl_trace_actor(model->trace, thread->actor)->tid = thread->tid;
    tl_lives_suggest_name(model, index, name, now->time);

    gint32 process_key = tl_now_id(now, TL_SLOT_PID);
    tl_processes_identify(model, index, process_key, FALSE);
    TlProcess *process = tl_process_of(model, index);
    if (process->pid == process_key)
        process->pid = tl_now_id(now, TL_SLOT_OTHER_PID);
    name = tl_now_bytes(now, TL_SLOT_OTHER_NAME);
    if (name.size)
        tl_trace_program(model->trace, process->program)->name =
            tl_intern((const char *)name.data, name.size);
}

void tl_tasks_on_name_hint(TlModel *model, TlNow *now)
{
    guint32 thread = tl_lives_find(model, now->host, tl_now_id(now, TL_SLOT_TID));
    if (!*tl_thread(model, thread)->name)
        tl_lives_suggest_name(model, thread, tl_now_bytes(now, TL_SLOT_NAME), now->time);
}
