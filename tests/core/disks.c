/* Block requests, against /proc/diskstats and on written traces. */
#include "support/table.h"

#define IO "corpus/recorded/io"
#define TOTALS "reads,read_bytes,writes,written_bytes,flushes\n"

/* @file has the disk's line of /proc/diskstats before the work, and after it. */
static void assert_as_the_disk_counts(const char *trace, const char *file)
{
    const char *change = shell("awk 'NR == 1 { split($0, was) } NR == 2 { print $4 - was[4] \",\" "
                               "($6 - was[6]) * 512 \",\" $8 - was[8] \",\" ($10 - was[10]) * 512 "
                               "\",\" $19 - was[19] }' %s",
                               file);
    assert_report(text("disks %s", trace), text(TOTALS "%s", change));
}

static void test_each_tracer(void)
{
    assert_as_the_disk_counts(IO, IO "/diskstats.txt");
    shell("tar xf \"$THREADLINE_SOURCE/tests/recordings/files.tar.xz\" && mv disk-tracers/* .");
    assert_as_the_disk_counts("perf.data", "perf-diskstats.txt");
    assert_as_the_disk_counts("trace.txt", "text-diskstats.txt");
}

#define QUEUE(time, rest) "app-7 [000] 1.0000" time ": block_bio_queue: 8,0 " rest " [app]\n"
#define ISSUE(time, rest) "kworker-9 [000] 1.0000" time ": block_rq_issue: 8,0 " rest " [k]\n"
#define REQUEUE(time, rest) "kworker-9 [000] 1.0000" time ": block_rq_requeue: 8,0 " rest " [0]\n"
#define DONE(time, rest) "<idle>-0 [001] 1.0000" time ": block_rq_complete: 8,0 " rest "\n"

static const char *const stories[][3] = {
    {"submitter",
     QUEUE("00", "R 80 + 8") ISSUE("03", "R 4096 () 80 + 8") DONE("10", "R () 80 + 8 [0]"),
     "read,80,4096,7,3000,7000,\n"},
    {"merged",
     QUEUE("00", "W 88 + 8") QUEUE("01", "W 80 + 8") ISSUE("03", "W 8192 () 80 + 16")
         DONE("10", "W () 80 + 16 [0]"),
     "write,80,8192,7,3000,7000,\n"},
    {"in-parts",
     ISSUE("00", "R 8192 () 80 + 16") DONE("04", "R () 80 + 8 [0]") DONE("09", "R () 88 + 8 [0]"),
     "read,80,8192,9,,9000,\n"},
    {"requeued",
     QUEUE("00", "R 80 + 8") ISSUE("01", "R 4096 () 80 + 8") REQUEUE("02", "R () 80 + 8")
         ISSUE("06", "R 4096 () 80 + 8") DONE("10", "R () 80 + 8 [0]"),
     "read,80,4096,7,6000,4000,\n"},
    {"flush", ISSUE("00", "FF 0 () 0 + 0") DONE("05", "FF () 18446744073709551615 + 0 [0]"),
     "flush,,0,9,,5000,\n"},
    {"flush-without-an-end",
     ISSUE("00", "WS 0 () 18446744073709551615 + 0") ISSUE("20", "WS 0 () 18446744073709551615 + 0")
         DONE("25", "WS () 80 + 0 [0]"),
     "write,,0,9,,,unfinished\nwrite,,0,9,,5000,\n"},
    {"error", ISSUE("00", "W 512 () 1 + 1") DONE("05", "W () 1 + 1 [-5]"),
     "write,1,512,9,,5000,error\n"},
    {"issued-before-the-trace", DONE("05", "W () 1 + 1 [0]") ISSUE("06", "R 512 () 2 + 1"),
     "read,2,512,9,,,unfinished\n"},
    {"across-a-loss",
     ISSUE("00", "R 512 () 2 + 1")
         DONE("01", "W () 5 + 1 [0]") "CPU:1 [LOST 3 EVENTS]\n" DONE("50", "R () 2 + 1 [0]"),
     "read,2,512,9,,,unfinished\n"},
};

static void test_story(const void *data)
{
    const char *const *story = data;
    write_file("t", text("# tracer: nop\n%s", story[1]), -1);
    assert_report("requests t",
                  text("kind,sector,bytes,tid,queue_ns,latency_ns,result\n%s", story[2]));
}

static void test_depth(void)
{
    write_file("t",
               "# tracer: nop\n" ISSUE("00", "R 512 () 1 + 1") ISSUE("10", "R 512 () 2 + 1")
                   DONE("20", "R () 2 + 1 [0]") ISSUE("30", "W 512 () 3 + 1")
                       DONE("40", "R () 1 + 1 [0]") DONE("50", "W () 3 + 1 [0]"),
               -1);
    assert_report("disks t", "device,max_queue,median_ns,max_ns\n8:0,2,20000,40000\n");
    assert_table(where(report("counters t"), "name", "8:0 queue depth"), "samples,max\n6,2\n");
}

/* The program's fsync of its new table waits for the journal's thread, which flushes the disk. */
static void test_wait_chain(void)
{
    const Table *steps = report("wait-chain " IO " --tid 246 --from 0 --to 2s");
    const Table *flushes = where(where(steps, "name", "jbd2/vda-8"), "request", "vda flush");
    g_assert_cmpstr(cell(flushes, 0, "file"), ==, "/data/table.tmp");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/disks/each-tracer", test_each_tracer);
    for (guint i = 0; i < G_N_ELEMENTS(stories); i++)
        add_data_case(text("/disks/%s", stories[i][0]), test_story, stories[i]);
    add_case("/disks/depth", test_depth);
    add_case("/disks/wait-chain", test_wait_chain);
    return g_test_run();
}
