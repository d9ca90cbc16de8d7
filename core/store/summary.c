#include "store/summary.h"

#include "store/squeeze.h"

/* A group is long enough that its counts are a small part of the store, and no longer, since a
 * question reads the events of a group at each end of its range. */
enum { MIN_GROUP_EVENTS = 48 << 10, MAX_GROUP_EVENTS = 2 << 20, EVENTS_FOR_EACH_COUNT = 16 };
/* Bounds the memory of a group in which nearly every event is another thread's. */
enum { MAX_GROUP_BYTES = 16 << 20, MAX_TOTALS_BYTES = 40 << 20 };

static const TlRange always = {-TL_MAX_TIME, TL_MAX_TIME + 1};

struct TlSummaryWriter {
    const TlCatalog *catalog;
    TlAppender *output;
    GByteArray *bytes;
    guint32 n_blocks, n_groups;
    guint32 events_of_class[TL_MAX_CLASSES + 1]; /* zeros between blocks */
    TlCounter totals; /* of the groups that have ended; cleared if they grow too many */
    gboolean has_totals;

    /* Of the group that has not ended. */
    guint32 first_block, n_events;
    gint64 first_time;
    TlCounter counter;
    GArray *early_calls;
};

TlSummaryWriter *tl_summary_writer_new(const TlCatalog *catalog, TlAppender *output)
{
    TlSummaryWriter *writer = g_new0(TlSummaryWriter, 1);
    writer->catalog = catalog;
    writer->output = output;
    writer->bytes = g_byte_array_new();
    writer->early_calls = TL_ARRAY_NEW(TlCrossingCall);
    tl_counter_init(&writer->counter);
    tl_counter_init(&writer->totals);
    writer->has_totals = TRUE;
    return writer;
}

void tl_summary_writer_free(TlSummaryWriter *writer)
{
    g_byte_array_unref(writer->bytes);
    g_array_unref(writer->early_calls);
    tl_counter_clear(&writer->counter);
    tl_counter_clear(&writer->totals);
    g_free(writer);
}

static TlStoredList put_list(const TlSummaryWriter *writer, const void *records, guint32 count,
                             gsize size)
{
    return (TlStoredList){.extent = tl_appender_put(writer->output, records, count * size),
                          .count = count};
}

/* A call is stored as its length and its time since the last one's end, which are small numbers. */
static TlStoredList put_calls(const TlSummaryWriter *writer, const GArray *calls, gint64 first_time)
{
    g_byte_array_append(g_byte_array_set_size(writer->bytes, 0), (const guint8 *)calls->data,
                        calls->len * sizeof(TlCrossingCall));
    TlCrossingCall *stored = (TlCrossingCall *)(void *)writer->bytes->data;
    for (guint i = 0; i < calls->len; i++) {
        TlRange when = stored[i].when;
        stored[i].when = (TlRange){when.end - when.begin, when.end - first_time};
        first_time = when.end;
    }
    return put_list(writer, stored, calls->len, sizeof *stored);
}

static TlStoredList put_classes(TlSummaryWriter *writer, const TlBatch *batch, GArray *class_counts)
{
    g_byte_array_set_size(writer->bytes, 0);
    const TlEvent *end = batch->events + batch->n_events;
#pragma GCC unroll 4
    for (const TlEvent *event = batch->events; event != end; event++)
        if (G_UNLIKELY(++writer->events_of_class[event->class_id] == 1))
            g_byte_array_append(writer->bytes, (const guint8 *)&event->class_id, sizeof(guint16));
    guint32 count = writer->bytes->len / sizeof(guint16);
    for (guint32 i = 0; i < count; i++) {
        guint id = ((const guint16 *)(void *)writer->bytes->data)[i];
        g_array_set_size(class_counts, MAX(class_counts->len, id + 1));
        *TL_AT(class_counts, guint64, id) += writer->events_of_class[id];
        writer->events_of_class[id] = 0;
    }
    return put_list(writer, writer->bytes->data, count, sizeof(guint16));
}

typedef struct {
    const TlSummaryWriter *writer;
    GArray *lists;
    TlCounter *sum; /* to which they are also added, or NULL */
} Pieces;

static void put_piece(TlCount *counts, guint32 count, gpointer data)
{
    Pieces *pieces = data;
    TlStoredList list = put_list(pieces->writer, counts, count, sizeof *counts);
    g_array_append_val(pieces->lists, list);
    if (pieces->sum)
        tl_counter_add_all(counts, count, pieces->sum);
}

/* Returns the list of the pieces, each of which is a list. */
static TlStoredList put_counts(const TlSummaryWriter *writer, const TlCounter *counter,
                               TlCounter *sum)
{
    g_autoptr(GArray) pieces = TL_ARRAY_NEW(TlStoredList);
    tl_counter_visit(counter, put_piece, &(Pieces){.writer = writer, .lists = pieces, .sum = sum});
    return put_list(writer, pieces->data, pieces->len, sizeof(TlStoredList));
}

static void end_group(TlSummaryWriter *writer, GArray *groups)
{
    if (writer->n_events == 0)
        return;
    TlLogGroup group = {.first_block = writer->first_block,
                        .last_block = writer->n_blocks - 1,
                        .calls = put_calls(writer, writer->early_calls, writer->first_time)};
    group.counts =
        put_counts(writer, &writer->counter, writer->has_totals ? &writer->totals : NULL);
    if (writer->has_totals) {
        tl_counter_add_calls(&writer->totals, (const void *)writer->early_calls->data,
                             writer->early_calls->len, always);
        writer->has_totals = tl_counter_size(&writer->totals) <= MAX_TOTALS_BYTES;
    }
    if (!writer->has_totals)
        tl_counter_clear(&writer->totals);
    g_array_append_val(groups, group);
    writer->n_groups++;
    writer->n_events = 0;
    writer->first_block = writer->n_blocks;
    tl_counter_empty(&writer->counter);
    g_array_set_size(writer->early_calls, 0);
}

void tl_summary_writer_add(TlSummaryWriter *writer, const TlBatch *batch, GArray *calls,
                           TlLogBlock *block, GArray *class_counts, GArray *groups)
{
    if (writer->n_events == 0)
        writer->first_time = block->first_time;
    block->group = writer->n_groups;
    block->classes = put_classes(writer, batch, class_counts);
    block->calls = put_calls(writer, calls, block->first_time);
    block->earliest_call = TL_MAX_TIME;
    tl_counter_add_batch(&writer->counter, writer->catalog, batch, always, NULL);
    TlCrossingCall *within = (TlCrossingCall *)(void *)calls->data;
    guint32 n_within = 0;
    TL_FOREACH (TlCrossingCall, call, calls) {
        block->earliest_call = MIN(block->earliest_call, call->when.begin);
        if (call->when.begin >= writer->first_time)
            within[n_within++] = *call;
        else
            g_array_append_vals(writer->early_calls, call, 1);
    }
    tl_counter_add_calls(&writer->counter, within, n_within, always);
    writer->n_blocks++;
    writer->n_events += batch->n_events;
    if (tl_counter_size(&writer->counter) >= MAX_GROUP_BYTES ||
        writer->n_events >= CLAMP(writer->counter.n_counts * EVENTS_FOR_EACH_COUNT,
                                  MIN_GROUP_EVENTS, MAX_GROUP_EVENTS))
        end_group(writer, groups);
}

TlStoredList tl_summary_writer_finish(TlSummaryWriter *writer, GArray *groups)
{
    end_group(writer, groups);
    return writer->has_totals && writer->n_groups > 1 ? put_counts(writer, &writer->totals, NULL)
                                                      : (TlStoredList){0};
}

void tl_summary_reader_clear(TlSummaryReader *reader)
{
    g_clear_pointer(&reader->bytes, g_byte_array_unref);
    g_clear_pointer(&reader->scratch, g_byte_array_unref);
}

static void *read_list(TlSummaryReader *reader, TlStoredList list, gsize size, guint32 *count)
{
    reader->bytes = reader->bytes ?: g_byte_array_new();
    reader->scratch = reader->scratch ?: g_byte_array_new();
    *count = tl_store_file_get(reader->trace->file, list.extent, list.count * size, reader->bytes,
                               reader->scratch)
                 ? list.count
                 : 0;
    return reader->bytes->data;
}

const guint16 *tl_summary_classes(TlSummaryReader *reader, const TlLogBlock *block, guint32 *count)
{
    return read_list(reader, block->classes, sizeof(guint16), count);
}

static GArray *list_pieces(TlSummaryReader *reader, TlStoredList list)
{
    guint32 count;
    const void *pieces = read_list(reader, list, sizeof(TlStoredList), &count);
    return g_array_append_vals(TL_ARRAY_NEW(TlStoredList), pieces, count);
}

static void visit_pieces(TlSummaryReader *reader, const GArray *pieces, TlCountsVisitor visit,
                         gpointer data)
{
    TL_FOREACH (TlStoredList, piece, pieces) {
        guint32 count;
        TlCount *counts = read_list(reader, *piece, sizeof *counts, &count);
        visit(counts, count, data);
    }
}

void tl_summary_visit_counts(TlSummaryReader *reader, const TlLogGroup *group,
                             TlCountsVisitor visit, gpointer data)
{
    g_autoptr(GArray) pieces = list_pieces(reader, group->counts);
    visit_pieces(reader, pieces, visit, data);
}

TlCrossingCall *tl_summary_calls(TlSummaryReader *reader, TlStoredList calls, gint64 first_time,
                                 guint32 *count)
{
    TlCrossingCall *read = read_list(reader, calls, sizeof *read, count);
    for (guint32 i = 0; i < *count; i++) {
        first_time = tl_instant_add(first_time, read[i].when.end);
        read[i].when =
            (TlRange){tl_instant_add(first_time, -MAX(read[i].when.begin, 0)), first_time};
    }
    return read;
}

GArray *tl_summary_totals(const TlTrace *trace, TlRange range)
{
    if (!trace->totals.count || !trace->blocks->len ||
        range.begin > tl_log_block(trace, 0)->first_time ||
        range.end <= tl_log_block(trace, trace->blocks->len - 1)->last_time)
        return NULL;
    g_auto(TlSummaryReader) reader = {.trace = trace};
    /* Growing would leave as much again behind. */
    g_autoptr(GArray) pieces = list_pieces(&reader, trace->totals);
    guint64 total = 0;
    TL_FOREACH (TlStoredList, piece, pieces)
        total += piece->count;
    GArray *counts = g_array_sized_new(FALSE, FALSE, sizeof(TlCount),
                                       (guint)MIN(total, MAX_TOTALS_BYTES / sizeof(guint64)));
    visit_pieces(&reader, pieces, tl_counts_append, counts);
    return counts;
}
