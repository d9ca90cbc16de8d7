/* The recorded traces against their programs' own accounts and an independent script. */
#include "support/table.h"

#define RECORDED "corpus/recorded/"

static gint64 calls_of(const char *process, const char *syscall)
{
    return sum(where(report("syscalls %s", process), "syscall", syscall), "count");
}

static void test_fork_and_exec(void)
{
    assert_report("processes " RECORDED "fork-exec --pid 195",
                  "ppid,name,names\n193,open-write,bash → open-write\n");
    g_assert_cmpint(calls_of(RECORDED "fork-exec --pid 195", "write"), ==, 100);
    const Table *programs = report("processes " RECORDED "fork-exec --pid 195 --split-exec");
    assert_table(programs, "name\nbash\nopen-write\n");
    g_assert_cmpint(sum(programs, "cpu_ns"), ==, 177000190);
}

static void test_reused_id(void)
{
    assert_report("processes " RECORDED "fork-exec --pid 5000", "name\nfirst\nsecond\n");
    assert_table(where(report("syscalls " RECORDED "fork-exec --pid 5000"), "syscall", "getpgrp"),
                 "name,count\nfirst,11\nsecond,22\n");
}

static void test_exec_from_a_thread(void)
{
    assert_report("processes " RECORDED "fork-exec --pid 5301",
                  "ppid,name,threads\n196,open-write,2\n");
    /* The thread prints a line, and then open-write makes its 100 calls. */
    g_assert_cmpint(calls_of(RECORDED "fork-exec --pid 5301", "write"), ==, 101);
    const Table *thread =
        where(report("threads " RECORDED "fork-exec --pid 5301"), "name", "open-write");
    const Table *fork = report("events " RECORDED "fork-exec --filter 'child_tid == 5302'");
    assert_table(thread, text("tid,birth_ns\n5301,%s\n", cell(fork, 0, "time_ns")));
}

static void test_odd_names(void)
{
    assert_report("processes " RECORDED "fork-exec --pid 5100 --pid 5200",
                  "pid,name\n5100,\"'=1+1,\"\"q\"\"\"\n5200,<b>a&b</b>\n");
    const char *name = cell(report("processes " RECORDED "fork-exec --pid 5300"), 0, "name");
    g_assert_true(g_str_has_prefix(name, "café ") && g_str_has_suffix(name, " x"));
    g_assert_true(g_utf8_validate(name, -1, NULL));
}

static void test_time_on_cpu(const void *name)
{
    const char *csv = file_text(text(RECORDED "%s/on-cpu.csv", (const char *)name));
    const Table *expected = table_parse(csv);
    g_autoptr(GString) tids = g_string_new(NULL);
    for (guint row = 0; row < expected->rows->len; row++)
        g_string_append_printf(tids, " --tid %s", cell(expected, row, "tid"));
    assert_table(report("threads " RECORDED "%s%s", (const char *)name, tids->str), csv);
}

static void test_contention(void)
{
    assert_report("processes " RECORDED "contention --pid 221", "threads\n43\n");
    assert_report("info " RECORDED "contention", "cpus,reader\n8,direct\n");
    /* Workers 0 and 1 pin themselves. */
    assert_report("slices " RECORDED "contention --tid 223 --sort begin_ns:desc --limit 1",
                  "cpu,name\n1,worker-0\n");
    assert_report("slices " RECORDED "contention --tid 224 --sort begin_ns:desc --limit 1",
                  "cpu,name\n3,worker-1\n");
}

static void test_daemon_outlives_its_launcher(void)
{
    const Table *family = report("processes " RECORDED "daemon-calls --pid 290 --descendants");
    assert_table(where(family, "ppid", "295"), "pid\n298\n299\n300\n301\n");
    assert_table(where(family, "pid", "301"), "name\nrecurse\n");
    g_assert_cmpint(sum(where(family, "pid", "290"), "cpu_inclusive_ns"), ==,
                    sum(family, "cpu_ns"));
}

static void test_lost_events(void)
{
    assert_report("info " RECORDED "lost-events", "events,lost_events\n21516,85732\n");
    g_assert_cmpint(sum(report("channels " RECORDED "lost-events"), "lost_events"), ==, 85732);
    const Table *losses = where(report("health " RECORDED "lost-events"), "kind", "lost-events");
    g_assert_cmpint(sum(losses, "count"), ==, 85732);
    const Table *cpu =
        report("cpus " RECORDED "lost-events --cpu %s --from %s --to %s", cell(losses, 0, "cpu"),
               cell(losses, 0, "begin_ns"), cell(losses, 0, "end_ns"));
    g_assert_cmpint(number(cpu, 0, "unknown_ns"), >, 0);
    assert_contains(
        shell("threadline-cli threads " RECORDED "lost-events --limit 1 2>&1 | tail -n 3"),
        "unknown");
}

static void test_channels_keep_their_names(void)
{
    assert_report("channels " RECORDED "channels/first", "channel,stream_id,config_position\n"
                                                         "interrupts,2,1\n"
                                                         "calls,1,2\n"
                                                         "scheduler,0,3\n");
    assert_report("channels " RECORDED "channels/second", "channel,stream_id,config_position\n"
                                                          "scheduler,2,1\n"
                                                          "calls,1,2\n"
                                                          "interrupts,0,3\n");
    assert_report("channels " RECORDED "channels/first --config " RECORDED
                  "channels/second/channels.lttng",
                  "channel,config_position\nscheduler,1\ncalls,2\ninterrupts,3\n");
    const char *count = "threadline-cli events " RECORDED "channels --format csv --filter";
    g_assert_cmpstr(shell("%s 'channel == calls' | tail -n +2 | wc -l", count), ==,
                    shell("babeltrace2 " RECORDED "channels | grep -c ' syscall_'"));
}

static void test_rules_that_matched_nothing(void)
{
    const Table *rules = report("rules " RECORDED "channels/first");
    g_assert_cmpuint(rules->rows->len, ==, 24);
    g_assert_cmpstr(cell(rules, 0, "rule"), ==, "x86_irq_vectors_local_timer_exit");
    assert_table(where(rules, "events", "0"), "rule\nsched_pi_setprio\nsched_migrate_task\n");
    assert_table(where(rules, "rule", "write"), "channel,events\ncalls,216\n");
    g_assert_cmpint(sum(rules, "events"), ==, 4613);
}

static void test_rotation(void)
{
    assert_report("info " RECORDED "rotation", "events,lost_events\n33604,0\n");
    assert_report("processes " RECORDED "rotation --pid 548", "ppid,name\n545,open-write\n");
    g_assert_cmpint(calls_of(RECORDED "rotation --pid 548", "write"), ==, 100);
    assert_report("info " RECORDED "rotation/trace/archives/*-2 " RECORDED
                  "rotation/trace/archives/*-[01]",
                  "events\n33604\n");
}

static void test_snapshot(void)
{
    const Table *late = where(report("health " RECORDED "snapshot"), "kind", "late-start");
    const Table *cpu = report("cpus " RECORDED "snapshot --cpu %s --to %s", cell(late, 0, "cpu"),
                              cell(late, 0, "end_ns"));
    g_assert_cmpint(number(cpu, 0, "unknown_ns"), ==, number(late, 0, "end_ns"));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/known/fork-and-exec", test_fork_and_exec);
    add_case("/known/reused-id", test_reused_id);
    add_case("/known/exec-from-thread", test_exec_from_a_thread);
    add_case("/known/odd-names", test_odd_names);
    static const char *const timed[] = {"contention", "daemon-calls", "fork-exec", "race",
                                        "rotation"};
    for (guint i = 0; i < G_N_ELEMENTS(timed); i++)
        add_data_case(text("/known/on-cpu/%s", timed[i]), test_time_on_cpu, timed[i]);
    add_case("/known/contention", test_contention);
    add_case("/known/daemon", test_daemon_outlives_its_launcher);
    add_case("/known/lost-events", test_lost_events);
    add_case("/known/channels", test_channels_keep_their_names);
    add_case("/known/rules", test_rules_that_matched_nothing);
    add_case("/known/rotation", test_rotation);
    add_case("/known/snapshot", test_snapshot);
    return g_test_run();
}
