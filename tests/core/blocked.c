/* Stacks of blocked threads, from each tracer, and profiles that weigh by blocked time. */
#include "support/dat-script.h"
#include "support/table.h"

#define ALL_EVENTS "corpus/recorded/all-events"

static const char *line(int cpu, int tid, int us, const char *body)
{
    return text("t%d-%d [%03d] ..... 1.%06d: %s\n", tid, tid, cpu, us, body);
}

static const char *switch_line(int cpu, int us, int from, const char *state, int to)
{
    return line(cpu, from, us,
                text("sched_switch: prev_comm=t%d prev_pid=%d prev_prio=120 prev_state=%s ==> "
                     "next_comm=t%d next_pid=%d next_prio=120",
                     from, from, state, to, to));
}

/* Thread 7 blocks in "read" from 100 to 400 µs and from 600 to 700 µs. Thread 9 blocks in "poll"
 * from 101 µs to the end, at 1000 µs. Thread 8 blocks with no stack from 700 µs. */
static void write_text(void)
{
    const char *in_read = "<stack trace>\n => probe\n => __schedule\n => read";
    char *lines = g_strconcat(
        switch_line(0, 0, 8, "R", 7), line(0, 8, 1, "<stack trace>\n => preempted"),
        switch_line(0, 100, 7, "S", 8), switch_line(1, 101, 9, "D", 0), line(0, 7, 102, in_read),
        line(1, 9, 103, "<stack trace>\n => __schedule\n => poll"),
        line(0, 7, 104, "<user stack trace>\n => /bin/app[+0x10]"),
        line(0, 8, 400, "sched_waking: comm=t7 pid=7 prio=120 target_cpu=000"),
        line(0, 8, 401, "<stack trace>\n => waker"), switch_line(0, 500, 8, "R", 7),
        switch_line(0, 600, 7, "S", 8), line(0, 7, 601, in_read), switch_line(0, 700, 8, "S", 7),
        line(0, 8, 701, "other_event: a=1"), line(0, 8, 702, "<stack trace>\n => other"),
        line(0, 7, 1000, "other_event: a=2"), NULL);
    write_file("t", free_after_case(lines, g_free), -1);
}

static void test_text(void)
{
    write_text();
    assert_report("functions t --blocked",
                  "function,space,self_ns,inclusive_ns,inclusive_samples,max_ns\n"
                  "__schedule,kernel,1299000,1299000,3,899000\npoll,kernel,0,899000,1,899000\n"
                  "read,kernel,0,400000,2,300000\napp+0x10,user,0,300000,1,300000\n"
                  "[no stack],,300000,300000,1,300000\n");
    assert_same_text("folded stacks",
                     shell("threadline-cli calls t --blocked --tid 7 --format folded | sort"),
                     "app+0x10;read;__schedule 300000\nread;__schedule 100000\n");
    assert_contains(shell("threadline-cli calls t --blocked --format svg"), "blocked time");
    assert_refused("calls t --blocked --event kernel_stack", 2, "either --event or --blocked");
}

static void test_range(void)
{
    write_text();
    assert_report("functions t --blocked --from 350us --to 650us",
                  "function,inclusive_ns\n__schedule,400000\npoll,300000\nread,100000\n"
                  "app+0x10,50000\n");
    /* The range ends between a switch and its stack. */
    assert_report("functions t --blocked --to 101us",
                  "function,inclusive_ns\n__schedule,1000\nread,1000\napp+0x10,1000\n");
}

static void test_trace_dat(void)
{
    write_dat("t.dat", (DatLayout){0},
              "1000 0 7 switch 1 8\n1001 0 7 stack 0xc0001204 0xc0001104\n"
              "5000 0 8 switch 0 7\n5001 0 8 stack 0xc0001004\n");
    assert_report("calls t.dat --blocked",
                  "depth,function,inclusive_ns\n0,second,4000\n1,third,4000\n");
}

static void test_no_stacks(void)
{
    write_file("t", text("%s%s", switch_line(0, 0, 7, "S", 8), switch_line(0, 9, 8, "R", 7)), -1);
    assert_report("functions t --blocked", "function,self_ns\n[no stack],9000\n");
    assert_contains(shell("threadline-cli functions t --blocked 2>&1"), "perf sched record -g");
}

/* The stacks are on a second channel, which repeats sched_switch. */
static void test_lttng(void)
{
    const Table *functions = report("functions " ALL_EVENTS " --blocked");
    g_assert_cmpint(sum(functions, "self_ns"), ==,
                    sum(report("threads " ALL_EVENTS), "blocked_ns"));
    if (try_shell("command -v babeltrace2").status) {
        g_test_skip("babeltrace2 is not installed");
        return;
    }
    shell("babeltrace2 " ALL_EVENTS " | grep callstack_kernel >switches");
    g_assert_cmpint(sum(report("functions " ALL_EVENTS), "self_samples"), ==,
                    g_ascii_strtoll(shell("wc -l <switches"), NULL, 10));
    /* The recording has no symbols, so this names the place in which one thread waits. */
    write_file("kallsyms", "ffffffff81137400 t waiter\nffffffff81137500 t next\n", -1);
    assert_table(
        where(report("functions " ALL_EVENTS " --blocked --kallsyms kallsyms"), "function",
              "waiter"),
        text("inclusive_samples\n%s",
             shell("grep 0xFFFFFFFF811374 switches | grep -cE 'prev_state = (1|2|128),'")));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/blocked/text", test_text);
    add_case("/blocked/range", test_range);
    add_case("/blocked/trace-dat", test_trace_dat);
    add_case("/blocked/no-stacks", test_no_stacks);
    add_case("/blocked/lttng", test_lttng);
    return g_test_run();
}
