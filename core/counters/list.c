#include "counters/list.h"

#include "base/error.h"
#include "base/text.h"
#include "counters/disk.h"
#include "counters/given.h"
#include "counters/plot.h"
#include "counters/recorded.h"
#include "counters/runnable.h"
#include "io/disks.h"

TlCounterList *tl_counter_list_new(void)
{
    TlCounterList *list = g_new(TlCounterList, 1);
    *list = (TlCounterList){.counters = TL_ARRAY_NEW(TlCounterInfo),
                            .analyses = g_ptr_array_new_with_free_func(tl_analysis_unref)};
    return list;
}

void tl_counter_list_free(TlCounterList *list)
{
    g_array_unref(list->counters);
    g_ptr_array_unref(list->analyses);
    g_free(list);
}

static gint32 lane_of(const TlTrace *trace, TlCounterSubject subject)
{
    for (guint32 lane = 0; subject.cpu >= 0 && lane < trace->tracks->len; lane++)
        if (tl_trace_cpu(trace, lane) == subject.cpu &&
            trace->catalog->lanes[lane].host == subject.host)
            return (gint32)lane;
    return -1;
}

static int compare_counters(const void *first, const void *second)
{
    const TlCounterInfo *a = first, *b = second;
    const int orders[] = {TL_COMPARE(a->subject.kind, b->subject.kind),
                          TL_COMPARE(a->subject.host, b->subject.host),
                          TL_COMPARE(a->subject.cpu, b->subject.cpu),
                          TL_COMPARE(a->subject.pid, b->subject.pid),
                          strverscmp(a->name, b->name),
                          TL_COMPARE(a->owner, b->owner)};
    guint i = 0;
    while (orders[i] == 0 && i + 1 < G_N_ELEMENTS(orders))
        i++;
    return orders[i];
}

/* Takes @set, which is NULL after an error. @name replaces the stored names, unless it is NULL. */
static gboolean add_set(TlCounterList *list, const TlTrace *trace, TlCounterSet *set,
                        const char *name)
{
    if (!set)
        return FALSE;
    g_ptr_array_add(list->analyses, set);
    guint first = list->counters->len;
    for (guint32 owner = 0; owner < set->subjects->len; owner++) {
        TlCounterSubject subject = *TL_AT(set->subjects, TlCounterSubject, owner);
        const char *called = name ? name : set->names->pdata[owner];
        TL_APPEND(list->counters, TlCounterInfo, .name = called, .subject = subject,
                  .unit = tl_counter_kind_unit(subject.kind), .lane = lane_of(trace, subject),
                  .id = tl_counter_id(called, subject), .values = set->values, .owner = owner);
    }
    if (set->subjects->len > 1)
        qsort(TL_AT(list->counters, TlCounterInfo, first), set->subjects->len,
              sizeof(TlCounterInfo), compare_counters);
    return TRUE;
}

gboolean tl_counter_list_add_recorded(TlCounterList *list, const TlTrace *trace,
                                      GCancellable *cancellable, GError **error)
{
    return !tl_has_recorded_counters(trace) ||
           add_set(list, trace, tl_recorded_counters_get(trace, cancellable, error), NULL);
}

gboolean tl_counter_list_add_disks(TlCounterList *list, const TlTrace *trace,
                                   GCancellable *cancellable, GError **error)
{
    return !tl_trace_has_requests(trace) ||
           add_set(list, trace, tl_disk_counters_get(trace, cancellable, error), NULL);
}

gboolean tl_counter_list_add_runnable(TlCounterList *list, const TlTrace *trace,
                                      GCancellable *cancellable, GError **error)
{
    return !(trace->roles & TL_SWITCH_ROLES) ||
           add_set(list, trace, tl_runnable_counters_get(trace, cancellable, error), NULL);
}

gboolean tl_counter_list_add_plot(TlCounterList *list, const TlTrace *trace, const TlQuery *query,
                                  const char *field, GCancellable *cancellable, GError **error)
{
    return add_set(list, trace, tl_plot_get(trace, query, field, cancellable, error), NULL);
}

gboolean tl_counter_list_add_given(TlCounterList *list, const TlTrace *trace, const char *name,
                                   const GArray *points, GCancellable *cancellable, GError **error)
{
    return add_set(list, trace, tl_given_counter_get(trace, points, cancellable, error),
                   tl_intern(name, -1));
}

gboolean tl_counter_list_add_saved(TlCounterList *list, const TlTrace *trace, const char *name,
                                   const char *rule, GCancellable *cancellable, GError **error)
{
    g_autofree char *filter = NULL;
    g_autofree char *field = tl_plot_rule_parse(rule, &filter);
    g_auto(TlQuery) query = {.filter = filter ? tl_filter_new(trace, filter, NULL, NULL) : NULL};
    if (!field || (filter && !query.filter))
        return TRUE;
    g_autoptr(GError) fault = NULL;
    if (add_set(list, trace, tl_plot_get(trace, &query, field, cancellable, &fault),
                tl_intern(name, -1)) ||
        g_error_matches(fault, TL_ERROR, TL_ERROR_USAGE))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}

static gboolean lists(const GArray *ids, gint32 id)
{
    for (guint i = 0; ids && id >= 0 && i < ids->len; i++)
        if (*TL_AT(ids, gint64, i) == id)
            return TRUE;
    return FALSE;
}

void tl_counter_list_narrow(TlCounterList *list, const TlTrace *trace, const TlQuery *query)
{
    gboolean has_ids = query->pids || query->tids || query->process || query->thread;
    gboolean takes_all = !has_ids && !query->cpus;
    g_autofree guint8 *threads = tl_query_threads(query, trace);
    g_autofree guint8 *processes = g_new0(guint8, trace->processes->len);
    for (guint32 i = TL_FIRST_TASK; has_ids && i < trace->threads->len; i++)
        processes[tl_trace_thread(trace, i)->process] |= threads[i];
    guint kept = 0;
    TL_FOREACH (TlCounterInfo, counter, list->counters) {
        TlCounterSubject subject = counter->subject;
        gboolean is_chosen =
            takes_all || lists(query->cpus, subject.cpu) ||
            (subject.process ? processes[subject.process] : lists(query->pids, subject.pid));
        if (subject.kind == TL_COUNTER_PLOT ||
            (is_chosen && tl_query_has_host(query, trace, subject.host)))
            *TL_AT(list->counters, TlCounterInfo, kept++) = *counter;
    }
    g_array_set_size(list->counters, kept);
}
