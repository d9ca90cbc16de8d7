#include "store/counter.h"

enum { FIRST_SLOTS = 4096, CACHED_SLOTS = 1 << 15, NEAR = 12, FAR = 24 };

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

static inline guint32 hash_of(guint32 actor, guint32 class_id)
{
    return (guint32)(((guint64)actor << 16 | class_id) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >>
                     32);
}

/* The counts of thousands of threads do not fit the processor's cache. So a key's slot is fetched
 * well before it is needed, and its count a little before. */
static inline void fetch_ahead(const TlCounter *counter, guint32 near_hash, guint32 far_hash)
{
    __builtin_prefetch(&counter->slots[far_hash & counter->mask]);
    guint32 number = counter->slots[near_hash & counter->mask];
    if (number)
        __builtin_prefetch(TL_AT(counter->counts, TlCount, number - 1));
}

static inline guint32 *slot_of(const TlCounter *counter, guint32 actor, guint32 class_id)
{
    for (guint32 at = hash_of(actor, class_id);; at++) {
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

void tl_counter_add_all(TlCounter *counter, const TlCount *counts, guint32 n_counts)
{
    for (guint32 i = 0; i < n_counts; i++) {
        const TlCount *count = &counts[i];
        if (i + FAR < n_counts)
            fetch_ahead(counter, hash_of(count[NEAR].actor, count[NEAR].class_id),
                        hash_of(count[FAR].actor, count[FAR].class_id));
        tl_counter_add(counter, count);
    }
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
        if (counter->mask > CACHED_SLOTS && i + FAR < batch->n_events)
            fetch_ahead(counter, hash_of(event[NEAR].actor, event[NEAR].class_id),
                        hash_of(event[FAR].actor, event[FAR].class_id));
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
