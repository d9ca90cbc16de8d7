#include "sync/beginnings.h"

#include "store/log.h"
#include "sync/futexes.h"

typedef struct {
    gint64 time;
    guint32 thread;
} Beginning;

typedef struct {
    const TlTrace *trace;
    GArray *found;
} Search;

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    const Search *search = data;
    const TlClass *class = tl_trace_class(search->trace, event->class_id);
    if (TL_ROLE_BIT(class->role) & (TL_MUTEX_ROLES | TL_CONTENTION_ROLES) ||
        tl_class_is_futex(class))
        TL_APPEND(search->found, Beginning, .time = event->time,
                  .thread = tl_event_thread(search->trace, event));
    return TRUE;
}

static int compare_beginnings(gconstpointer first, gconstpointer second)
{
    const Beginning *a = first, *b = second;
    return a->time != b->time ? TL_COMPARE(a->time, b->time) : TL_COMPARE(a->thread, b->thread);
}

static gboolean add_beginning(const TlSpan *span, gpointer beginnings)
{
    TL_APPEND(beginnings, Beginning, .time = span->when.begin, .thread = span->thread);
    return TRUE;
}

/* Reads only the blocks of the log in which a span began that lasts into the range. */
static void search_before_range(Search *search, const TlLocks *locks, const TlQuery *query,
                                GCancellable *cancellable)
{
    const TlTrace *trace = search->trace;
    TlRange edge = {.begin = query->range.begin, .end = query->range.begin};
    g_autoptr(GArray) earlier = TL_ARRAY_NEW(Beginning);
    tl_lock_series_visit(&locks->waits, edge, add_beginning, earlier);
    tl_lock_series_visit(&locks->recorded_holds, edge, add_beginning, earlier);
    g_array_sort(earlier, compare_beginnings);
    TlQuery part = *query;
    part.range.end = -TL_MAX_TIME;
    TL_FOREACH (Beginning, beginning, earlier) {
        guint32 block = tl_log_block_at_time(trace, beginning->time);
        if (beginning->time < part.range.end || block >= trace->blocks->len)
            continue;
        part.range = (TlRange){.begin = beginning->time,
                               .end = MIN(tl_log_block(trace, block)->last_time + 1, edge.begin)};
        tl_query_visit(&part, trace, see_event, search, cancellable);
    }
}

GArray *tl_beginnings_chosen(const TlTrace *trace, const TlLocks *locks, const TlQuery *query,
                             GCancellable *cancellable)
{
    if (!query->filter && !query->cpus)
        return NULL;
    Search search = {.trace = trace, .found = TL_ARRAY_NEW(Beginning)};
    search_before_range(&search, locks, query, cancellable);
    tl_query_visit(query, trace, see_event, &search, cancellable);
    g_array_sort(search.found, compare_beginnings);
    return search.found;
}

gboolean tl_beginnings_have(const GArray *beginnings, const TlSpan *span)
{
    return g_array_binary_search((GArray *)beginnings,
                                 &(Beginning){.time = span->when.begin, .thread = span->thread},
                                 compare_beginnings, NULL);
}
