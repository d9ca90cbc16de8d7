/* trace.dat: each layout, clocks, names for addresses, and damage. */
#include "support/dat-script.h"
#include "support/table.h"

#define FIFTY "01234567890123456789012345678901234567890123456789"

static guint count_findings(const char *path, const char *kind)
{
    return where(report("health %s", path), "kind", kind)->rows->len;
}

static const char *finding(const char *path, const char *kind)
{
    return cell(where(report("health %s", path), "kind", kind), 0, "message");
}

static const char *fields_of(const char *arguments, guint row)
{
    return cell(report("events %s", arguments), row, "fields");
}

static void test_layout(const void *data)
{
    DatLayout layout = *(const DatLayout *)data;
    layout.instance = "1500 2 9 mark elsewhere\n";
    write_dat("t.dat", layout,
              "1000 1 0 switch 0 7\n"
              "1100 3 0 switch 0 8\n"
              "1200 1 7 discarded\n"
              "1300 1 7 mark " FIFTY FIFTY FIFTY "\n"
              "2000 3 8 switch 128 0\n"
              "5000001000 1 7 function 0xc0001108 0xc0001200\n"
              "6000000000 1 7 stamp\n"
              "6000001000 1 7 switch 1 0\n");
    assert_report("events t.dat", "time_ns,cpu,channel,tid,event\n"
                                  "0,1,ftrace,0,sched_switch\n"
                                  "100,3,ftrace,0,sched_switch\n"
                                  "300,1,ftrace,7,print\n"
                                  "500,2,other,9,print\n"
                                  "1000,3,ftrace,8,sched_switch\n"
                                  "5000000000,1,ftrace,7,function\n"
                                  "6000000000,1,ftrace,7,sched_switch\n");
    /* trace-cmd vouches for the file, but Debian's has no zlib. */
    if (g_strcmp0(layout.compression, "zlib") != 0) {
        const char *listing = shell("trace-cmd report -N -t t.dat");
        assert_contains(listing, "elsewhere");
        assert_contains(listing, "[001]     6.000001000: sched_switch");
    }
    assert_contains(fields_of("t.dat", 2), "buf=\"" FIFTY FIFTY FIFTY "\"");
    assert_same_text("fields", fields_of("t.dat", 5),
                     "ip=0xc0001108 parent_ip=0xc0001200 ip_symbol=\"second\" "
                     "parent_ip_symbol=\"third\"");
    assert_table(where(report("threads t.dat"), "tid", "7"), "name,cpu_ns\nseven,6000000000\n");
    /* By the print format, 128 is above all states, and so means preempted. */
    assert_table(where(report("threads t.dat"), "tid", "8"), "runnable_ns\n5999999000\n");
    g_assert_cmpuint(count_findings("t.dat", "damage") + count_findings("t.dat", "skipped"), ==, 0);
}

static void test_printk(const void *data)
{
    static const struct {
        const char *format, *arguments, *message;
    } calls[] = {
        {"%d %u %x%%\\n", "4:-3 4:-3 4:255", "-3 4294967293 ff%"},
        {"%c%hhd %hd %lld %ld %zu", "1:65 1:-1 2:-2 8:-5000000000 l:-4 l:9",
         "A-1 -2 -5000000000 -4 9"},
        {"[%5d|%-5d|%05d|%+d|%#x|%.3d|%o|%X]", "4:1 4:2 4:-3 4:4 4:16 4:6 4:8 4:171",
         "[    1|2    |-0003|+4|0x10|006|10|AB]"},
        {"%s=%d [%-4s] %.*s %*d", "s:ab 4:1 s:c 4:2 s:long 4:3 4:7", "ab=1 [c   ] lo   7"},
        {"%ps %pS %pf %p %ps", "l:0xc0001004 l:0xc0001104 l:0xc0001200 l:0x10 l:0x20",
         "first second+0x4 third 0x10 0x20"},
        {"%pI4:%d", "s:10.0.0.1 4:80", "10.0.0.1:80"},
        {"%d then %d and %n", "4:1", "1 then %d and %n"},
    };
    g_autoptr(GString) strings = g_string_new("0x1 : \"100% \\\"so\\\"\\n\"\n"),
                       script = g_string_new(NULL);
    guint count = G_N_ELEMENTS(calls);
    for (guint i = 0; i < count; i++) {
        g_string_append_printf(strings, "0x%x : \"%s\"\n", 100 + i, calls[i].format);
        g_string_append_printf(script, "%u 0 7 printk %u %s\n", 1 + i, 100 + i, calls[i].arguments);
    }
    g_string_append(script, "50 0 7 puts 1\n51 0 7 phase 1\n52 0 7 printk 2 1:1 1:2 1:3 1:171\n");
    DatLayout layout = *(const DatLayout *)data;
    layout.strings = strings->str;
    write_dat("t.dat", layout, script->str);
    const Table *events = report("events t.dat");
    for (guint i = 0; i < count; i++)
        assert_contains(cell(events, i, "fields"), text("buf=\"%s\"", calls[i].message));
    assert_contains(cell(events, count, "fields"), "buf=\"100% \\\"so\\\"\"");
    assert_contains(cell(events, count + 1, "fields"), "name_text=\"100% ");
    assert_contains(cell(events, count + 2, "fields"), "lacks this format) 01 02 03 ab");
}

static void test_stack(const void *data)
{
    g_autoptr(GString) script = g_string_new("1 0 7 stack 0xc0001204");
    for (guint i = 0; i < 9; i++)
        g_string_append(script, " 0xc0001104");
    write_dat("t.dat", *(const DatLayout *)data, text("%s 0x20\n", script->str));
    assert_contains(fields_of("t.dat", 0), "0xc0001104, 0x20]");
    assert_contains(fields_of("t.dat", 0), "callers=\"third <- second <- ");
    assert_contains(fields_of("t.dat", 0), " <- second <- 0x20\"");
    assert_table(where(report("functions t.dat"), "function", "third"), "self_samples\n1\n");
}

static void test_cases(void)
{
    assert_contains(fields_of("cases/trace-printk.dat", 0), "buf=\"chose cpu=3 load=250\"");
    assert_contains(fields_of("cases/function-tracer.dat", 0), "ip_symbol=\"pick_cpu\"");
    assert_report("threads cases/old-option-8.dat", "tid,pid,name,cpu_ns\n11,11,alpha,1000\n");
}

static void test_filters_on_addresses(void)
{
    static const struct {
        const char *filter;
        guint rows;
    } filters[] = {{"ip == 18446744071578845184", 1},
                   {"ip == 0xffffffff81000000", 1},
                   {"ip > 0xffffffff81000000", 0},
                   {"ip == pick_cpu", 1},
                   {"ip != pick_cpu", 0},
                   {"parent_ip == pick_cpu", 0},
                   {"parent_ip ~ \"^wake\"", 1},
                   {"parent_ip contains \"0xffff\"", 1},
                   {"ip_symbol == pick_cpu", 1},
                   {"wake_task", 1}};
    for (guint i = 0; i < G_N_ELEMENTS(filters); i++)
        if (report("events cases/function-tracer.dat --filter '%s'", filters[i].filter)
                ->rows->len != filters[i].rows)
            fail("%s must give %u rows", filters[i].filter, filters[i].rows);
}

static void test_ticks(void)
{
    static const char *const counters[] = {"x86-tsc", "ppc-tb", "uptime", "counter"};
    for (guint i = 0; i < G_N_ELEMENTS(counters); i++) {
        write_dat("t.dat", (DatLayout){.clock = counters[i], .compression = i % 2 ? "none" : NULL},
                  "1000 0 7 mark a\n");
        assert_contains(finding("t.dat --no-cache", "clock-step"), counters[i]);
    }
    write_dat("mono.dat", (DatLayout){.clock = "mono_raw"}, "1000 0 7 mark a\n");
    g_assert_cmpuint(count_findings("mono.dat", "clock-step"), ==, 0);
}

static void assert_times(const char *path, const char *clock, const char *options,
                         const char *script, const char *expected)
{
    write_dat(path, (DatLayout){.clock = clock, .options = options}, script);
    assert_report(text("info %s", path), text("start,duration_ns\n%s\n", expected));
    g_assert_cmpuint(count_findings(path, "clock-step"), ==, 0);
    assert_contains(shell("trace-cmd report -t %s", path), split(expected, ",")[0]);
}

static void test_converted_clocks(void)
{
    /* 4 GHz: a tick is 2^29 / 2^31 ns. The product does not fit in 64 bits. */
    assert_times("tsc.dat", "x86-tsc", "14 4:0x20000000 4:31 8:0",
                 "4000000000000 0 7 mark a\n4000000008000 0 7 mark b\n", "1000.000000000,2000");
    /* --date is in microseconds, and --ts-offset in nanoseconds. */
    assert_times("date.dat", NULL, "1 s:0x1e8480\n7 s:-5", "1000 0 7 mark a\n", "2.000000995,0");
    /* A guest that is 1 s behind at 1000 ns, and 100 ns more at 2000 ns. */
    assert_times("guest.dat", NULL,
                 "12 8:1 4:1 4:1 4:2 8:1000 8:2000 8:1000000000 8:1000000100 8:1 8:1",
                 "1500 0 7 mark a\n3000 0 7 mark b\n", "1.000001550,1650");
}

static void test_lost_events(const void *data)
{
    write_dat("t.dat", *(const DatLayout *)data,
              "1000 0 7 mark a\n0 0 0 lost 31\n2000 0 7 mark b\n0 0 0 lost 0\n3000 0 7 mark c\n");
    assert_table(where(report("health t.dat"), "kind", "lost-events"),
                 "begin_ns,end_ns,count\n0,1000,31\n1000,2000,\n");
}

static void test_dropped_events(void)
{
    write_dat("t.dat", (DatLayout){.options = "2 s:CPU:_0|dropped_events:_12|commit_overrun:_3|"},
              "1000 0 7 mark a\n");
    shell("LC_ALL=C sed -i 's/|dropped_events:_12|commit_overrun:_3|/"
          "\\ndropped events: 12\\ncommit overrun: 3\\n/' t.dat");
    assert_contains(finding("t.dat", "lost-events"), "dropped 15 events");
    assert_report("info t.dat", "events\n1\n");
}

static void test_instance_cut_short(void)
{
    write_dat("six.dat", (DatLayout){.instance = "1500 2 9 mark b\n"}, "1000 1 7 mark a\n");
    shell("trace-cmd convert --compression zstd -i six.dat -o seven.dat");
    /* The instance's few bytes start the last page. */
    shell("head -c $(($(wc -c <seven.dat) / 4096 * 4096 + 90)) seven.dat >cut.dat");
    assert_report("events seven.dat", "time_ns,cpu,channel\n0,1,ftrace\n500,2,other\n");
    assert_report("events cut.dat", "time_ns,cpu,channel\n0,1,ftrace\n500,2,other\n");
    assert_contains(finding("cut.dat", "damage"), "inferred");
}

static void test_skipped(void)
{
    write_dat("t.dat", (DatLayout){.options = "10 s:maps\n40 4:1\n40 4:2"},
              "1000 0 7 mark a\n1001 0 7 unknown\n1002 0 7 unknown\n1003 0 7 mark b\n");
    assert_report("info t.dat", "events\n2\n");
    assert_table(where(report("health t.dat"), "kind", "damage"), "count\n2\n");
    g_assert_cmpuint(count_findings("t.dat", "skipped"), ==, 2);
    assert_contains(finding("t.dat", "skipped"), "memory maps");
}

static void test_refusals(void)
{
    write_dat("six.dat", (DatLayout){0}, "1000 0 7 mark a\n");
    write_dat("seven.dat", (DatLayout){.compression = "none"}, "1000 0 7 mark a\n");
    shell("head -c 500 six.dat >head.dat && LC_ALL=C sed 's/flyrecord/latency  /' six.dat "
          ">latency.dat "
          "&& LC_ALL=C sed 's/tracing7/tracing8/' seven.dat >eight.dat "
          "&& LC_ALL=C sed 's/none/lzma/' seven.dat >lzma.dat");
    assert_refused("info head.dat", 1, "head.dat: the file is cut short");
    assert_refused("info latency.dat", 1, "latency tracer");
    assert_refused("info eight.dat", 1, "version 8");
    assert_refused("info lzma.dat", 1, "lzma");
}

enum { MARKS = 600 };

/* CPU 1 has the odd times, and CPU 3 the even ones. Each has three pages. */
static void write_marks(DatLayout layout)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint time = 1; time <= MARKS; time++)
        g_string_append_printf(script, "%u %u 7 mark %u-%08x\n", time, time % 2 ? 1 : 3, time,
                               time * 2654435761U);
    write_dat("whole.dat", layout, script->str);
}

/* A command that lists them without times, which count from the first event that is there. */
static const char *list_events(const char *path)
{
    return text("threadline-cli events %s --format csv | cut -d, -f2-4,7- | sort", path);
}

/* Returns how many events it has. */
static guint assert_part_of_whole(const char *path, const char *whole)
{
    assert_same_text(
        "events that the whole file lacks",
        shell("%s >part && %s | comm -23 part -", list_events(path), list_events(whole)), "");
    g_assert_cmpuint(count_findings(path, "damage"), >, 0);
    return (guint)number(report("info %s", path), 0, "events");
}

static void test_cut_short(const void *data)
{
    const DatLayout *layout = data;
    write_marks(*layout);
    shell("head -c -40 whole.dat >end.dat && head -c -2500 whole.dat >last.dat");
    g_assert_cmpuint(assert_part_of_whole("end.dat", "whole.dat"), ==, MARKS);
    g_assert_cmpuint(assert_part_of_whole("last.dat", "whole.dat"), >=, MARKS / 2);
    /* Within CPU 1, so that all of CPU 3 is gone. */
    shell("head -c %d whole.dat >first.dat",
          g_strcmp0(layout->compression, "zlib") == 0 ? 6000 : 10000);
    guint events = assert_part_of_whole("first.dat", "whole.dat");
    g_assert_true(events > 0 && events < MARKS / 2);
    g_assert_cmpuint(
        where(where(report("health first.dat"), "kind", "damage"), "cpu", "3")->rows->len, ==, 1);
}

static void test_zeroed_page(void)
{
    write_marks((DatLayout){0});
    shell("cp whole.dat t.dat && dd if=/dev/zero of=t.dat bs=%d seek=2 count=1 conv=notrunc",
          DAT_PAGE_BYTES);
    guint missing = MARKS - assert_part_of_whole("t.dat", "whole.dat");
    const Table *damage = where(report("health t.dat"), "kind", "damage");
    assert_table(damage, "cpu\n1\n");
    g_assert_cmpint(number(damage, 0, "end_ns") - number(damage, 0, "begin_ns"), ==,
                    2 * (gint64)(missing + 1));
}

static void test_recorded_cut_short(const void *path)
{
    shell("head -c -20000 corpus/%s >cut.dat", (const char *)path);
    const char *whole = text("corpus/%s", (const char *)path);
    g_assert_cmpint(assert_part_of_whole("cut.dat", whole), >,
                    number(report("info %s", whole), 0, "events") / 2);
}

/* Each event's time, CPU and name, and the messages of trace_printk(). */
static void test_against_trace_cmd(const void *path)
{
    shell("xz -dcf corpus/%s >t.dat && trace-cmd report -t -N t.dat >report.txt",
          (const char *)path);
    assert_same_text(
        "events", shell("threadline-cli events t.dat --format csv | tail -n +2 | cut -d, -f1,2,7"),
        shell("sed -nE 's/^.*-[0-9]+ +\\[([0-9]+)\\] +([0-9]+)\\.([0-9]{9}): ([a-z0-9_]+):.*/\\1 "
              "\\2 \\3 \\4/p' "
              "report.txt | awk 'NR == 1 { s = $2; n = $3 } "
              "{ printf \"%%.0f,%%d,%%s\\n\", ($2 - s) * 1e9 + $3 - n, $1, $4 }'"));
    assert_same_text("messages",
                     shell("threadline-cli events t.dat --format csv | sed -nE 's/.*,bprint,.* "
                           "buf=\"\"(.*)\"\"\",.*/\\1/p'"),
                     shell("sed -nE 's/.* bprint: +[^ ]+: //p' report.txt"));
    assert_same_text("symbols",
                     shell("threadline-cli events t.dat --format csv | sed -nE 's/.* "
                           "(func|function)_symbol=\"\"([^\"]*).*/\\2/p'"),
                     shell("sed -nE 's/.* (--> |<-- |function=)([^ /]+).*/\\2/p' report.txt"));
    g_assert_cmpuint(count_findings("t.dat", "damage") + count_findings("t.dat", "skipped"), ==, 0);
}

/* trace-cmd 3 cannot read it. */
static void test_gpuvis(void)
{
    static const char *const path = "corpus/public/gpuvis/amdgpu_trace.zip";
    assert_report(text("info %s", path), "events\n53507\n");
    g_assert_cmpuint(count_findings(path, "damage"), ==, 0);
    /* Its option 8 starts with this pair. */
    assert_table(where(report("threads %s", path), "tid", "25412"), "pid\n20337\n");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        DatLayout layout;
    } layouts[] = {
        {"6", {0}},
        {"6-big-endian-32", {.big_endian = TRUE, .narrow = TRUE}},
        {"6-32-bit-trace-cmd", {.narrow_user = TRUE}},
        {"7", {.compression = "none"}},
        {"7-32", {.compression = "none", .narrow = TRUE}},
        {"7-big-endian-zlib", {.compression = "zlib", .big_endian = TRUE}},
    };
    static const char *const recordings[] = {
        "recorded/ftrace/trace.dat",          "recorded/ftrace/trace-v6.dat",
        "recorded/frames/trace.dat",          "recorded/function-graph/trace.dat",
        "recorded/recent-kernel/trace.dat",   "public/trappy/trace.dat.xz",
        "public/lisa/sched_load-trace.dat.xz"};
    harness_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(layouts); i++) {
        const char *name = layouts[i].name;
        const DatLayout *layout = &layouts[i].layout;
        add_data_case(text("/trace-dat/layout/%s", name), test_layout, layout);
        add_data_case(text("/trace-dat/printk/%s", name), test_printk, layout);
        add_data_case(text("/trace-dat/stack/%s", name), test_stack, layout);
        add_data_case(text("/trace-dat/lost-events/%s", name), test_lost_events, layout);
        if (i % 2 || !i)
            add_data_case(text("/trace-dat/cut-short/%s", name), test_cut_short, layout);
    }
    add_case("/trace-dat/cases", test_cases);
    add_case("/trace-dat/filters-on-addresses", test_filters_on_addresses);
    add_case("/trace-dat/ticks", test_ticks);
    add_case("/trace-dat/converted-clocks", test_converted_clocks);
    add_case("/trace-dat/dropped-events", test_dropped_events);
    add_case("/trace-dat/instance-cut-short", test_instance_cut_short);
    add_case("/trace-dat/skipped", test_skipped);
    add_case("/trace-dat/refusals", test_refusals);
    add_case("/trace-dat/zeroed-page", test_zeroed_page);
    for (guint i = 0; i < G_N_ELEMENTS(recordings); i++)
        add_trace_case(text("/trace-dat/trace-cmd/%s", recordings[i]), recordings[i],
                       test_against_trace_cmd, recordings[i]);
    for (guint i = 0; i < 2; i++)
        add_data_case(text("/trace-dat/recorded-cut-short/%s", recordings[i]),
                      test_recorded_cut_short, recordings[i]);
    add_corpus_case("/trace-dat/gpuvis", test_gpuvis);
    return g_test_run();
}
