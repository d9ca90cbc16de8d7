#include "query/search.h"

#include "base/parallel.h"

enum { KEPT_BLOCKS = 48 };

struct TlHits {
    TlTrace *trace;
    guint64 **bits;  /* by block; NULL where there is no hit */
    guint64 *before; /* the hits before each block, and then all */
    GMutex lock;     /* of @kept */
    struct Kept {
        guint32 block;
        GArray *places; /* or NULL */
    } kept[KEPT_BLOCKS];
};

typedef struct {
    TlHits *hits;
    const TlFilter *filter;
    void (*progress)(guint64 hits, gpointer data);
    gpointer data;
    GCancellable *cancellable;
    guint next_block;
    guint64 found;
} Search;

static void scan_blocks(gpointer data)
{
    Search *search = data;
    TlHits *hits = search->hits;
    g_auto(TlLogReader) reader = tl_filter_log_reader(search->filter);
    for (guint block; (block = tl_take_next(&search->next_block)) < hits->trace->blocks->len &&
                      !g_cancellable_is_cancelled(search->cancellable);) {
        if (!tl_filter_admits_block(search->filter, block))
            continue;
        const TlBatch *batch = tl_log_read_block(&reader, block);
        g_autofree guint64 *bits = g_new0(guint64, batch->n_events / 64 + 1);
        guint32 count = tl_filter_match_batch(search->filter, batch, bits);
        if (!count)
            continue;
        hits->bits[block] = g_steal_pointer(&bits);
        hits->before[block + 1] = count;
        guint64 found = __atomic_add_fetch(&search->found, count, __ATOMIC_RELAXED);
        if (search->progress)
            search->progress(found, search->data);
    }
}

TlHits *tl_search(const TlTrace *trace, const TlFilter *filter,
                  void (*progress)(guint64 hits, gpointer data), gpointer data,
                  GCancellable *cancellable)
{
    guint n_blocks = trace->blocks->len;
    g_autoptr(TlHits) hits = g_atomic_rc_box_new(TlHits);
    *hits = (TlHits){.trace = tl_trace_ref(trace),
                     .bits = g_new0(guint64 *, n_blocks + 1),
                     .before = g_new0(guint64, n_blocks + 1)};
    g_mutex_init(&hits->lock);
    tl_run_on_cores(n_blocks, scan_blocks,
                    &(Search){.hits = hits,
                              .filter = filter,
                              .progress = progress,
                              .data = data,
                              .cancellable = cancellable});
    for (guint block = 0; block < n_blocks; block++)
        hits->before[block + 1] += hits->before[block];
    return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&hits);
}

TlHits *tl_hits_ref(TlHits *hits)
{
    return g_atomic_rc_box_acquire(hits);
}

static void clear_hits(gpointer data)
{
    TlHits *hits = data;
    for (guint block = 0; block < hits->trace->blocks->len; block++)
        g_free(hits->bits[block]);
    for (guint i = 0; i < KEPT_BLOCKS; i++)
        g_clear_pointer(&hits->kept[i].places, g_array_unref);
    g_mutex_clear(&hits->lock);
    g_free(hits->bits);
    g_free(hits->before);
    tl_trace_unref(hits->trace);
}

void tl_hits_unref(TlHits *hits)
{
    g_atomic_rc_box_release_full(hits, clear_hits);
}

guint64 tl_hits_count(const TlHits *hits)
{
    return hits->before[hits->trace->blocks->len];
}

gboolean tl_hits_contains(const TlHits *hits, guint64 position)
{
    guint32 block = tl_log_block_of_event(hits->trace, position);
    return hits->bits[block] &&
           tl_block_hits_contain(hits->bits[block],
                                 position - tl_log_block(hits->trace, block)->first_event);
}

const guint64 *tl_hits_of_block(const TlHits *hits, guint32 block)
{
    return block < hits->trace->blocks->len ? hits->bits[block] : NULL;
}

static GArray *read_places(const TlHits *hits, TlLogReader *reader, guint32 block)
{
    const guint64 *bits = hits->bits[block];
    const TlBatch *batch = tl_log_read_block(reader, block);
    guint count = batch->n_events ? (guint)(hits->before[block + 1] - hits->before[block]) : 0;
    GArray *places = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(TlHitPlace)), count);
    for (guint word = 0, n_found = 0; n_found < count; word++)
        for (guint64 left = bits[word]; left; left &= left - 1) {
            const TlEvent *event = &batch->events[word * 64 + __builtin_ctzll(left)];
            *TL_AT(places, TlHitPlace, n_found++) =
                (TlHitPlace){.time = event->time,
                             .thread = tl_trace_actor(hits->trace, event->actor)->thread,
                             .lane = event->lane};
        }
    return places;
}

GArray *tl_hits_places(TlHits *hits, TlLogReader *reader, guint32 block)
{
    struct Kept *kept = &hits->kept[block % KEPT_BLOCKS];
    g_mutex_lock(&hits->lock);
    GArray *places = kept->places && kept->block == block ? g_array_ref(kept->places) : NULL;
    g_mutex_unlock(&hits->lock);
    if (places)
        return places;
    places = read_places(hits, reader, block);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&hits->lock);
    g_clear_pointer(&kept->places, g_array_unref);
    *kept = (struct Kept){.block = block, .places = g_array_ref(places)};
    return places;
}

guint64 tl_hits_rank(const TlHits *hits, guint64 position)
{
    guint32 block = tl_log_block_of_event(hits->trace, position);
    guint64 rank = hits->before[block];
    const guint64 *bits = hits->bits[block];
    if (!bits)
        return rank;
    position -= tl_log_block(hits->trace, block)->first_event;
    for (guint64 word = 0; word < position / 64; word++)
        rank += __builtin_popcountll(bits[word]);
    return rank + __builtin_popcountll(bits[position / 64] &
                                       ((G_GUINT64_CONSTANT(1) << position % 64) - 1));
}

guint64 tl_hits_select(const TlHits *hits, guint64 rank)
{
    guint32 block = TL_COUNT_WHILE(i, hits->trace->blocks->len, hits->before[i] <= rank) - 1;
    const guint64 *word = hits->bits[block];
    for (rank -= hits->before[block]; rank >= (guint64)__builtin_popcountll(*word); word++)
        rank -= __builtin_popcountll(*word);
    guint64 rest = *word;
    while (rank--)
        rest &= rest - 1;
    return tl_log_block(hits->trace, block)->first_event + (word - hits->bits[block]) * 64 +
           __builtin_ctzll(rest);
}
