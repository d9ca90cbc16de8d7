/* ftrace text as the kernel and trace-cmd print it, and trace.dat. */
#include "support/table.h"

#define FTRACE "corpus/recorded/ftrace/"
#define NAME "a-b [c] 1"

static const char *const bodies[] = {
    "sched_switch: prev_comm=swapper/1 prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=" NAME
    " next_pid=7 next_prio=120",
    "sys_enter: NR 1 (1, 7f00, 5, 0, 0, 0)",
    "sys_exit: NR 1 = 5",
    "sched_switch: prev_comm=" NAME
    " prev_pid=7 prev_prio=120 prev_state=D ==> next_comm=swapper/1 next_pid=0 next_prio=120",
    "sched_waking: comm=" NAME " pid=7 prio=120 target_cpu=001",
};

typedef struct {
    const char *header, *tgid, *flags, *line_end, *tail;
} Style;

static void write_text(Style style)
{
    g_autoptr(GString) out = g_string_new(style.header);
    for (guint i = 0; i < G_N_ELEMENTS(bodies); i++)
        g_string_append_printf(out, "%16s-%-5d %s[001] %s   12.00000%u: %s%s",
                               i % 4 ? NAME : "<idle>", i % 4 ? 7 : 0,
                               !style.tgid ? ""
                               : i % 4     ? style.tgid
                                           : "(-------) ",
                               style.flags ? style.flags : "", 2 * i, bodies[i],
                               style.line_end ? style.line_end : "\n");
    g_string_append(out, style.tail ? style.tail : "");
    write_file("recording", out->str, -1);
}

static void test_style(const void *data)
{
    const Style *style = data;
    write_text(*style);
    assert_report("threads recording",
                  text("tid,pid,name,cpu_ns,syscall_ns,blocked_ns,cpus\n7,%s," NAME
                       ",6000,2000,2000,1\n",
                       style->tgid ? "5" : ""));
    assert_report("info recording", "events\n5\n");
    g_assert_cmpuint(where(report("health recording"), "kind", "damage")->rows->len, ==,
                     style->tail != NULL);
}

static void test_compressed(void)
{
    write_text((Style){.header = "# tracer: nop\n"});
    shell(
        "gzip -k recording && xz -k recording && zstd -q recording && echo other | gzip >other.gz");
    assert_report("info recording.gz recording.xz recording.zst", "events\n5\n5\n5\n");
    assert_refused("info other.gz", 1, "other.gz");
}

static void test_system_call_names(void)
{
    /* Number 1, by each architecture's unistd.h. */
    static const char *const names[][2] = {{"x86_64", "write"},       {"i386", "exit"},
                                           {"arm", "exit"},           {"aarch64", "io_destroy"},
                                           {"riscv64", "io_destroy"}, {"ppc64", "exit"}};
    write_text((Style){0});
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        assert_report(text("syscalls recording --arch %s", names[i][0]),
                      text("syscall\n%s\n", names[i][1]));
    assert_lacks(cell(report("syscalls recording"), 0, "syscall"), "write");
    assert_contains(try_shell("threadline-cli locks recording").err, "--arch");
}

static void test_lost_events(void)
{
    write_text((Style){
        .tail = "CPU:1 [LOST 31 EVENTS]\n <idle>-0 [001] 12.000020: cpu_idle: state=1 cpu_id=1\n"});
    assert_report("info recording", "events,lost_events\n6,31\n");
    assert_report("cpus recording --from 8000", "idle_ns,unknown_ns\n0,12000\n");
}

static void test_recorded(void)
{
    static const char *const reports[] = {"processes", "threads", "cpus", "slices",
                                          "syscalls",  "events",  "locks"};
    assert_report("info " FTRACE "trace.dat", "events\n14048\n");
    assert_report("info " FTRACE "trace.txt", "events\n2178\n");
    for (guint i = 0; i < G_N_ELEMENTS(reports); i++)
        assert_same_text(
            reports[i], shell("threadline-cli %s " FTRACE "trace.dat --format csv", reports[i]),
            shell("threadline-cli %s " FTRACE "trace-v6.dat --format csv", reports[i]));
    const Table *process = where(report("processes " FTRACE "trace.dat"), "name", "open-write");
    g_assert_cmpuint(process->rows->len, ==, 1);
    assert_table(where(report("syscalls " FTRACE "trace.dat --pid %s", cell(process, 0, "pid")),
                       "syscall", "write"),
                 "count\n100\n");
}

static void test_text_of_trace_cmd(const void *flags)
{
    static const char *const reports[] = {"slices", "locks", "event-types"};
    shell("trace-cmd report -t %s " FTRACE "trace.dat >report.txt", (const char *)flags);
    for (guint i = 0; i < G_N_ELEMENTS(reports); i++)
        assert_same_text(
            reports[i],
            shell("threadline-cli %s report.txt --format csv | cut -d, -f1-7", reports[i]),
            shell("threadline-cli %s " FTRACE "trace.dat --format csv | cut -d, -f1-7",
                  reports[i]));
    g_assert_cmpuint(where(report("health report.txt"), "kind", "damage")->rows->len, ==, 0);
}

static void test_futex_plugin(void)
{
    write_file("report.txt",
               "cpus=1\n"
               "a-7 [000] 1.000001: sys_enter_futex: op=FUTEX_WAIT|FUTEX_PRIVATE_FLAG uaddr=0x10 "
               "val=0x00000002 utime=0x00000000\n"
               "a-7 [000] 1.000004: sys_exit_futex: 0x0\n"
               "a-7 [000] 1.000005: sys_enter_futex: op=FUTEX_UNLOCK_PI uaddr=0x10\n",
               -1);
    assert_report("locks report.txt",
                  "address,kind,waits,wait_ns,unfinished\n0x10,mutex,1,3000,0\n");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_data_case("/ftrace/text/bare", test_style, &(Style){0});
    add_data_case("/ftrace/text/kernel", test_style,
                  &(Style){.header = "# tracer: nop\n#\n", .flags = "d..2."});
    add_data_case("/ftrace/text/old-kernel", test_style, &(Style){.flags = "d..2"});
    add_data_case("/ftrace/text/trace-cmd", test_style, &(Style){.header = "cpus=2\n"});
    add_data_case("/ftrace/text/tgid", test_style, &(Style){.tgid = "(      5) ", "d..2."});
    add_data_case("/ftrace/text/crlf", test_style,
                  &(Style){.header = "# tracer: nop\r\n", .line_end = "\r\n"});
    add_data_case("/ftrace/text/byte-order-mark", test_style,
                  &(Style){.header = "\xef\xbb\xbf# tracer: nop\n"});
    add_data_case("/ftrace/text/cut-off", test_style,
                  &(Style){.tail = " <idle>-0 [001] 12.000009: sched_switch: prev_comm=swa"});
    add_case("/ftrace/system-call-names", test_system_call_names);
    add_case("/ftrace/compressed", test_compressed);
    add_case("/ftrace/lost-events", test_lost_events);
    add_case("/ftrace/recorded", test_recorded);
    add_case("/ftrace/futex-plugin", test_futex_plugin);
    static const char *const layouts[] = {"", "-l", "-N", "-R", "-w", "--ts-diff"};
    for (guint i = 0; i < G_N_ELEMENTS(layouts); i++)
        add_data_case(text("/ftrace/report%s", layouts[i]), test_text_of_trace_cmd, layouts[i]);
    return g_test_run();
}
