/* ftrace text of other kernels and tools: PREEMPT_RT, old and 32-bit kernels, Android and Chrome.
 */
#include "support/table.h"

#include <gio/gio.h>

#define HEADER "# tracer: nop\n#\n"
#define PART "<script class=\"trace-data\" type=\"application/text\">\n"

static const char *event_line(int tid, const char *flags, int ms, const char *body)
{
    return text("  t%d-%d [000] %s 100.%03d000: %s\n", tid, tid, flags, ms, body);
}

static const char *event(int tid, int ms, const char *body)
{
    return event_line(tid, ".....", ms, body);
}

static const char *switch_event(int ms, int from, const char *state, int to)
{
    return event(from, ms,
                 text("sched_switch: prev_comm=t%d prev_pid=%d prev_prio=120 prev_state=%s "
                      "%snext_comm=t%d next_pid=%d next_prio=120",
                      from, from, state, g_ascii_isdigit(*state) ? "" : "==> ", to, to));
}

#define WRITE(...) write_file("t", free_after_case(g_strconcat(__VA_ARGS__, NULL), g_free), -1)

static const Table *findings(const char *path, const char *kind)
{
    return where(report("health %s", path), "kind", kind);
}

static void assert_findings(const char *path, guint damage, guint skipped)
{
    g_assert_cmpuint(findings(path, "damage")->rows->len, ==, damage);
    g_assert_cmpuint(findings(path, "skipped")->rows->len, ==, skipped);
}

static const char *fields_of(const char *name)
{
    return cell(where(report("events t"), "event", name), 0, "fields");
}

/* Most of the cases hold one schedule. */
static void assert_alpha_and_beta(const char *path)
{
    assert_report(text("threads %s", path), "name,cpu_ns,blocked_ns\n"
                                            "alpha,3000000,6000000\n"
                                            "beta,5000000,1000000\n");
}

static void test_same_as_bare_text(const void *name)
{
    const char *path = text("cases/%s", (const char *)name);
    assert_alpha_and_beta(path);
    assert_findings(path, 0, 0);
    shell("gzip <%s >t.gz", path);
    assert_alpha_and_beta("t.gz");
}

static void assert_waker(const char *path, const char *tid)
{
    assert_table(where(report("latency %s", path), "cause", "woken"),
                 text("tid,waker_tid\n11,%s\n", tid));
}

static void test_interrupt_flag(void)
{
    static const char *const in_interrupt[] = {"d.h3",    "d.H3.",    "d..h3.", "dN.h3..",
                                               "d.Lh213", "d..s2.11", "d.Z1.",  "-0x11"};
    static const char *const in_thread[] = {"d..3", "dN.3.", "DBf.a", "d.L.3.1", "-0x25"};
    assert_waker("cases/rt6.txt", "");
    assert_waker("cases/tracecmd32-raw.txt", "");
    for (guint i = 0; i < G_N_ELEMENTS(in_interrupt) + G_N_ELEMENTS(in_thread); i++) {
        gboolean is_interrupt = i < G_N_ELEMENTS(in_interrupt);
        WRITE(switch_event(0, 11, "S", 12),
              event_line(12,
                         is_interrupt ? in_interrupt[i] : in_thread[i - G_N_ELEMENTS(in_interrupt)],
                         1, "sched_waking: comm=t11 pid=11 prio=120 target_cpu=000"),
              switch_event(2, 12, "S", 11));
        assert_waker("t", is_interrupt ? "" : "12");
    }
}

static void test_raw_states(void)
{
    /* TASK_REPORT_MAX and EXIT_DEAD of today's kernels; TASK_STATE_MAX and TASK_DEAD of older. */
    static const char *const kernels[][2] = {{"256", "16"},  {"512", "64"},  {"1024", "64"},
                                             {"2048", "64"}, {"4096", "64"}, {"0", "64"}};
    assert_table(where(report("threads cases/raw-preempted.txt"), "name", "alpha"),
                 "runnable_ns,blocked_ns\n5000000,0\n");
    for (guint i = 0; i < G_N_ELEMENTS(kernels); i++) {
        WRITE(switch_event(0, 11, kernels[i][0], 12), switch_event(5, 12, kernels[i][1], 11),
              switch_event(7, 11, "1", 0));
        assert_report("threads t", "tid,runnable_ns,blocked_ns,end_ns\n"
                                   "11,5000000,0,\n"
                                   "12,0,0,5000000\n");
        shell("sed -i 's/ next_comm/ ==> next_comm/' t");
        assert_report("threads t", "tid,end_ns\n11,\n12,5000000\n");
    }
}

static void test_parked_is_not_dead(void)
{
    WRITE(switch_event(0, 11, "256", 12), switch_event(5, 12, "64", 11),
          switch_event(7, 11, "1", 0));
    assert_report("threads t", "tid,blocked_ns,end_ns\n11,0,\n12,2000000,\n");
}

static const char *bare_text(void)
{
    return strchr(file_text("cases/atrace-prefix.txt"), '#');
}

static void test_prefixes(void)
{
    static const char *const prefixes[] = {"TRACE:\n", "capturing trace...TRACE:\n",
                                           "capturing trace... done\r\nTRACE:\r\n", "\n\n"};
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        WRITE(prefixes[i], bare_text(), " done\n");
        assert_alpha_and_beta("t");
        assert_findings("t", 0, 0);
    }
    WRITE("$ adb shell atrace sched\nerror opening a file\n", bare_text());
    assert_alpha_and_beta("t");
    assert_findings("t", 0, 1);
}

static void test_page_with_other_parts(void)
{
    WRITE("<!DOCTYPE html>\n<html>\n", PART "PROCESS DUMP\nUSER PID\n  </script>\n", PART,
          bare_text(), "  </script>\n", PART "{\"traceEvents\": []}  </script>\n</html>\n");
    assert_alpha_and_beta("t");
    assert_findings("t", 0, 1);
    WRITE("<html>\n", PART "{\"traceEvents\": []}  </script>\n</html>\n");
    assert_refused("info t", 1, "Open it in a browser");
}

static void test_packed_page(void)
{
    shell("{ echo '<html><script id=\"viewer-data\" type=\"text/plain\">'; "
          "gzip <cases/chrome-with-ftrace.json | base64; echo '</script></html>'; } >t");
    assert_alpha_and_beta("t");
    assert_findings("t", 0, 0);
}

static void test_compressed_atrace(void)
{
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1);
    char file[1024] = "capturing trace... done\nTRACE:\n";
    gsize prefix = strlen(file), read, written;
    g_converter_convert(G_CONVERTER(zlib), bare_text(), strlen(bare_text()), file + prefix,
                        sizeof file - prefix, G_CONVERTER_INPUT_AT_END, &read, &written, NULL);
    write_file("t", file, (gssize)(prefix + written));
    assert_alpha_and_beta("t");
    assert_findings("t", 0, 0);
    write_file("t", file, (gssize)prefix + 4);
    assert_refused("info t", 1, "compressed output is damaged");
}

static void test_other_switches(void)
{
    WRITE(switch_event(0, 11, "D", 12), switch_event(3, 12, "S", 0));
    shell("sed -i 's/$/ extra_prev_state=d/' t");
    assert_report("threads t", "tid,cpu_ns,blocked_ns\n11,0,3000000\n12,3000000,0\n");
    /* As the option "fields" prints it. */
    WRITE(event(11, 0,
                "sched_switch: prev_comm=t11 prev_pid=0xb (11) prev_prio=0xffffffff (-1) "
                "prev_state=0x1 (1) next_comm=t12 next_pid=0xc (12) next_prio=0x78 (120)"),
          switch_event(3, 12, "1", 0));
    assert_report("threads t", "tid,cpu_ns,blocked_ns\n11,0,3000000\n12,3000000,0\n");
    assert_contains(fields_of("sched_switch"), "prev_prio=-1 ");
}

static void test_unknown_name(void)
{
    WRITE("<unknown>-7 (-----) [000] .... 1.000001: print: a\n",
          "app-7 (    7) [000] .... 1.000002: print: b\n");
    assert_report("threads t", "tid,name\n7,app\n");
}

static void test_mark_with_closing_tag(void)
{
    WRITE("<html>\n" PART, event(11, 0, "tracing_mark_write: </script>"),
          event(11, 1, "tracing_mark_write: after"), "</script></html>\n");
    assert_report("info t", "events\n2\n");
}

static void test_wrapper_cut_short(void)
{
    static const char *const names[] = {"chrome-with-ftrace.json", "systrace-js-string.html",
                                        "systrace-viewer-first.html"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *whole = file_text(text("cases/%s", names[i]));
        write_file("t", whole, strstr(whole, "100.010000") - whole);
        assert_report("info t", "events\n4\n");
        g_assert_cmpuint(findings("t", "damage")->rows->len, >, 0);
    }
}

static void test_json(void)
{
    assert_report("info cases/chrome-with-ftrace.json", "events\n5\n");
    WRITE("// From the bug report\n", file_text("cases/chrome-with-ftrace.json"));
    assert_alpha_and_beta("t");
    WRITE("{\"traceEvents\": [{\"ph\": \"i\", \"name\": \"systemTraceEvents\"}],\n"
          " \"systemTraceEvents\" : \"a-7 [000] 1.000001: print: \\u003cb\\u003e\"}");
    assert_same_text("fields", fields_of("print"), "buf=\"<b>\"");
    assert_findings("t", 0, 1);
}

static void test_mark_of_several_lines(void)
{
    WRITE(HEADER, event(11, 0, "tracing_mark_write: one\n\n#3\n\n##### CPU 0 buffer started ####"),
          event(11, 1, "cpu_idle: state=1"));
    assert_same_text("fields", fields_of("tracing_mark_write"), "buf=\"one\\n\\n#3\"");
    assert_findings("t", 0, 0);
    /* What is left of an event is no part of a mark. */
    WRITE(HEADER, event(11, 0, "tracing_mark_write: one\n0] 100.000500: cpu_idle: state=1"),
          event(11, 1, "cpu_idle: state=1"));
    assert_findings("t", 1, 0);
}

static void test_zeroed_page(void)
{
    assert_report("info cases/zero-page.txt", "events\n2133\n");
    assert_contains(cell(findings("cases/zero-page.txt", "damage"), 0, "message"), "zero bytes");

    WRITE(HEADER, switch_event(0, 0, "R", 11), switch_event(1, 11, "S", 12));
    write_file("rest",
               text("id=5\n%s%s", switch_event(7, 13, "S", 11), switch_event(9, 11, "S", 0)), -1);
    shell("head -c 4096 /dev/zero >>t && cp t at-end && cat rest >>t");
    assert_table(findings("t", "damage"), "begin_ns,end_ns\n1000000,7000000\n");
    assert_report("cpus t", "busy_ns,unknown_ns\n3000000,6000000\n");
    g_assert_cmpuint(findings("t", "contradiction")->rows->len, ==, 0);
    assert_findings("at-end", 1, 0);
}

static void test_fields(void)
{
    static const struct {
        const char *body, *filter;
    } events[] = {
        {.body = "workqueue_execute_start: work struct 00000000000000ff: function flush_fn",
         .filter = "function == flush_fn && work == 255"},
        {.body = "workqueue_activate_work: work struct 00000000000000ff", .filter = "work == 255"},
        {.body = "block_rq_issue: 8,1 WS 4096 () 2048 + 8 be,0,4 [jbd2/sda1-8]",
         .filter = "sector == 2048 && nr_sector == 8 && rwbs == WS && dev == 0x800001"},
        {.body = "block_rq_complete: 8,1 R () 2048 + 8 [-5]", .filter = "error == -5"},
        {.body = "ext4_sync_file_exit: dev 8,13 ino 12 ret 0", .filter = "ino == 12"},
        {.body = "f2fs_iget_exit: dev = (7,0), ino = 8, ret = -2",
         .filter = "ino == 8 && ret == -2"},
        {.body = "mm_filemap_fault: some words ofs=4096 order=2", .filter = "ofs == 4096"},
    };
    assert_report("events cases/workqueue-fields.txt --filter 'function == flush_fn'",
                  "time_ns\n2000000\n");
    for (guint i = 0; i < G_N_ELEMENTS(events); i++) {
        WRITE(event(11, 0, "cpu_idle: state=1"), event(11, 1, events[i].body));
        assert_report(text("events t --filter '%s'", events[i].filter), "time_ns\n1000000\n");
    }
}

static void test_stacks(void)
{
    assert_report("calls cases/stack-trace.txt --event kernel_stack",
                  "depth,function,space,self_samples\n"
                  "0,do_nanosleep,kernel,0\n1,schedule,kernel,0\n2,__schedule,kernel,1\n");
    assert_report("calls cases/stack-trace.txt --event user_stack",
                  "function,space\n0x7f0000001000,user\n");
    /* The options sym-offset and sym-userobj, and then trace-cmd's layout. */
    WRITE(event(11, 0, "<stack trace>\n => add+0x1c/0x40 [driver]\n => outer+0x5/0x10\n => 0"),
          event(11, 1, "<user stack trace>\n => /lib/libc.so.6[+0x12] <00007f0000001012>\n => ??"),
          event(11, 2,
                "kernel_stack:  <stack trace >\n=> add (ffffffff81000010)\n=> outer "
                "(ffffffff81000020)"));
    assert_report("calls t", "depth,function,inclusive_samples\n0,outer,2\n1,add,2\n");
    assert_report("calls t --event user_stack", "function\nlibc.so.6+0x12\n");
    assert_findings("t", 0, 0);
}

/* The reader works in batches, and a stack may lie across the end of one. */
static void test_many_stacks(void)
{
    shell("awk 'BEGIN { for (i = 0; i < 40000; i++) printf \"a-7 [000] ..... 1.%%06d: <stack trace>"
          "\\n => inner\\n => middle\\n => outer\\n\", i }' >t");
    assert_report("calls t",
                  "function,inclusive_samples\nouter,40000\nmiddle,40000\ninner,40000\n");
}

static void test_errors_of_32_bits(void)
{
    assert_report("syscalls cases/errno32.txt", "syscall,count,errors\nopenat,1,1\n");
    WRITE(event(11, 0, "sys_enter: NR 5 (10500, 0, 0, 0, 0, 0)"),
          event(11, 1, "sys_exit: NR 5 = 4294967294"), event(11, 2, "sys_brk(brk: 0)"),
          event(11, 3, "sys_brk -> 0xfffff000"));
    assert_report("syscalls t --arch arm", "syscall,errors\nopen,1\nbrk,0\n");
    /* On a 64-bit kernel the same number is an offset. */
    WRITE(event(11, 0, "sys_read(fd: 3, buf: 7ffc12345678, count: 1)"),
          event(11, 1, "sys_read -> 0x1"),
          event(11, 2, "sys_lseek(fd: 3, offset: fffffffe, whence: 0)"),
          event(11, 3, "sys_lseek -> 0xfffffffe"));
    assert_report("syscalls t", "syscall,errors\nread,0\nlseek,0\n");
}

static void test_rename_without_id(void)
{
    const char *rename = event(11, 2, "task_rename: oldcomm=t11 newcomm=new name oom_score_adj=0");
    assert_table(where(report("threads cases/rename614.txt"), "tid", "10"), "name\nserver\n");
    WRITE(switch_event(0, 0, "R", 11), event(11, 1, "sys_prctl(option: f, arg2: 1000)"), rename);
    assert_report("threads t", "tid,name\n11,new name\n");
    WRITE(switch_event(0, 0, "R", 11), event(11, 1, "sys_write(fd: 3)"), rename);
    assert_report("threads t", "tid,name\n11,t11\n");
}

static void test_preempted_softirq(void)
{
    assert_report("cpus cases/rt-softirq.txt", "softirq_ns\n10000000\n");
    assert_report("threads cases/rt-softirq.txt", "tid,irq_ns\n15,10000000\n20,0\n");
    /* One sleeps on a lock, and meanwhile another thread runs a softirq of its own. */
    WRITE(switch_event(0, 0, "R", 11),
          event_line(11, "..s.1", 1, "softirq_entry: vec=3 [action=NET_RX]"),
          switch_event(2, 11, "D", 12),
          event_line(12, "..s.1", 3, "softirq_entry: vec=1 [action=TIMER]"),
          event_line(12, "..s.1", 5, "softirq_exit: vec=1 [action=TIMER]"),
          switch_event(6, 12, "S", 11),
          event_line(11, "..s.1", 10, "softirq_exit: vec=3 [action=NET_RX]"),
          switch_event(11, 11, "S", 0));
    shell("sed -i '/prev_state=D/s/[.]\\{5\\}/d.s21/' t");
    assert_report("threads t", "tid,irq_ns\n11,5000000\n12,2000000\n");
}

static void test_softirq_without_exits(void)
{
    WRITE(switch_event(0, 11, "S", 12), event(12, 1, "softirq_entry: vec=3 [action=NET_RX]"),
          switch_event(2, 12, "R+", 13), switch_event(3, 13, "S", 12),
          event(12, 4, "sched_waking: comm=t11 pid=11 prio=120 target_cpu=000"),
          switch_event(5, 12, "S", 11));
    assert_waker("t", "12");
}

static void test_long_line(void)
{
    shell("{ printf 'a-7 [000] 1.000001: print: '; head -c 5000000 /dev/zero | tr '\\0' x; echo; } "
          ">t");
    assert_findings("t", 0, 1);
}

/* The counts are grep's, of the lines that have a CPU and a time. */
static void test_corpus(void)
{
    static const char *const traces[][2] = {
        {"recorded/frames/trace.txt.xz", "9513"},
        {"recorded/ftrace/trace.txt", "2178"},
        {"public/incubator/android_trace.html", "537"},
        {"public/incubator/atrace-test", "4454"},
        {"public/incubator/trace-func-graph", "199"},
        {"public/trappy/trace_filesystem.txt", "69"},
        {"public/trappy/trace_legacy_systrace.html", "15"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(traces); i++) {
        const char *path = text("corpus/%s", traces[i][0]);
        assert_report(text("info %s", path), text("events\n%s\n", traces[i][1]));
        assert_findings(path, 0, 0);
    }
}

int main(int argc, char **argv)
{
    static const char *const wrapped[] = {"rt-seven-flags.txt",         "atrace-prefix.txt",
                                          "systrace-viewer-first.html", "systrace-js-string.html",
                                          "two-line-mark.txt",          "stack-trace.txt",
                                          "chrome-with-ftrace.json"};
    harness_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(wrapped); i++)
        add_data_case(text("/ftrace-text/same/%s", wrapped[i]), test_same_as_bare_text, wrapped[i]);
    add_case("/ftrace-text/interrupt-flag", test_interrupt_flag);
    add_case("/ftrace-text/raw-states", test_raw_states);
    add_case("/ftrace-text/parked-is-not-dead", test_parked_is_not_dead);
    add_case("/ftrace-text/prefixes", test_prefixes);
    add_case("/ftrace-text/page-with-other-parts", test_page_with_other_parts);
    add_case("/ftrace-text/packed-page", test_packed_page);
    add_case("/ftrace-text/mark-with-closing-tag", test_mark_with_closing_tag);
    add_case("/ftrace-text/wrapper-cut-short", test_wrapper_cut_short);
    add_case("/ftrace-text/compressed-atrace", test_compressed_atrace);
    add_case("/ftrace-text/other-switches", test_other_switches);
    add_case("/ftrace-text/unknown-name", test_unknown_name);
    add_case("/ftrace-text/json", test_json);
    add_case("/ftrace-text/mark-of-several-lines", test_mark_of_several_lines);
    add_case("/ftrace-text/zeroed-page", test_zeroed_page);
    add_case("/ftrace-text/fields", test_fields);
    add_case("/ftrace-text/stacks", test_stacks);
    add_case("/ftrace-text/many-stacks", test_many_stacks);
    add_case("/ftrace-text/errors-of-32-bits", test_errors_of_32_bits);
    add_case("/ftrace-text/rename-without-id", test_rename_without_id);
    add_case("/ftrace-text/preempted-softirq", test_preempted_softirq);
    add_case("/ftrace-text/softirq-without-exits", test_softirq_without_exits);
    add_case("/ftrace-text/long-line", test_long_line);
    add_corpus_case("/ftrace-text/corpus", test_corpus);
    return g_test_run();
}
