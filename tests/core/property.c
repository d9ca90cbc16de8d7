/* Reports over random ranges of random schedules, against a naive scan of what was simulated. */
#include "base/array.h"
#include "base/time.h"
#include "support/table.h"
#include "support/workload.h"

enum { RANGES = 12, MAX_CPUS = 8 };

static const Workload workloads[] = {
    {.seed = 1, .cpus = 1, .threads = 2, .events = 3000},
    {.seed = 2, .cpus = 4, .threads = 12, .events = 70000},
    {.seed = 3, .cpus = 8, .threads = 9, .events = 40000, .machine = {.ctf2 = TRUE}},
    {.seed = 4, .cpus = 3, .threads = 200, .events = 40000, .machine = {.big_endian = TRUE}},
};

typedef struct {
    Workload workload;
    History history;
    gint64 end;
    TlRange range;
} Sample;

static gint64 overlap(TlRange range, gint64 begin, gint64 end)
{
    return MAX(0, MIN(end, range.end) - MAX(begin, range.begin));
}

static void check(const Sample *sample, const char *name, GString *expected)
{
    assert_report(text("%s trace --from %" G_GINT64_FORMAT " --to %" G_GINT64_FORMAT, name,
                       sample->range.begin, sample->range.end),
                  free_after_case(g_string_free(expected, FALSE), g_free));
}

static void append_numbers(GString *out, const gint64 *numbers, guint count)
{
    for (guint i = 0; i < count; i++)
        g_string_append_printf(out, "%s%" G_GINT64_FORMAT, i ? "," : "", numbers[i]);
}

#define APPEND_NUMBERS(out, ...)                                                                   \
    append_numbers(out, (gint64[]){__VA_ARGS__}, sizeof((gint64[]){__VA_ARGS__}) / sizeof(gint64))

static void expect_thread(const Sample *sample, gint32 tid, GString *out)
{
    gint64 ns[DOING_BLOCKED + 1] = {0}, slices = 0, preemptions = 0, migrations = 0;
    TL_FOREACH (Span, span, sample->history.spans)
        if (span->tid == tid)
            ns[span->activity] += overlap(sample->range, span->begin, span->end);

    gboolean used[MAX_CPUS] = {0};
    gint64 since = -1;
    gint32 cpu = -1;
    TL_FOREACH (Switch, change, sample->history.switches) {
        gboolean inside = tl_range_contains(sample->range, change->time);
        if (change->from == tid) {
            preemptions += inside && change->preempted;
            if (since >= 0 && overlap(sample->range, since, change->time))
                slices += used[cpu] = TRUE;
            since = -1;
            cpu = change->cpu;
        } else if (change->to == tid) {
            migrations += inside && cpu >= 0 && cpu != change->cpu;
            since = change->time;
            cpu = change->cpu;
        }
    }
    if (since >= 0 && overlap(sample->range, since, sample->end))
        slices += used[cpu] = TRUE;

    APPEND_NUMBERS(out, tid, workload_pid(tid), ns[DOING_USER] + ns[DOING_SYSCALL] + ns[DOING_IRQ],
                   ns[DOING_USER], ns[DOING_SYSCALL], ns[DOING_IRQ], ns[DOING_RUNNABLE],
                   ns[DOING_BLOCKED], 0, slices, preemptions, migrations);
    const char *separator = ",";
    for (guint i = 0; i < MAX_CPUS; i++)
        if (used[i]) {
            g_string_append_printf(out, "%s%u", separator, i);
            separator = " ";
        }
    g_string_append(out, slices ? "\n" : ",\n");
}

static void check_threads(const Sample *sample)
{
    GString *out = g_string_new("tid,pid,cpu_ns,user_ns,syscall_ns,irq_ns,runnable_ns,blocked_ns,"
                                "unknown_ns,slices,preemptions,migrations,cpus\n");
    for (guint i = 0; i < sample->workload.threads; i++)
        expect_thread(sample, WORKLOAD_FIRST_TID + (gint32)i, out);
    check(sample, "threads", out);
}

static void check_cpus(const Sample *sample)
{
    GString *out = g_string_new("cpu,busy_ns,idle_ns,unknown_ns,switches\n");
    for (gint32 cpu = 0; cpu < (gint32)sample->workload.cpus; cpu++) {
        gint64 busy = 0, switches = 0;
        TL_FOREACH (Span, span, sample->history.spans)
            if (span->activity <= DOING_IRQ && span->cpu == cpu)
                busy += overlap(sample->range, span->begin, span->end);
        TL_FOREACH (Switch, change, sample->history.switches)
            switches += change->cpu == cpu && tl_range_contains(sample->range, change->time);
        APPEND_NUMBERS(out, cpu, busy, tl_range_length(sample->range) - busy, 0, switches);
        g_string_append_c(out, '\n');
    }
    check(sample, "cpus", out);
}

static void check_processes(const Sample *sample)
{
    GString *out = g_string_new("pid,cpu_ns,syscalls\n");
    for (gint32 pid = WORKLOAD_FIRST_TID;
         pid < WORKLOAD_FIRST_TID + (gint32)sample->workload.threads;
         pid += WORKLOAD_THREADS_PER_PROCESS) {
        gint64 busy = 0, calls = 0;
        TL_FOREACH (Span, span, sample->history.spans)
            if (span->activity <= DOING_IRQ && workload_pid(span->tid) == pid)
                busy += overlap(sample->range, span->begin, span->end);
        TL_FOREACH (Call, call, sample->history.calls)
            calls +=
                workload_pid(call->tid) == pid && tl_range_contains(sample->range, call->begin);
        APPEND_NUMBERS(out, pid, busy, calls);
        g_string_append_c(out, '\n');
    }
    check(sample, "processes", out);
}

static void check_system_calls(const Sample *sample)
{
    typedef struct {
        gint64 count, errors, total, longest;
    } Sums;
    g_autofree Sums *all = g_new0(Sums, (gsize)sample->workload.threads * WORKLOAD_CALLS);
    TL_FOREACH (Call, call, sample->history.calls) {
        Sums *sums =
            &all[(workload_pid(call->tid) - WORKLOAD_FIRST_TID) * WORKLOAD_CALLS + call->name];
        gint64 ns = call->end <= sample->end ? overlap(sample->range, call->begin, call->end) : 0;
        sums->count += tl_range_contains(sample->range, call->begin);
        sums->errors += call->failed && tl_range_contains(sample->range, call->end);
        sums->total += ns;
        sums->longest = MAX(sums->longest, ns);
    }
    GString *out = g_string_new("pid,count,errors,total_ns,max_ns,syscall\n");
    for (guint i = 0; i < sample->workload.threads * WORKLOAD_CALLS; i++)
        if (all[i].count || all[i].errors || all[i].total) {
            APPEND_NUMBERS(out, WORKLOAD_FIRST_TID + i / WORKLOAD_CALLS, all[i].count,
                           all[i].errors, all[i].total, all[i].longest);
            g_string_append_printf(out, ",%s\n", workload_calls[i % WORKLOAD_CALLS]);
        }
    check(sample, "syscalls", out);
}

static void check_event_count(const Sample *sample)
{
    gint64 count = 0;
    TL_FOREACH (gint64, time, sample->history.event_times)
        count += tl_range_contains(sample->range, *time);
    const Table *types =
        report("event-types trace --from %" G_GINT64_FORMAT " --to %" G_GINT64_FORMAT,
               sample->range.begin, sample->range.end);
    g_assert_cmpint(sum(types, "count"), ==, count);
}

static void check_slices(const Sample *sample)
{
    GString *out = g_string_new("cpu,begin_ns,end_ns,tid\n");
    Switch last[MAX_CPUS] = {0};
    for (guint i = 0; i < sample->history.switches->len + MAX_CPUS; i++) {
        gint32 closing = (gint32)(i - sample->history.switches->len);
        Switch next = closing < 0 ? *TL_AT(sample->history.switches, Switch, i)
                                  : (Switch){.time = sample->end, .cpu = closing};
        if (last[next.cpu].to && last[next.cpu].time < sample->end) {
            APPEND_NUMBERS(out, next.cpu, last[next.cpu].time, next.time, last[next.cpu].to);
            g_string_append_c(out, '\n');
        }
        last[next.cpu] = next;
    }
    assert_report("slices trace", free_after_case(g_string_free(out, FALSE), g_free));
}

/* Of any length from one nanosecond up. Half of the ends fall exactly on an event. */
static TlRange random_range(const Sample *sample, GRand *random)
{
    const GArray *times = sample->history.event_times;
    gint32 count = (gint32)times->len;
    gint32 first = g_rand_int_range(random, 0, count);
    gint32 last = first + (g_rand_int_range(random, 0, count - first) >>
                           g_rand_int_range(random, 0, 4) * g_rand_int_range(random, 0, 5));
    gint64 begin = *TL_AT(times, gint64, first) + g_rand_boolean(random);
    gint64 end = *TL_AT(times, gint64, last) + g_rand_boolean(random);
    begin = MIN(begin, sample->end - 1);
    return (TlRange){begin, CLAMP(end, begin + 1, sample->end)};
}

static GArray *kept_array(guint element_size)
{
    return free_after_case(g_array_new(FALSE, FALSE, element_size), (GDestroyNotify)g_array_unref);
}

static void test_workload(const void *data)
{
    Sample sample = {.workload = *(const Workload *)data,
                     .history = {.spans = kept_array(sizeof(Span)),
                                 .calls = kept_array(sizeof(Call)),
                                 .switches = kept_array(sizeof(Switch)),
                                 .event_times = kept_array(sizeof(gint64))}};
    sample.workload.history = &sample.history;
    sample.end = workload_write("trace", sample.workload);
    check_slices(&sample);
    g_autoptr(GRand) random = g_rand_new_with_seed(sample.workload.seed);
    for (guint i = 0; i < RANGES && !g_test_failed(); i++) {
        sample.range = i ? random_range(&sample, random) : (TlRange){0, sample.end};
        check_threads(&sample);
        check_cpus(&sample);
        check_processes(&sample);
        check_system_calls(&sample);
        check_event_count(&sample);
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(workloads); i++)
        add_data_case(text("/property/seed-%u", workloads[i].seed), test_workload, &workloads[i]);
    return g_test_run();
}
