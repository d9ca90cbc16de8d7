/* What the trackers share while a trace is read. */
#pragma once

#include "store/track-writer.h"

enum { TL_NAME_BYTES = 16, TL_MAX_NESTED_INTERRUPTS = 8 };
/* Bits of ftrace's flags. */
enum { TL_IN_HARD_IRQ = 0x08, TL_IN_SOFT_IRQ = 0x10 };

/* The running state of a TlThread, at the same index. */
typedef struct {
    gint32 lane, last_lane; /* -1: on no CPU that we know of */
    guint8 state;           /* the last that was put on its track */
    guint8 mode;            /* its state when it runs: RUNNING, USER or SYSCALL */
    guint8 exited, freed;
    guint8 named_by_kernel, has_run, reuses_id, exec_announced;
    guint8 listed;      /* in its host's @known_waiters */
    guint8 woken_early; /* runnable only by a waking that came before its switch-out */
    guint8 has_early_wake;
    guint8 awaits_cpu; /* it had a waking, and has not been seen to run since */
    guint8
        uses_unrecorded_cpu; /* it uses CPUs that are not recorded, so no wait of its is certain */
    guint8 calls_have_tid;   /* its system call events hold its id */
    guint8 has_softirq;
    guint32 call;       /* the class of the system call that it is in, or 0 */
    guint32 call_actor; /* TL_NOBODY if the entry was not its own, or was not seen */
    guint64 call_batch;
    gint64 call_begin;
    char name[TL_NAME_BYTES]; /* as the trace has it */

    /* The rest is seldom needed, and not fetched ahead. */
    gint32 virtual_tid; /* as its own events last gave it, where that is not its id */
    TlChange early_wake;
    /* The softirq in which it left its CPU, as it can under PREEMPT_RT. */
    struct {
        gint64 since;
        guint16 interrupt;
        guint8 in_timer, block_done;
    } softirq;
} TlTask;

typedef struct {
    guint32 thread; /* TL_NOBODY if unknown */
    guint32 host;
    guint8 depth, in_timer, block_done, has_events;
    guint16 interrupts[TL_MAX_NESTED_INTERRUPTS];
    gint64 first_switch;
    gint64 idle_until; /* kept only while its host misses CPUs */
    /* Until when events of each kind may be missing. */
    gint64 switches_lost, calls_lost, interrupts_lost;
} TlCpu;

typedef struct {
    GHashTable *threads, *processes; /* the latest life of each id */
    GHashTable *irq_names;
    gboolean has_events, misses_cpus;
    guint8 recorded_cpus[TL_MAX_CPU + 1], missed_cpus[TL_MAX_CPU + 1];
    /* While some CPU is not recorded, a thread that seems to wait may be running there. */
    gint64 waits_unknown_until;
    gint64 calls_lost;     /* on any CPU */
    guint partly_recorded; /* recordings of which only some CPUs are covered now */
    guint recorded;        /* recordings of the scheduler that are running now */
    GArray *known_waiters; /* threads that were put in a waiting state since the last loss */
} TlHostState;

/* A copy of an entry of a host's @threads, which is quicker to find. */
typedef struct {
    gint32 tid;
    guint32 thread;
} TlRecentLife;
enum { TL_RECENT_LIVES = 1 << 16 };

typedef struct TlRepeats TlRepeats;
typedef struct TlNamespaces TlNamespaces;

typedef struct TlModel {
    TlTrace *trace;
    TlTrackWriter *writer;
    GArray *tasks, *cpus, *hosts;
    TlRecentLife *recent_lives;
    GArray *live_threads; /* guint32 for each process */
    GArray *coverage;     /* the gap tracker's, for each recording */
    GHashTable *interrupts;
    GPtrArray *numbered_calls; /* by class: NULL, or the class of each number */
    TlRepeats *repeats;
    TlNamespaces *namespaces;
    guint64 roles_seen, batch_number;
    guint contradictions, last_contradiction;
    gboolean has_events;
    TlPendingBlock *pending;
    gboolean has_sideband; /* among its events so far */
    GError *error;
} TlModel;

/* The event being tracked. */
typedef struct {
    TlEvent *event;
    const TlClass *class;
    TlPayload payload;
    gint64 time;
    TlCpu *cpu; /* of @lane */
    guint lane, host;
    guint32 thread; /* in whose context it happened */
} TlNow;

static inline TlTask *tl_task(const TlModel *model, guint32 thread)
{
    return TL_AT(model->tasks, TlTask, thread);
}

static inline TlThread *tl_thread(const TlModel *model, guint32 thread)
{
    return TL_AT(model->trace->threads, TlThread, thread);
}

static inline TlCpu *tl_cpu(const TlModel *model, guint lane)
{
    return TL_AT(model->cpus, TlCpu, lane);
}

static inline TlHostState *tl_host(const TlModel *model, guint host)
{
    return TL_AT(model->hosts, TlHostState, host);
}

G_ALWAYS_INLINE static inline gint64 tl_now_integer(const TlNow *now, TlSlot slot, gint64 fallback)
{
    return tl_slot_integer(now->class, slot, now->payload, fallback);
}

static inline TlPayload tl_now_bytes(const TlNow *now, TlSlot slot)
{
    return tl_slot_bytes(now->class, slot, now->payload);
}

/* A thread's or process's id, or -1 if the event has none that can be one. */
static inline gint32 tl_now_id(const TlNow *now, TlSlot slot)
{
    gint64 id = tl_now_integer(now, slot, -1);
    return id >= 0 && id <= G_MAXINT32 ? (gint32)id : -1;
}
