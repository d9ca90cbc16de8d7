/* The states of threads and CPUs, in each tracer's dialect and across loss. */
#include "load/load.h"
#include "support/script.h"
#include "support/table.h"

static void test_each_cpu_has_its_own_idle_task(void)
{
    write_trace("0 0 switch idle 0 a:1\n"
                "0 1 switch idle 0 b:2\n"
                "10 0 switch a:1 S idle\n"
                "20 1 switch b:2 S idle\n"
                "50 0 switch idle 0 b:2\n"
                "100 1 end\n");
    assert_report("cpus trace", "cpu,busy_ns,idle_ns,unknown_ns,switches\n"
                                "0,60,40,0,3\n"
                                "1,20,80,0,2\n");
    assert_report("threads trace", "tid,cpu_ns,migrations,cpus\n1,10,0,0\n2,70,1,0 1\n");
    g_assert_cmpuint(where(report("health trace"), "kind", "contradiction")->rows->len, ==, 0);
}

static void test_waking_before_the_switch_out(void)
{
    write_trace("0 0 switch idle 0 a:1\n"
                "0 1 switch idle 0 b:2\n"
                "10 1 waking a:1\n"
                "11 0 switch a:1 S idle\n"
                "12 0 wakeup a:1\n"
                "50 0 switch idle 0 a:1\n"
                "60 0 end\n");
    assert_report("threads trace --tid 1", "cpu_ns,runnable_ns,blocked_ns\n21,39,0\n");
}

static void test_a_mention_is_not_a_cpu(void)
{
    write_trace("0 0 switch a:1 S idle\n"
                "0 1 switch idle 0 b:2\n"
                "10 1 waking a:1\n"
                "15 1 wakeup a:1\n"
                "30 0 switch idle 0 a:1\n"
                "40 0 switch a:1 S idle\n");
    assert_report("threads trace --tid 1", "cpus,cpu_ns,runnable_ns,blocked_ns\n0,10,20,10\n");
    assert_report("slices trace --tid 1", "cpu,begin_ns,end_ns\n0,30,40\n");
}

typedef struct {
    const char *name;
    Machine machine;
    int preempted, dead, idle;
} Dialect;

static const Dialect dialects[] = {
    {"linux-3.0", {.kernel = "3.0.0", .lttng = "2.0.5"}, 0, 64, 2},
    {"linux-3.6", {.kernel = "3.6.11", .lttng = "2.1.0"}, 512, 64, 2},
    {"linux-3.14", {.kernel = "3.14.0", .lttng = "2.5.0"}, 1024, 64, 2},
    {"linux-4.4", {.kernel = "4.4.0", .lttng = "2.8.0"}, 2048, 64, 1026},
    {"linux-4.9", {.kernel = "4.9.0", .lttng = "2.9.0"}, 4096, 64, 1026},
    {"raw-lttng-2.9", {.kernel = "4.15.0", .lttng = "2.9.14"}, 4096, 128, 1026},
    {"raw-lttng-2.10", {.kernel = "4.15.0", .lttng = "2.10.11"}, 4096, 128, 1026},
    {"fixed-lttng-2.9", {.kernel = "4.15.0", .lttng = "2.9.15"}, 256, 16, 128},
    {"fixed-lttng-2.10", {.kernel = "4.15.0", .lttng = "2.10.12"}, 256, 16, 128},
    {"zombie", {0}, 256, 32, 128},
    {"32-bit", {.narrow = TRUE}, 256, 16, 128},
    {"big-endian", {.big_endian = TRUE}, 256, 16, 128},
    {"32-bit-big-endian", {.narrow = TRUE, .big_endian = TRUE}, 256, 16, 128},
    {"lttng-2.14", {.lttng = "2.14.0", .metadata = PLAIN}, 256, 16, 128},
    {"lttng-2.15", {.lttng = "2.15.0", .metadata = PLAIN, .ctf2 = TRUE}, 256, 16, 128},
};

static void test_dialect(const void *data)
{
    const Dialect *dialect = data;
    write_trace_of("trace", dialect->machine,
                   text("0 0 switch idle 0 a:1\n"
                        "10 0 switch a:1 %d b:2\n"
                        "30 0 switch b:2 1 c:3\n"
                        "60 0 switch c:3 2 a:1\n"
                        "65 0 exit a:1\n"
                        "70 0 switch a:1 %d kworker:4\n"
                        "75 0 switch kworker:4 %d d:5\n"
                        "80 0 switch d:5 4 idle\n"
                        "90 0 wakeup b:2\n"
                        "100 0 end\n",
                        dialect->preempted, dialect->dead, dialect->idle));
    assert_report("threads trace", "tid,end_ns,cpu_ns,runnable_ns,blocked_ns,preemptions\n"
                                   "1,70,20,50,0,1\n"
                                   "2,,20,10,60,0\n"
                                   "3,,30,0,40,0\n"
                                   "4,,5,0,25,0\n"
                                   "5,,5,0,20,0\n");
}

/* 64 meant dead before Linux 4.14. */
static void test_parked_is_not_dead(void)
{
    write_trace("0 0 switch idle 0 cpuhp:9\n"
                "10 0 switch cpuhp:9 64 idle\n"
                "50 0 end\n");
    assert_report("threads trace", "tid,end_ns,blocked_ns\n9,,40\n");
}

static void test_old_lttng_names(void)
{
    write_trace_of("trace", (Machine){.kernel = "3.6.11", .lttng = "2.1.0"},
                   "0 0 dump a:1 0 1\n"
                   "0 0 switch idle 0 a:1\n"
                   "10 0 sys_read fd=3\n"
                   "20 0 exit_syscall ret=-11\n"
                   "30 0 compat_sys_write fd=3\n"
                   "35 0 exit_syscall ret=1\n"
                   "40 0 softirq_entry vec=1\n"
                   "47 0 softirq_exit vec=1\n"
                   "50 0 switch a:1 S idle\n");
    assert_report("syscalls trace", "syscall,count,errors,total_ns\nread,1,1,10\nwrite,1,0,5\n");
    assert_report("cpus trace", "busy_ns,softirq_ns\n50,7\n");
}

static void test_numbered_system_calls(void)
{
    write_trace("0 0 switch idle 0 a:1\n"
                "10 0 syscall_entry_unknown id=435\n"
                "20 0 syscall_exit_unknown id=435 ret=0\n"
                "30 0 end\n");
    assert_report("syscalls trace", "syscall,count,total_ns\nclone3,1,10\n");
}

static void test_raised_softirq_is_not_running(void)
{
    write_trace("0 0 switch idle 0 a:1\n"
                "10 0 raise 1\n"
                "20 0 softirq 1\n"
                "30 0 softirq_done 1\n"
                "50 0 end\n");
    assert_report("cpus trace", "busy_ns,irq_ns,softirq_ns\n50,,10\n");
}

static void test_interrupts_nest(void)
{
    write_trace("0 0 switch idle 0 a:1\n"
                "0 0 leave read 0\n"
                "10 0 enter read\n"
                "20 0 softirq 3\n"
                "25 0 irq 11\n"
                "28 0 irq_done 11\n"
                "40 0 softirq_done 3\n"
                "45 0 leave read 1\n"
                "50 0 x86_irq_vectors_local_timer_entry vector=236\n"
                "54 0 x86_irq_vectors_local_timer_exit vector=236\n"
                "60 0 switch a:1 S idle\n");
    assert_report("cpus trace", "busy_ns,irq_ns,softirq_ns\n60,7,17\n");
    assert_report("threads trace", "cpu_ns,user_ns,syscall_ns,irq_ns\n60,21,15,24\n");
}

static void test_running_is_just_running_without_system_calls(void)
{
    write_trace("0 0 switch idle 0 a:1\n"
                "10 0 switch a:1 S idle\n");
    assert_report("threads trace", "cpu_ns,user_ns,syscall_ns\n10,,\n");
}

/* The system call of the thread that the first CPU runs, which is what its bar is labelled with. */
static const char *call_on_cpu(const TlTrace *trace, gint64 time)
{
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, TL_AT(trace->tracks, TlTrack, 0), trace->file,
                         trace->start + time);
    tl_track_cursor_init(&cursor, &tl_trace_thread(trace, cursor.change.subject)->track,
                         trace->file, trace->start + time);
    g_assert_cmpint(cursor.change.state, ==, TL_THREAD_SYSCALL);
    return tl_trace_class(trace, cursor.change.subject)->detail;
}

static void test_call_changes_at_the_switch(void)
{
    write_trace("0 0 switch idle 0 b:2\n"
                "5 0 enter poll\n"
                "10 0 switch b:2 S a:1\n"
                "20 0 enter read\n"
                "30 0 switch a:1 S b:2\n"
                "40 0 leave poll 1\n"
                "50 0 end\n");
    assert_report("threads trace", "tid,syscall_ns,blocked_ns\n1,10,20\n2,15,20\n");
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){.no_cache = TRUE}, NULL, NULL);
    g_assert_cmpstr(call_on_cpu(trace, 29), ==, "read");
    g_assert_cmpstr(call_on_cpu(trace, 30), ==, "poll");
}

static void test_exit_among_lost_events(void)
{
    write_trace("0 0 switch idle 0 a:1\n"
                "0 1 switch idle 0 b:2\n"
                "5 1 switch b:2 S c:3\n"
                "10 0 enter read\n"
                "20 0 lose 60 7\n"
                "70 0 switch idle 0 a:1\n"
                "80 0 enter write\n"
                "85 0 leave write 1\n"
                "100 0 switch a:1 S idle\n");
    assert_report("threads trace --tid 1", "cpu_ns,syscall_ns,unknown_ns\n50,15,50\n");
    assert_report("threads trace --tid 2 --to 60", "cpu_ns,blocked_ns,unknown_ns\n5,15,40\n");
    assert_report("cpus trace", "cpu,busy_ns,unknown_ns\n0,50,50\n1,100,0\n");
    assert_report("syscalls trace", "syscall,count,total_ns\nread,1,0\nwrite,1,5\n");
    assert_report("info trace", "events,lost_events\n8,7\n");
    assert_table(where(report("health trace"), "kind", "lost-events"),
                 "cpu,begin_ns,end_ns,count\n0,20,60,7\n");
}

static void test_asleep_over_both_ends(void)
{
    write_trace("0 0 switch idle 0 lttng:30\n"
                "10 0 dump sleeper:7 1 5\n"
                "100 0 end\n");
    const Table *sleeper = report("threads trace --tid 7");
    g_assert_cmpint(number(sleeper, 0, "blocked_ns"), >=, 90);
    g_assert_cmpint(number(sleeper, 0, "blocked_ns") + number(sleeper, 0, "unknown_ns"), ==, 100);
}

static void test_cpu_is_unknown_before_its_first_switch(void)
{
    write_trace("0 0 switch idle 0 a:1\n"
                "40 1 switch b:2 S idle\n"
                "100 0 end\n");
    assert_report("cpus trace --cpu 1", "busy_ns,idle_ns,unknown_ns\n0,60,40\n");
}

static void test_thread_on_two_cpus_is_a_contradiction(void)
{
    write_trace("0 0 switch idle 0 a:1\n"
                "0 1 switch b:2 S idle\n"
                "30 1 switch idle 0 a:1\n"
                "100 1 switch a:1 S idle\n");
    g_assert_cmpint(sum(report("threads trace --tid 1"), "cpu_ns"), <=, 100);
    g_assert_cmpint(sum(report("cpus trace --cpu 0"), "unknown_ns"), >=, 70);
    g_assert_cmpuint(where(report("health trace"), "kind", "contradiction")->rows->len, >, 0);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/scheduler/idle-tasks", test_each_cpu_has_its_own_idle_task);
    add_case("/scheduler/early-waking", test_waking_before_the_switch_out);
    add_case("/scheduler/mention", test_a_mention_is_not_a_cpu);
    for (guint i = 0; i < G_N_ELEMENTS(dialects); i++)
        add_data_case(text("/scheduler/dialect/%s", dialects[i].name), test_dialect, &dialects[i]);
    add_case("/scheduler/parked", test_parked_is_not_dead);
    add_case("/scheduler/old-names", test_old_lttng_names);
    add_case("/scheduler/numbered-calls", test_numbered_system_calls);
    add_case("/scheduler/raised-softirq", test_raised_softirq_is_not_running);
    add_case("/scheduler/nested-interrupts", test_interrupts_nest);
    add_case("/scheduler/no-system-calls", test_running_is_just_running_without_system_calls);
    add_case("/scheduler/call-at-switch", test_call_changes_at_the_switch);
    add_case("/scheduler/loss", test_exit_among_lost_events);
    add_case("/scheduler/asleep-throughout", test_asleep_over_both_ends);
    add_case("/scheduler/first-switch", test_cpu_is_unknown_before_its_first_switch);
    add_case("/scheduler/contradiction", test_thread_on_two_cpus_is_a_contradiction);
    return g_test_run();
}
