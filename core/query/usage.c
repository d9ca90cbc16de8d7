#include "query/usage.h"

static gboolean ran_on(const TlTrace *trace, const TlThread *thread, TlRange range,
                       const guint8 *lanes)
{
    guint n_lanes = trace->tracks->len;
    g_autofree guint8 *used = g_new0(guint8, n_lanes + 1);
    tl_track_mark_lanes(&thread->track, trace->file, tl_trace_clip(trace, range), used, n_lanes);
    for (guint lane = 0; lane < n_lanes; lane++)
        if (used[lane] && lanes[lane])
            return TRUE;
    return FALSE;
}

static guint8 *choose_threads(const TlQuery *query, const TlTrace *trace, const GArray *counts)
{
    guint8 *chosen = tl_query_threads(query, trace);
    g_autofree guint8 *lanes = tl_query_lanes(query, trace);
    g_autofree guint8 *has_events = g_new0(guint8, trace->threads->len);
    if (counts)
        TL_FOREACH (TlCount, count, counts)
            has_events[tl_trace_actor(trace, count->actor)->thread] |= count->events > 0;
    for (guint32 i = 0; i < trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(trace, i);
        TlRange life = tl_thread_life(trace, thread);
        gboolean existed = life.begin < query->range.end && life.end >= query->range.begin;
        chosen[i] =
            chosen[i] && i >= TL_FIRST_TASK &&
            (has_events[i] || (existed && !query->filter &&
                               (!query->cpus || ran_on(trace, thread, query->range, lanes))));
    }
    return chosen;
}

guint8 *tl_usage_threads(const TlQuery *query, const TlTrace *trace, GCancellable *cancellable)
{
    g_autoptr(GArray) counts =
        query->filter || query->cpus ? tl_query_count(query, trace, cancellable) : NULL;
    return choose_threads(query, trace, counts);
}

void tl_usage_list_programs(const TlTrace *trace, guint32 process, GArray *programs)
{
    guint count = 0;
    guint32 last = tl_trace_process(trace, process)->program;
    for (guint32 i = last; i; i = tl_trace_program(trace, i)->previous)
        count++;
    g_array_set_size(programs, count);
    for (guint32 i = last; i; i = tl_trace_program(trace, i)->previous)
        *TL_AT(programs, guint32, --count) = i;
}

TlRange tl_usage_program_time(const TlTrace *trace, const GArray *programs, guint position)
{
    const guint32 *program = TL_AT(programs, guint32, position);
    return (TlRange){position ? tl_trace_program(trace, program[0])->begin : -TL_MAX_TIME,
                     position + 1 < programs->len ? tl_trace_program(trace, program[1])->begin
                                                  : TL_MAX_TIME};
}

const char *tl_usage_program_name(const TlTrace *trace, guint32 index)
{
    const TlProgram *program = tl_trace_program(trace, index);
    return program->name ? program->name
                         : tl_process_name(trace, tl_trace_process(trace, program->process));
}

static TlUse time_thread(const TlTrace *trace, guint32 thread, TlRange range)
{
    TlTotals totals = tl_thread_totals(trace, tl_trace_thread(trace, thread), range);
    return (TlUse){.cpu_ns = tl_totals_on_cpu(&totals),
                   .runnable_ns = tl_totals_runnable(&totals),
                   .blocked_ns = tl_totals_blocked(&totals),
                   .unknown_ns = totals.ns[TL_THREAD_UNKNOWN],
                   .threads = 1};
}

/* Many long lives can add up to more than the type holds. */
static void add_time(gint64 *sum, gint64 ns)
{
    if (__builtin_add_overflow(*sum, ns, sum))
        *sum = G_MAXINT64;
}

static void add_thread(TlUse *sum, TlUse thread)
{
    add_time(&sum->cpu_ns, thread.cpu_ns);
    add_time(&sum->runnable_ns, thread.runnable_ns);
    add_time(&sum->blocked_ns, thread.blocked_ns);
    add_time(&sum->unknown_ns, thread.unknown_ns);
    sum->threads++;
}

/* The position of the program that ran at @time. */
static guint position_at(const TlTrace *trace, const GArray *programs, gint64 time)
{
    guint begun =
        TL_COUNT_WHILE(i, programs->len, tl_usage_program_time(trace, programs, i).begin <= time);
    return MAX(begun, 1) - 1;
}

static void time_programs(TlUsage *usage, const TlTrace *trace, TlRange range, guint32 thread,
                          const GArray *programs)
{
    TlRange life = tl_thread_life(trace, tl_trace_thread(trace, thread));
    guint end = MIN(position_at(trace, programs, life.end) + 1, programs->len);
    for (guint i = position_at(trace, programs, life.begin); i < end; i++) {
        TlUse *use = &usage->programs[*TL_AT(programs, guint32, i)];
        TlRange part = tl_range_clip(range, tl_usage_program_time(trace, programs, i));
        if (programs->len == 1 ||
            (part.begin < part.end && life.begin < part.end && life.end >= part.begin))
            add_thread(use, programs->len == 1 ? usage->threads[thread]
                                               : time_thread(trace, thread, part));
    }
}

/* Children first, so that each process is complete when it is added to its parent. */
static void time_processes(TlUsage *usage, const TlTrace *trace, TlRange range,
                           const guint8 *chosen)
{
    const TlFamily *family = usage->family;
    g_autoptr(GArray) programs = TL_ARRAY_NEW(guint32);
    for (guint32 i = family->n_processes; i-- > 0;) {
        guint32 index = family->order[i];
        TlUse *use = &usage->processes[index];
        gint64 all = use->descendants_ns;
        tl_usage_list_programs(trace, index, programs);
        for (guint32 thread = family->first_thread[index]; thread;
             thread = family->next_thread[thread]) {
            TlUse own = time_thread(trace, thread, range);
            all += own.cpu_ns;
            if (!chosen[thread])
                continue;
            usage->threads[thread] = own;
            add_thread(use, own);
            time_programs(usage, trace, range, thread, programs);
        }
        const TlProcess *process = tl_trace_process(trace, index);
        usage->processes[process->parent].descendants_ns += all;
        usage
            ->programs[tl_process_program_at(trace, tl_trace_process(trace, process->parent),
                                             process->birth)]
            .descendants_ns += all;
    }
}

static guint32 process_of_count(const TlTrace *trace, const TlCount *count)
{
    return tl_trace_thread(trace, tl_trace_actor(trace, count->actor)->thread)->process;
}

static TlCountLists count_lists_new(guint n_lists, guint n_counts)
{
    return (TlCountLists){.first = g_new0(guint32, n_lists), .next = g_new(guint32, n_counts)};
}

static void prepend_count(TlCountLists *lists, guint32 list, guint32 position)
{
    lists->next[position] = lists->first[list];
    lists->first[list] = position + 1;
}

static void add_counts(TlUsage *usage, const TlTrace *trace)
{
    usage->by_process = count_lists_new(trace->processes->len, usage->counts->len);
    usage->by_program = count_lists_new(trace->programs->len, usage->counts->len);
    for (guint32 position = 0; position < usage->counts->len; position++) {
        const TlCount *count = TL_AT(usage->counts, TlCount, position);
        guint32 process = process_of_count(trace, count),
                program = usage->program_of_actor[count->actor];
        prepend_count(&usage->by_process, process, position);
        prepend_count(&usage->by_program, program, position);
        gboolean is_call = tl_trace_class(trace, count->class_id)->role == TL_ROLE_SYSCALL_ENTRY;
        TlUse *uses[] = {&usage->threads[tl_trace_actor(trace, count->actor)->thread],
                         &usage->programs[program], &usage->processes[process]};
        for (guint i = 0; i < G_N_ELEMENTS(uses); i++) {
            uses[i]->events += (gint64)count->events;
            if (is_call)
                tl_count_add(&uses[i]->calls, count);
        }
    }
}

TlUsage *tl_usage_new(const TlQuery *query, const TlTrace *trace, GCancellable *cancellable)
{
    TlUsage *usage = g_new(TlUsage, 1);
    *usage = (TlUsage){.family = tl_family_new(trace),
                       .threads = g_new0(TlUse, trace->threads->len),
                       .programs = g_new0(TlUse, trace->programs->len),
                       .processes = g_new0(TlUse, trace->processes->len),
                       .program_of_actor = g_new0(guint32, trace->actors->len)};
    for (guint32 i = 0; i < trace->actors->len; i++) {
        const TlActor *actor = tl_trace_actor(trace, i);
        const TlThread *thread = tl_trace_thread(trace, actor->thread);
        usage->program_of_actor[i] = tl_process_program_at(
            trace, tl_trace_process(trace, thread->process), MAX(actor->since, thread->earliest));
    }
    usage->counts = tl_query_count(query, trace, cancellable);
    g_autofree guint8 *chosen = choose_threads(query, trace, usage->counts);
    time_processes(usage, trace, query->range, chosen);
    add_counts(usage, trace);
    return usage;
}

void tl_usage_free(TlUsage *usage)
{
    tl_family_free(usage->family);
    g_free(usage->threads);
    g_free(usage->programs);
    g_free(usage->processes);
    g_array_unref(usage->counts);
    g_free(usage->program_of_actor);
    g_free(usage->by_process.first);
    g_free(usage->by_process.next);
    g_free(usage->by_program.first);
    g_free(usage->by_program.next);
    g_free(usage);
}

static int compare_sums(gconstpointer first, gconstpointer second)
{
    const TlNamedCount *a = first, *b = second;
    return a->sum.events != b->sum.events ? TL_COMPARE(b->sum.events, a->sum.events)
                                          : strcmp(a->name, b->name);
}

static void add_named(GArray *sums, GHashTable *places, const char *name, const TlCount *count)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));
    if (!place) {
        place = TL_APPEND(sums, TlNamedCount, .name = name)->len;
        g_hash_table_insert(places, (gpointer)name, GUINT_TO_POINTER(place));
    }
    tl_count_add(&TL_AT(sums, TlNamedCount, place - 1)->sum, count);
}

static void add_by_name(GArray *sums, GHashTable *places, const TlTrace *trace,
                        const TlCount *count, gboolean syscalls)
{
    const TlClass *class = tl_trace_class(trace, count->class_id);
    if (syscalls ? class->role == TL_ROLE_SYSCALL_ENTRY : count->events > 0)
        add_named(sums, places, syscalls && class->detail ? class->detail : class->name, count);
}

void tl_usage_sum_by_name(const TlUsage *usage, const TlTrace *trace, guint32 process,
                          guint32 program, gboolean syscalls, GArray *sums)
{
    g_array_set_size(sums, 0);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    const TlCountLists *lists = program ? &usage->by_program : &usage->by_process;
    for (guint32 i = lists->first[program ?: process]; i; i = lists->next[i - 1])
        add_by_name(sums, places, trace, TL_AT(usage->counts, TlCount, i - 1), syscalls);
    g_array_sort(sums, compare_sums);
}

void tl_counts_by_name(const TlTrace *trace, const GArray *counts, GArray *sums)
{
    g_array_set_size(sums, 0);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    TL_FOREACH (TlCount, count, counts)
        add_by_name(sums, places, trace, count, FALSE);
    g_array_sort(sums, compare_sums);
}
