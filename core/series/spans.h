/* Stored intervals, such as calls, waits and critical sections, that are asked for by range.
 *
 * An owner's spans either nest, with their depth as the level, or overlap freely. They may be added
 * in any order, but a range is found fastest if they come roughly in order of time. */
#pragma once

#include "series/writer.h"

typedef struct {
    TlRange when;
    guint32 subject; /* what it is of, such as a function or a lock; the analysis numbers these */
    guint32 thread;
    /* The analysis gives these their meaning. Zeros take the least room. */
    guint32 detail;
    guint16 extra, flags;
} TlSpan;

typedef struct TlSpanWriter TlSpanWriter;

TlSpanWriter *tl_span_writer_new(TlStoreFile *file);
/* For spans that do not overlap others of their track. */
void tl_span_writer_add(TlSpanWriter *writer, TlSeriesTrack track, const TlSpan *span);
/* For spans that do. They get a level by their length, so that a few long ones do not make every
 * block touch every range. Read them with tl_spans_visit_owner(). */
void tl_span_writer_add_overlapping(TlSpanWriter *writer, guint32 owner, const TlSpan *span);

static inline TlSeriesWriter *tl_span_writer_series(TlSpanWriter *writer)
{
    return (TlSeriesWriter *)writer;
}

/* Each of these is more than the member of that name in any span. */
typedef struct {
    guint32 subject, thread, detail;
} TlSpanLimits;

typedef struct {
    TlSeries series;
    gboolean has_limits; /* a span beyond them is damage, and is not given out */
    TlSpanLimits limits;
} TlSpans;

#define TL_ALL_TIME ((TlRange){.begin = G_MININT64, .end = G_MAXINT64})

/* Return FALSE to stop. */
typedef gboolean (*TlSpanVisitor)(const TlSpan *span, gpointer data);

/* Whether @span shares time with @range or, having no length, lies in it. */
static inline gboolean tl_span_touches(const TlSpan *span, TlRange range)
{
    return span->when.begin < range.end &&
           (span->when.end > range.begin || span->when.begin >= range.begin);
}

/* Orders two TlSpan by beginning, then by end, and then by thread. */
int tl_spans_compare(gconstpointer first, gconstpointer second);

/* One more than @owner's deepest level; 0 if it has no spans. Reads nothing from the disk. */
guint32 tl_spans_count_levels(const TlSpans *spans, guint32 owner);

/* For a reader that follows several tracks at once. @read needs room for the block's count, and
 * gets the spans that begin before @until. Returns their number, or 0 if the file is damaged. */
guint tl_spans_read_block(const TlSpans *spans, const TlSeriesBlock *block, gint64 until,
                          TlSpan *read);

/* Visits the whole spans that touch @range. They come in order of beginning if they were added in
 * that order. Returns FALSE if @visit did. */
gboolean tl_spans_visit(const TlSpans *spans, TlSeriesTrack track, TlRange range,
                        TlSpanVisitor visit, gpointer data);
/* The same for each level in turn. */
gboolean tl_spans_visit_owner(const TlSpans *spans, guint32 owner, TlRange range,
                              TlSpanVisitor visit, gpointer data);
/* The same in the order of tl_spans_compare(), with only a few blocks in memory at a time. */
gboolean tl_spans_visit_in_order(const TlSpans *spans, guint32 owner, TlRange range,
                                 TlSpanVisitor visit, gpointer data);
/* The same for several owners: those that have a byte set among the @count of @chosen. */
gboolean tl_spans_visit_owners_in_order(const TlSpans *spans, const guint8 *chosen, guint32 count,
                                        TlRange range, TlSpanVisitor visit, gpointer data);
/* Those spans as an array of TlSpan, in that order. */
GArray *tl_spans_collect(const TlSpans *spans, guint32 owner, TlRange range);
/* Finds a span of @track that contains @time. */
gboolean tl_spans_find(const TlSpans *spans, TlSeriesTrack track, gint64 time, TlSpan *span);
/* Finds the span of @track that begins next after (1) or last before (-1) @time. */
gboolean tl_spans_step(const TlSpans *spans, TlSeriesTrack track, gint64 time, int direction,
                       TlSpan *span);

/* One span, or a run of them that is too short to tell apart. */
typedef struct {
    TlSpan span; /* of a run: its whole extent, and the subject of its longest */
    guint32 count;
    gint64 total_ns;
} TlSpanSummary;

/* For drawing. A block that lasts no longer than @resolution_ns is not read, but summarized, so the
 * cost follows the number of pixels and not of spans. Appends TlSpanSummary to @summaries. */
void tl_spans_summarize(const TlSpans *spans, TlSeriesTrack track, TlRange range,
                        gint64 resolution_ns, GArray *summaries);
/* The same for a row that is @n_pixels wide, with a summary for every pixel or two: see sketch.h. A
 * span that has room for a label is always given by itself. */
void tl_spans_sketch(const TlSpans *spans, TlSeriesTrack track, TlRange range, guint n_pixels,
                     GArray *summaries);
/* Starts to fetch what that will read. */
void tl_spans_sketch_prefetch(const TlSpans *spans, TlSeriesTrack track, TlRange range,
                              guint n_pixels);
