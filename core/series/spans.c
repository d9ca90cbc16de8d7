#include "series/spans.h"

#include <math.h>

/* Overlapping spans share a level if their lengths are within a factor of 16. */
enum { LENGTH_BITS_PER_LEVEL = 4 };

int tl_spans_compare(gconstpointer first, gconstpointer second)
{
    const TlSpan *a = first, *b = second;
    if (a->when.begin != b->when.begin)
        return TL_COMPARE(a->when.begin, b->when.begin);
    if (a->when.end != b->when.end)
        return TL_COMPARE(a->when.end, b->when.end);
    return TL_COMPARE(a->thread, b->thread);
}

static int compare_spans_with_data(gconstpointer a, gconstpointer b, gpointer data)
{
    return TL_COMPARE(((const TlSpan *)a)->when.begin, ((const TlSpan *)b)->when.begin);
}

static void sketch_spans(const TlSpan *spans, guint count, TlSeriesBlock *block)
{
    gint64 length = tl_slice_length(block->when, TL_SPAN_SLICES);
    double busy[TL_SPAN_SLICES] = {0}, most[G_N_ELEMENTS(block->spans.subjects)] = {0};
    for (const TlSpan *span = spans; span < spans + count; span++) {
        TlRange when = {span->when.begin, MAX(span->when.end, span->when.begin + 1)};
        guint first = tl_slice_at(block->when, length, when.begin);
        guint last = tl_slice_at(block->when, length, when.end - 1);
        block->longest_slices = MAX(block->longest_slices, last - first);
        for (guint slice = first; slice <= last; slice++) {
            TlRange part = tl_range_clip(when, tl_slice_range(block->when, length, slice, 1));
            double share = (double)tl_range_length(part) / (double)length;
            busy[slice] += share;
            if (share > most[slice / TL_SLICES_PER_SUBJECT]) {
                most[slice / TL_SLICES_PER_SUBJECT] = share;
                block->spans.subjects[slice / TL_SLICES_PER_SUBJECT] = span->subject;
            }
        }
    }
    for (guint slice = 0; slice < TL_SPAN_SLICES; slice++)
        block->spans.thirds |= (guint64)ceil(MIN(busy[slice], 1) * TL_FULL_SLICE) << 2 * slice;
}

/* Each span is stored as its difference from the one before it. */
static void pack(void *records, guint count, TlSeriesBytes *bytes, TlSeriesBlock *block)
{
    const TlSpan *spans = records;
    guint in_order = 1;
    while (in_order < count && spans[in_order - 1].when.begin <= spans[in_order].when.begin)
        in_order++;
    if (in_order < count)
        g_qsort_with_data(records, (int)count, sizeof *spans, compare_spans_with_data, NULL);
    TlSpan previous = {.when.begin = spans[0].when.begin};
    gint64 longest = -1;
    block->when = (TlRange){spans[0].when.begin, spans[0].when.begin};
    for (const TlSpan *span = spans; span < spans + count; previous = *span++) {
        gint64 length = tl_range_length(span->when);
        tl_series_put_number(bytes, (guint64)(span->when.begin - previous.when.begin));
        tl_series_put_number(bytes, (guint64)length);
        tl_series_put_number(bytes, span->subject ^ previous.subject);
        tl_series_put_number(bytes, span->thread ^ previous.thread);
        tl_series_put_number(bytes, span->detail ^ previous.detail);
        tl_series_put_number(bytes, span->extra ^ previous.extra);
        tl_series_put_number(bytes, span->flags);
        block->when.end = MAX(block->when.end, span->when.begin + length);
        block->total_ns = (gint64)((guint64)block->total_ns + (guint64)length);
        if (length > longest)
            block->longest_subject = span->subject;
        longest = MAX(longest, length);
    }
    sketch_spans(spans, count, block);
}

static gboolean is_within(const TlSpan *span, TlSpanLimits limits)
{
    return span->subject < limits.subject && span->thread < limits.thread &&
           span->detail < limits.detail;
}

guint tl_spans_read_block(const TlSpans *spans, const TlSeriesBlock *block, gint64 until,
                          TlSpan *read)
{
    TlSeriesBytes bytes;
    if (!tl_series_read(&spans->series, block, &bytes))
        return 0;
    TlSpan span = {.when.begin = block->when.begin};
    for (guint i = 0; i < block->count; i++) {
        guint64 delay = tl_series_take_number(&bytes), length = tl_series_take_number(&bytes);
        guint64 room = (guint64)(block->when.end - span.when.begin);
        if (delay > room || length > room - delay) {
            tl_store_file_set_damaged(spans->series.file);
            return 0;
        }
        span.when.begin += (gint64)delay;
        if (span.when.begin >= until)
            return i;
        span.when.end = span.when.begin + (gint64)length;
        span.subject ^= (guint32)tl_series_take_number(&bytes);
        span.thread ^= (guint32)tl_series_take_number(&bytes);
        span.detail ^= (guint32)tl_series_take_number(&bytes);
        span.extra ^= (guint16)tl_series_take_number(&bytes);
        span.flags = (guint16)tl_series_take_number(&bytes);
        if (spans->has_limits && !is_within(&span, spans->limits)) {
            tl_store_file_set_damaged(spans->series.file);
            return 0;
        }
        read[i] = span;
    }
    return block->count;
}

TlSpanWriter *tl_span_writer_new(TlStoreFile *file)
{
    return (TlSpanWriter *)tl_series_writer_new(file, sizeof(TlSpan), pack);
}

void tl_span_writer_add(TlSpanWriter *writer, TlSeriesTrack track, const TlSpan *span)
{
    tl_series_writer_add(tl_span_writer_series(writer), track, span);
}

void tl_span_writer_add_overlapping(TlSpanWriter *writer, guint32 owner, const TlSpan *span)
{
    guint32 bits = 64 - __builtin_clzll((guint64)tl_range_length(span->when) | 1);
    tl_span_writer_add(
        writer, (TlSeriesTrack){.owner = owner, .level = bits / LENGTH_BITS_PER_LEVEL}, span);
}

guint32 tl_spans_count_levels(const TlSpans *spans, guint32 owner)
{
    TlSeriesBlocks blocks = tl_series_owner_blocks(&spans->series, owner);
    return blocks.begin != blocks.end ? blocks.end[-1].track.level + 1 : 0;
}

static gboolean block_touches(const TlSeriesBlock *block, TlRange range)
{
    return block->when.begin < range.end && block->when.end >= range.begin;
}

static gboolean visit_block(const TlSpans *spans, const TlSeriesBlock *block, TlRange range,
                            TlSpanVisitor visit, gpointer data)
{
    TlSpan read[TL_SERIES_BLOCK];
    guint count =
        block_touches(block, range) ? tl_spans_read_block(spans, block, range.end, read) : 0;
    for (guint i = 0; i < count; i++)
        if (tl_span_touches(&read[i], range) && !visit(&read[i], data))
            return FALSE;
    return TRUE;
}

gboolean tl_spans_visit(const TlSpans *spans, TlSeriesTrack track, TlRange range,
                        TlSpanVisitor visit, gpointer data)
{
    TlSeriesBlocks blocks = tl_series_blocks(&spans->series, track, range);
    for (const TlSeriesBlock *block = blocks.begin; block != blocks.end; block++)
        if (!visit_block(spans, block, range, visit, data))
            return FALSE;
    return TRUE;
}

gboolean tl_spans_visit_owner(const TlSpans *spans, guint32 owner, TlRange range,
                              TlSpanVisitor visit, gpointer data)
{
    TlSeriesBlocks blocks = tl_series_owner_blocks(&spans->series, owner);
    for (const TlSeriesBlock *first = blocks.begin; first != blocks.end;
         first = tl_series_blocks(&spans->series, first->track, TL_ALL_TIME).end)
        if (!tl_spans_visit(spans, first->track, range, visit, data))
            return FALSE;
    return TRUE;
}

static gboolean append_span(const TlSpan *span, gpointer array)
{
    g_array_append_vals(array, span, 1);
    return TRUE;
}

static int compare_blocks(gconstpointer first, gconstpointer second)
{
    const TlSeriesBlock *const *a = first, *const *b = second;
    return TL_COMPARE((*a)->when.begin, (*b)->when.begin);
}

/* Visits and removes the @pending spans that begin before @time. */
static gboolean visit_before(GArray *pending, gint64 time, TlSpanVisitor visit, gpointer data)
{
    g_array_sort(pending, tl_spans_compare);
    guint count = 0;
    for (; count < pending->len && TL_AT(pending, TlSpan, count)->when.begin < time; count++)
        if (!visit(TL_AT(pending, TlSpan, count), data))
            return FALSE;
    if (count > 0)
        g_array_remove_range(pending, 0, count);
    return TRUE;
}

static void add_blocks(GPtrArray *blocks, const TlSpans *spans, guint32 owner, TlRange range)
{
    TlSeriesBlocks all = tl_series_owner_blocks(&spans->series, owner);
    for (const TlSeriesBlock *block = all.begin; block != all.end; block++)
        if (block_touches(block, range))
            g_ptr_array_add(blocks, (gpointer)block);
}

static gboolean visit_blocks_in_order(const TlSpans *spans, GPtrArray *blocks, TlRange range,
                                      TlSpanVisitor visit, gpointer data)
{
    g_ptr_array_sort(blocks, compare_blocks);
    g_autoptr(GArray) pending = TL_ARRAY_NEW(TlSpan);
    for (guint i = 0, left_over = 0; i < blocks->len; i++) {
        const TlSeriesBlock *block = blocks->pdata[i];
        /* Waiting until the array has doubled keeps a span from being sorted many times. */
        if (pending->len > 2 * left_over) {
            if (!visit_before(pending, block->when.begin, visit, data))
                return FALSE;
            left_over = pending->len;
        }
        visit_block(spans, block, range, append_span, pending);
    }
    return visit_before(pending, G_MAXINT64, visit, data);
}

gboolean tl_spans_visit_in_order(const TlSpans *spans, guint32 owner, TlRange range,
                                 TlSpanVisitor visit, gpointer data)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    add_blocks(blocks, spans, owner, range);
    return visit_blocks_in_order(spans, blocks, range, visit, data);
}

gboolean tl_spans_visit_owners_in_order(const TlSpans *spans, const guint8 *chosen, guint32 count,
                                        TlRange range, TlSpanVisitor visit, gpointer data)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    for (guint32 owner = 0; owner < count; owner++)
        if (chosen[owner])
            add_blocks(blocks, spans, owner, range);
    return visit_blocks_in_order(spans, blocks, range, visit, data);
}

GArray *tl_spans_collect(const TlSpans *spans, guint32 owner, TlRange range)
{
    GArray *found = TL_ARRAY_NEW(TlSpan);
    tl_spans_visit_owner(spans, owner, range, append_span, found);
    g_array_sort(found, tl_spans_compare);
    return found;
}

static gboolean take_first_with_length(const TlSpan *span, gpointer found)
{
    *(TlSpan *)found = *span;
    return tl_range_length(span->when) == 0;
}

gboolean tl_spans_find(const TlSpans *spans, TlSeriesTrack track, gint64 time, TlSpan *span)
{
    return !tl_spans_visit(spans, track, (TlRange){time, time + 1}, take_first_with_length, span);
}

gboolean tl_spans_step(const TlSpans *spans, TlSeriesTrack track, gint64 time, int direction,
                       TlSpan *span)
{
    TlRange side = direction > 0 ? (TlRange){time + 1, G_MAXINT64} : (TlRange){G_MININT64, time};
    TlSeriesBlocks blocks = tl_series_blocks(&spans->series, track, side);
    gboolean found = FALSE;
    /* Each span that is found narrows the side, until no further block can touch it. */
    while (blocks.begin != blocks.end) {
        const TlSeriesBlock *block = direction > 0 ? blocks.begin++ : --blocks.end;
        if (block->earliest_from_here >= side.end || block->latest_so_far < side.begin)
            break;
        TlSpan read[TL_SERIES_BLOCK];
        guint count =
            block_touches(block, side) ? tl_spans_read_block(spans, block, side.end, read) : 0;
        for (guint i = 0; i < count; i++) {
            if (!tl_range_contains(side, read[i].when.begin))
                continue;
            *span = read[i];
            found = TRUE;
            if (direction > 0)
                side.end = span->when.begin;
            else
                side.begin = span->when.begin + 1;
        }
    }
    return found;
}

static gboolean append_single(const TlSpan *span, gpointer summaries)
{
    TL_APPEND(summaries, TlSpanSummary, .span = *span, .count = 1,
              .total_ns = tl_range_length(span->when));
    return TRUE;
}

void tl_spans_summarize(const TlSpans *spans, TlSeriesTrack track, TlRange range,
                        gint64 resolution_ns, GArray *summaries)
{
    TlSeriesBlocks blocks = tl_series_blocks(&spans->series, track, range);
    for (const TlSeriesBlock *block = blocks.begin; block != blocks.end; block++) {
        if (block->count == 1 || tl_range_length(block->when) > resolution_ns)
            visit_block(spans, block, range, append_single, summaries);
        else if (block_touches(block, range))
            TL_APPEND(summaries, TlSpanSummary,
                      .span = {.when = block->when, .subject = block->longest_subject},
                      .count = block->count, .total_ns = block->total_ns);
    }
}

/* Slices are taken together until they are a pixel wide. */
static void append_slices(const TlSeriesBlock *block, TlRange range, double pixel_ns,
                          GArray *summaries)
{
    gint64 length = tl_slice_length(block->when, TL_SPAN_SLICES);
    guint together = 1, count = 0;
    while (together < TL_SPAN_SLICES && (double)length * together < pixel_ns)
        together *= 2;
    TlSpanSummary pieces[TL_SPAN_SLICES];
    for (guint first = 0; first < TL_SPAN_SLICES; first += together) {
        guint sixths = 0, fullest = 0;
        TlSpan piece = {.when = tl_slice_range(block->when, length, first, together)};
        for (guint slice = first; slice < first + together; slice++) {
            guint own = block->spans.thirds >> 2 * slice & TL_FULL_SLICE;
            if (own > fullest)
                piece.subject = block->spans.subjects[slice / TL_SLICES_PER_SUBJECT];
            fullest = MAX(fullest, own);
            sixths += own ? 2 * own - 1 : 0; /* the middle of its third */
        }
        if (sixths && tl_span_touches(&piece, range))
            pieces[count++] = (TlSpanSummary){
                .span = piece,
                .count = block->count,
                .total_ns = (gint64)((double)length * sixths / (2 * TL_FULL_SLICE))};
    }
    g_array_append_vals(summaries, pieces, count);
}

void tl_spans_sketch(const TlSpans *spans, TlSeriesTrack track, TlRange range, guint n_pixels,
                     GArray *summaries)
{
    enum { WIDEST_SKETCHED_SPAN = 20 };
    double pixel_ns = (double)tl_range_length(range) / MAX(n_pixels, 1);
    TlSeriesBlocks blocks = tl_series_blocks(&spans->series, track, range);
    for (const TlSeriesBlock *block = blocks.begin; block != blocks.end; block++) {
        double slice_pixels = (double)tl_slice_length(block->when, TL_SPAN_SLICES) / pixel_ns;
        if (block->count == 1 || slice_pixels > TL_SLICE_PIXELS ||
            slice_pixels * block->longest_slices > WIDEST_SKETCHED_SPAN)
            visit_block(spans, block, range, append_single, summaries);
        else
            append_slices(block, range, pixel_ns, summaries);
    }
}

void tl_spans_sketch_prefetch(const TlSpans *spans, TlSeriesTrack track, TlRange range,
                              guint n_pixels)
{
    double pixel_ns = (double)tl_range_length(range) / MAX(n_pixels, 1);
    tl_series_prefetch(&spans->series, tl_series_blocks(&spans->series, track, range),
                       pixel_ns * TL_SLICE_PIXELS * TL_SPAN_SLICES);
}
