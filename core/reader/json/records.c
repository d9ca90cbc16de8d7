/* "B" and "E" events are sorted twice: once to pair them, and then among all events, since only a
 * span's end tells whether it is around or inside an "X" event that begins with it. */
#include "reader/json/records.h"

#include "base/error.h"
#include "reader/json/sorter.h"

#include <glib/gi18n.h>

enum { MAX_OPEN_MEGABYTES = 128 };

typedef enum { STAGE_ENDS, STAGE_BEGINNINGS, STAGE_OTHERS } Stage;

struct TlJsonRecords {
    TlRecordSorter *unpaired, *all;
    gint64 sequence;
};

/* A beginning whose end has not come yet. */
typedef struct Open Open;
struct Open {
    Open *outer;
    TlJsonRecord record;
    guint32 size;
    guint8 fields[];
};

typedef struct {
    TlJsonRecords *records;
    GHashTable *innermost; /* Open, by thread */
    gsize bytes;
} Pairing;

TlJsonRecords *tl_json_records_new(void)
{
    TlJsonRecords *records = g_new(TlJsonRecords, 1);
    *records = (TlJsonRecords){.unpaired = tl_record_sorter_new(), .all = tl_record_sorter_new()};
    return records;
}

void tl_json_records_free(TlJsonRecords *records)
{
    g_clear_pointer(&records->unpaired, tl_record_sorter_free);
    tl_record_sorter_free(records->all);
    g_free(records);
}

static void put(TlRecordSorter *sorter, TlRecordOrder order, const TlJsonRecord *record,
                TlPayload fields)
{
    TlPayload head = {.data = (const guint8 *)record, .size = sizeof *record};
    tl_record_sorter_add(sorter, order, head, fields);
}

static gboolean take(TlRecordSorter *sorter, TlJsonRecord *record, TlPayload *fields)
{
    if (!tl_record_sorter_next(sorter, fields))
        return FALSE;
    memcpy(record, fields->data, sizeof *record);
    fields->data += sizeof *record;
    fields->size -= sizeof *record;
    return TRUE;
}

static TlRecordOrder as_in_file(const TlJsonRecord *record)
{
    return (TlRecordOrder){
        .time = record->time, .stage = STAGE_OTHERS, .sequence = record->sequence};
}

static TlRecordOrder order_of_beginning(const TlJsonRecord *begin)
{
    if (begin->end == begin->time)
        return as_in_file(begin);
    return (TlRecordOrder){.time = begin->time,
                           .stage = STAGE_BEGINNINGS,
                           .rank = -begin->end,
                           .sequence = begin->span};
}

static TlRecordOrder order_of_end(const TlJsonRecord *end, gint64 begin)
{
    if (end->time == begin)
        return as_in_file(end);
    return (TlRecordOrder){
        .time = end->time, .stage = STAGE_ENDS, .rank = -begin, .sequence = -end->span};
}

void tl_json_records_add(TlJsonRecords *records, TlJsonRecord record, TlPayload fields)
{
    gboolean needs_pair = record.kind == TL_JSON_BEGIN || record.kind == TL_JSON_END;
    record.span = record.sequence = records->sequence++;
    put(needs_pair ? records->unpaired : records->all, as_in_file(&record), &record, fields);
}

void tl_json_records_add_span(TlJsonRecords *records, TlJsonRecord begin, TlPayload fields,
                              guint16 end_shape, TlPayload end_fields)
{
    begin.span = begin.sequence = records->sequence++;
    TlJsonRecord end = {.time = begin.end,
                        .sequence = records->sequence++,
                        .span = begin.span,
                        .thread = begin.thread,
                        .shape = end_shape,
                        .kind = TL_JSON_END};
    put(records->all, order_of_beginning(&begin), &begin, fields);
    if (begin.end != TL_MAX_TIME)
        put(records->all, order_of_end(&end, begin.time), &end, end_fields);
}

/* Returns the one around it. */
static Open *close_span(Pairing *pairing, Open *open, gint64 end)
{
    Open *outer = open->outer;
    open->record.end = end;
    put(pairing->records->all, order_of_beginning(&open->record), &open->record,
        (TlPayload){.data = open->fields, .size = open->size});
    pairing->bytes -= sizeof *open + open->size;
    g_free(open);
    return outer;
}

static void pair(Pairing *pairing, TlJsonRecord *record, TlPayload fields)
{
    gpointer thread = GUINT_TO_POINTER(record->thread);
    Open *open = g_hash_table_lookup(pairing->innermost, thread);
    if (record->kind == TL_JSON_BEGIN) {
        Open *inner = g_malloc(sizeof *inner + fields.size);
        *inner = (Open){.outer = open, .record = *record, .size = fields.size};
        memcpy(inner->fields, fields.data, fields.size);
        pairing->bytes += sizeof *inner + fields.size;
        g_hash_table_insert(pairing->innermost, thread, inner);
        return;
    }
    gint64 begin = -TL_MAX_TIME;
    if (open) {
        begin = open->record.time;
        record->span = open->record.span;
        g_hash_table_insert(pairing->innermost, thread, close_span(pairing, open, record->time));
    }
    put(pairing->records->all, order_of_end(record, begin), record, fields);
}

gboolean tl_json_records_finish(TlJsonRecords *records, const char *shown,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(TlRecordSorter) unpaired = g_steal_pointer(&records->unpaired);
    g_autoptr(GHashTable) innermost = g_hash_table_new(NULL, NULL);
    Pairing pairing = {.records = records, .innermost = innermost};
    TlJsonRecord record;
    TlPayload fields;
    gboolean fits = TRUE;
    while (fits && !g_cancellable_is_cancelled(cancellable) && take(unpaired, &record, &fields)) {
        pair(&pairing, &record, fields);
        fits = pairing.bytes >> 20 < MAX_OPEN_MEGABYTES;
    }
    GHashTableIter threads;
    g_hash_table_iter_init(&threads, innermost);
    for (gpointer open; g_hash_table_iter_next(&threads, NULL, &open);)
        while (open)
            open = close_span(&pairing, open, TL_MAX_TIME);
    if (!fits)
        return tl_fail(error, TL_ERROR_INPUT,
                       _("%s: more than %d MiB of “B” events wait for their “E” at once"), shown,
                       MAX_OPEN_MEGABYTES);
    return !g_cancellable_set_error_if_cancelled(cancellable, error) &&
           tl_record_sorter_check(unpaired, error) && tl_record_sorter_check(records->all, error);
}

guint64 tl_json_records_count(const TlJsonRecords *records)
{
    return tl_record_sorter_count(records->all);
}

gboolean tl_json_records_next(TlJsonRecords *records, TlJsonRecord *record, TlPayload *fields,
                              GError **error)
{
    if (take(records->all, record, fields))
        return TRUE;
    tl_record_sorter_check(records->all, error);
    return FALSE;
}
