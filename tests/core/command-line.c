/* Options, exit statuses and output files. */
#include "support/script.h"
#include "support/table.h"
#include "support/workload.h"

static void write_three_threads(void)
{
    write_trace("0 0 dump b:1 0 1\n"
                "0 0 dump c:2 1 1\n"
                "0 0 dump a:3:2 1 1\n"
                "0 0 switch idle 0 b:1\n"
                "0 1 switch idle 0 a:3\n"
                "1000000000 0 switch b:1 S c:2\n"
                "2000000000 1 switch a:3 S idle\n"
                "4000000000 0 switch c:2 S idle\n");
}

static void test_promised_columns(void)
{
    static const char *const promises[][2] = {
        {"info", "path format events lost_events cpus start duration_ns"},
        {"processes", "pid ppid name names birth_ns end_ns threads events syscalls cpu_ns "
                      "cpu_inclusive_ns"},
        {"threads", "tid pid name birth_ns end_ns cpu_ns user_ns syscall_ns irq_ns runnable_ns "
                    "blocked_ns unknown_ns slices preemptions migrations cpus"},
        {"cpus", "cpu busy_ns idle_ns unknown_ns irq_ns softirq_ns switches"},
        {"slices", "cpu begin_ns end_ns tid pid name"},
        {"syscalls", "pid birth_ns name syscall count errors total_ns max_ns"},
        {"event-types", "event count"},
        {"events", "time_ns cpu channel tid pid comm event fields"},
        {"channels", "path channel stream_id events lost_events config_position"},
        {"health", "kind severity cpu begin_ns end_ns count message"},
        {"statistics", "depth name cpu_ns"},
    };
    write_three_threads();
    for (guint i = 0; i < G_N_ELEMENTS(promises); i++) {
        const Table *table = report("%s trace", promises[i][0]);
        for (char **column = split(promises[i][1], " "); *column; column++)
            if (!g_strv_contains((const char *const *)table->columns, *column))
                fail("%s has no column %s", promises[i][0], *column);
    }
}

static void test_times(void)
{
    static const char *const ranges[] = {"--from 0.5s --to 1.5s", "--from 500ms --to 1500000us",
                                         "--from 500000000 --to 1500000000",
                                         "--from @5.5 --to @6.500000000"};
    write_three_threads();
    for (guint i = 0; i < G_N_ELEMENTS(ranges); i++)
        assert_report(text("threads trace %s", ranges[i]),
                      "tid,cpu_ns\n1,500000000\n2,500000000\n3,1000000000\n");
    assert_report("events trace --from 1s --to 2s", "time_ns\n1000000000\n");
    assert_report("events trace --from 3s", "time_ns\n4000000000\n");
}

static void test_ids(void)
{
    write_three_threads();
    assert_report("threads trace --pid 2", "tid\n2\n3\n");
    assert_report("threads trace --tid 1 --tid 3", "tid\n1\n3\n");
    assert_report("threads trace --pid 1 --descendants", "tid\n1\n2\n3\n");
    assert_report("slices trace --cpu 0", "tid\n1\n2\n");
    assert_report("cpus trace --cpu 1", "cpu\n1\n");
}

static void test_order(void)
{
    write_three_threads();
    assert_report("threads trace --sort cpu_ns", "tid\n2\n3\n1\n");
    assert_report("threads trace --sort cpu_ns:asc --limit 2", "tid\n1\n3\n");
    assert_report("threads trace --sort name", "tid\n3\n1\n2\n");
    assert_report("threads trace --sort tid:desc", "tid\n3\n2\n1\n");
    assert_report("threads trace --limit 0", "tid\n");
}

static void test_limit_over_many_rows(void)
{
    gint64 end = workload_write("trace", (Workload){.cpus = 2, .threads = 8, .events = 50000});
    assert_report("events trace --sort time_ns:desc --limit 1",
                  text("time_ns\n%" G_GINT64_FORMAT "\n", end));
    g_assert_cmpuint(report("events trace --limit 20000")->rows->len, ==, 20000);
}

static void test_wrong_usage(void)
{
    static const char *const mistakes[][2] = {
        {"", "REPORT"},
        {"nonsense trace", "nonsense"},
        {"threads", "race"},
        {"threads trace --nonsense", "nonsense"},
        {"threads trace --format nonsense", "nonsense"},
        {"threads trace --sort nonsense", "nonsense"},
        {"threads trace --from nonsense", "nonsense"},
        {"threads trace --pid nonsense", "nonsense"},
        {"threads trace --reader nonsense", "nonsense"},
        {"threads trace --offset nonsense=1s", "nonsense"},
        {"threads trace --limit -1", "limit"},
        {"threads trace --from 2s --to 1s", "--from"},
        {"timeline trace --view nonsense -o a.png", "nonsense"},
        {"timeline trace --width 0 -o a.png", "width"},
    };
    write_three_threads();
    for (guint i = 0; i < G_N_ELEMENTS(mistakes); i++)
        assert_refused(mistakes[i][0], 2, mistakes[i][1]);
    assert_contains(shell("threadline-cli --help"), "processes");
}

static void test_unreadable_input(void)
{
    shell("mkdir hollow && echo hello >letter.txt && mkfifo pipe");
    assert_refused("info absent", 1, "absent");
    assert_refused("info hollow", 1, "hollow");
    assert_refused("info letter.txt", 1, "letter.txt");
    assert_refused("info pipe", 1, "pipe");
    assert_refused("functions pipe", 1, "pipe"); /* which also looks for symbols meanwhile */
    write_three_threads();
    assert_refused("rules trace --config letter.txt", 1, "letter.txt");
}

static void test_no_progress_in_a_pipe(void)
{
    write_three_threads();
    Outcome outcome = try_shell("threadline-cli info trace --format csv");
    g_assert_cmpint(outcome.status, ==, 0);
    g_assert_cmpstr(outcome.err, ==, "");
}

static void test_format_follows_the_ending(void)
{
    static const char *const formats[] = {"csv", "tsv", "json", "html"};
    write_three_threads();
    for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_assert_cmpstr(shell("threadline-cli threads trace -o out.%s", formats[i]), ==, "");
        assert_same_text(formats[i], file_text(text("out.%s", formats[i])),
                         shell("threadline-cli threads trace --format %s", formats[i]));
    }
}

static void test_output_is_whole_or_absent(void)
{
    workload_write("trace", (Workload){.cpus = 2, .threads = 8, .events = 5000});
    shell("mkdir out && echo old >out/kept.csv && threadline-cli info trace");
    Outcome full = try_shell("ulimit -f 16; threadline-cli events trace -o out/kept.csv");
    g_assert_cmpint(full.status, ==, 1);
    assert_contains(full.err, "kept.csv");
    assert_refused("events trace --filter '(' -o out/kept.csv", 2, "column");
    assert_refused("events absent -o out/new.csv", 1, "absent");
    g_assert_cmpstr(shell("ls -A out && cat out/kept.csv"), ==, "kept.csv\nold\n");

    assert_refused("events trace -o nowhere/new.csv", 1, "nowhere");
    g_assert_cmpint(try_shell("threadline-cli events trace >/dev/full").status, ==, 1);
}

static void test_output_never_replaces_the_trace(void)
{
    write_three_threads();
    const char *before = shell("ln -s trace link && cksum trace/*");
    static const char *const targets[] = {"trace/metadata", "trace/new.csv", "link/kernel_0"};
    for (guint i = 0; i < G_N_ELEMENTS(targets); i++)
        g_assert_cmpint(try_shell("threadline-cli threads trace -o %s", targets[i]).status, !=, 0);
    g_assert_cmpstr(shell("cksum trace/*"), ==, before);
}

static void test_advice_for_missing_events(void)
{
    write_trace("0 0 tick\n"
                "9 0 tick\n");
    const char *advice = shell("threadline-cli threads trace 2>&1");
    assert_contains(advice, "sched_switch");
    assert_contains(advice, "lttng enable-event");
    assert_contains(shell("threadline-cli syscalls trace 2>&1"), "--syscall");
    g_assert_cmpuint(where(report("health trace"), "kind", "missing-events")->rows->len, >, 0);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/command-line/columns", test_promised_columns);
    add_case("/command-line/times", test_times);
    add_case("/command-line/ids", test_ids);
    add_case("/command-line/order", test_order);
    add_case("/command-line/limit", test_limit_over_many_rows);
    add_case("/command-line/wrong-usage", test_wrong_usage);
    add_case("/command-line/unreadable-input", test_unreadable_input);
    add_case("/command-line/no-progress", test_no_progress_in_a_pipe);
    add_case("/command-line/format-by-ending", test_format_follows_the_ending);
    add_case("/command-line/whole-output", test_output_is_whole_or_absent);
    add_case("/command-line/trace-is-safe", test_output_never_replaces_the_trace);
    add_case("/command-line/advice", test_advice_for_missing_events);
    return g_test_run();
}
