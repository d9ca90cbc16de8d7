#include "counters/runnable.h"

#include "analysis/analysis.h"
#include "base/heap.h"
#include "base/progress.h"
#include "query/scan.h"

#include <glib/gi18n.h>

enum { CHANGES_BETWEEN_REPORTS = 1 << 16 };

/* A thread, during its life. */
typedef struct {
    TlTrackCursor cursor;
    gboolean is_runnable;
} Walk;

typedef struct {
    guint runnable;
    gint64 stored; /* the last sample, or -1 */
    gint64 stored_at;
} Host;

typedef struct {
    const TlTrace *trace;
    TlCounterBuilder *builder;
    Walk **walks; /* by thread */
    Host *hosts;
    TlHeap next; /* each thread's next change, in nanoseconds from the start */
} Sweep;

static gboolean is_runnable(const TlTrackCursor *cursor)
{
    return cursor->change.state == TL_THREAD_PREEMPTED || cursor->change.state == TL_THREAD_WOKEN;
}

/* Applies the earliest change, and finds the next one of its thread. */
static void take_change(Sweep *sweep, gint64 now)
{
    const TlTrace *trace = sweep->trace;
    gsize index = sweep->next.items[0].index;
    const TlThread *thread = tl_trace_thread(trace, (guint32)index);
    gint64 end = tl_thread_life(trace, thread).end;
    Walk *walk = sweep->walks[index];
    if (!walk) {
        walk = sweep->walks[index] = g_new0(Walk, 1);
        tl_track_cursor_init(&walk->cursor, &thread->track, trace->file, now);
    }
    sweep->hosts[thread->host].runnable -= walk->is_runnable;
    walk->is_runnable = now < end && is_runnable(&walk->cursor);
    sweep->hosts[thread->host].runnable += walk->is_runnable;

    gint64 next = end;
    while (next == end && walk->cursor.end < end && tl_track_cursor_next(&walk->cursor))
        if (is_runnable(&walk->cursor) != walk->is_runnable)
            next = MAX(walk->cursor.change.time, now);
    if (next < end || (walk->is_runnable && end < trace->end)) {
        tl_heap_replace_top(&sweep->next,
                            (TlHeapItem){.time = (guint64)(next - trace->start), .index = index});
    } else {
        tl_heap_pop(&sweep->next);
        g_clear_pointer(&sweep->walks[index], g_free);
    }
}

static void store_changes(Sweep *sweep, gint64 now)
{
    tl_counter_builder_advance(sweep->builder, now);
    for (guint32 i = 0; i < sweep->trace->catalog->hosts->len; i++) {
        Host *host = &sweep->hosts[i];
        TlCounterSubject subject = tl_counter_of_host(TL_COUNTER_RUNNABLE, i);
        gint64 trusted_from = tl_counter_builder_trusted_from(sweep->builder, subject);
        /* A host on which no thread has been runnable yet may not be recorded yet. */
        if (now < trusted_from || (host->stored < 0 && host->runnable == 0) ||
            (host->stored == host->runnable && host->stored_at >= trusted_from))
            continue;
        host->stored = host->runnable;
        host->stored_at = now;
        tl_counter_builder_add(sweep->builder, NULL, subject, host->runnable);
    }
}

static void sweep_threads(Sweep *sweep, GCancellable *cancellable)
{
    const TlTrace *trace = sweep->trace;
    for (guint instants = 0; sweep->next.length > 0; instants++) {
        guint64 elapsed = sweep->next.items[0].time;
        if (instants % CHANGES_BETWEEN_REPORTS == 0) {
            tl_progress_report(cancellable,
                               (double)elapsed / (double)(trace->end - trace->start + 1));
            if (g_cancellable_is_cancelled(cancellable))
                return;
        }
        while (sweep->next.length > 0 && sweep->next.items[0].time == elapsed)
            take_change(sweep, trace->start + (gint64)elapsed);
        store_changes(sweep, trace->start + (gint64)elapsed);
    }
}

static gboolean build_runnable(const TlAnalysisBuild *build, GError **error)
{
    const TlTrace *trace = build->trace;
    g_autofree guint8 *feeds = tl_classes_of_roles(trace, TL_SWITCH_ROLES | TL_WAKE_ROLES);
    g_autofree TlCounterKinds *sources = g_new(TlCounterKinds, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++)
        sources[id] = feeds[id] << TL_COUNTER_RUNNABLE;
    g_autofree Walk **walks = g_new0(Walk *, trace->threads->len);
    g_autofree TlHeapItem *items = g_new0(TlHeapItem, trace->threads->len);
    g_autofree Host *hosts = g_new0(Host, trace->catalog->hosts->len);
    Sweep sweep = {.trace = trace,
                   .builder = tl_counter_builder_new(build, sources),
                   .walks = walks,
                   .hosts = hosts,
                   .next = {.items = items}};
    for (guint i = 0; i < trace->catalog->hosts->len; i++)
        hosts[i].stored = -1;
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
        TlRange life = tl_thread_life(trace, tl_trace_thread(trace, i));
        if (tl_range_length(life) > 0)
            tl_heap_push(&sweep.next,
                         (TlHeapItem){.time = (guint64)(life.begin - trace->start), .index = i});
    }
    sweep_threads(&sweep, build->cancellable);
    for (guint i = 0; i < trace->threads->len; i++)
        g_free(walks[i]);
    return tl_counter_builder_finish(sweep.builder, error);
}

TlCounterSet *tl_runnable_counters_get(const TlTrace *trace, GCancellable *cancellable,
                                       GError **error)
{
    static const TlAnalysisClass class = {
        .name = "runnable",
        .title = N_("Counting the runnable threads"),
        .size = sizeof(TlCounterSet),
        .build = build_runnable,
        .open = tl_counter_set_open,
    };
    return tl_analysis_get(&class, trace, NULL, cancellable, error);
}
