#include "query/event-order.h"

#include <math.h>

/* On a 64-bit machine, a long double holds any integer, signed or not, and any double. */
typedef struct {
    long double number;
    char *text; /* NULL for a number */
    guint64 position;
} Key;

typedef struct {
    const TlTrace *trace;
    TlNameKind kind;
    int *fields; /* for each class, the index of the field or -1 */
    gboolean descending;
    GArray *keys;
    gboolean is_trimmed; /* the key at TL_MOST_SORTED_EVENTS - 1 is then the one to beat */
    GString *text;
} Sorter;

static int compare_keys(gconstpointer first, gconstpointer second, gpointer data)
{
    const Key *a = first, *b = second;
    if (!a->text != !b->text)
        return a->text ? 1 : -1;
    int order = a->text ? strcmp(a->text, b->text) : TL_COMPARE(a->number, b->number);
    if (((const Sorter *)data)->descending)
        order = -order;
    return order ?: TL_COMPARE(a->position, b->position);
}

static void clear_key(gpointer key)
{
    g_free(((Key *)key)->text);
}

static void sort_and_trim(Sorter *sorter)
{
    g_array_sort_with_data(sorter->keys, compare_keys, sorter);
    sorter->is_trimmed = sorter->keys->len >= TL_MOST_SORTED_EVENTS;
    if (sorter->is_trimmed)
        g_array_set_size(sorter->keys, TL_MOST_SORTED_EVENTS);
}

/* Its text is borrowed. */
static Key key_of_field(Sorter *sorter, const TlClass *class, TlPayload payload)
{
    guint index = (guint)sorter->fields[class->id];
    const TlField *field = &class->fields[index];
    TlPayload value = tl_class_field(class, index, payload);
    if (field->kind == TL_FIELD_INTEGER && value.size >= field->width) {
        gint64 bits = tl_load_integer(value.data, field->width, field->is_signed);
        return (Key){.number = field->is_signed ? (long double)bits : (long double)(guint64)bits};
    }
    if (field->kind == TL_FIELD_REAL && !isnan(tl_field_number(field, value)))
        return (Key){.number = tl_field_number(field, value)};
    tl_append_field_value(g_string_truncate(sorter->text, 0), field, value);
    return (Key){.text = sorter->text->str};
}

static Key key_of(Sorter *sorter, const TlEvent *event, const TlBatch *batch)
{
    const TlTrace *trace = sorter->trace;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    const TlActor *actor = tl_trace_actor(trace, event->actor);
    switch (sorter->kind) {
    case TL_NAME_EVENT:
        return (Key){.text = (char *)class->name};
    case TL_NAME_CPU:
        return (Key){.number = tl_trace_cpu(trace, event->lane)};
    case TL_NAME_TID:
        return (Key){.number = actor->tid};
    case TL_NAME_PID:
        return (Key){
            .number = tl_trace_process(trace, tl_trace_thread(trace, actor->thread)->process)->pid};
    case TL_NAME_COMM:
        return (Key){.text = (char *)(actor->name ?: "")};
    case TL_NAME_CHANNEL:
        return (Key){.text = (char *)(class->channel ?: "")};
    case TL_NAME_TIME:
        return (Key){.number = event->time};
    default:
        return key_of_field(sorter, class, tl_batch_payload(batch, event));
    }
}

static void offer(Sorter *sorter, Key key)
{
    if (sorter->is_trimmed &&
        compare_keys(&key, TL_AT(sorter->keys, Key, TL_MOST_SORTED_EVENTS - 1), sorter) > 0)
        return;
    key.text = g_strdup(key.text);
    g_array_append_val(sorter->keys, key);
    if (sorter->keys->len == 2 * TL_MOST_SORTED_EVENTS - 1)
        sort_and_trim(sorter);
}

TlEventOrder tl_events_sort(const TlTrace *trace, const TlHits *hits, const char *name,
                            gboolean descending, GCancellable *cancellable)
{
    const char *field = NULL;
    g_autofree int *fields = g_new0(int, trace->n_classes + 1);
    g_autoptr(GArray) keys = TL_ARRAY_NEW(Key);
    g_array_set_clear_func(keys, clear_key);
    g_autoptr(GString) text = g_string_new(NULL);
    Sorter sorter = {.trace = trace,
                     .kind = tl_name_kind(name, &field),
                     .fields = fields,
                     .descending = descending,
                     .keys = keys,
                     .text = text};
    for (guint id = 0; sorter.kind == TL_NAME_FIELD && id < trace->n_classes; id++)
        fields[id] = tl_class_find_field(tl_trace_class(trace, id), field);

    TlEventOrder order = {.positions = TL_ARRAY_NEW(guint64)};
    g_auto(TlLogReader) reader = {.trace = trace, .omits_payloads = sorter.kind != TL_NAME_FIELD};
    for (guint32 block = 0; block < trace->blocks->len && !g_cancellable_is_cancelled(cancellable);
         block++) {
        const guint64 *block_hits = hits ? tl_hits_of_block(hits, block) : NULL;
        const TlBatch *batch = hits && !block_hits ? NULL : tl_log_read_block(&reader, block);
        for (guint32 i = 0; batch && i < batch->n_events; i++) {
            if ((hits && !tl_block_hits_contain(block_hits, i)) ||
                fields[batch->events[i].class_id] < 0)
                continue;
            Key key = key_of(&sorter, &batch->events[i], batch);
            key.position = tl_log_block(trace, block)->first_event + i;
            order.total++;
            offer(&sorter, key);
        }
    }
    sort_and_trim(&sorter);
    TL_FOREACH (Key, key, keys)
        g_array_append_val(order.positions, key->position);
    return order;
}
