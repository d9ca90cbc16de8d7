/* Formats that are refused by name, with a way forward. */
#include "support/table.h"

/* The first bytes of each, as the shell's printf takes them. */
static const struct {
    const char *bytes, *name;
} files[] = {
    {.bytes = "\\n\\4\\100\\1\\120\\1\\n\\2\\100\\2", .name = "a Perfetto trace"},
    {.bytes = "\\n\\4\\10\\1\\20\\2\\n\\4\\10\\3\\20\\4\\62\\0", .name = "a pprof profile"},
    {.bytes = "\\110\\200\\200\\1\\132\\4\\10\\1\\20\\2", .name = "a pprof profile"},
    {.bytes = "\\0\\0\\1\\0%68s\\2\\0\\2\\300\\20\\1\\0\\0", .name = "a Windows ETL trace"},
    {.bytes = "SIMPLEPERF\\1\\0", .name = "a simpleperf report"},
    {.bytes = "Ftrace!\\0\\4\\0\\0\\0", .name = "a uftrace recording"},
    {.bytes = "\\324\\303\\262\\241\\2\\0\\4\\0", .name = "a pcap network capture"},
    {.bytes = "go 1.22 trace\\0\\0\\0", .name = "a Go execution trace"},
    {.bytes = "{\"nodes\":[{\"id\":1,\"callFrame\":{}}]}", .name = "a V8"},
    {.bytes = "\\377\\376#\\0 \\0t\\0", .name = "UTF-16 text"},
    {.bytes = "# tracer: irqsoff\\n#\\n# irqsoff latency trace v1.1.5 on 6.1.0\\n",
     .name = "ftrace text in the latency format"},
    {.bytes = "Web Content 12/13 5.000001: 250000 cycles: \\n",
     .name = "the text of “perf script”"},
    {.bytes = ":-1 -1 [002] 5.000001: sched:sched_switch: \\n",
     .name = "the text of “perf script”"},
    {.bytes = "[10:00:00.000000001] (+0.000000001) host sched_switch: { }\\n",
     .name = "the text of Babeltrace"},
    {.bytes = "12 10:00:00.000001 close(3) = 0\\n", .name = "the output of strace"},
};

static void test_named(void)
{
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        shell("printf '%s' >file", files[i].bytes);
        assert_refused("info file", 1, text("file: this is %s", files[i].name));
    }
    assert_refused("info cases/perf-script.txt", 1, "Open the perf.data");
}

static void test_inside(void)
{
    shell("printf '%s' | gzip >cpu.pb.gz", files[1].bytes);
    assert_refused("info cpu.pb.gz", 1, "a pprof profile");
    shell("mkdir uftrace.data && printf 'Ftrace!\\0' >uftrace.data/info && tar cf u.tar "
          "uftrace.data");
    assert_refused("info uftrace.data", 1, "uftrace.data/info: this is a uftrace recording");
    assert_refused("info u.tar", 1, "u.tar/uftrace.data/info: this is a uftrace recording");
}

static void test_lookalikes(void)
{
    write_file("notes", "\nSome notes.\n", -1);
    assert_refused("info notes", 1, "not a trace");
    write_file("trace",
               "\na-7 [000] 1.000001: print: {\"traceEvents\": []}\n"
               "a-7 [000] 1.000002: print: close(3) = 0\n",
               -1);
    assert_report("info trace", "events\n2\n");
}

static void test_corpus(void)
{
    static const char *const traces[][2] = {
        {"public/microsoft/androidGpu.pftrace", "traceconv systrace"},
        {"public/microsoft/perf.data.txt", "Open the perf.data"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(traces); i++)
        assert_refused(text("info corpus/%s", traces[i][0]), 1, traces[i][1]);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/foreign/named", test_named);
    add_case("/foreign/inside", test_inside);
    add_case("/foreign/lookalikes", test_lookalikes);
    add_corpus_case("/foreign/corpus", test_corpus);
    return g_test_run();
}
