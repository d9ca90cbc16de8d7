#include "model/processes.h"

static guint32 *living(const TlModel *model, guint32 process)
{
    return TL_AT(model->live_threads, guint32, process);
}

void tl_processes_count_living(TlModel *model, guint32 thread, int change)
{
    *living(model, tl_thread(model, thread)->process) += change;
}

void tl_processes_join(TlModel *model, guint32 thread, guint32 process)
{
    TlThread *joining = tl_thread(model, thread);
    joining->process = process;
    TlProcess *joined = tl_process_of(model, thread);
    joined->n_threads++;
    *living(model, process) += joining->end == TL_UNKNOWN;
    if (joining->tid == joined->pid)
        joined->leader = thread;
}

void tl_processes_create(TlModel *model, guint32 thread, guint32 parent)
{
    TlTrace *trace = model->trace;
    const TlThread *first = tl_thread(model, thread);
    guint32 index = trace->processes->len;
    TL_APPEND(trace->programs, TlProgram, .begin = TL_UNKNOWN, .process = index);
    TL_APPEND(trace->processes, TlProcess, .birth = first->birth, .pid = -1, .ppid = -1,
              .parent = parent, .leader = thread, .n_threads = 0, .host = first->host,
              .program = trace->programs->len - 1);
    g_array_set_size(model->live_threads, index + 1);
    tl_processes_join(model, thread, index);
}

static gboolean descends_from(const TlTrace *trace, guint32 process, guint32 ancestor)
{
    while (process && process != ancestor)
        process = tl_trace_process(trace, process)->parent;
    return process != TL_NOBODY;
}

/* The threads and children of a process are all newer than it and its first thread. */
static void merge(TlModel *model, guint32 from, guint32 into)
{
    TlTrace *trace = model->trace;
    TlProcess *placeholder = tl_trace_process(trace, from);
    for (guint32 thread = placeholder->leader;
         placeholder->n_threads && thread < trace->threads->len; thread++)
        if (tl_thread(model, thread)->process == from) {
            placeholder->n_threads--;
            tl_processes_join(model, thread, into);
        }
    for (guint32 index = from + 1; index < trace->processes->len; index++) {
        TlProcess *child = tl_trace_process(trace, index);
        if (child->parent == from)
            child->parent = descends_from(trace, into, index) ? placeholder->parent : into;
    }
}

void tl_processes_identify(TlModel *model, guint32 thread, gint32 pid, gboolean is_new)
{
    if (thread < TL_FIRST_TASK || pid <= 0 || tl_process_of(model, thread)->pid >= 0)
        return;
    const TlThread *known = tl_thread(model, thread);
    GHashTable *processes = tl_host(model, known->host)->processes;
    guint32 existing = GPOINTER_TO_UINT(g_hash_table_lookup(processes, GINT_TO_POINTER(pid)));
    /* A leader that was born in the trace founded a process, even if the last one's end was lost.
     */
    is_new |= known->tid == pid && known->birth != TL_UNKNOWN;
    if (existing && *living(model, existing) && !is_new) {
        merge(model, known->process, existing);
        return;
    }
    TlProcess *process = tl_process_of(model, thread);
    process->pid = pid;
    if (known->tid == pid)
        process->leader = thread;
    else if (process->leader == thread)
        process->birth = TL_UNKNOWN; /* what was forked was only a thread */
    g_hash_table_insert(processes, GINT_TO_POINTER(pid), GUINT_TO_POINTER(known->process));
}

void tl_processes_adopt(TlModel *model, guint32 thread, guint32 parent)
{
    TlProcess *process = tl_process_of(model, thread);
    if (!process->parent && parent >= TL_FIRST_TASK &&
        tl_trace_process(model->trace, parent)->pid >= 0 &&
        !descends_from(model->trace, parent, tl_thread(model, thread)->process))
        process->parent = parent;
}

void tl_processes_exec(TlModel *model, guint32 thread, const char *old_name, const char *path,
                       gint64 time)
{
    TlTrace *trace = model->trace;
    TlProcess *process = tl_process_of(model, thread);
    tl_trace_program(trace, process->program)->name = old_name;
    process->program =
        tl_trace_add_program(trace, (TlProgram){.path = path,
                                                .begin = time,
                                                .process = tl_thread(model, thread)->process,
                                                .previous = process->program});
    process->leader = thread;
}

void tl_processes_finish(TlModel *model)
{
    TL_FOREACH (TlProcess, process, model->trace->processes)
        if (process->parent)
            process->ppid = tl_trace_process(model->trace, process->parent)->pid;
}
