#include "store/counter.h"

#include "base/clones.h"
#include "base/prefetch.h"

/* The counts of thousands of threads must fit the processor's cache. So one key serves a run of
 * consecutive actors, which mostly do alike, and only system calls have more than one number. */
enum { RUN_BITS = 5, FIRST_SLOTS = 1024 };
/* These too are sizes that fit the cache. */
enum { SLICE_EVENTS = 512, SLICE_CALLS = 64, PIECE_COUNTS = 4096 };

typedef struct {
    guint32 first_actor, class_id;
    guint32 calls; /* an index into the counter's plus 1, or 0 */
} Run;

typedef struct {
    guint64 errors;
    gint64 total_ns, max_ns;
} Calls;

/* A short cut past the hash table, for the classes that a batch shows first: each gets a column.
 * Entries of system calls have the upper half. The first column of each half stays empty, and is
 * that of all other classes. */
enum { HALF_BITS = 6, COLUMNS = 2 << HALF_BITS };
typedef struct {
    guint32 places[COLUMNS];        /* where each begins in the events plus 1, or 0 */
    guint16 entries[1 << RUN_BITS]; /* where in the batch each actor's last one is */
} Neighbours;
G_STATIC_ASSERT(TL_MERGED_EVENTS <= G_MAXUINT16);

void tl_counter_init(TlCounter *counter)
{
    *counter = (TlCounter){.runs = TL_ARRAY_NEW(Run),
                           .events = TL_ARRAY_NEW(guint64),
                           .calls = TL_ARRAY_NEW(Calls),
                           .slots = g_new0(guint32, FIRST_SLOTS),
                           .mask = FIRST_SLOTS - 1,
                           .run_bits = RUN_BITS,
                           .neighbours = TL_ARRAY_NEW(Neighbours)};
}

void tl_counter_clear(TlCounter *counter)
{
    g_clear_pointer(&counter->runs, g_array_unref);
    g_clear_pointer(&counter->events, g_array_unref);
    g_clear_pointer(&counter->calls, g_array_unref);
    g_clear_pointer(&counter->neighbours, g_array_unref);
    g_clear_pointer(&counter->columns, g_free);
    g_clear_pointer(&counter->slots, g_free);
}

static void forget_columns(TlCounter *counter)
{
    TL_FOREACH (Run, run, counter->runs)
        if (run->first_actor >> RUN_BITS < counter->neighbours->len)
            TL_AT(counter->neighbours, Neighbours, run->first_actor >> RUN_BITS)
                ->places[counter->columns[run->class_id]] = 0;
    TL_FOREACH (Run, run, counter->runs)
        counter->columns[run->class_id] = 0;
    counter->n_columns[0] = counter->n_columns[1] = 0;
}

void tl_counter_empty(TlCounter *counter)
{
    if (counter->columns)
        forget_columns(counter);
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

/* An index into @counter->events. */
static inline guint32 place_of(TlCounter *counter, guint32 actor, guint32 class_id)
{
    return ((run_of(counter, actor, class_id) - 1) << counter->run_bits) +
           place_in_run(counter, actor);
}

/* The index into @counter->calls that goes with @place. */
static inline guint32 calls_of(TlCounter *counter, guint32 place)
{
    guint32 *first = &TL_AT(counter->runs, Run, place >> counter->run_bits)->calls;
    if (G_UNLIKELY(!*first)) {
        *first = counter->calls->len + 1;
        g_array_set_size(counter->calls, counter->calls->len + run_actors(counter));
    }
    return *first - 1 + place_in_run(counter, place);
}

static inline void add_calls(TlCounter *counter, guint32 index, Calls added)
{
    Calls *calls = TL_AT(counter->calls, Calls, index);
    calls->errors += added.errors;
    calls->total_ns += added.total_ns;
    calls->max_ns = MAX(calls->max_ns, added.max_ns);
}

void tl_counter_add_all(TlCount *counts, guint32 n_counts, gpointer counter)
{
    TlCounter *self = counter;
    split_runs_if_sparse(self);
    for (const TlCount *count = counts; count < counts + n_counts; count++) {
        guint32 place = place_of(self, count->actor, count->class_id);
        guint64 *events = TL_AT(self->events, guint64, place);
        self->n_counts += (*events == 0) & (count->events > 0);
        *events += count->events;
        if (count->errors || count->total_ns)
            add_calls(self, calls_of(self, place),
                      (Calls){count->errors, count->total_ns, count->max_ns});
    }
}

static inline Calls clip_call(TlRange when, gboolean failed, TlRange range)
{
    gint64 ns = tl_range_length(tl_range_clip(when, range));
    return (Calls){
        .errors = failed & tl_range_contains(range, when.end), .total_ns = ns, .max_ns = ns};
}

/* A slice at a time, so that the waits for memory overlap. */
void tl_counter_add_calls(TlCounter *counter, const TlCrossingCall *calls, guint32 count,
                          TlRange range)
{
    for (guint32 first = 0; first < count; first += SLICE_CALLS) {
        split_runs_if_sparse(counter);
        Calls parts[SLICE_CALLS];
        guint32 indexes[SLICE_CALLS], n_parts = 0;
        for (const TlCrossingCall *call = &calls[first];
             call < &calls[MIN(first + SLICE_CALLS, count)]; call++) {
            parts[n_parts] = clip_call(call->when, call->failed != 0, range);
            if (!parts[n_parts].total_ns && !parts[n_parts].errors)
                continue;
            indexes[n_parts] = calls_of(counter, place_of(counter, call->actor, call->class_id));
            tl_prefetch_all(TL_AT(counter->calls, Calls, indexes[n_parts++]), sizeof(Calls));
        }
        for (guint32 i = 0; i < n_parts; i++)
            add_calls(counter, indexes[i], parts[i]);
    }
}

/* A batch is counted a slice at a time, in passes. Each pass fetches what the next will need, so
 * that the waits for memory overlap. */
typedef struct {
    const TlCatalog *catalog;
    const TlEvent *events;
    const guint8 *kept;
    TlRange range;
    guint32 begin, end, n_calls;      /* of the slice */
    guint32 places[TL_MERGED_EVENTS]; /* plus 1; 0 for an event that is not kept */
    struct Call {
        guint16 entry, exit;
    } calls[SLICE_EVENTS];
} Slice;

/* Finds an event's place the long way, and makes the short cut if there can be one. */
static G_GNUC_NO_INLINE guint32 learn_place(TlCounter *counter, const Slice *slice, guint32 i)
{
    const TlEvent *event = &slice->events[i];
    guint32 neighbourhood = event->actor >> RUN_BITS;
    if (neighbourhood >= counter->neighbours->len)
        g_array_set_size(counter->neighbours, neighbourhood + 1);
    guint half = slice->catalog->classes[event->class_id]->role == TL_ROLE_SYSCALL_ENTRY;
    guint8 *column = &counter->columns[event->class_id];
    *column |= half << HALF_BITS;
    if (slice->kept && !slice->kept[i])
        return 0;
    if (*column % (COLUMNS / 2) == 0 && counter->run_bits &&
        counter->n_columns[half] < COLUMNS / 2 - 1)
        *column |= ++counter->n_columns[half];
    guint32 place = place_of(counter, event->actor, event->class_id) + 1;
    if (*column % (COLUMNS / 2))
        TL_AT(counter->neighbours, Neighbours, neighbourhood)->places[*column] =
            place - place_in_run(counter, event->actor);
    return place;
}

/* Whether an event is an entry or an exit is a coin toss to the processor. So each is written down
 * as both, and only the right one is kept. @takes_all if none is outside the range or not kept. */
G_ALWAYS_INLINE static inline void find_places_and_calls(TlCounter *counter, Slice *slice,
                                                         gboolean takes_all)
{
    const guint8 *columns = counter->columns, *kept = takes_all ? NULL : slice->kept;
    struct Call *call = slice->calls;
    const TlEvent *event = &slice->events[slice->begin];
    /* Only learn_place() changes these. */
    Neighbours *all_neighbours = (void *)counter->neighbours->data;
    gsize n_neighbourhoods = counter->neighbours->len;
    const guint64 *counts = (void *)counter->events->data;
    for (gsize i = slice->begin, end = slice->end; i < end; i++, event++) {
        gsize neighbourhood = event->actor >> RUN_BITS, within = event->actor % (1 << RUN_BITS);
        gsize column = columns[event->class_id], place = 0;
        if (G_LIKELY(neighbourhood < n_neighbourhoods) && (!kept || kept[i]))
            place = all_neighbours[neighbourhood].places[column];
        if (G_LIKELY(place)) {
            place += within;
        } else {
            place = learn_place(counter, slice, (guint32)i);
            column = columns[event->class_id];
            all_neighbours = (void *)counter->neighbours->data;
            n_neighbourhoods = counter->neighbours->len;
            counts = (void *)counter->events->data;
        }
        slice->places[i] = (guint32)place;
        if (takes_all || place)
            tl_prefetch(&counts[place - 1]);
        guint16 *entry = &all_neighbours[neighbourhood].entries[within];
        guint last = *entry;
        call->entry = last;
        call->exit = i;
        call += event->flags & TL_EVENT_PAIRED;
        *entry = last ^ ((last ^ i) & -(column >> HALF_BITS));
    }
    slice->n_calls = (guint32)(call - slice->calls);
}

G_ALWAYS_INLINE static inline void add_events(TlCounter *counter, const Slice *slice,
                                              gboolean takes_all)
{
    guint64 *counts = (void *)counter->events->data;
    gsize n_new = 0;
#pragma GCC unroll 4
    for (gsize i = slice->begin, end = slice->end; i < end; i++)
        if (takes_all ||
            (slice->places[i] && tl_range_contains(slice->range, slice->events[i].time)))
            n_new += counts[slice->places[i] - (gsize)1]++ == 0;
    counter->n_counts += n_new;
}

G_ALWAYS_INLINE static inline void add_paired_calls(TlCounter *counter, const Slice *slice,
                                                    gboolean takes_all)
{
    enum { NO_CALL = G_MAXINT32 };
    guint32 n_calls = slice->n_calls, indexes[SLICE_EVENTS];
    for (guint32 i = 0; i < n_calls; i++) {
        struct Call call = slice->calls[i];
        guint32 place = call.entry < call.exit ? slice->places[call.entry] : 0;
        indexes[i] = place ? calls_of(counter, place - 1) : NO_CALL;
        if (place)
            tl_prefetch_all(TL_AT(counter->calls, Calls, indexes[i]), sizeof(Calls));
    }
    for (guint32 i = 0; i < n_calls; i++) {
        if (indexes[i] == NO_CALL)
            continue;
        const TlEvent *exit = &slice->events[slice->calls[i].exit];
        TlRange when = {slice->events[slice->calls[i].entry].time, exit->time};
        gboolean failed = (exit->flags & TL_EVENT_FAILED) != 0;
        add_calls(counter, indexes[i],
                  takes_all ? (Calls){failed, when.end - when.begin, when.end - when.begin}
                            : clip_call(when, failed, slice->range));
    }
}

G_ALWAYS_INLINE static inline void add_slices(TlCounter *counter, Slice *slice, guint32 n_events,
                                              gboolean takes_all)
{
    for (slice->begin = 0; slice->begin < n_events; slice->begin = slice->end) {
        slice->end = MIN(slice->begin + SLICE_EVENTS, n_events);
        find_places_and_calls(counter, slice, takes_all);
        add_events(counter, slice, takes_all);
        add_paired_calls(counter, slice, takes_all);
    }
}

TL_CLONED void tl_counter_add_batch(TlCounter *counter, const TlCatalog *catalog,
                                    const TlBatch *batch, TlRange range, const guint8 *kept)
{
    split_runs_if_sparse(counter);
    counter->columns = counter->columns ?: g_malloc0(TL_MAX_CLASSES + 1);
    Slice slice;
    slice.catalog = catalog;
    slice.events = batch->events;
    slice.kept = kept;
    slice.range = range;
    if (!kept && tl_batch_find(batch, range.begin) == 0 &&
        tl_batch_find(batch, range.end) == batch->n_events)
        add_slices(counter, &slice, batch->n_events, TRUE);
    else
        add_slices(counter, &slice, batch->n_events, FALSE);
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
