/* Findings on the recordings with a planted fault, on healthy ones, and at their thresholds. */
#include "support/script.h"
#include "support/table.h"

#define RECORDED "corpus/recorded/"

/* The finding of @kind among the first three. */
static const Table *leading(const char *arguments, const char *kind)
{
    const Table *found = where(report("findings %s --limit 3", arguments), "kind", kind);
    g_assert_cmpuint(found->rows->len, >, 0);
    return found;
}

static const Table *evidence_of(const Table *finding)
{
    return table_parse(shell("%s --format csv", cell(finding, 0, "command")));
}

static void test_contention(void)
{
    const Table *finding = leading(RECORDED "contention", "contention");
    assert_contains(cell(finding, 0, "message"), "42 threads of contention waited 45.20 s");
    assert_contains(cell(finding, 0, "message"), "0x55b55e2b00a0, 298 times");
    g_assert_cmpint(number(evidence_of(finding), 0, "wait_ns"), ==, 45204023560);
}

static void test_race_and_deadlock(void)
{
    const Table *race = leading(RECORDED "race", "race");
    assert_table(race, "severity,pid,tid\nerror,522,525\n");
    assert_contains(cell(race, 0, "message"), "careless 525 was in “update” with no lock 50 times");
    g_assert_cmpuint(evidence_of(race)->rows->len, ==, 50);
    assert_table(evidence_of(leading(RECORDED "race", "deadlock")), "tid\n531\n532\n");
}

static void test_race_on_a_file(void)
{
    const Table *finding = leading(RECORDED "file-races/make-lucky", "file-race");
    assert_contains(cell(finding, 0, "message"), "config.h was used by sh 198");
    assert_table(evidence_of(finding), "pid_a,pid_b\n198,203\n");
    /* Two programs start at once there, and their tracing library races by design. */
    g_assert_cmpuint(
        where(report("findings " RECORDED "container"), "kind", "file-race")->rows->len, ==, 0);
}

static void test_slow_frame(void)
{
    const Table *finding = leading(RECORDED "frames/trace.dat", "slow-span");
    g_assert_cmpuint(finding->rows->len, ==, 1);
    assert_contains(cell(finding, 0, "message"), "“frame”");
    assert_contains(cell(finding, 0, "message"), "in “paint”, waiting for loader 242 in “decode”");
    /* The program made frames 17 and 41 slow. */
    assert_contains(cell(finding, 0, "message"), ". 1 more took at least 10 times the median.");
    g_assert_cmpstr(cell(evidence_of(finding), 0, "span"), ==, "decode");
}

static void test_two_hosts(void)
{
    assert_contains(cell(leading(RECORDED "two-hosts", "clocks"), 0, "message"),
                    "server is 90.03 s ahead");
    leading(RECORDED "two-hosts", "slow-io");
    const Table *read = leading(RECORDED "two-hosts --sync", "slow-io");
    g_assert_cmpint(number(read, 0, "end_ns") - number(read, 0, "begin_ns"), ==, 505449210);
    const Table *causes = evidence_of(read);
    g_assert_cmpstr(cell(causes, 0, "host"), ==, "server");
    g_assert_cmpint(number(causes, 0, "duration_ns"), >=, 495000000);
    g_assert_cmpuint(report("findings " RECORDED "two-hosts --sync")->rows->len, ==, 1);
}

static void test_hot_function(void)
{
    const Table *finding = leading(RECORDED "perf-daemon/perf.data", "hot-function");
    assert_contains(cell(finding, 0, "message"), "f_child of forkd takes 68 %");
    assert_contains(cell(finding, 0, "message"), "1367 samples, all on line 11 of forkd.c");
    assert_table(where(evidence_of(finding), "line", "11"), "self_samples\n1367\n");
}

static void test_lost_events(void)
{
    assert_contains(cell(leading(RECORDED "lost-events", "lost-events"), 0, "message"),
                    "lost 85732 events and kept 21516");
}

static void test_healthy(void)
{
    static const char *const traces[] = {"runs/good", "runs/good-again", "file-races/make-fixed",
                                         "io", "all-events"};
    for (guint i = 0; i < G_N_ELEMENTS(traces); i++)
        g_assert_cmpuint(report("findings " RECORDED "%s", traces[i])->rows->len, ==, 0);
    assert_contains(shell("threadline-cli findings " RECORDED "io"), "Nothing stands out");
}

static void test_scope(void)
{
    const Table *findings = report("findings " RECORDED "race --pid 520");
    assert_table(findings, "kind\ndeadlock\n");
    assert_contains(cell(findings, 0, "command"), " --pid 520");
    assert_table(report("findings " RECORDED "race --to 2s"), "kind\nrace\n");
}

/* Twenty spans of 1 ms, and one of @longest_ms. */
static void write_spans(const char *path, const char *name, int longest_ms)
{
    g_autoptr(GString) json = g_string_new("[");
    for (int i = 0; i <= 20; i++)
        g_string_append_printf(
            json, "%s{\"ph\":\"X\",\"pid\":1,\"tid\":2,\"name\":\"%s\",\"ts\":%d,\"dur\":%d}",
            i ? "," : "", name, i * 100000, i == 7 ? longest_ms * 1000 : 1000);
    write_file(path, g_string_append_c(json, ']')->str, -1);
}

static void test_outlier_threshold(void)
{
    write_spans("even.json", "step", 10);
    g_assert_cmpuint(report("findings even.json")->rows->len, ==, 0);
    write_spans("uneven.json", "step", 11);
    assert_table(report("findings uneven.json"),
                 "kind,begin_ns,end_ns\nslow-span,700000000,711000000\n");
}

static void test_command_is_quoted(void)
{
    write_spans("-a b.json", "it's $(touch made)", 50);
    const Table *slowest = evidence_of(report("findings './-a b.json'"));
    g_assert_cmpstr(cell(slowest, 0, "name"), ==, "it's $(touch made)");
    g_assert_cmpint(number(slowest, 0, "duration_ns"), ==, 50000000);
    g_assert_false(g_file_test("made", G_FILE_TEST_EXISTS));
}

/* Thread 20 is woken at 1 s, and 10 keeps the CPU for @wait_ms more. */
static const Table *findings_of_wait(int wait_ms)
{
    write_file("wait.txt",
               text("<idle>-0 [000] d... 0.900000: sched_switch: prev_comm=swapper/0 prev_pid=0 "
                    "prev_prio=120 prev_state=R ==> next_comm=hog next_pid=10 next_prio=120\n"
                    "hog-10 [000] d... 1.000000: sched_wakeup: comm=late pid=20 prio=120 "
                    "target_cpu=000\n"
                    "hog-10 [000] d... 1.%03d000: sched_switch: prev_comm=hog prev_pid=10 "
                    "prev_prio=120 prev_state=S ==> next_comm=late next_pid=20 next_prio=120\n",
                    wait_ms),
               -1);
    return report("findings wait.txt --no-cache");
}

static void test_wait_for_cpu(void)
{
    g_assert_cmpuint(findings_of_wait(49)->rows->len, ==, 0);
    g_assert_cmpstr(cell(findings_of_wait(50), 0, "message"), ==,
                    "late 20 was runnable for 50.00 ms before it got CPU 0, where hog 10 ran for "
                    "50.00 ms.");
}

/* high 2 waits for a futex that low 1 holds, which middle 3 keeps off the CPU for 7 ms. */
static void test_inversion(void)
{
    write_trace(
        "0 0 dump low:1:1 0 5\n0 0 dump high:2:1 0 5\n"
        "0 0 switch idle 0 low:1\n0 1 switch idle 0 high:2\n"
        "1000000 0 switch low:1 R middle:3\n"
        "2000000 1 syscall_entry_futex op=128 val=2 uaddr=16\n"
        "2100000 1 sched_switch prev_comm=high prev_tid=2 prev_prio=-50 prev_state=1 "
        "next_comm=swapper next_tid=0 next_prio=20\n"
        "9000000 0 switch middle:3 S low:1\n"
        "9100000 0 syscall_entry_futex op=129 val=1 uaddr=16\n9200000 0 waking high:2\n"
        "9300000 0 leave futex 0\n9400000 1 switch idle 0 high:2\n9500000 1 leave futex 0\n");
    g_assert_cmpstr(cell(leading("trace", "inversion"), 0, "message"), ==,
                    "high 2 waited for the lock 0x10 while its less urgent holder, low 1 "
                    "(inferred), was kept off the CPU for 7.000 ms.");
}

static void test_slow_file(void)
{
    write_trace("0 0 dump app:7:7 0 5\n0 0 switch idle 0 app:7\n"
                "10 0 syscall_entry_openat dfd=-100 filename=/data/log flags=0 mode=0\n"
                "20 0 leave openat 3\n"
                "30 0 syscall_entry_openat dfd=-100 filename=/dev/tty flags=0 mode=0\n"
                "40 0 leave openat 4\n"
                "1000 0 syscall_entry_read fd=3 count=9\n150001000 0 leave read 9\n"
                "200000000 0 syscall_entry_read fd=4 count=9\n900000000 0 leave read 1\n");
    assert_table(report("findings trace"),
                 "message\napp 7 spent 150.0 ms in one call on “/data/log”.\n");
}

static void test_slow_disk(void)
{
    write_file("disk.txt",
               "dd-10 [000] .... 1.000000: block_rq_issue: 8,0 W 4096 () 64 + 8 [dd]\n"
               "<idle>-0 [000] .... 1.250000: block_rq_complete: 8,0 W () 64 + 8 [0]\n",
               -1);
    assert_contains(cell(leading("disk.txt", "slow-disk"), 0, "message"), "took 250.0 ms");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/findings/contention", test_contention);
    add_case("/findings/race-and-deadlock", test_race_and_deadlock);
    add_case("/findings/race-on-a-file", test_race_on_a_file);
    add_case("/findings/slow-frame", test_slow_frame);
    add_case("/findings/two-hosts", test_two_hosts);
    add_case("/findings/hot-function", test_hot_function);
    add_case("/findings/lost-events", test_lost_events);
    add_case("/findings/healthy", test_healthy);
    add_case("/findings/scope", test_scope);
    add_case("/findings/outlier-threshold", test_outlier_threshold);
    add_case("/findings/command-is-quoted", test_command_is_quoted);
    add_case("/findings/wait-for-cpu", test_wait_for_cpu);
    add_case("/findings/inversion", test_inversion);
    add_case("/findings/slow-file", test_slow_file);
    add_case("/findings/slow-disk", test_slow_disk);
    return g_test_run();
}
