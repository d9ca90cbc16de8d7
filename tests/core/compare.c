/* Two runs: what is matched, what weighs most, and the gate. */
#include "support/call-writer.h"
#include "support/script.h"
#include "support/table.h"

#define RUNS "corpus/recorded/runs/"
#define GATE "--only 'parse|worker|index|pack' --fail-if 'syscalls > 20%'"

static void write_pair(void (*write)(const char *), const char *before, const char *after)
{
    write(before);
    shell("mv trace before");
    write(after);
    shell("mv trace after");
}

static const Table *changes(const char *arguments, const char *metric)
{
    return where(report("compare %s", arguments), "metric", metric);
}

static void test_recorded(void)
{
    const Table *all = report("compare " RUNS "good " RUNS "bad");
    g_autoptr(GHashTable) first = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint row = 0; row < all->rows->len && g_hash_table_size(first) < 10; row++)
        g_hash_table_add(first, (gpointer)cell(all, row, "name"));
    g_assert_true(g_hash_table_contains(first, "retry"));
    g_assert_cmpstr(cell(all, 0, "name"), ==, "index");
    g_assert_cmpstr(cell(all, 0, "metric"), ==, "blocked_ns");
    g_assert_cmpint(ABS(number(all, 0, "change") - 1500000000), <, 20000000);
    g_assert_cmpstr(cell(all, 1, "subject"), ==, "init/bash/bash/pack");
    const Table *calls = where(all, "metric", "syscalls");
    assert_table(where(calls, "name", "pack"), "status,change\nboth,900\n");
    assert_table(where(calls, "name", "worker"), "change,count_before,count_after\n0,3,3\n");
    assert_table(where(calls, "name", "retry"), "status,before,change_pct\nadded,0,\n");
    /* It sleeps through both runs. */
    assert_table(where(where(all, "metric", "blocked_ns"), "name", "lttng-consumerd"),
                 "weight\n0\n");
    assert_table(where(changes(RUNS "good " RUNS "bad --report syscalls --only pack", "count"),
                       "name", "write"),
                 "subject,change\ninit/bash/bash/pack: write,900\n");
}

static void test_gate(void)
{
    static const struct {
        const char *arguments;
        int status;
    } cases[] = {
        {"good good-again " GATE, 0},
        {"good bad " GATE, 3},
        {"bad good " GATE, 0},
        {"good bad --only retry --fail-if 'syscalls > 1000%'", 3},
        {"good bad --only pack --fail-if 'syscalls > 900'", 0},
        {"good bad --only pack --fail-if 'syscalls >= 900' --limit 1", 3},
        {"good bad --only index --fail-if 'blocked_ns > 1.4s'", 3},
        {"good bad --only index --fail-if 'blocked_ns>1600ms'", 0},
        {"good bad --only nobody --fail-if 'syscalls > 1'", 2},
        {"good bad --fail-if 'syscalls > 5ms'", 2},
        {"good bad --fail-if 'calls > 5'", 2},
        {"good bad --fail-if syscalls", 2},
        {"good bad --only '('", 2},
        {"good bad --report cpus", 2},
        {"good", 2},
        {"good ../perf-daemon/perf.data --fail-if 'syscalls > 1'", 2},
        {"good bad -o good/kernel/changes.csv", 1},
    };
    shell("cp -rL " RUNS " runs && ln -s corpus/recorded/perf-daemon .");
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = try_shell("cd runs && threadline-cli compare %s", cases[i].arguments);
        if (outcome.status != cases[i].status)
            fail("%s exits with %d: %s", cases[i].arguments, outcome.status, outcome.err);
    }
}

static void test_against_itself(void)
{
    static const char *const cases[][2] = {{"processes", "fork-exec"},
                                           {"threads", "contention"},
                                           {"syscalls", "io"},
                                           {"functions", "daemon-calls"},
                                           {"spans", "frames/trace.dat"},
                                           {"locks", "race"},
                                           {"files", "io"}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *trace = text("corpus/recorded/%s", cases[i][1]);
        const Table *all = report("compare %s %s --report %s", trace, trace, cases[i][0]);
        g_assert_cmpuint(all->rows->len, >, 0);
        g_assert_cmpuint(where(where(all, "change", "0"), "status", "both")->rows->len, ==,
                         all->rows->len);
    }
}

static void test_lineage(void)
{
    write_pair(write_trace,
               "0 0 switch idle 0 sshd:1\n 1 0 fork sshd:1 make:2\n 2 0 switch sshd:1 S make:2\n"
               "3 0 fork make:2 job-1:3\n 4 0 fork make:2 job-2:4\n 5 0 fork make:2 ld:5\n"
               "9 0 switch make:2 S idle\n",
               "0 0 switch idle 0 cron:7\n 1 0 fork cron:7 make:9\n 2 0 switch cron:7 S make:9\n"
               "3 0 fork make:9 job-3:20\n 4 0 fork make:9 job-4:21\n 5 0 fork make:9 job-5:22\n"
               "9 1 switch idle 0 idle\n 90 0 switch make:9 S idle\n");
    assert_table(changes("before after", "threads"),
                 "subject,status,before,after,matched_by\n"
                 "sshd,removed,1,0,\n"
                 "cron,added,0,1,\n"
                 "cron/make,both,1,1,lineage from a namesake\n"
                 "cron/make/job-#,both,2,3,lineage from a namesake\n"
                 "cron/make/ld,removed,1,0,\n");
    const char *caveats = shell("threadline-cli compare before after 2>&1");
    assert_contains(caveats, "differ in length");
    assert_contains(caveats, "1 and 2 CPUs");
}

static void test_paths(void)
{
    write_pair(write_calls,
               "70 openat -100 /tmp/ccA1b2C3.s 01 = 3; 70 openat -100 /run/70.lock 01 = 4;"
               "70 openat -100 /proc/12/stat 0 = 5; 70 openat -100 /data/part1 0 = 6",
               "81 openat -100 /tmp/ccZz9yXq.s 01 = 3; 81 openat -100 /run/81.lock 01 = 4;"
               "81 openat -100 /proc/33/stat 0 = 5; 81 openat -100 /data/part2 0 = 6");
    assert_table(changes("before after --report files", "opens"),
                 "name,status\n/tmp/*.s,both\n/run/#.lock,both\n/proc/#/stat,both\n"
                 "/data/part1,removed\n/data/part2,added\n");
}

static void test_other_events_and_loss(void)
{
    const char *caveats =
        shell("threadline-cli compare corpus/recorded/lost-events corpus/recorded/race 2>&1");
    assert_contains(caveats, "Recorded only after: lttng_ust");
    assert_contains(caveats, "Before: The tracer lost 85732 events");
}

static void write_graph(const char *path, int read_us, const char *other)
{
    write_file(path,
               text("# tracer: function_graph\n"
                    " 1.000000 |  0)  a-7  |             |  outer() {\n"
                    " 1.000000 |  0)  a-7  |  %d.000 us  |    read();\n"
                    " 1.000040 |  0)  a-7  |  10.000 us  |    %s();\n"
                    " 1.000100 |  0)  a-7  | 100.000 us  |  }\n",
                    read_us, other),
               -1);
}

static void test_functions(void)
{
    write_graph("before", 20, "old");
    write_graph("after", 30, "new");
    assert_table(changes("before after --report functions", "self_ns"),
                 "name,status,change\nouter,both,-10000\nread,both,10000\nold,removed,-10000\n"
                 "new,added,10000\n");
    const char *picture = shell("threadline-cli compare before after --format svg");
    assert_contains(picture, "read (kernel, 30.00 %, +50 %)");
    assert_contains(picture, "new (kernel, 10.00 %, new)");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/compare/recorded", test_recorded);
    add_case("/compare/gate", test_gate);
    add_case("/compare/against-itself", test_against_itself);
    add_case("/compare/lineage", test_lineage);
    add_case("/compare/paths", test_paths);
    add_case("/compare/other-events-and-loss", test_other_events_and_loss);
    add_case("/compare/functions", test_functions);
    return g_test_run();
}
