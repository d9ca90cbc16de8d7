/* perf.data in each of its layouts. */
#include "support/perf-script.h"
#include "support/table.h"

#define RECORDED "corpus/recorded/"

/* CPU 1's buffer is written before CPU 0's. */
static const char family[] = "30 1 8 exec tool\n"
                             "40 1 8 sample 5 user 0x10\n"
                             "50 1 8 fault 1 kernel 0x20 user 0x10\n"
                             "0 0 7 name sh\n"
                             "0 0 7 sample 3 user 0x10\n"
                             "20 0 7 fork 8\n"
                             "45 0 7 sample 3 user 0x10\n"
                             "60 1 8 exit\n";

static void test_layout(const void *layout)
{
    write_perf("recording", *(const PerfLayout *)layout, family);
    assert_report("events recording --sort time_ns",
                  "time_ns,cpu,tid,comm,event\n"
                  "0,0,7,sh,cpu-clock\n40,1,8,tool,cpu-clock\n45,0,7,sh,cpu-clock\n50,1,8,tool,"
                  "page-faults\n");
    assert_report("processes recording",
                  "pid,ppid,names,birth_ns,events,cpu_ns\n7,,sh,,2,\n8,7,sh → tool,20,2,\n");
    assert_report("functions recording",
                  "function,self_samples,inclusive_samples,self_ns\n0x10,3,3,11\n");
    const Table *damage = where(report("health recording"), "kind", "damage");
    g_assert_cmpuint(damage->rows->len, ==, ((const PerfLayout *)layout)->killed);
}

static void test_standard_input(void)
{
    write_perf("piped", (PerfLayout){.pipe = TRUE}, family);
    assert_table(table_parse(shell("cat piped | threadline-cli event-types - --format csv")),
                 "event,count\ncpu-clock,3\npage-faults,1\n");
}

static void test_pipe_beside_a_file(void)
{
    assert_report("info " RECORDED "perf-daemon/perf-dwarf.data " RECORDED
                  "perf-daemon/perf-pipe.data",
                  "host\ndemo\ndemo (perf-pipe.data)\n");
}

static void test_switches_and_loss(void)
{
    write_perf("recording", (PerfLayout){0},
               "0 0 0 yield 7\n10 0 7 yield 8\n25 0 8 sleep 7\n40 0 7 sleep 0\n"
               "50 0 0 yield 7\n80 0 7 lost 12\n90 0 7 sleep 0\n100 0 0 yield 8\n");
    assert_report("threads recording --to 50", "tid,cpu_ns,preemptions\n7,25,1\n8,15,0\n");
    assert_report("info recording", "lost_events\n12\n");
    assert_report("cpus recording --from 50 --to 80", "busy_ns,unknown_ns\n0,30\n");
}

static void test_cut_short(void)
{
    write_perf("recording", (PerfLayout){0},
               "0 0 7 sample 1 user 0x10\n10 0 7 sample 1 user 0x10\n20 0 7 sample 1 user 0x10\n");
    shell("truncate -s -9 recording && head -c 120 recording >stump");
    assert_report("info recording", "events\n2\n");
    assert_contains(cell(where(report("health recording"), "kind", "damage"), 0, "message"),
                    "recording");
    assert_refused("info stump", 1, "stump: the list of events");
}

static void test_event_counts(void)
{
    static const char *const counts[][2] = {
        {"perf-daemon/perf.data", "2018"},     {"perf-daemon/perf-zstd.data", "438"},
        {"perf-daemon/perf-pipe.data", "450"}, {"perf-daemon/perf-dwarf.data", "68"},
        {"perf-sched/perf.data", "69867"},     {"kernel-locks/perf.data", "7110"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++)
        assert_report(text("info " RECORDED "%s", counts[i][0]),
                      text("events\n%s\n", counts[i][1]));
}

static void test_fork_and_exec(void)
{
    const Table *process = where(report("processes " RECORDED "perf-sched"), "name", "open-write");
    g_assert_cmpuint(process->rows->len, ==, 1);
    assert_table(where(report("syscalls " RECORDED "perf-sched --pid %s", cell(process, 0, "pid")),
                       "syscall", "write"),
                 "count\n100\n");
}

/* After a thread's exit, perf no longer knows its id: timehist books each worker's last slice to a
 * task ":-1". The switch event itself still names the worker. */
static void test_against_timehist(void)
{
    const Table *slices = report("slices " RECORDED "perf-sched --pid 462");
    const Table *rows =
        table_parse(shell("echo tid,count,us; sed -nE 's/^ *(worker-[0-9]+|:-1)\\[(-?[0-9]+).462. "
                          "+-?[0-9]+ +([0-9]+) +([0-9]+)\\.([0-9]+) .*/\\2,\\3,\\4\\5/p' " RECORDED
                          "perf-sched/timehist-summary.txt"));
    gint64 last_slices = 0;
    g_assert_cmpuint(rows->rows->len, ==, 43);
    for (guint row = 0; row < rows->rows->len; row++) {
        if (number(rows, row, "tid") < 0)
            continue;
        const Table *own = where(slices, "tid", cell(rows, row, "tid"));
        gint64 last = number(own, own->rows->len - 1, "duration_ns");
        g_assert_cmpint(own->rows->len - 1, ==, number(rows, row, "count"));
        g_assert_cmpint((sum(own, "duration_ns") - last) / 1000, ==, number(rows, row, "us"));
        last_slices += last;
    }
    g_assert_cmpint(last_slices / 1000, ==, sum(where(rows, "tid", "-1"), "us"));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_data_case("/perf/layout/plain", test_layout, &(PerfLayout){0});
    add_data_case("/perf/layout/big-endian", test_layout, &(PerfLayout){.big_endian = TRUE});
    add_data_case("/perf/layout/pipe", test_layout, &(PerfLayout){.pipe = TRUE});
    add_data_case("/perf/layout/big-endian-pipe", test_layout,
                  &(PerfLayout){.big_endian = TRUE, .pipe = TRUE});
    add_data_case("/perf/layout/killed", test_layout, &(PerfLayout){.killed = TRUE});
    add_data_case("/perf/layout/threads", test_layout, &(PerfLayout){.per_cpu = TRUE});
    add_data_case("/perf/layout/branches", test_layout, &(PerfLayout){.branches = TRUE});
    add_data_case("/perf/layout/old-attributes", test_layout, &(PerfLayout){.attribute_size = 64});
    add_data_case("/perf/layout/new-attributes", test_layout, &(PerfLayout){.attribute_size = 256});
    add_case("/perf/standard-input", test_standard_input);
    add_case("/perf/pipe-beside-a-file", test_pipe_beside_a_file);
    add_case("/perf/switches-and-loss", test_switches_and_loss);
    add_case("/perf/cut-short", test_cut_short);
    add_case("/perf/event-counts", test_event_counts);
    add_case("/perf/fork-and-exec", test_fork_and_exec);
    add_case("/perf/timehist", test_against_timehist);
    return g_test_run();
}
