#include "query/gathered.h"

#include "analysis/analysis.h"
#include "store/gather.h"

#include <glib/gi18n.h>

enum { WINDOW_BYTES = 8 << 20 };

typedef struct {
    TlAnalysis analysis;
    GArray *offsets; /* from tl_gather_tracks() */
} Gathered;

static gboolean build_copy(const TlAnalysisBuild *build, GError **error)
{
    g_autoptr(GArray) offsets =
        tl_gather_tracks(build->trace, tl_results_writer_file(build->results), WINDOW_BYTES,
                         build->cancellable, error);
    if (offsets)
        tl_results_add_table(build->results, "offsets", offsets);
    return offsets != NULL;
}

static gboolean open_copy(TlAnalysis *analysis, const TlTrace *trace)
{
    Gathered *gathered = (Gathered *)analysis;
    gathered->offsets = tl_results_table(analysis->results, "offsets", sizeof(guint64));
    return gathered->offsets->len == trace->threads->len + trace->tracks->len;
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
    guint64 offset = gathered ? *TL_AT(gathered->offsets, guint64, index) : TL_NOT_GATHERED;
    TlBlockReading reading = {0};
    if (offset != TL_NOT_GATHERED)
        reading = (TlBlockReading){.copy = tl_results_file(gathered->analysis.results),
                                   .copy_offset = offset};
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
