#include "store/counter.h"

#include "base/prefetch.h"

/* The counts of thousands of threads must fit the processor's cache. So one key serves a run of
 * consecutive actors, which mostly do alike, and only system calls have more than one number. */
enum { RUN_BITS = 5, FIRST_SLOTS = 1024 };
/* These too are sizes that fit the cache. */
enum { SLICE_EVENTS = 512, PIECE_COUNTS = 4096 };

typedef struct {
    guint32 first_actor, class_id;
    guint32 calls; /* an index into the counter's plus 1, or 0 */
} Run;

typedef struct {
    guint64 errors;
    gint64 total_ns, max_ns;
} Calls;

/* An actor's last system call entry. */
typedef struct {
    gint64 time;
    guint32 run; /* its number, or 0 if the entry was not kept */
} Entry;

void tl_counter_init(TlCounter *counter)
{
    *counter = (TlCounter){.runs = TL_ARRAY_NEW(Run),
                           .events = TL_ARRAY_NEW(guint64),
                           .calls = TL_ARRAY_NEW(Calls),
                           .slots = g_new0(guint32, FIRST_SLOTS),
                           .mask = FIRST_SLOTS - 1,
                           .run_bits = RUN_BITS,
                           .entries = TL_ARRAY_NEW(Entry)};
}

void tl_counter_clear(TlCounter *counter)
{
    g_clear_pointer(&counter->runs, g_array_unref);
    g_clear_pointer(&counter->events, g_array_unref);
    g_clear_pointer(&counter->calls, g_array_unref);
    g_clear_pointer(&counter->entries, g_array_unref);
    g_clear_pointer(&counter->slots, g_free);
}

void tl_counter_empty(TlCounter *counter)
{
    g_array_set_size(counter->runs, 0);
    g_array_set_size(counter->events, 0);
    g_array_set_size(counter->calls, 0);
    memset(counter->slots, 0, (counter->mask + 1) * sizeof *counter->slots);
    counter->n_counts = 0;
}

gsize tl_counter_size(const TlCounter *counter)
{
    return counter->events->len * sizeof(guint64) + counter->calls->len * sizeof(Calls);
}

static inline guint32 run_actors(const TlCounter *counter)
{
    return 1U << counter->run_bits;
}

static inline guint32 place_in_run(const TlCounter *counter, guint32 actor)
{
    return actor & (run_actors(counter) - 1);
}

/* Where neighbours do not do alike, runs are mostly empty. Each actor then gets one of its own. */
static void split_runs_if_sparse(TlCounter *counter)
{
    enum { HARMLESS_BYTES = 6 << 20, MOST_BYTES_FOR_A_COUNT = 96 };
    if (!counter->run_bits ||
        tl_counter_size(counter) < HARMLESS_BYTES + counter->n_counts * MOST_BYTES_FOR_A_COUNT)
        return;
    g_auto(TlCounter) sparse = *counter;
    tl_counter_init(counter);
    counter->run_bits = 0;
    tl_counter_visit(&sparse, tl_counter_add_all, counter);
}

static inline guint32 *slot_of(const TlCounter *counter, guint32 first_actor, guint32 class_id)
{
    guint64 key = (guint64)class_id << 32 | first_actor >> counter->run_bits;
    for (guint32 at = (guint32)(key * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32);; at++) {
        guint32 *slot = &counter->slots[at & counter->mask];
        if (G_UNLIKELY(!*slot))
            return slot;
        const Run *run = TL_AT(counter->runs, Run, *slot - 1);
        if (G_LIKELY(run->first_actor == first_actor && run->class_id == class_id))
            return slot;
    }
}

static G_GNUC_NO_INLINE guint32 add_run(TlCounter *counter, guint32 first_actor, guint32 class_id)
{
    if (counter->runs->len > counter->mask / 4) {
        counter->mask = counter->mask * 2 + 1;
        g_free(counter->slots);
        counter->slots = g_new0(guint32, counter->mask + (gsize)1);
        guint32 number = 0;
        TL_FOREACH (Run, run, counter->runs)
            *slot_of(counter, run->first_actor, run->class_id) = ++number;
    }
    guint32 *slot = slot_of(counter, first_actor, class_id);
    TL_APPEND(counter->runs, Run, .first_actor = first_actor, .class_id = class_id);
    g_array_set_size(counter->events, counter->events->len + run_actors(counter));
    return *slot = counter->runs->len;
}

/* The run's number, which is its index plus 1. */
static inline guint32 run_of(TlCounter *counter, guint32 actor, guint32 class_id)
{
    guint32 first_actor = actor - place_in_run(counter, actor);
    return *slot_of(counter, first_actor, class_id) ?: add_run(counter, first_actor, class_id);
}

static inline guint64 *events_at(const TlCounter *counter, guint32 run, guint32 actor)
{
    return TL_AT(counter->events, guint64,
                 ((run - 1) << counter->run_bits) + place_in_run(counter, actor));
}

static inline void add_events(TlCounter *counter, guint32 run, guint32 actor, guint64 count)
{
    guint64 *events = events_at(counter, run, actor);
    counter->n_counts += (*events == 0) & (count > 0);
    *events += count;
}

static inline Calls *calls_at(TlCounter *counter, guint32 run, guint32 actor)
{
    guint32 *first = &TL_AT(counter->runs, Run, run - 1)->calls;
    if (G_UNLIKELY(!*first)) {
        *first = counter->calls->len + 1;
        g_array_set_size(counter->calls, counter->calls->len + run_actors(counter));
    }
    return TL_AT(counter->calls, Calls, *first - 1 + place_in_run(counter, actor));
}

static inline void add_calls(TlCounter *counter, guint32 run, guint32 actor, Calls added)
{
    Calls *calls = calls_at(counter, run, actor);
    calls->errors += added.errors;
    calls->total_ns += added.total_ns;
    calls->max_ns = MAX(calls->max_ns, added.max_ns);
}

void tl_counter_add_all(TlCount *counts, guint32 n_counts, gpointer counter)
{
    split_runs_if_sparse(counter);
    for (const TlCount *count = counts; count < counts + n_counts; count++) {
        guint32 run = run_of(counter, count->actor, count->class_id);
        add_events(counter, run, count->actor, count->events);
        if (count->errors || count->total_ns)
            add_calls(counter, run, count->actor,
                      (Calls){count->errors, count->total_ns, count->max_ns});
    }
}

static inline Calls clip_call(TlRange when, gboolean failed, TlRange range)
{
    gint64 ns = tl_range_length(tl_range_clip(when, range));
    return (Calls){
        .errors = failed & tl_range_contains(range, when.end), .total_ns = ns, .max_ns = ns};
}

void tl_counter_add_call(TlCounter *counter, const TlCrossingCall *call, TlRange range)
{
    split_runs_if_sparse(counter);
    Calls part = clip_call(call->when, call->failed != 0, range);
    if (part.total_ns || part.errors)
        add_calls(counter, run_of(counter, call->actor, call->class_id), call->actor, part);
}

/* A batch is counted a slice at a time, in passes. Each pass fetches what the next will need, so
 * that the waits for memory overlap. */
typedef struct {
    const TlEvent *events;
    guint32 n_events, n_calls;
    guint32 runs[SLICE_EVENTS]; /* 0 for an event that is not kept */
    struct Call {
        Entry entry;
        const TlEvent *exit;
    } calls[SLICE_EVENTS];
} Slice;

static void find_runs(TlCounter *counter, Slice *slice, const guint8 *kept)
{
    for (guint32 i = 0; i < slice->n_events; i++) {
        guint32 actor = slice->events[i].actor;
        if (G_UNLIKELY(actor >= counter->entries->len))
            g_array_set_size(counter->entries, actor + 1);
        tl_prefetch(TL_AT(counter->entries, Entry, actor));
        slice->runs[i] = 0;
        if (!kept || kept[i]) {
            slice->runs[i] = run_of(counter, actor, slice->events[i].class_id);
            tl_prefetch(events_at(counter, slice->runs[i], actor));
        }
    }
}

/* Whether an event is an entry or an exit is a coin toss to the processor. So each is written down
 * as both, and only the right one is kept. */
static void pair_calls(TlCounter *counter, Slice *slice, TlClass *const *classes)
{
    Entry *entries = (Entry *)(void *)counter->entries->data, unused;
    struct Call *call = slice->calls;
    for (guint32 i = 0, count = slice->n_events; i < count; i++) {
        const TlEvent *event = &slice->events[i];
        Entry *const places[] = {&unused, &entries[event->actor]};
        *call = (struct Call){.entry = *places[TRUE], .exit = event};
        call += event->flags & TL_EVENT_PAIRED;
        *places[classes[event->class_id]->role == TL_ROLE_SYSCALL_ENTRY] =
            (Entry){.time = event->time, .run = slice->runs[i]};
    }
    slice->n_calls = (guint32)(call - slice->calls);
}

static void add_paired_calls(TlCounter *counter, Slice *slice, TlRange range)
{
    guint32 n_calls = 0;
    for (const struct Call *call = slice->calls; call < slice->calls + slice->n_calls; call++)
        if (call->entry.run - 1 < counter->runs->len) {
            tl_prefetch_all(calls_at(counter, call->entry.run, call->exit->actor), sizeof(Calls));
            slice->calls[n_calls++] = *call;
        }
    for (const struct Call *call = slice->calls; call < slice->calls + n_calls; call++)
        add_calls(counter, call->entry.run, call->exit->actor,
                  clip_call((TlRange){call->entry.time, call->exit->time},
                            (call->exit->flags & TL_EVENT_FAILED) != 0, range));
}

void tl_counter_add_batch(TlCounter *counter, const TlCatalog *catalog, const TlBatch *batch,
                          TlRange range, const guint8 *kept)
{
    guint32 begin = tl_batch_find(batch, range.begin), end = tl_batch_find(batch, range.end);
    split_runs_if_sparse(counter);
    Slice slice;
    for (guint32 first = 0; first < batch->n_events; first += SLICE_EVENTS) {
        slice.events = &batch->events[first];
        slice.n_events = MIN(SLICE_EVENTS, batch->n_events - first);
        find_runs(counter, &slice, kept ? &kept[first] : NULL);
        pair_calls(counter, &slice, catalog->classes);
        for (guint32 i = MAX(begin, first), stop = MIN(end, first + slice.n_events); i < stop; i++)
            if (slice.runs[i - first])
                add_events(counter, slice.runs[i - first], batch->events[i].actor, 1);
        add_paired_calls(counter, &slice, range);
    }
}

void tl_counter_visit(const TlCounter *counter, TlCountsVisitor visit, gpointer data)
{
    static const Calls no_calls[1 << RUN_BITS];
    g_autofree TlCount *piece = g_new(TlCount, PIECE_COUNTS);
    guint32 count = 0;
    for (guint32 i = 0; i < counter->runs->len; i++) {
        const Run *run = TL_AT(counter->runs, Run, i);
        const guint64 *events = TL_AT(counter->events, guint64, (gsize)i << counter->run_bits);
        const Calls *calls = run->calls ? TL_AT(counter->calls, Calls, run->calls - 1) : no_calls;
        for (guint32 k = 0; k < run_actors(counter); k++) {
            piece[count] = (TlCount){.actor = run->first_actor + k,
                                     .class_id = run->class_id,
                                     .events = events[k],
                                     .errors = calls[k].errors,
                                     .total_ns = calls[k].total_ns,
                                     .max_ns = calls[k].max_ns};
            count += (events[k] | calls[k].errors | (guint64)calls[k].total_ns) != 0;
        }
        if (count > PIECE_COUNTS - run_actors(counter) || i + 1 == counter->runs->len) {
            visit(piece, count, data);
            count = 0;
        }
    }
}

void tl_counts_append(TlCount *counts, guint32 n_counts, gpointer array)
{
    g_array_append_vals(array, counts, n_counts);
}
