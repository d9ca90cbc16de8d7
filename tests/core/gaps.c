/* Waits and calls that must not be stretched over what was not recorded, and the notes that say so.
 */
#include "support/perf-script.h"
#include "support/script.h"
#include "support/table.h"

#define RECORDED "corpus/recorded/"
#define WAIT "syscall_entry_futex op=128 val=2 uaddr="
#define RETURN "syscall_exit_futex ret=0\n"
#define IN "lttng_ust_cyg_profile:func_entry addr="

static void assert_warned(const char *arguments, const char *message)
{
    Outcome outcome = try_shell("threadline-cli %s --format csv", arguments);
    g_assert_cmpint(outcome.status, ==, 0);
    assert_contains(outcome.err, message);
}

static void test_woken_twice(void)
{
    write_trace("0 0 switch a:1 S b:2\n10 0 waking a:1\n900000 0 waking a:1\n900030 0 switch b:2 S "
                "a:1\n900040 0 end\n");
    assert_report("threads trace --tid 1",
                  "blocked_ns,unknown_ns,runnable_ns,cpu_ns\n10,899990,30,10\n");
    assert_table(where(report("health trace"), "kind", "contradiction"),
                 "begin_ns,end_ns\n10,900000\n");
}

/* Thread 1 visits CPU 5, thread 2 is pulled there unseen, and thread 3 stays on CPU 0. */
static void test_missing_cpu(void)
{
    write_trace("0 0 switch a:1 S b:2\n"
                "10 0 sched_wakeup comm=a tid=1 prio=20 target_cpu=5\n"
                "20 0 switch b:2 R c:3\n"
                "30 0 switch c:3 S idle\n"
                "9000000 0 sched_wakeup comm=c tid=3 prio=20 target_cpu=0\n"
                "9000007 0 switch idle 0 c:3\n"
                "9000010 0 switch c:3 S b:2\n"
                "9000020 0 switch b:2 S a:1\n");
    assert_report("latency trace", "tid,latency_ns\n3,7\n");
    assert_report("threads trace",
                  "tid,runnable_ns,unknown_ns\n1,0,9000020\n2,0,8999990\n3,7,20\n");
    assert_contains(cell(where(report("health trace"), "kind", "missing-cpu"), 0, "message"),
                    "CPU 5");
}

static void test_call_over_first_switch(void)
{
    write_file("trace.txt",
               "# tracer: nop\n"
               "a-7 [000] 1.000000: sys_enter: NR 0 (0, 0, 0, 0, 0, 0)\n"
               "a-7 [000] 1.000002: sched_switch: a:7 [120] S ==> swapper/0:0 [120]\n"
               "<idle>-0 [000] 1.000005: sched_switch: swapper/0:0 [120] R ==> a:7 [120]\n"
               "a-7 [000] 1.000006: sys_exit: NR 0 = -2\n",
               -1);
    assert_report("syscalls trace.txt --arch x86_64 --pid 7",
                  "syscall,count,errors,total_ns\nread,1,1,6000\n");
}

static void test_recordings_far_apart(void)
{
    write_trace_of("early", (Machine){.host = "one"},
                   "0 0 switch idle 0 a:1\n10 0 " IN "1\n20 0 " WAIT "16\n50 0 end\n");
    write_trace_of("late", (Machine){.host = "two"}, "9000 0 switch idle 0 b:2\n9100 0 end\n");
    assert_report("functions early late", "inclusive_ns,partial\n40,partial\n");
    assert_report("locks early late", "unfinished,unfinished_ns\n1,30\n");
    assert_contains(cell(where(report("health early late"), "kind", "clocks-apart"), 0, "message"),
                    "late=-9000");
    g_assert_cmpuint(
        where(report("health early late --offset late=-9000"), "kind", "clocks-apart")->rows->len,
        ==, 0);
}

static void test_choosing_waits(void)
{
    write_trace("0 0 dump a:1:1 0 5\n0 0 switch idle 0 a:1\n10 0 " WAIT "16\n13 0 " RETURN
                "20 0 " WAIT "32\n25 0 " RETURN
                "30 0 switch a:1 0 idle\n31 1 switch idle 0 a:1\n40 1 " WAIT "16\n47 1 " RETURN);
    assert_report("locks trace --filter 'uaddr == 16'", "address,waits,wait_ns\n0x10,2,10\n");
    assert_table(where(report("statistics trace"), "kind", "process"),
                 "syscalls,errors,total_ns,max_ns\n3,0,15,7\n");
    assert_contains(cell(report("events trace --filter 'uaddr == 32'"), 0, "fields"), "uaddr=0x20");
    assert_report("locks trace --cpu 1", "address,waits,wait_ns\n0x10,1,7\n");
    assert_report("locks trace --cpu 0 --from 22", "address,wait_ns\n0x20,3\n");
}

static void test_options_that_do_little(void)
{
    write_trace("0 0 switch idle 0 a:1\n10 0 switch a:1 S idle\n");
    assert_warned("cpus trace --tid 1", "does not narrow");
    assert_warned("latency trace --filter a", "does not narrow");
    assert_warned("threads trace --cpu 0", "all their time counts");
    assert_warned("threads trace --tid 9", "No thread");
    assert_warned("cpus trace --cpu 9", "no such CPU");
    assert_warned("cpus trace --from 1s", "outside the trace");
    assert_warned("threads trace --pid 1 --descendants", "no fork events");
    assert_same_text("warnings",
                     try_shell("threadline-cli slices trace --cpu 0 --tid 1 --format csv").err, "");
    write_perf("perf.data", (PerfLayout){0},
               "0 0 7 sample 1 user 0x10\n1 0 7 fork 8\n2 0 8 sample 1 user 0x10\n");
    assert_lacks(try_shell("threadline-cli processes perf.data --pid 7 --descendants").err,
                 "no fork events");
    assert_refused("cpus trace -o sheet.xlsx", 2, ".csv");
}

/* Each wait is from the thread's last sched_waking to its next sched_switch, as perf script prints
 * them. */
static void test_start_of_perf(void)
{
    assert_report("latency " RECORDED "kernel-locks/perf.data --tid 182", "latency_ns\n202272\n");
    const Table *waits =
        report("latency " RECORDED "perf-sched/perf.data --tid 52 --from 885ms --to 886ms");
    assert_table(waits, "latency_ns\n91025\n");
}

static void test_snapshot_waits(void)
{
    const Table *calls = where(report("syscalls " RECORDED "snapshot"), "syscall", "futex");
    const Table *locks = report("locks " RECORDED "snapshot");
    g_assert_cmpint(sum(locks, "wait_ns"), >, 0);
    g_assert_cmpint(sum(locks, "wait_ns"), <=, sum(calls, "total_ns"));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/gaps/woken-twice", test_woken_twice);
    add_case("/gaps/missing-cpu", test_missing_cpu);
    add_case("/gaps/call-over-first-switch", test_call_over_first_switch);
    add_case("/gaps/recordings-far-apart", test_recordings_far_apart);
    add_case("/gaps/choosing-waits", test_choosing_waits);
    add_case("/gaps/options-that-do-little", test_options_that_do_little);
    add_case("/gaps/start-of-perf", test_start_of_perf);
    add_case("/gaps/snapshot-waits", test_snapshot_waits);
    return g_test_run();
}
