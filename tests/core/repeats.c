/* An event that several channels record happened once. */
#include "support/script.h"
#include "support/table.h"

/* The writer has one channel, which is named by its files. */
static void write_channels(const char *first, const char *second)
{
    write_trace_of("trace/first", (Machine){0}, first);
    write_trace_of("trace/second", (Machine){0}, second);
    shell("cd trace/second && for file in kernel_*; do mv $file second_${file#kernel_}; done");
}

static guint contradictions(const char *path)
{
    return where(report("health %s", path), "kind", "contradiction")->rows->len;
}

static void test_switches_and_calls(void)
{
    write_channels("0 0 switch idle 0 cat:7\n"
                   "10 0 enter read\n"
                   "20 0 leave read 1\n"
                   "30 0 enter read\n"
                   "40 0 leave read 1\n"
                   "50 0 switch cat:7 S idle\n"
                   "70 0 waking cat:7\n"
                   "90 0 switch idle 0 cat:7\n"
                   "100 0 switch cat:7 32 idle\n",
                   "1 0 switch idle 0 cat:7\n"
                   "11 0 enter read\n"
                   "21 0 leave read 1\n"
                   "31 0 enter read\n"
                   "41 0 leave read 1\n"
                   "51 0 switch cat:7 S idle\n"
                   "71 0 waking cat:7\n"
                   "91 0 switch idle 0 cat:7\n"
                   "101 0 switch cat:7 16 idle\n"); /* it was reaped between the two records */
    assert_report("threads trace", "tid,cpu_ns,blocked_ns,runnable_ns,slices\n"
                                   "7,60,20,20,2\n");
    assert_report("syscalls trace", "syscall,count,total_ns\nread,2,20\n");
    assert_report("channels trace", "channel,events\nkernel,9\nsecond,9\n");
    assert_report("events trace --from 50 --to 52", "channel,tid\nkernel,7\nsecond,7\n");
    g_assert_cmpuint(contradictions("trace"), ==, 0);
}

/* With filters, each channel may have calls that the other lacks. */
static void test_channels_that_differ(void)
{
    write_channels("0 0 switch idle 0 cat:7\n"
                   "10 0 syscall_entry_read fd=3\n"
                   "20 0 leave read 1\n"
                   "50 0 syscall_entry_read fd=5\n"
                   "60 0 leave read 3\n",
                   "30 0 syscall_entry_read fd=4\n"
                   "40 0 leave read 2\n"
                   "51 0 syscall_entry_read fd=5\n"
                   "61 0 leave read 3\n");
    assert_report("syscalls trace", "syscall,count,total_ns\nread,3,30\n");
}

static void test_all_events(void)
{
    const char *path = "corpus/recorded/all-events";
    gint64 switches = g_ascii_strtoll(
        shell("babeltrace2 %s/trace | grep sched_switch: | grep -v callstack | grep -vc "
              "'next_tid = 0,'",
              path),
        NULL, 10);
    g_assert_cmpuint(contradictions(path), ==, 0);
    g_assert_cmpint(sum(report("threads %s", path), "slices"), ==, switches);
    g_assert_cmpuint(
        report("events %s --filter 'event == sched_switch'", path)->rows->len, ==,
        g_ascii_strtoull(shell("babeltrace2 %s/trace | grep -c sched_switch:", path), NULL, 10));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/repeats/switches-and-calls", test_switches_and_calls);
    add_case("/repeats/channels-that-differ", test_channels_that_differ);
    add_case("/repeats/all-events", test_all_events);
    return g_test_run();
}
