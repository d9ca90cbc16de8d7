#include "spans/activity.h"

#include "base/progress.h"
#include "spans/record.h"
#include "store/log.h"

#include <glib/gi18n.h>

typedef struct {
    TlSpanWriter *writer;
    TlRange *runs; /* by owner: the last, which begins at TL_UNKNOWN if there is none */
    TlRange block, previous_block;
} Builder;

static void write_run(const Builder *builder, guint32 owner)
{
    if (builder->runs[owner].begin != TL_UNKNOWN)
        tl_span_writer_add(builder->writer, (TlSeriesTrack){.owner = owner},
                           &(TlSpan){.when = builder->runs[owner]});
}

static gboolean continues(const Builder *builder, TlRange run, gint64 time)
{
    if (run.begin == TL_UNKNOWN || run.end < builder->previous_block.begin)
        return FALSE;
    gint64 block_ns = tl_range_length(builder->block);
    if (run.end < builder->block.begin)
        block_ns = MIN(block_ns, tl_range_length(builder->previous_block));
    return time - run.end <= block_ns / TL_ACTIVITY_PARTS_OF_BLOCK;
}

static void add_event(const Builder *builder, guint32 owner, gint64 time)
{
    TlRange *run = &builder->runs[owner];
    if (!continues(builder, *run, time)) {
        write_run(builder, owner);
        run->begin = run->end = time;
    }
    run->end = MAX(run->end, time);
}

static gboolean build_activity(const TlAnalysisBuild *build, GError **error)
{
    const TlTrace *trace = build->trace;
    guint32 n_owners = tl_span_owner_of_lane(trace, trace->tracks->len);
    g_autofree TlRange *runs = g_new0(TlRange, n_owners);
    for (guint32 owner = 0; owner < n_owners; owner++)
        runs[owner].begin = TL_UNKNOWN;
    Builder builder = {.writer = tl_results_add_spans(build->results, "runs"), .runs = runs};
    g_auto(TlLogReader) reader = {.trace = trace, .omits_payloads = TRUE};
    for (guint32 i = 0; i < trace->blocks->len && !g_cancellable_is_cancelled(build->cancellable);
         i++) {
        tl_progress_report(build->cancellable, (double)i / trace->blocks->len);
        const TlLogBlock *block = tl_log_block(trace, i);
        TlRange when = {block->first_time, block->last_time};
        builder.previous_block = i ? builder.block : when;
        builder.block = when;
        const TlBatch *batch = tl_log_read_block(&reader, i);
        for (guint32 j = 0; j < batch->n_events; j++) {
            const TlEvent *event = &batch->events[j];
            add_event(&builder, tl_trace_actor(trace, event->actor)->thread, event->time);
            if (event->lane < trace->tracks->len)
                add_event(&builder, tl_span_owner_of_lane(trace, event->lane), event->time);
        }
    }
    for (guint32 owner = 0; owner < n_owners; owner++)
        write_run(&builder, owner);
    return TRUE;
}

static gboolean open_activity(TlAnalysis *analysis, const TlTrace *trace)
{
    ((TlActivity *)analysis)->runs = tl_results_spans(analysis->results, "runs");
    return TRUE;
}

TlActivity *tl_activity_get(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    static const TlAnalysisClass class = {
        .name = "activity",
        .title = N_("Finding when threads have events"),
        .size = sizeof(TlActivity),
        .build = build_activity,
        .open = open_activity,
    };
    return tl_analysis_get(&class, trace, NULL, cancellable, error);
}
