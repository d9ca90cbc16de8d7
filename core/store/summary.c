#include "store/summary.h"

enum { FIRST_SLOTS = 4096 };

/* An actor's last system call entry. */
typedef struct {
    gint64 time;
    guint32 count; /* an index into the counts plus 1, or 0 if the entry was not kept */
} Entry;

void tl_counter_init(TlCounter *counter)
{
    *counter = (TlCounter){.counts = TL_ARRAY_NEW(TlCount),
                           .slots = g_new0(guint32, FIRST_SLOTS),
                           .mask = FIRST_SLOTS - 1,
                           .entries = TL_ARRAY_NEW(Entry)};
}

void tl_counter_clear(TlCounter *counter)
{
    g_clear_pointer(&counter->counts, g_array_unref);
    g_clear_pointer(&counter->entries, g_array_unref);
    g_clear_pointer(&counter->slots, g_free);
}

void tl_counter_empty(TlCounter *counter)
{
    g_array_set_size(counter->counts, 0);
    memset(counter->slots, 0, (counter->mask + 1) * sizeof *counter->slots);
}

static inline guint32 *slot_of(const TlCounter *counter, guint32 actor, guint32 class_id)
{
    guint64 hash = ((guint64)actor << 16 | class_id) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    for (guint32 at = (guint32)(hash >> 32);; at++) {
        guint32 *slot = &counter->slots[at & counter->mask];
        if (!*slot)
            return slot;
        const TlCount *count = TL_AT(counter->counts, TlCount, *slot - 1);
        if (count->actor == actor && count->class_id == class_id)
            return slot;
    }
}

static G_GNUC_NO_INLINE guint32 insert(TlCounter *counter, guint32 actor, guint32 class_id)
{
    if (counter->counts->len > counter->mask / 4) {
        counter->mask = counter->mask * 2 + 1;
        g_free(counter->slots);
        counter->slots = g_new0(guint32, counter->mask + (gsize)1);
        guint32 number = 0;
        TL_FOREACH (TlCount, count, counter->counts)
            *slot_of(counter, count->actor, count->class_id) = ++number;
    }
    guint32 *slot = slot_of(counter, actor, class_id);
    TL_APPEND(counter->counts, TlCount, .actor = actor, .class_id = class_id);
    return *slot = counter->counts->len;
}

/* The count's index plus 1. */
static inline guint32 number_of(TlCounter *counter, guint32 actor, guint32 class_id)
{
    guint32 number = *slot_of(counter, actor, class_id);
    return G_LIKELY(number) ? number : insert(counter, actor, class_id);
}

void tl_counter_add(TlCounter *counter, const TlCount *count)
{
    guint32 number = number_of(counter, count->actor, count->class_id);
    tl_count_add(TL_AT(counter->counts, TlCount, number - 1), count);
}

void tl_counter_add_call(TlCounter *counter, const TlCrossingCall *call, TlRange range)
{
    gint64 ns = tl_range_length(tl_range_clip(call->when, range));
    guint errors = call->failed && tl_range_contains(range, call->when.end);
    if (ns || errors)
        tl_counter_add(counter, &(TlCount){.actor = call->actor,
                                           .class_id = call->class_id,
                                           .events = 0,
                                           .errors = errors,
                                           .total_ns = ns,
                                           .max_ns = ns});
}

void tl_counter_add_batch(TlCounter *counter, const TlCatalog *catalog, const TlBatch *batch,
                          TlRange range, const guint8 *kept)
{
    for (guint32 i = 0; i < batch->n_events; i++) {
        const TlEvent *event = &batch->events[i];
        gboolean inside = tl_range_contains(range, event->time), wanted = !kept || kept[i];
        gboolean is_entry = catalog->classes[event->class_id]->role == TL_ROLE_SYSCALL_ENTRY;
        guint32 number = 0;
        if (wanted && (inside || is_entry)) {
            number = number_of(counter, event->actor, event->class_id);
            TL_AT(counter->counts, TlCount, number - 1)->events += inside;
        }
        if (G_UNLIKELY(event->actor >= counter->entries->len))
            g_array_set_size(counter->entries, event->actor + 1);
        Entry *entry = TL_AT(counter->entries, Entry, event->actor);
        if (is_entry) {
            *entry = (Entry){.time = event->time, .count = number};
        } else if (event->flags & TL_EVENT_PAIRED && entry->count - 1 < counter->counts->len) {
            TlCount *count = TL_AT(counter->counts, TlCount, entry->count - 1);
            gint64 ns = tl_range_length(tl_range_clip((TlRange){entry->time, event->time}, range));
            count->errors += inside && event->flags & TL_EVENT_FAILED;
            count->total_ns += ns;
            count->max_ns = MAX(count->max_ns, ns);
        }
    }
}

/* A stored summary is its crossing calls, a StoredCount for each count, and StoredTimes for the few
 * that have any. With thousands of threads, there is a count for every other event. */
typedef struct {
    guint32 actor;
    guint16 class_id, events;
} StoredCount;
G_STATIC_ASSERT(TL_MERGED_EVENTS <= G_MAXUINT16);

typedef struct {
    guint32 count, errors;
    gint64 total_ns, max_ns;
} StoredTimes;

void tl_summary_pack(const GArray *counts, const GArray *calls, GByteArray *bytes)
{
    g_byte_array_set_size(bytes, 0);
    g_byte_array_append(bytes, (const guint8 *)calls->data, calls->len * sizeof(TlCrossingCall));
    guint head = bytes->len;
    g_byte_array_set_size(bytes, head + counts->len * (sizeof(StoredCount) + sizeof(StoredTimes)));
    StoredCount *stored = (StoredCount *)(void *)(bytes->data + head);
    StoredTimes *times = (StoredTimes *)(void *)(stored + counts->len);
    for (guint32 i = 0; i < counts->len; i++) {
        const TlCount *count = TL_AT(counts, TlCount, i);
        stored[i] = (StoredCount){.actor = count->actor,
                                  .class_id = (guint16)count->class_id,
                                  .events = (guint16)count->events};
        *times = (StoredTimes){.count = i,
                               .errors = (guint32)count->errors,
                               .total_ns = count->total_ns,
                               .max_ns = count->max_ns};
        times += (count->errors | (guint64)count->total_ns) != 0;
    }
    g_byte_array_set_size(bytes, (guint)((guint8 *)times - bytes->data));
}

void tl_summary_read(TlSummary *summary, const TlTrace *trace, guint32 index)
{
    const TlLogBlock *block = tl_log_block(trace, index);
    guint64 times_offset = (guint64)block->n_calls * sizeof(TlCrossingCall) +
                           (guint64)block->n_counts * sizeof(StoredCount);
    summary->n_counts = summary->n_calls = 0;
    summary->bytes = g_realloc(summary->bytes, block->summary.size + (gsize)1);
    if (times_offset > block->summary.size ||
        !tl_store_file_read(trace->file, block->summary, summary->bytes)) {
        tl_store_file_set_damaged(trace->file);
        return;
    }
    summary->calls = summary->bytes;
    summary->counts = g_renew(TlCount, summary->counts, block->n_counts);
    const StoredCount *stored = (const StoredCount *)(summary->calls + block->n_calls);
    for (guint32 i = 0; i < block->n_counts; i++)
        summary->counts[i] = (TlCount){
            .actor = stored[i].actor, .class_id = stored[i].class_id, .events = stored[i].events};
    const StoredTimes *times = (const StoredTimes *)(const void *)(stored + block->n_counts);
    for (gsize left = (block->summary.size - times_offset) / sizeof *times; left > 0;
         left--, times++) {
        if (times->count >= block->n_counts) {
            tl_store_file_set_damaged(trace->file);
            return;
        }
        TlCount *count = &summary->counts[times->count];
        count->errors = times->errors;
        count->total_ns = times->total_ns;
        count->max_ns = times->max_ns;
    }
    summary->n_counts = block->n_counts;
    summary->n_calls = block->n_calls;
}

void tl_summary_clear(TlSummary *summary)
{
    g_free(summary->bytes);
    g_free(summary->counts);
    *summary = (TlSummary){0};
}
