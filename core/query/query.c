#include "query/query.h"

#include "base/parallel.h"
#include "query/family.h"
#include "store/summary.h"

static gboolean lists(const GArray *ids, gint64 id)
{
    if (ids)
        TL_FOREACH (gint64, listed, ids)
            if (*listed == id)
                return TRUE;
    return FALSE;
}

static guint8 *chosen_processes(const TlQuery *query, const TlTrace *trace)
{
    guint8 *chosen = g_new0(guint8, trace->processes->len);
    for (guint32 i = 0; i < trace->processes->len; i++) {
        /* A thread whose process is unknown is listed as one, and answers to its own id. */
        const TlProcess *process = tl_trace_process(trace, i);
        gint64 id = process->pid < 0 ? tl_trace_thread(trace, process->leader)->tid : process->pid;
        chosen[i] =
            (!query->process || query->process == i) && (!query->pids || lists(query->pids, id));
    }
    if ((query->pids || query->process) && query->descendants) {
        g_autoptr(TlFamily) family = tl_family_new(trace);
        for (guint32 i = 0; i < family->n_processes; i++)
            chosen[family->order[i]] |= chosen[tl_trace_process(trace, family->order[i])->parent];
    }
    return chosen;
}

static GArray *share_ids(GArray *ids)
{
    return ids ? g_array_ref(ids) : NULL;
}

TlQuery tl_query_copy(const TlQuery *query)
{
    TlQuery copy = *query;
    copy.pids = share_ids(query->pids);
    copy.tids = share_ids(query->tids);
    copy.cpus = share_ids(query->cpus);
    copy.filter = query->filter ? tl_filter_ref(query->filter) : NULL;
    copy.symbols.sysroot = g_intern_string(query->symbols.sysroot);
    copy.symbols.kallsyms = g_intern_string(query->symbols.kallsyms);
    copy.arguments = tl_arguments_copy(query->arguments);
    return copy;
}

void tl_query_clear(TlQuery *query)
{
    g_clear_pointer(&query->pids, g_array_unref);
    g_clear_pointer(&query->tids, g_array_unref);
    g_clear_pointer(&query->cpus, g_array_unref);
    g_clear_pointer(&query->filter, tl_filter_unref);
    g_clear_pointer(&query->arguments, tl_arguments_free);
}

void tl_query_keep_event(TlQuery *query, const TlTrace *trace, const char *name)
{
    /* A second filter would hide from its owner that the first was too costly. */
    if (query->filter || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_:-. ")])
        return;
    g_autofree char *text = g_strdup_printf("event == \"%s\"", name);
    query->filter = tl_filter_new(trace, text, NULL, NULL);
}

gboolean tl_query_check(const TlQuery *query, GError **error)
{
    return !query->filter || tl_filter_check(query->filter, NULL, error);
}

guint8 *tl_query_threads(const TlQuery *query, const TlTrace *trace)
{
    g_autofree guint8 *processes = chosen_processes(query, trace);
    guint8 *chosen = g_new0(guint8, trace->threads->len);
    for (guint32 i = 0; i < trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(trace, i);
        chosen[i] = processes[thread->process] && (!query->thread || query->thread == i) &&
                    (i < TL_FIRST_TASK || tl_query_has_host(query, trace, thread->host)) &&
                    (!query->tids || lists(query->tids, thread->tid) ||
                     lists(query->tids, thread->first_tid));
    }
    return chosen;
}

guint8 *tl_query_lanes(const TlQuery *query, const TlTrace *trace)
{
    guint8 *chosen = g_new0(guint8, trace->tracks->len + 1);
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        chosen[lane] = (!query->cpus || lists(query->cpus, tl_trace_cpu(trace, lane))) &&
                       tl_query_has_host(query, trace, trace->catalog->lanes[lane].host);
    return chosen;
}

/* All of a query but its range. */
typedef struct {
    const TlTrace *trace;
    const TlQuery *query;
    guint8 *threads, *lanes;
    gboolean has_all_threads;
} Choice;

static Choice choice_of(const TlQuery *query, const TlTrace *trace)
{
    guint8 *threads = tl_query_threads(query, trace);
    return (Choice){.trace = trace,
                    .query = query,
                    .threads = threads,
                    .has_all_threads = !memchr(threads, FALSE, trace->threads->len),
                    .lanes = tl_query_lanes(query, trace)};
}

static void clear_choice(Choice *choice)
{
    g_free(choice->threads);
    g_free(choice->lanes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Choice, clear_choice)

static gboolean chooses_actor(const Choice *choice, guint32 actor)
{
    return choice->threads[tl_trace_actor(choice->trace, actor)->thread];
}

static gboolean chooses(const Choice *choice, const TlBatch *batch, const TlEvent *event)
{
    const TlFilter *filter = choice->query->filter;
    return chooses_actor(choice, event->actor) && choice->lanes[event->lane] &&
           (!filter || tl_filter_matches(filter, event, tl_batch_payload(batch, event)));
}

static gboolean block_may_match(const TlQuery *query, guint32 block)
{
    return !query->filter || tl_filter_admits_block(query->filter, block);
}

void tl_query_visit(const TlQuery *query, const TlTrace *trace, TlEventVisitor visit, gpointer data,
                    GCancellable *cancellable)
{
    g_auto(Choice) choice = choice_of(query, trace);
    g_auto(TlLogReader) reader = {.trace = trace};
    for (guint32 block = tl_log_block_at_time(trace, query->range.begin);
         block < trace->blocks->len && tl_log_block(trace, block)->first_time < query->range.end &&
         !g_cancellable_is_cancelled(cancellable);
         block++) {
        if (!block_may_match(query, block))
            continue;
        const TlBatch *batch = tl_log_read_block(&reader, block);
        guint32 end = tl_batch_find(batch, query->range.end);
        for (guint32 i = tl_batch_find(batch, query->range.begin); i < end; i++)
            if (chooses(&choice, batch, &batch->events[i]) &&
                !visit(tl_log_block(trace, block)->first_event + i, &batch->events[i],
                       tl_batch_payload(batch, &batch->events[i]), data))
                return;
    }
}

typedef struct {
    Choice choice;
    GCancellable *cancellable;
    guint next_block;
    GMutex lock;
    TlCounter total;
} Counting;

/* Summaries know actors, but neither CPUs nor fields. All hosts share the idle actor. */
static gboolean needs_events(const TlQuery *query)
{
    return query->filter || query->cpus || query->host;
}

static gboolean chooses_entry(const Choice *choice, TlLogReader *reader, const TlCrossingCall *call)
{
    const TlEvent *event;
    for (guint64 position = tl_log_find(reader, call->when.begin);
         (event = tl_log_event(reader, position)) && event->time == call->when.begin; position++)
        if (event->actor == call->actor && event->class_id == call->class_id)
            return chooses(choice, &reader->batch, event);
    return FALSE;
}

static int compare_calls(const void *a, const void *b)
{
    return TL_COMPARE(((const TlCrossingCall *)a)->when.begin,
                      ((const TlCrossingCall *)b)->when.begin);
}

/* What one thread counts with. */
typedef struct {
    const Choice *choice;
    TlLogReader log;
    TlSummaryReader summary;
    TlCounter counter;
} Worker;

static void count_crossing_calls(Worker *worker, TlStoredList list, gint64 first_time)
{
    const Choice *choice = worker->choice;
    const TlQuery *query = choice->query;
    guint32 count;
    TlCrossingCall *calls = tl_summary_calls(&worker->summary, list, first_time, &count);
    if (needs_events(query) && count) /* so that each block of entries is read once */
        qsort(calls, count, sizeof *calls, compare_calls);
    for (guint32 i = 0; i < count; i++) {
        const TlCrossingCall *call = &calls[i];
        if (chooses_actor(choice, call->actor) && call->when.begin < query->range.end &&
            (!query->filter || tl_filter_admits_class(query->filter, call->class_id)) &&
            (!needs_events(query) || chooses_entry(choice, &worker->log, call)))
            tl_counter_add_calls(&worker->counter, call, 1, query->range);
    }
}

static void count_events(const Choice *choice, const TlBatch *batch, TlCounter *counter)
{
    g_autofree guint8 *kept = g_malloc(batch->n_events + 1);
    for (guint32 i = 0; i < batch->n_events; i++)
        kept[i] = chooses(choice, batch, &batch->events[i]);
    tl_counter_add_batch(counter, choice->trace->catalog, batch, choice->query->range, kept);
}

static void add_chosen_counts(TlCount *counts, guint32 count, gpointer data)
{
    Worker *worker = data;
    guint32 kept = worker->choice->has_all_threads ? count : 0;
    for (guint32 i = kept; i < count; i++) {
        counts[kept] = counts[i];
        kept += chooses_actor(worker->choice, counts[i].actor);
    }
    tl_counter_add_all(counts, kept, &worker->counter);
}

/* FALSE if the group's summary will not do for its blocks. It does if the range covers the group,
 * and if it ends before it, when only calls that began earlier can count. */
static gboolean count_group(Worker *worker, const TlLogGroup *group, guint32 index)
{
    const Choice *choice = worker->choice;
    TlRange range = choice->query->range;
    gint64 first_time = tl_log_block(choice->trace, group->first_block)->first_time;
    gboolean is_later = first_time >= range.end;
    if (!is_later && (first_time < range.begin || needs_events(choice->query) ||
                      tl_log_block(choice->trace, group->last_block)->last_time >= range.end))
        return FALSE;
    if (index != group->last_block)
        return TRUE;
    gint64 earliest = TL_MAX_TIME;
    for (guint32 i = group->first_block; i <= group->last_block; i++)
        earliest = MIN(earliest, tl_log_block(choice->trace, i)->earliest_call);
    if (earliest < range.end)
        count_crossing_calls(worker, group->calls, first_time);
    if (!is_later)
        tl_summary_visit_counts(&worker->summary, group, add_chosen_counts, worker);
    return TRUE;
}

static void count_block(Worker *worker, guint32 index)
{
    const Choice *choice = worker->choice;
    const TlTrace *trace = choice->trace;
    const TlLogBlock *block = tl_log_block(trace, index);
    gint64 end = choice->query->range.end;
    if (block->group < trace->groups->len &&
        count_group(worker, TL_AT(trace->groups, TlLogGroup, block->group), index))
        return;
    if (block->first_time < end && block_may_match(choice->query, index))
        count_events(choice, tl_log_read_block(&worker->log, index), &worker->counter);
    if (block->earliest_call < end)
        count_crossing_calls(worker, block->calls, block->first_time);
}

static void count_blocks(gpointer data)
{
    Counting *counting = data;
    const TlTrace *trace = counting->choice.trace;
    Worker worker = {.choice = &counting->choice,
                     .log = {.trace = trace, .omits_payloads = !counting->choice.query->filter},
                     .summary.trace = trace};
    tl_counter_init(&worker.counter);
    for (guint index; (index = tl_take_next(&counting->next_block)) < trace->blocks->len &&
                      !g_cancellable_is_cancelled(counting->cancellable);)
        count_block(&worker, index);
    tl_log_reader_clear(&worker.log);
    tl_summary_reader_clear(&worker.summary);
    g_auto(TlCounter) counter = worker.counter;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&counting->lock);
    if (counting->total.n_counts < counter.n_counts) {
        TlCounter smaller = counting->total;
        counting->total = counter;
        counter = smaller;
    }
    tl_counter_visit(&counter, tl_counter_add_all, &counting->total);
}

static GArray *count_range(const Choice *choice, GCancellable *cancellable)
{
    const TlTrace *trace = choice->trace;
    Counting counting = {.choice = *choice,
                         .cancellable = cancellable,
                         .next_block = tl_log_block_at_time(trace, choice->query->range.begin)};
    g_mutex_init(&counting.lock);
    tl_counter_init(&counting.total);
    tl_run_on_cores((trace->blocks->len - counting.next_block) / 16, count_blocks, &counting);
    GArray *counts = TL_ARRAY_NEW(TlCount);
    tl_counter_visit(&counting.total, tl_counts_append, counts);
    tl_counter_clear(&counting.total);
    g_mutex_clear(&counting.lock);
    return counts;
}

GArray *tl_query_count(const TlQuery *query, const TlTrace *trace, GCancellable *cancellable)
{
    g_auto(Choice) choice = choice_of(query, trace);
    GArray *totals = needs_events(query) ? NULL : tl_summary_totals(trace, query->range);
    GArray *counts = totals ?: count_range(&choice, cancellable);
    guint kept = 0;
    TL_FOREACH (TlCount, count, counts)
        if (count->actor < trace->actors->len && chooses_actor(&choice, count->actor))
            *TL_AT(counts, TlCount, kept++) = *count;
    return g_array_set_size(counts, kept);
}
