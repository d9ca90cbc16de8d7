#include "sync/beginnings.h"

#include "query/scan.h"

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
        TL_APPEND(search->found, Beginning, event->time, tl_event_thread(search->trace, event));
    return TRUE;
}

static int compare_beginnings(gconstpointer first, gconstpointer second)
{
    const Beginning *a = first, *b = second;
    return a->time != b->time ? TL_COMPARE(a->time, b->time) : TL_COMPARE(a->thread, b->thread);
}

GArray *tl_beginnings_chosen(const TlTrace *trace, const TlQuery *query, GCancellable *cancellable)
{
    if (!query->filter && !query->cpus)
        return NULL;
    Search search = {trace, TL_ARRAY_NEW(Beginning)};
    TlQuery from_start = *query;
    from_start.range.begin = tl_trace_everything(trace).begin;
    tl_query_visit(&from_start, trace, see_event, &search, cancellable);
    g_array_sort(search.found, compare_beginnings);
    return search.found;
}

gboolean tl_beginnings_have(const GArray *beginnings, const TlLockSpan *span)
{
    return g_array_binary_search((GArray *)beginnings, &(Beginning){span->when.begin, span->thread},
                                 compare_beginnings, NULL);
}
