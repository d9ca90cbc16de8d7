#include "sync/locks.h"

#include "sync/futexes.h"
#include "sync/kernel-locks.h"
#include "sync/lock-queues.h"
#include "sync/mutexes.h"

#include <glib/gi18n.h>

static gboolean see_event(guint64 position, const TlEvent *stored, TlPayload payload, gpointer data)
{
    TlLockTracker *tracker = data;
    const TlClass *class = tl_trace_class(tracker->trace, stored->class_id);
    TlLockEvent event = {.class = class,
                         .payload = payload,
                         .time = stored->time,
                         .thread = tl_event_thread(tracker->trace, stored),
                         .host = tracker->trace->catalog->lanes[stored->lane].host};
    tracker->users[event.thread].last_event = event.time;
    if (class->role == TL_ROLE_CONTENTION_BEGIN || class->role == TL_ROLE_CONTENTION_END)
        tl_track_contention(tracker, &event);
    else if (event.thread < TL_FIRST_TASK)
        return TRUE;
    else if (class->role == TL_ROLE_SYSCALL_EXIT)
        tl_track_futex_return(tracker, &event);
    else if (class->role == TL_ROLE_SYSCALL_ENTRY)
        tl_track_futex_call(tracker, &event);
    else if (class->role != TL_ROLE_SWITCH)
        tl_track_mutex(tracker, &event);
    else if (tl_class_has(class, TL_SLOT_PRIORITY))
        tracker->users[event.thread].priority =
            (gint16)(tl_slot_integer(class, TL_SLOT_PRIORITY, payload, 0) % 1000 +
                     class->dialect.priority_bias);
    return TRUE;
}

static void scan(TlLockTracker *tracker, GCancellable *cancellable)
{
    const TlTrace *trace = tracker->trace;
    g_autofree guint8 *wanted =
        tl_classes_of_roles(trace, TL_MUTEX_ROLES | TL_CONTENTION_ROLES | TL_SWITCH_ROLES);
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        gboolean is_futex = tl_class_is_futex(class);
        wanted[id] |= is_futex || (class->role == TL_ROLE_SYSCALL_EXIT && !class->detail);
        tracker->has_futexes |= is_futex && *TL_AT(trace->class_counts, guint64, id);
    }
    if (tracker->has_futexes || trace->roles & (TL_MUTEX_ROLES | TL_CONTENTION_ROLES))
        tl_scan(trace, TL_MAX_TIME, wanted, see_event, tracker, cancellable);
}

static void finish_thread(TlLockTracker *tracker, guint32 thread)
{
    const TlTrace *trace = tracker->trace;
    TlLockUser *user = &tracker->users[thread];
    const TlThread *life = tl_trace_thread(trace, thread);
    gint64 end = MIN(tl_thread_life(trace, life).end,
                     tl_recorded_until(tracker->losses, life->host, user->last_event));
    tl_tracker_abandon_wait(tracker, thread, &user->futex, end);
    tl_finish_mutexes(tracker, thread, end);
}

static void store_tables(const TlLockTracker *tracker, TlResultsWriter *results)
{
    gboolean complete;
    g_autoptr(GArray) cycles = tl_lock_cycles(&tracker->nesting, tracker->locks->len, &complete);
    g_autoptr(GArray) caveats = TL_ARRAY_NEW(TlLockCaveats);
    TL_APPEND(caveats, TlLockCaveats, .n_doubtful = tracker->n_doubtful,
              .n_condition_waits = tracker->n_condition_waits, .may_miss_cycles = !complete);
    tl_results_add_table(results, "locks", tracker->locks);
    tl_results_add_table(results, "cycles", cycles);
    tl_results_add_table(results, "caveats", caveats);
}

static TlLockSeriesWriter add_series(TlResultsWriter *results, const char *by_lock,
                                     const char *by_time)
{
    return (TlLockSeriesWriter){.by_lock = tl_results_add_spans(results, by_lock),
                                .by_time = tl_results_add_spans(results, by_time)};
}

static gboolean build_locks(const TlAnalysisBuild *build, GError **error)
{
    TlResultsWriter *results = build->results;
    g_autoptr(TlLockTracker) tracker = tl_tracker_new(build->trace);
    tracker->waits = add_series(results, "waits-by-lock", "waits-by-time");
    tracker->recorded_holds = add_series(results, "holds-by-lock", "holds-by-time");
    tracker->inferred_holds = tl_results_add_spans(results, "inferred-holds");
    scan(tracker, build->cancellable);
    for (guint32 thread = 0; thread < build->trace->threads->len; thread++)
        finish_thread(tracker, thread);

    TlSpans waits = {0};
    if (!tl_series_writer_read_back(tl_span_writer_series(tracker->waits.by_lock), &waits.series,
                                    error))
        return FALSE;
    TlCounterWriter *queues = tl_results_add_counters(results, "queues");
    for (guint32 lock = 0; lock < tracker->locks->len; lock++) {
        if (g_cancellable_set_error_if_cancelled(build->cancellable, error))
            return FALSE;
        tl_store_provisional_hold(tracker, lock);
        tl_classify_futex(tracker, lock, &waits);
        tl_count_queue(&waits, lock, queues);
    }
    store_tables(tracker, results);
    return TRUE;
}

static gboolean tables_fit(const TlLocks *locks, const TlTrace *trace)
{
    TL_FOREACH (TlLock, lock, locks->locks)
        if (lock->kind > TL_LOCK_KERNEL || lock->kernel_kind > TL_KERNEL_SEMAPHORE ||
            lock->program >= trace->programs->len || lock->host >= trace->catalog->hosts->len)
            return FALSE;
    TL_FOREACH (TlCycleMember, member, locks->cycles)
        if (member->thread >= trace->threads->len || member->holds >= locks->locks->len ||
            member->wants >= locks->locks->len)
            return FALSE;
    return TRUE;
}

static TlLockSeries open_series(TlResults *results, const char *by_lock, const char *by_time,
                                TlSpanLimits limits)
{
    return (TlLockSeries){.by_lock = tl_results_spans_within(results, by_lock, limits),
                          .by_time = tl_results_spans_within(results, by_time, limits)};
}

static gboolean open_locks(TlAnalysis *analysis, const TlTrace *trace)
{
    TlLocks *locks = (TlLocks *)analysis;
    TlResults *results = analysis->results;
    locks->locks = tl_results_table(results, "locks", sizeof(TlLock));
    TlSpanLimits limits = {
        .subject = locks->locks->len, .thread = trace->threads->len, .detail = trace->threads->len};
    locks->waits = open_series(results, "waits-by-lock", "waits-by-time", limits);
    locks->recorded_holds = open_series(results, "holds-by-lock", "holds-by-time", limits);
    locks->inferred_holds = tl_results_spans_within(results, "inferred-holds", limits);
    locks->queues = tl_results_counters(results, "queues");
    locks->cycles = tl_results_table(results, "cycles", sizeof(TlCycleMember));
    const GArray *caveats = tl_results_table(results, "caveats", sizeof(TlLockCaveats));
    if (caveats->len != 1)
        return FALSE;
    locks->caveats = *TL_AT(caveats, TlLockCaveats, 0);
    return tables_fit(locks, trace);
}

static const TlAnalysisClass locks_class = {
    .name = "locks",
    .title = N_("Finding the locks"),
    .size = sizeof(TlLocks),
    .build = build_locks,
    .open = open_locks,
};

TlLocks *tl_locks_get(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    return tl_analysis_get(&locks_class, trace, NULL, cancellable, error);
}

/* A futex wake is a release only if the futex turned out to be a mutex. */
const TlSpans *tl_locks_holds(const TlLocks *locks, guint32 lock)
{
    if (tl_lock(locks, lock)->has_holds)
        return locks->recorded_holds.by_lock;
    return tl_lock(locks, lock)->kind == TL_LOCK_MUTEX ? locks->inferred_holds : NULL;
}

typedef struct {
    const guint32 *threads;
    TlRange when;
    guint32 lock;
    gint64 longest;
} HeldSearch;

static gboolean weigh_hold(const TlSpan *hold, gpointer data)
{
    HeldSearch *search = data;
    if (hold->thread != search->threads[0] && hold->thread != search->threads[1])
        return TRUE;
    gint64 length = tl_range_length(tl_range_clip(hold->when, search->when));
    if (length > search->longest || (length == search->longest && hold->subject < search->lock)) {
        search->longest = length;
        search->lock = hold->subject;
    }
    return TRUE;
}

gboolean tl_locks_find_held(const TlLocks *locks, const guint32 threads[2], TlRange when,
                            guint32 *lock)
{
    HeldSearch search = {.threads = threads, .when = when};
    tl_lock_series_visit(&locks->recorded_holds, when, weigh_hold, &search);
    *lock = search.lock;
    return search.longest > 0;
}
