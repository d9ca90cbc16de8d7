#include "io/replay.h"

#include "io/dump.h"
#include "io/effects.h"
#include "io/sockets.h"
#include "query/scan.h"

typedef struct {
    TlFileCall *call; /* kept for its next call; the op is TL_OP_NONE between them */
    gint64 last_seen;
    guint next_loss; /* the earlier ones had ended by then */
} Thread;

struct TlReplay {
    const TlTrace *trace;
    TlKernel kernel;
    TlIds *ids;
    TlSockets *sockets;
    TlDump *dump;
    TlSignature *signatures; /* by class */
    GArray *losses;
    guint n_losses_begun;
    Thread *threads;
    guint32 *n_exits; /* by process */
    guint8 *is_forked;
};

TlReplay *tl_replay_new(const TlTrace *trace, const TlReplayObserver *observer, gpointer data)
{
    TlReplay *replay = g_new(TlReplay, 1);
    *replay = (TlReplay){.trace = trace,
                         .ids = tl_ids_new(trace),
                         .signatures = g_new(TlSignature, trace->n_classes),
                         .losses = tl_losses_of(trace, TL_REPLAY_ROLES),
                         .threads = g_new0(Thread, trace->threads->len),
                         .n_exits = g_new0(guint32, trace->processes->len),
                         .is_forked = g_new0(guint8, trace->processes->len)};
    tl_kernel_init(&replay->kernel, trace, observer, data);
    replay->sockets = tl_sockets_new(&replay->kernel);
    replay->dump = tl_dump_new(&replay->kernel, replay->ids);
    for (guint id = 0; id < trace->n_classes; id++)
        replay->signatures[id] = tl_signature_of(tl_trace_class(trace, id));
    for (guint32 i = 0; i < trace->threads->len; i++)
        replay->threads[i].last_seen = tl_trace_thread(trace, i)->earliest;
    return replay;
}

void tl_replay_free(TlReplay *replay)
{
    tl_dump_free(replay->dump);
    tl_sockets_free(replay->sockets);
    tl_kernel_clear(&replay->kernel);
    tl_ids_free(replay->ids);
    g_array_unref(replay->losses);
    g_free(replay->signatures);
    g_free(replay->threads);
    g_free(replay->n_exits);
    g_free(replay->is_forked);
    g_free(replay);
}

TlKernel *tl_replay_kernel(TlReplay *replay)
{
    return &replay->kernel;
}

const TlIds *tl_replay_ids(const TlReplay *replay)
{
    return replay->ids;
}

static TlFileCall *call_of(const TlReplay *replay, guint32 thread)
{
    TlFileCall *call = replay->threads[thread].call;
    return call && call->op ? call : NULL;
}

static void finish_call(TlReplay *replay, TlFileCall *call, gint64 time)
{
    call->when.end = MAX(time, call->when.begin);
    if (replay->kernel.observer->returned)
        replay->kernel.observer->returned(replay->kernel.data, call);
    tl_call_clear(call);
}

static void end_calls(TlReplay *replay, guint32 thread, gint64 time)
{
    if (call_of(replay, thread))
        finish_call(replay, call_of(replay, thread), time);
    g_clear_pointer(&replay->threads[thread].call, g_free);
}

/* When the first loss since a thread's last event began that may hide calls of its, or TL_UNKNOWN.
 */
static gint64 find_loss(TlReplay *replay, guint32 index, gint64 now)
{
    Thread *thread = &replay->threads[index];
    const TlLoss *losses = (const void *)replay->losses->data;
    while (replay->n_losses_begun < replay->losses->len &&
           losses[replay->n_losses_begun].when.begin < now)
        replay->n_losses_begun++;
    TlRange unseen = {thread->last_seen, now};
    thread->last_seen = now;
    gint64 found = TL_UNKNOWN;
    for (guint i = thread->next_loss; i < replay->n_losses_begun; i++) {
        TlLoss part = losses[i];
        thread->next_loss += i == thread->next_loss && part.when.end <= now;
        part.when = (TlRange){MAX(part.when.begin, unseen.begin), MIN(part.when.end, unseen.end)};
        if (found == TL_UNKNOWN && part.when.begin < part.when.end &&
            tl_loss_touches(replay->trace, &part, index))
            found = part.when.begin;
    }
    return found;
}

static void enter_call(TlReplay *replay, guint32 thread, const TlEvent *event, TlPayload payload)
{
    const TlSignature *signature = &replay->signatures[event->class_id];
    if (call_of(replay, thread))
        finish_call(replay, call_of(replay, thread), call_of(replay, thread)->when.begin);
    if (!signature->op)
        return;
    if (!replay->threads[thread].call)
        replay->threads[thread].call = g_new(TlFileCall, 1);
    TlFileCall *call = replay->threads[thread].call;
    const TlThread *caller = tl_trace_thread(replay->trace, thread);
    *call = (TlFileCall){.op = signature->op,
                         .class_id = event->class_id,
                         .thread = thread,
                         .process = caller->process,
                         .host = caller->host,
                         .when = {event->time, event->time},
                         .result = TL_UNKNOWN,
                         .offsets = {TL_UNKNOWN, TL_UNKNOWN}};
    const TlClass *class = tl_trace_class(replay->trace, event->class_id);
    TlCallArgs args;
    tl_signature_read(signature, class, payload, &args);
    tl_call_begin(&replay->kernel, call, &args);
    if (call->op == TL_OP_CONNECT)
        tl_sockets_connect(replay->sockets, call, class, payload);
    if (replay->kernel.observer->entered)
        replay->kernel.observer->entered(replay->kernel.data, call);
}

static void leave_call(TlReplay *replay, TlFileCall *call, const TlEvent *event, TlPayload payload)
{
    const TlClass *class = tl_trace_class(replay->trace, event->class_id);
    if (class->detail && class->detail != tl_trace_class(replay->trace, call->class_id)->detail) {
        finish_call(replay, call, call->when.begin);
        return;
    }
    call->result = tl_slot_integer(class, TL_SLOT_RESULT, payload, TL_UNKNOWN);
    if (call->op >= TL_OP_PIPE && call->op <= TL_OP_ACCEPT)
        tl_sockets_return(replay->sockets, call, class, payload);
    else if (call->op == TL_OP_WAIT && call->result > 0)
        call->child = tl_ids_process(replay->ids, call->process, call->result, event->time);
    else if (call->child && call->result > 0)
        tl_ids_name_child(replay->ids, call->process, call->result, call->child);
    else
        tl_call_take_effect(&replay->kernel, call);
    if (call->op == TL_OP_EXEC && tl_call_succeeded(call))
        tl_kernel_exec(&replay->kernel, call->process);
    finish_call(replay, call, event->time);
}

static void see_fork(TlReplay *replay, guint32 thread, const TlEvent *event, TlPayload payload)
{
    const TlTrace *trace = replay->trace;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    const TlThread *parent = tl_trace_thread(trace, thread);
    gint64 tid = tl_slot_integer(class, TL_SLOT_OTHER_TID, payload, -1);
    guint32 child =
        tl_trace_thread(trace, tl_ids_thread(replay->ids, parent->host, tid, event->time))->process;
    if (child < TL_FIRST_TASK || child == parent->process || replay->is_forked[child])
        return;
    replay->is_forked[child] = TRUE;
    TlFileCall *call = call_of(replay, thread);
    gboolean clones = call && (call->op == TL_OP_CLONE || call->op == TL_OP_VFORK);
    if (clones)
        call->child = child;
    gint64 flags = tl_slot_integer(class, TL_SLOT_FLAGS, payload, clones ? tl_call_flags(call) : 0);
    tl_kernel_fork(&replay->kernel, parent->process, child, flags);
}

/* The kernel's own copy of the name is there even when the call's is not. */
static void see_exec(TlReplay *replay, guint32 thread, const TlClass *class, TlPayload payload)
{
    TlFileCall *call = call_of(replay, thread);
    if (call && call->op == TL_OP_EXEC && call->lacks_name &&
        call->args[TL_ARG_FOLDER] == TL_UNKNOWN) {
        TlCallArgs args = {.paths = {tl_slot_bytes(class, TL_SLOT_NAME, payload)},
                           .has_path = {TRUE}};
        memcpy(args.numbers, call->args, sizeof args.numbers);
        call->lacks_name = FALSE;
        tl_call_begin(&replay->kernel, call, &args);
    }
    tl_kernel_exec(&replay->kernel, tl_trace_thread(replay->trace, thread)->process);
}

static void see_exit(TlReplay *replay, guint32 thread, gint64 time)
{
    guint32 process = tl_trace_thread(replay->trace, thread)->process;
    end_calls(replay, thread, time);
    if (++replay->n_exits[process] == tl_trace_process(replay->trace, process)->n_threads)
        tl_kernel_exit(&replay->kernel, process);
}

static void see_waking(TlReplay *replay, const TlFileCall *call, const TlEvent *event,
                       TlPayload payload)
{
    if (!call || (call->op != TL_OP_FUTEX && call->op != TL_OP_KILL))
        return;
    const TlTrace *trace = replay->trace;
    gint64 tid = tl_slot_integer(tl_trace_class(trace, event->class_id), TL_SLOT_TID, payload, -1);
    guint32 wakee = tl_ids_thread(replay->ids, call->host, tid, event->time);
    guint32 process = tl_trace_thread(trace, wakee)->process;
    /* An interrupt in the middle of the call may wake anyone. */
    gboolean fits = call->op == TL_OP_KILL ||
                    (call_of(replay, wakee) && call_of(replay, wakee)->op == TL_OP_FUTEX);
    if (fits && process >= TL_FIRST_TASK && process != call->process)
        replay->kernel.observer->woke(replay->kernel.data, call, process);
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    TlReplay *replay = data;
    const TlTrace *trace = replay->trace;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    if (!class->role || class->role == TL_ROLE_TASK_DUMP) {
        tl_dump_see(replay->dump, trace->catalog->lanes[event->lane].host, event->time, class,
                    payload);
        return TRUE;
    }
    guint32 thread = tl_event_thread(trace, event);
    if (thread < TL_FIRST_TASK)
        return TRUE;
    gint64 lost = replay->losses->len ? find_loss(replay, thread, event->time) : TL_UNKNOWN;
    if (lost != TL_UNKNOWN) {
        end_calls(replay, thread, lost);
        tl_kernel_forget(&replay->kernel, tl_trace_thread(trace, thread)->process);
    }
    if (class->role == TL_ROLE_SYSCALL_ENTRY)
        enter_call(replay, thread, event, payload);
    else if (class->role == TL_ROLE_SYSCALL_EXIT && call_of(replay, thread))
        leave_call(replay, call_of(replay, thread), event, payload);
    else if (class->role == TL_ROLE_FORK)
        see_fork(replay, thread, event, payload);
    else if (class->role == TL_ROLE_EXEC)
        see_exec(replay, thread, class, payload);
    else if (class->role == TL_ROLE_EXIT)
        see_exit(replay, thread, event->time);
    else if (class->role == TL_ROLE_WAKING)
        see_waking(replay, call_of(replay, thread), event, payload);
    return TRUE;
}

static void prefetch_names(const TlBatch *batch, guint32 first, guint32 end, gpointer data)
{
    TlReplay *replay = data;
    TlPayload paths[TL_MAX_PREFETCHED_PATHS];
    guint count = 0;
    for (guint32 i = first; i < end && count < G_N_ELEMENTS(paths); i++) {
        const TlEvent *event = &batch->events[i];
        int field = replay->signatures[event->class_id].path_field;
        if (field >= 0)
            paths[count++] = tl_class_field(tl_trace_class(replay->trace, event->class_id),
                                            (guint)field, tl_batch_payload(batch, event));
    }
    tl_tree_prefetch(replay->kernel.tree, paths, count);
}

void tl_replay_run(TlReplay *replay, GCancellable *cancellable)
{
    const TlTrace *trace = replay->trace;
    guint64 roles = TL_REPLAY_ROLES | TL_ROLE_BIT(TL_ROLE_EXIT) |
                    (replay->kernel.observer->woke ? TL_ROLE_BIT(TL_ROLE_WAKING) : 0);
    g_autofree guint8 *wanted = tl_classes_of_roles(trace, roles);
    for (guint id = 0; id < trace->n_classes; id++)
        wanted[id] |= tl_dump_reads(tl_trace_class(trace, id));
    tl_scan_with_preview(trace, TL_MAX_TIME, wanted, prefetch_names, see_event, replay,
                         cancellable);
    for (guint32 thread = TL_FIRST_TASK; thread < trace->threads->len; thread++) {
        gint64 end = tl_thread_life(trace, tl_trace_thread(trace, thread)).end;
        gint64 lost = call_of(replay, thread) ? find_loss(replay, thread, end) : TL_UNKNOWN;
        end_calls(replay, thread, lost == TL_UNKNOWN ? end : lost);
    }
}

gboolean tl_trace_has_calls_of(const TlTrace *trace, TlFileOp op)
{
    for (guint id = 0; id < trace->n_classes; id++)
        if (tl_trace_has_events_of(trace, id) &&
            tl_signature_of(tl_trace_class(trace, id)).op == op)
            return TRUE;
    return FALSE;
}

gboolean tl_trace_has_file_names(const TlTrace *trace)
{
    for (guint id = 0; id < trace->n_classes; id++)
        if (tl_trace_has_events_of(trace, id) &&
            tl_signature_of(tl_trace_class(trace, id)).path_field >= 0)
            return TRUE;
    return FALSE;
}
