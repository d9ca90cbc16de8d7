#include "spans/pairing.h"

#include "spans/losses.h"

/* Past the first, a thread's oldest span is given up as unfinished. Past the second, the newest
 * asynchronous one is. */
enum { MAX_NESTED = 1024, MAX_OPEN_ASYNC = 1 << 19 };

enum { TEXT_RESOLUTION_NS = 1000 }; /* of the times in ftrace's text */

typedef struct Open Open;
struct Open {
    TlSpanInstance span;
    const TlClass *class;
    gint64 earliest_begin; /* to which a measured duration may move it */
    guint64 key;
    guint32 rule, host;
    gboolean survives_exec;
    Open *earlier; /* of an asynchronous one: the next older with the same key */
};

typedef struct {
    GArray *nested;       /* Open, the oldest first */
    gint64 last_seen;     /* losses before this were looked at */
    GArray *levels_taken; /* guint64: a bit for each level */
} Owner;

struct TlPairing {
    const TlTrace *trace;
    TlSpanSink sink;
    gpointer data;
    TlSpanLosses *losses;
    GPtrArray *owners; /* Owner, or NULL before its first span */
    GHashTable *async; /* a set of the newest Open of each key */
    guint n_async;
};

static void free_owner(gpointer data)
{
    Owner *owner = data;
    if (!owner)
        return;
    g_array_unref(owner->nested);
    g_array_unref(owner->levels_taken);
    g_free(owner);
}

static guint hash_open(gconstpointer data)
{
    return g_int64_hash(&((const Open *)data)->key);
}

static gboolean opens_pair_alike(gconstpointer first, gconstpointer second)
{
    const Open *a = first, *b = second;
    return a->key == b->key && a->rule == b->rule && a->host == b->host;
}

TlPairing *tl_pairing_new(const TlTrace *trace, TlSpanSink sink, gpointer data)
{
    TlPairing *pairing = g_new(TlPairing, 1);
    *pairing = (TlPairing){.trace = trace,
                           .sink = sink,
                           .data = data,
                           .losses = tl_span_losses_new(trace),
                           .owners = g_ptr_array_new_with_free_func(free_owner),
                           .async = g_hash_table_new(hash_open, opens_pair_alike)};
    g_ptr_array_set_size(pairing->owners,
                         (int)tl_span_owner_of_process(trace, trace->processes->len));
    return pairing;
}

void tl_pairing_free(TlPairing *pairing)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, pairing->async);
    for (gpointer newest = NULL; g_hash_table_iter_next(&each, &newest, NULL);)
        for (Open *open = newest, *earlier; open; open = earlier) {
            earlier = open->earlier;
            g_free(open);
        }
    g_hash_table_unref(pairing->async);
    g_ptr_array_unref(pairing->owners);
    tl_span_losses_free(pairing->losses);
    g_free(pairing);
}

static Owner *owner_of(TlPairing *pairing, const TlSpanInstance *span)
{
    gpointer *place = &pairing->owners->pdata[tl_span_track(pairing->trace, span).owner];
    if (!*place) {
        Owner *owner = *place = g_new0(Owner, 1);
        owner->last_seen = pairing->trace->start;
        owner->nested = TL_ARRAY_NEW(Open);
        owner->levels_taken = TL_ARRAY_NEW(guint64);
    }
    return *place;
}

/* The lowest that is free, which is the depth if the owner's spans nest. */
static guint32 take_level(Owner *owner)
{
    GArray *taken = owner->levels_taken;
    guint word = 0;
    while (word < taken->len && *TL_AT(taken, guint64, word) == G_MAXUINT64)
        word++;
    if (word == taken->len)
        g_array_set_size(taken, word + 1);
    guint bit = (guint)__builtin_ctzll(~*TL_AT(taken, guint64, word));
    guint32 level = word * 64 + bit;
    if (level < TL_SPAN_LAST_LEVEL)
        *TL_AT(taken, guint64, word) |= G_GUINT64_CONSTANT(1) << bit;
    return level;
}

static void give_out(TlPairing *pairing, TlSpanInstance *span, gint64 end, gboolean unfinished)
{
    *TL_AT(owner_of(pairing, span)->levels_taken, guint64, span->level / 64) &=
        ~(G_GUINT64_CONSTANT(1) << span->level % 64);
    span->when.end = MAX(end, span->when.begin);
    span->unfinished |= unfinished;
    pairing->sink(span, pairing->data);
}

static void close_nested(TlPairing *pairing, Owner *owner, guint index, gint64 end,
                         gboolean unfinished)
{
    TlSpanInstance *span = &TL_AT(owner->nested, Open, index)->span;
    give_out(pairing, span, end, unfinished);
    if (index > 0 && !span->unfinished)
        TL_AT(owner->nested, Open, index - 1)->span.children_ns += tl_range_length(span->when);
    g_array_remove_index(owner->nested, index);
}

/* After a loss, an end may belong to a beginning that was lost. So what was open is given up. */
static void advance(TlPairing *pairing, Owner *owner, gint64 now)
{
    TlRange unseen = {owner->last_seen, now};
    owner->last_seen = MAX(now, owner->last_seen);
    if (owner->nested->len == 0 || !tl_span_losses_any(pairing->losses, unseen))
        return;
    const TlClass *class = NULL;
    gint64 lost = TL_UNKNOWN;
    for (guint i = owner->nested->len; i-- > 0;) {
        const Open *open = TL_AT(owner->nested, Open, i);
        if (open->class != class)
            lost = tl_span_losses_first(pairing->losses, open->class, open->span.thread,
                                        open->span.lane, unseen);
        class = open->class;
        if (lost != TL_UNKNOWN)
            close_nested(pairing, owner, i, lost, TRUE);
    }
}

static Open open_at(const TlPairing *pairing, const TlSpanEdge *edge)
{
    return (Open){.span = {.when.begin = edge->time,
                           .name = edge->name,
                           .unfinished = edge->is_unfinished,
                           .thread = edge->thread,
                           .lane = edge->thread ? -1 : (gint32)edge->lane,
                           .is_async = edge->is_async},
                  .class = edge->class,
                  .key = edge->key,
                  .rule = edge->rule,
                  .host = pairing->trace->catalog->lanes[edge->lane].host,
                  .survives_exec = edge->survives_exec};
}

static void begin_nested(TlPairing *pairing, Open *open)
{
    Owner *owner = owner_of(pairing, &open->span);
    open->earliest_begin = MAX(owner->last_seen - TEXT_RESOLUTION_NS, pairing->trace->start);
    advance(pairing, owner, open->span.when.begin);
    if (owner->nested->len == MAX_NESTED)
        close_nested(pairing, owner, 0, open->span.when.begin, TRUE);
    open->span.level = take_level(owner);
    g_array_append_vals(owner->nested, open, 1);
}

/* A tracer reads its clock a little before it writes each event, so its own measure of a span may
 * be shorter or longer than the time between the two. Returns the end. */
static gint64 fit_duration(Open *open, const TlSpanEdge *end)
{
    if (end->duration < 0)
        return end->time;
    gint64 duration = MIN(end->duration, end->time - open->earliest_begin);
    open->span.when.begin = MIN(open->span.when.begin, end->time - duration);
    return open->span.when.begin + duration;
}

static gboolean end_nested(TlPairing *pairing, const Open *wanted, const TlSpanEdge *edge)
{
    Owner *owner = owner_of(pairing, &wanted->span);
    advance(pairing, owner, edge->time);
    guint after = owner->nested->len;
    while (after > 0 && !opens_pair_alike(TL_AT(owner->nested, Open, after - 1), wanted))
        after--;
    if (after == 0)
        return FALSE;
    /* What the same rule began inside it has missed its end. */
    for (guint i = owner->nested->len; i-- > after;)
        if (TL_AT(owner->nested, Open, i)->rule == edge->rule)
            close_nested(pairing, owner, i, edge->time, TRUE);
    gint64 end = fit_duration(TL_AT(owner->nested, Open, after - 1), edge);
    close_nested(pairing, owner, after - 1, end, FALSE);
    return TRUE;
}

/* Gives out and frees @open, which must be the newest of its key. */
static void close_async(TlPairing *pairing, Open *open, gint64 end, gboolean unfinished)
{
    g_hash_table_remove(pairing->async, open);
    if (open->earlier)
        g_hash_table_add(pairing->async, open->earlier);
    give_out(pairing, &open->span, end, unfinished);
    pairing->n_async--;
    g_free(open);
}

static gint64 first_loss_since(const TlPairing *pairing, const Open *open, gint64 now)
{
    return tl_span_losses_first(pairing->losses, open->class, TL_NOBODY, -1,
                                (TlRange){open->span.when.begin, now});
}

/* A key pairs its ends across a loss, unless it is begun again: then the earlier end was lost. */
static void begin_async(TlPairing *pairing, Open *open)
{
    gint64 now = open->span.when.begin, lost;
    while ((open->earlier = g_hash_table_lookup(pairing->async, open)) &&
           (lost = first_loss_since(pairing, open->earlier, now)) != TL_UNKNOWN)
        close_async(pairing, open->earlier, lost, TRUE);
    open->span.level = take_level(owner_of(pairing, &open->span));
    if (pairing->n_async == MAX_OPEN_ASYNC) {
        give_out(pairing, &open->span, now, TRUE);
        return;
    }
    pairing->n_async++;
    g_hash_table_add(pairing->async, g_memdup2(open, sizeof *open));
}

void tl_pairing_begin(TlPairing *pairing, const TlSpanEdge *edge)
{
    Open open = open_at(pairing, edge);
    if (edge->is_async)
        begin_async(pairing, &open);
    else
        begin_nested(pairing, &open);
}

gboolean tl_pairing_end(TlPairing *pairing, const TlSpanEdge *edge)
{
    Open wanted = open_at(pairing, edge);
    if (!edge->is_async)
        return end_nested(pairing, &wanted, edge);
    Open *open = g_hash_table_lookup(pairing->async, &wanted);
    if (!open)
        return FALSE;
    open->span.changes_thread = open->span.thread != edge->thread;
    close_async(pairing, open, edge->time, FALSE);
    return TRUE;
}

void tl_pairing_exec(TlPairing *pairing, guint32 thread, gint64 time)
{
    Owner *owner = pairing->owners->pdata[thread];
    if (!owner)
        return;
    advance(pairing, owner, time);
    for (guint i = owner->nested->len; i-- > 0;)
        if (!TL_AT(owner->nested, Open, i)->survives_exec)
            close_nested(pairing, owner, i, time, TRUE);
}

static void finish_nested(TlPairing *pairing, Owner *owner)
{
    if (!owner || owner->nested->len == 0)
        return;
    const Open *oldest = TL_AT(owner->nested, Open, 0);
    gint64 end = tl_span_losses_recorded_until(pairing->losses, oldest->host, owner->last_seen);
    if (oldest->span.thread) {
        const TlThread *thread = tl_trace_thread(pairing->trace, oldest->span.thread);
        end = MIN(end, tl_thread_life(pairing->trace, thread).end);
    }
    advance(pairing, owner, end);
    while (owner->nested->len > 0)
        close_nested(pairing, owner, owner->nested->len - 1, owner->last_seen, TRUE);
}

static int compare_opens(gconstpointer first, gconstpointer second)
{
    const Open *a = first, *b = second;
    return TL_COMPARE(a->span.when.begin, b->span.when.begin);
}

void tl_pairing_finish(TlPairing *pairing)
{
    for (guint i = 0; i < pairing->owners->len; i++)
        finish_nested(pairing, pairing->owners->pdata[i]);
    g_autoptr(GList) newest = g_list_sort(g_hash_table_get_keys(pairing->async), compare_opens);
    for (const GList *link = newest; link; link = link->next)
        for (Open *open = link->data, *earlier; open; open = earlier) {
            earlier = open->earlier;
            gint64 end =
                tl_span_losses_recorded_until(pairing->losses, open->host, open->span.when.begin);
            open->span.changes_thread = TRUE;
            close_async(pairing, open, end, TRUE);
        }
}
