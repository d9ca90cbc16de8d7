#include "io/order.h"

#include "io/replay.h"

enum { CLONE_WAITS_FOR_EXEC = 0x4000, WAIT_FOR_PID = 1 };
enum { FLOCK_SHARED = 1, FLOCK_EXCLUSIVE = 2, FLOCK_UNLOCK = 8 };
enum { FUTEX_PRIVATE = 128, FUTEX_COMMAND_MASK = 127 };
/* In a TlOpenFile's lock, beside the two kinds of flock. */
enum { RECORD_LOCK = 4 };

typedef struct {
    TlVectorClock *clock;
    TlVectorClock *ended_children;
    guint32 tick;      /* the last that its clock has */
    gboolean has_news; /* it has done something since */
    gboolean has_ended;
} Process;

typedef struct {
    TlVectorClock *sent, *closed;
} Conduit;

typedef struct {
    TlVectorClock *exclusive, *any; /* of those who have released it */
    TlVectorClock *records;
} Lock;

struct TlHappensBefore {
    const TlTrace *trace;
    const TlIds *ids;
    TlClockSpace space;
    Process *processes;
    gboolean uses_waitid;
    Conduit *unknown_peers; /* by host: any socket without a known peer may talk to any other */
    GHashTable *futexes;    /* a Conduit, by host and address */
};

static void clear_conduit(Conduit *conduit)
{
    tl_vector_clock_unref(conduit->sent);
    tl_vector_clock_unref(conduit->closed);
}

static void free_conduit(gpointer conduit)
{
    clear_conduit(conduit);
    g_free(conduit);
}

static void free_lock(gpointer data)
{
    Lock *lock = data;
    tl_vector_clock_unref(lock->exclusive);
    tl_vector_clock_unref(lock->any);
    tl_vector_clock_unref(lock->records);
    g_free(lock);
}

TlHappensBefore *tl_order_new(const TlTrace *trace, const TlIds *ids)
{
    TlHappensBefore *order = g_new(TlHappensBefore, 1);
    *order = (TlHappensBefore){
        .trace = trace,
        .ids = ids,
        .uses_waitid = tl_trace_has_calls_of(trace, TL_OP_WAITID),
        .space = tl_clock_space(trace->processes->len),
        .processes = g_new0(Process, trace->processes->len),
        .unknown_peers = g_new0(Conduit, trace->catalog->hosts->len),
        .futexes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_conduit)};
    return order;
}

void tl_order_free(TlHappensBefore *order)
{
    for (guint i = 0; i < order->trace->processes->len; i++) {
        tl_vector_clock_unref(order->processes[i].clock);
        tl_vector_clock_unref(order->processes[i].ended_children);
    }
    for (guint host = 0; host < order->trace->catalog->hosts->len; host++)
        clear_conduit(&order->unknown_peers[host]);
    g_hash_table_unref(order->futexes);
    g_free(order->unknown_peers);
    g_free(order->processes);
    g_free(order);
}

TlEpoch tl_order_stamp(TlHappensBefore *order, guint32 process)
{
    order->processes[process].has_news = TRUE;
    return (TlEpoch){.process = process, .tick = order->processes[process].tick + 1};
}

gboolean tl_order_is_past(const TlHappensBefore *order, TlEpoch epoch, guint32 process)
{
    return epoch.process == process ||
           tl_vector_clock_get(order->processes[process].clock, epoch.process) >= epoch.tick;
}

void tl_order_release(TlHappensBefore *order, guint32 process, TlVectorClock **clock)
{
    Process *own = &order->processes[process];
    if (own->has_news)
        tl_vector_clock_set(&order->space, &own->clock, process, ++own->tick);
    own->has_news = FALSE;
    tl_vector_clock_join(&order->space, clock, own->clock);
}

void tl_order_acquire(TlHappensBefore *order, guint32 process, TlVectorClock *clock)
{
    tl_vector_clock_join(&order->space, &order->processes[process].clock, clock);
}

void tl_order_hand_over(TlHappensBefore *order, guint32 from, guint32 to)
{
    if (from >= TL_FIRST_TASK && to >= TL_FIRST_TASK && from != to)
        tl_order_release(order, from, &order->processes[to].clock);
}

static Conduit *state_of(TlConduit *conduit)
{
    if (!conduit->attachment.data)
        conduit->attachment = (TlAttachment){.data = g_new0(Conduit, 1), .free = free_conduit};
    return conduit->attachment.data;
}

static Lock *lock_of(TlNode *node)
{
    if (!node->locks.data)
        node->locks = (TlAttachment){.data = g_new0(Lock, 1), .free = free_lock};
    return node->locks.data;
}

/* Fills @conduits with what @file sends into or receives from, and returns their number. */
static guint find_conduits(TlHappensBefore *order, guint32 process, const TlOpenFile *file,
                           gboolean sends, Conduit *conduits[2])
{
    guint count = 0;
    TlConduit *own = !file ? NULL : sends ? file->out : file->in;
    if (own)
        conduits[count++] = state_of(own);
    /* An unknown descriptor may be any pipe or socket. */
    if (file && (file->peer_is_unknown || file->kind == TL_FILE_UNKNOWN))
        conduits[count++] = &order->unknown_peers[tl_trace_process(order->trace, process)->host];
    return count;
}

static void send_through(TlHappensBefore *order, guint32 process, const TlOpenFile *file,
                         gboolean closes)
{
    Conduit *conduits[2];
    for (guint i = find_conduits(order, process, file, TRUE, conduits); i-- > 0;)
        tl_order_release(order, process, closes ? &conduits[i]->closed : &conduits[i]->sent);
}

static void receive(TlHappensBefore *order, const TlFileCall *call)
{
    Conduit *conduits[2];
    for (guint i = find_conduits(order, call->process, call->files[0], FALSE, conduits); i-- > 0;) {
        tl_order_acquire(order, call->process, conduits[i]->sent);
        if (call->result == 0)
            tl_order_acquire(order, call->process, conduits[i]->closed);
    }
}

static void unlock(TlHappensBefore *order, guint32 process, TlOpenFile *file)
{
    if (file->lock & FLOCK_EXCLUSIVE)
        tl_order_release(order, process, &lock_of(file->node)->exclusive);
    if (file->lock & (FLOCK_SHARED | FLOCK_EXCLUSIVE))
        tl_order_release(order, process, &lock_of(file->node)->any);
}

/* The trace has no struct flock, so each such call may both release and take a lock. */
static gboolean sets_record_lock(const TlFileCall *call)
{
    enum {
        SET = 6,
        SET_WAITING = 7,
        SET_64 = 13,
        SET_64_WAITING = 14,
        SET_OWN = 37,
        SET_OWN_WAITING = 38
    };
    gint64 command = call->args[TL_ARG_COMMAND];
    return call->files[0] && call->files[0]->node &&
           (command == SET || command == SET_WAITING || command == SET_64 ||
            command == SET_64_WAITING || command == SET_OWN || command == SET_OWN_WAITING);
}

/* NULL for one that only its own process can use. */
static Conduit *shared_futex(TlHappensBefore *order, const TlFileCall *call, gboolean *waits)
{
    enum { WAIT = 0, LOCK_PI = 6, WAIT_BITSET = 9, WAIT_REQUEUE_PI = 11, LOCK_PI2 = 13 };
    gint64 op = call->args[TL_ARG_COMMAND], command = op & FUTEX_COMMAND_MASK;
    if (op == TL_UNKNOWN || op & FUTEX_PRIVATE)
        return NULL;
    *waits = command == WAIT || command == LOCK_PI || command == WAIT_BITSET ||
             command == WAIT_REQUEUE_PI || command == LOCK_PI2;
    guint64 key = (guint64)call->args[TL_ARG_ADDRESS] ^ (guint64)call->host << 56;
    if (!*waits && !g_hash_table_contains(order->futexes, &key))
        g_hash_table_insert(order->futexes, g_memdup2(&key, sizeof key), g_new0(Conduit, 1));
    return g_hash_table_lookup(order->futexes, &key);
}

/* A release is at a call's entry, since the other side may return before it does. */
void tl_order_entered(TlHappensBefore *order, const TlFileCall *call)
{
    TlOpenFile *file = call->files[0];
    gboolean waits = FALSE;
    if (call->op == TL_OP_WRITE || call->op == TL_OP_WRITE_MESSAGES) {
        send_through(order, call->process, file, FALSE);
    } else if (call->op == TL_OP_COPY) {
        send_through(order, call->process, call->files[1], FALSE);
    } else if (call->op == TL_OP_FLOCK && file && file->node) {
        unlock(order, call->process, file);
    } else if (call->op == TL_OP_FCNTL && sets_record_lock(call)) {
        tl_order_release(order, call->process, &lock_of(file->node)->records);
    } else if (call->op == TL_OP_KILL && call->args[TL_ARG_VALUE] != 0 &&
               call->args[TL_ARG_PID] > 0) {
        tl_order_hand_over(
            order, call->process,
            tl_ids_process(order->ids, call->process, call->args[TL_ARG_PID], call->when.begin));
    } else if (call->op == TL_OP_FUTEX) {
        Conduit *futex = shared_futex(order, call, &waits);
        if (futex && !waits)
            tl_order_release(order, call->process, &futex->sent);
    }
}

static void take_flock(TlHappensBefore *order, const TlFileCall *call)
{
    TlOpenFile *file = call->files[0];
    guint kind = call->args[TL_ARG_COMMAND] & FLOCK_UNLOCK
                     ? 0
                     : call->args[TL_ARG_COMMAND] & (FLOCK_SHARED | FLOCK_EXCLUSIVE);
    file->lock = (file->lock & RECORD_LOCK) | kind;
    if (kind)
        tl_order_acquire(order, call->process,
                         kind == FLOCK_SHARED ? lock_of(file->node)->exclusive
                                              : lock_of(file->node)->any);
}

static void reap(TlHappensBefore *order, guint32 parent, guint32 child)
{
    tl_order_hand_over(order, child, parent);
    if (order->processes[child].has_ended)
        g_clear_pointer(&order->processes[child].clock, tl_vector_clock_unref);
}

/* waitid does not return the child's id. */
static void wait_by_kind(TlHappensBefore *order, const TlFileCall *call)
{
    if (call->args[TL_ARG_COMMAND] == WAIT_FOR_PID)
        tl_order_hand_over(
            order,
            tl_ids_process(order->ids, call->process, call->args[TL_ARG_PID], call->when.end),
            call->process);
    else
        tl_order_acquire(order, call->process, order->processes[call->process].ended_children);
}

void tl_order_returned(TlHappensBefore *order, const TlFileCall *call)
{
    TlOpenFile *file = call->files[0];
    gboolean waits = FALSE;
    if (call->op == TL_OP_FUTEX && (call->result == 0 || call->result == -TL_EAGAIN)) {
        const Conduit *futex = shared_futex(order, call, &waits);
        if (futex && waits)
            tl_order_acquire(order, call->process, futex->sent);
    }
    if (!tl_call_succeeded(call))
        return;
    if (call->op == TL_OP_READ || call->op == TL_OP_READ_MESSAGES || call->op == TL_OP_COPY) {
        receive(order, call);
    } else if (call->op == TL_OP_FLOCK && file && file->node) {
        take_flock(order, call);
    } else if (call->op == TL_OP_FCNTL && sets_record_lock(call)) {
        file->lock |= RECORD_LOCK;
        tl_order_acquire(order, call->process, lock_of(file->node)->records);
    } else if (call->op == TL_OP_WAIT) {
        reap(order, call->process, call->child);
    } else if (call->op == TL_OP_WAITID) {
        wait_by_kind(order, call);
    } else if (call->op == TL_OP_VFORK ||
               (call->op == TL_OP_CLONE && tl_call_flags(call) & CLONE_WAITS_FOR_EXEC)) {
        tl_order_hand_over(order, call->child, call->process);
    }
}

/* A flock is held until its last descriptor goes, so all who had one come before the next holder.
 */
void tl_order_closing(TlHappensBefore *order, guint32 process, TlOpenFile *file)
{
    if (file->kind != TL_FILE_UNKNOWN)
        send_through(order, process, file, TRUE);
    unlock(order, process, file);
    if (file->lock & RECORD_LOCK)
        tl_order_release(order, process, &lock_of(file->node)->records);
}

void tl_order_ended(TlHappensBefore *order, guint32 process)
{
    guint32 parent = tl_trace_process(order->trace, process)->parent;
    order->processes[process].has_ended = TRUE;
    g_clear_pointer(&order->processes[process].ended_children, tl_vector_clock_unref);
    if (order->uses_waitid)
        tl_order_release(order, process, &order->processes[parent].ended_children);
}
