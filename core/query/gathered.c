#include "query/gathered.h"

#include "analysis/analysis.h"
#include "base/progress.h"
#include "store/gather.h"
#include "store/track-sketch.h"

#include <glib/gi18n.h>

enum { WINDOW_BYTES = 8 << 20 };

/* Of the time that a build takes. */
#define GATHERING_SHARE 0.7

typedef struct {
    TlAnalysis analysis;
    GArray *offsets;        /* from tl_gather_tracks() */
    GArray *sketch_offsets; /* by thread; TL_NOT_GATHERED for one that has none */
} Gathered;

static TlBlockReading reading_of_copy(TlStoreFile *file, const GArray *offsets, guint32 index)
{
    guint64 offset = *TL_AT(offsets, guint64, index);
    return offset == TL_NOT_GATHERED ? (TlBlockReading){0}
                                     : (TlBlockReading){.copy = file, .copy_offset = offset};
}

static gboolean sketch_threads(const TlAnalysisBuild *build, const GArray *offsets, GError **error)
{
    const TlTrace *trace = build->trace;
    g_auto(TlAppender) out = {.file = tl_results_writer_file(build->results)};
    g_autoptr(GArray) sketch_offsets = TL_ARRAY_NEW(guint64);
    for (guint32 thread = 0; thread < trace->threads->len && !out.error; thread++) {
        guint64 offset = tl_store_file_claim(out.file, 0);
        gboolean has_any =
            tl_track_sketch(&tl_trace_thread(trace, thread)->track, trace->file,
                            reading_of_copy(out.file, offsets, thread), &out, build->cancellable);
        if (g_cancellable_set_error_if_cancelled(build->cancellable, error))
            return FALSE;
        TL_APPEND(sketch_offsets, guint64, has_any ? offset : TL_NOT_GATHERED);
        tl_progress_report(build->cancellable, (double)thread / trace->threads->len);
    }
    if (!tl_appender_flush(&out, error))
        return FALSE;
    tl_results_add_table(build->results, "sketches", sketch_offsets);
    return TRUE;
}

static gboolean build_copy(const TlAnalysisBuild *build, GError **error)
{
    tl_progress_begin_stage(build->cancellable, 0, GATHERING_SHARE);
    g_autoptr(GArray) offsets =
        tl_gather_tracks(build->trace, tl_results_writer_file(build->results), WINDOW_BYTES,
                         build->cancellable, error);
    if (!offsets)
        return FALSE;
    tl_results_add_table(build->results, "offsets", offsets);
    tl_progress_begin_stage(build->cancellable, GATHERING_SHARE, 1);
    return sketch_threads(build, offsets, error);
}

static gboolean open_copy(TlAnalysis *analysis, const TlTrace *trace)
{
    Gathered *gathered = (Gathered *)analysis;
    gathered->offsets = tl_results_table(analysis->results, "offsets", sizeof(guint64));
    gathered->sketch_offsets = tl_results_table(analysis->results, "sketches", sizeof(guint64));
    return gathered->offsets->len == trace->threads->len + trace->tracks->len &&
           gathered->sketch_offsets->len == trace->threads->len;
}

static const TlAnalysisClass gathered_class = {
    .name = "gathered",
    .title = N_("Preparing for faster drawing"),
    .size = sizeof(Gathered),
    .build = build_copy,
    .open = open_copy,
};

gboolean tl_gathered_prepare(const TlTrace *trace, GCancellable *cancellable, GError **error)
{
    gpointer gathered = tl_analysis_get(&gathered_class, trace, NULL, cancellable, error);
    tl_analysis_unref(gathered);
    return gathered != NULL;
}

/* A block or two are read from the store, where the choice of active threads just found them. */
static gboolean has_many_blocks(const TlTrack *track, TlRange range)
{
    TlParts top = tl_track_top(track);
    guint32 first = tl_parts_find(&top, range.begin);
    guint32 last = tl_parts_find(&top, MAX(range.begin, range.end));
    return last > first + 1 || tl_part_is_page(&top, first);
}

static TlBlockReading reading_of(const TlTrace *trace, const TlTrack *track, guint32 index,
                                 TlRange range)
{
    Gathered *gathered =
        has_many_blocks(track, range) ? tl_analysis_peek(&gathered_class, trace) : NULL;
    if (!gathered)
        return (TlBlockReading){0};
    TlStoreFile *file = tl_results_file(gathered->analysis.results);
    TlBlockReading reading = reading_of_copy(file, gathered->offsets, index);
    if (index < trace->threads->len) {
        reading.sketches_offset = *TL_AT(gathered->sketch_offsets, guint64, index);
        reading.sketches = reading.sketches_offset == TL_NOT_GATHERED ? NULL : file;
    }
    tl_analysis_unref(gathered);
    return reading;
}

TlBlockReading tl_thread_reading(const TlTrace *trace, guint32 thread, TlRange range)
{
    return reading_of(trace, &tl_trace_thread(trace, thread)->track, thread, range);
}

TlBlockReading tl_lane_reading(const TlTrace *trace, guint32 lane, TlRange range)
{
    if (lane >= trace->tracks->len)
        return (TlBlockReading){0};
    return reading_of(trace, TL_AT(trace->tracks, TlTrack, lane), trace->threads->len + lane,
                      range);
}
