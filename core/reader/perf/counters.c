#include "reader/perf/counters.h"

#include "base/array.h"

typedef struct {
    guint64 id;
    gint64 tid; /* or -1, if all threads share the count */
    guint64 value;
} Counter;

struct TlPerfCounters {
    const TlPerfHeader *header;
    GHashTable *known; /* of Counter */
    GArray *increases;
};

static guint hash_counter(gconstpointer data)
{
    const Counter *counter = data;
    return g_int64_hash(&counter->id) * 65599 + (guint)counter->tid;
}

static gboolean counters_equal(gconstpointer first, gconstpointer second)
{
    const Counter *a = first, *b = second;
    return a->id == b->id && a->tid == b->tid;
}

TlPerfCounters *tl_perf_counters_new(const TlPerfHeader *header)
{
    TlPerfCounters *counters = g_new(TlPerfCounters, 1);
    *counters = (TlPerfCounters){
        .header = header,
        .known = g_hash_table_new_full(hash_counter, counters_equal, g_free, NULL),
        .increases = TL_ARRAY_NEW(TlPerfIncrease),
    };
    return counters;
}

void tl_perf_counters_free(TlPerfCounters *counters)
{
    g_hash_table_unref(counters->known);
    g_array_unref(counters->increases);
    g_free(counters);
}

static void advance(TlPerfCounters *counters, guint64 id, guint64 value, gint64 tid)
{
    const TlPerfAttr *attr = g_hash_table_lookup(counters->header->attrs_by_id, &id);
    if (!attr)
        return;
    Counter key = {.id = id, .tid = attr->is_inherited ? tid : -1};
    Counter *counter = g_hash_table_lookup(counters->known, &key);
    if (!counter) {
        counter = g_memdup2(&key, sizeof key);
        g_hash_table_add(counters->known, counter);
    }
    /* A count that falls is that of a new thread with an old id. */
    guint64 period = value >= counter->value ? value - counter->value : value;
    counter->value = value;
    if (period)
        TL_APPEND(counters->increases, TlPerfIncrease, .attr = attr, .period = period);
}

const GArray *tl_perf_counters_advance(TlPerfCounters *counters, const TlPerfRecord *sample)
{
    guint64 format = sample->attr->read_format;
    gboolean is_group = (format & PERF_FORMAT_GROUP) != 0;
    gsize times = tl_perf_size_of(format, TL_PERF_COUNTER_TIMES);
    TlBytes bytes = sample->counters;
    g_array_set_size(counters->increases, 0);
    /* A group has its size and the times first; a lone counter has the times after its value. */
    tl_bytes_take(&bytes, is_group ? 8 + times : 0);
    while (format & PERF_FORMAT_ID && bytes.left) {
        guint64 value = tl_bytes_integer(&bytes, 8);
        tl_bytes_take(&bytes, is_group ? 0 : times);
        advance(counters, tl_bytes_integer(&bytes, 8), value, sample->tid);
        tl_bytes_take(&bytes, tl_perf_size_of(format, PERF_FORMAT_LOST));
    }
    return counters->increases;
}
