/* Counters: each source, their figures over a range, and plots. */
#include "support/script.h"
#include "support/table.h"

#include <math.h>

#define FRAMES "corpus/recorded/frames/"

/* Writes "t" from lines of "MICROSECONDS TID EVENT", all on CPU 0. */
static void write_text(const char *script)
{
    g_autoptr(GString) out = g_string_new("# tracer: nop\n");
    for (char **line = split(script, "\n"); *line && **line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, " ", 3);
        if (g_str_equal(parts[0], "LOST"))
            g_string_append(out, "CPU:0 [LOST 3 EVENTS]\n");
        else
            g_string_append_printf(out, " app-%s (%s) [000] .... 1.%06d: %s\n", parts[1], parts[1],
                                   (int)g_ascii_strtoll(parts[0], NULL, 10), parts[2]);
    }
    write_file("t", out->str, -1);
}

static double real(const Table *table, const char *column)
{
    return g_ascii_strtod(cell(table, 0, column), NULL);
}

static void test_marks(void)
{
    write_text("0 7 tracing_mark_write: C|7|depth|2\n"
               "10 7 tracing_mark_write: C|7|depth|8\n"
               "10 9 tracing_mark_write: C|9|depth|-1.5\n"
               "20 9 tracing_mark_write: C|7|a|b|3\n"
               "40 7 tracing_mark_write: C|7|depth|5\n");
    assert_report("counters t", "name,pid,samples,min,max,mean,last\ndepth,7,3,2,8,6.5,5\n"
                                "depth,9,1,-1.5,-1.5,-1.5,-1.5\na|b,7,1,3,3,3,3\n");
    /* The value from before the range holds in it. */
    assert_report("counters t --counter depth --pid 7 --from 5us --to 15us",
                  "samples,min,max,mean,last\n1,2,8,5,8\n");
    assert_report("counter-values t --counter depth --pid 7",
                  "time_ns,value\n0,2\n10000,8\n40000,5\n");
    assert_contains(shell("threadline-cli counters t --counter nope 2>&1"), "nope");
}

static void test_loss(void)
{
    write_text("0 7 tracing_mark_write: C|7|depth|2\n"
               "10 7 other: a=1\n"
               "LOST 0 0\n"
               "80 7 other: a=1\n"
               "90 7 tracing_mark_write: C|7|depth|4\n"
               "100 7 other: a=1\n");
    /* Known for 10 µs at each value. */
    assert_report("counters t", "samples,mean\n2,3\n");
    assert_report("counters t --from 20us --to 85us", "name\n");
}

static void test_cpus(void)
{
    write_text("0 7 cpu_frequency: state=800000 cpu_id=1\n"
               "10 7 cpu_idle: state=2 cpu_id=0\n"
               "30 7 cpu_frequency: state=1200000 cpu_id=1\n"
               "30 7 cpu_idle: state=4294967295 cpu_id=0\n"
               "40 7 other: a=1\n");
    assert_report("counters t",
                  "name,cpu,unit,min,max,mean\nfrequency,1,kHz,800000,1200000,900000\n"
                  "idle state,0,,-1,2,1\n");
    assert_report("counters t --cpu 1", "name\nfrequency\n");
}

static void test_resident_memory(void)
{
    write_text("0 7 rss_stat: mm_id=5 curr=1 type=MM_FILEPAGES size=4096B\n"
               "10 7 rss_stat: mm_id=5 curr=1 type=MM_ANONPAGES size=8192B\n"
               "20 9 rss_stat: mm_id=5 curr=0 type=MM_ANONPAGES size=4096B\n"
               "30 7 rss_stat: mm_id=5 curr=1 type=MM_SWAPENTS size=4096B\n");
    assert_report("counter-values t --counter 'resident memory'",
                  "pid,time_ns,value\n7,10000,12288\n7,20000,8192\n");
}

static void test_malloc(void)
{
    write_trace("0 0 switch idle R app:7\n"
                "10 0 lttng_ust_libc:free ptr=99\n"
                "20 0 lttng_ust_libc:malloc size=100 ptr=16\n"
                "30 0 lttng_ust_libc:calloc nmemb=3 size=10 ptr=32\n"
                "40 0 lttng_ust_libc:realloc in_ptr=16 size=500 ptr=48\n"
                "50 0 lttng_ust_libc:realloc in_ptr=48 size=9000 ptr=0\n"
                "60 0 lttng_ust_libc:free ptr=32\n");
    assert_report("counter-values trace --counter 'malloc balance'",
                  "pid,time_ns,value\n7,10,0\n7,20,100\n7,30,130\n7,40,530\n7,50,530\n7,60,500\n");
}

static void test_runnable(void)
{
    write_trace("0 0 switch a:7 R b:8\n"
                "10 0 waking c:9\n"
                "30 0 switch b:8 S a:7\n"
                "40 0 switch a:7 S c:9\n"
                "50 0 switch c:9 S idle\n");
    assert_report("counter-values trace", "time_ns,value\n0,1\n10,2\n30,1\n40,0\n");
}

static void test_plot(void)
{
    write_text("0 7 read: size=10 path=a\n10 7 write: size=99\n30 9 read: size=50 path=b\n"
               "40 7 other: a=1\n");
    assert_report("counters t --plot size --filter 'event == read'",
                  "name,samples,min,max,mean\nsize,2,10,50,20\n");
    assert_report("counter-values t --plot size --tid 7", "value\n10\n99\n");
    assert_refused("counters t --plot path", 2, "has a number called");
    assert_refused("counters t --plot size --filter 'event == other'", 2, "has a number called");
}

/* Enough samples for many stored blocks, whose summaries answer for the middle of a range. */
static void test_random_ranges(void)
{
    enum { SAMPLES = 4000, STEP_US = 7, RANGES = 25 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int values[SAMPLES];
    g_autoptr(GString) script = g_string_new(NULL);
    for (int i = 0; i < SAMPLES; i++) {
        values[i] = g_rand_int_range(random, -100000, 100000);
        g_string_append_printf(script, "%d 7 print: C|7|n|%d\n", i * STEP_US, values[i]);
    }
    write_text(script->str);
    for (int run = 0; run < RANGES; run++) {
        int from = g_rand_int_range(random, 0, (SAMPLES - 2) * STEP_US);
        int to = g_rand_int_range(random, from + 1, (SAMPLES - 1) * STEP_US);
        double least = INFINITY, most = -INFINITY, area = 0;
        int samples = 0;
        for (int us = from; us < to; us++) {
            int value = values[us / STEP_US];
            least = fmin(least, value);
            most = fmax(most, value);
            area += value;
            samples += us % STEP_US == 0;
        }
        const Table *got = report("counters t --from %dus --to %dus", from, to);
        g_assert_cmpint(number(got, 0, "samples"), ==, samples);
        g_assert_cmpfloat(real(got, "min"), ==, least);
        g_assert_cmpfloat(real(got, "max"), ==, most);
        int last = values[(to - 1) / STEP_US];
        g_assert_cmpfloat(real(got, "last"), ==, last);
        g_assert_cmpfloat_with_epsilon(real(got, "mean"), area / (to - from), 1e-3);
    }
}

static void test_frames(void)
{
    static const char *const files[] = {FRAMES "trace.dat", FRAMES "trace.txt.xz"};
    for (guint i = 0; i < G_N_ELEMENTS(files); i++)
        assert_report(text("counters %s --counter 'queue depth'", files[i]),
                      "samples,min,max\n60,0,6\n");
    const char *page = shell("threadline-cli report " FRAMES "trace.dat -o r.html && cat r.html");
    assert_contains(page, "queue depth");
    assert_contains(page, "decode");
}

static void test_frequencies(void)
{
    shell("xz -dc corpus/public/lisa/sched_load-trace.dat.xz >t.dat");
    const Table *got = report("counters t.dat --counter frequency");
    assert_table(got, "cpu\n0\n1\n2\n3\n4\n5\n");
    assert_report("counter-values t.dat --counter frequency",
                  shell("echo cpu,value; trace-cmd report t.dat | "
                        "sed -nE 's/.* cpu_frequency: +state=([0-9]+) cpu_id=([0-9]+)/\\2,\\1/p'"));
}

/* An address that malloc gives out again has been freed, though the recording lacks realloc. */
static void test_balance(void)
{
    shell("mkdir memory && tar -xf corpus/public/tracecompass/memory.tar.xz -C memory");
    assert_report("counters memory --counter 'malloc balance'",
                  shell("babeltrace2 memory | awk '"
                        "{ id = $16; block = id $(NF - 1); samples[id]++ } "
                        "{ held[id] -= size[block]; size[block] = 0 } "
                        "/:malloc:/ { size[block] = $(NF - 4); held[id] += size[block] } "
                        "held[id] > most[id] { most[id] = held[id] } "
                        "END { OFS = \",\"; print \"pid,samples,max,last\"; "
                        "for (id in held) print id, samples[id], most[id], held[id] }'"));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/counters/marks", test_marks);
    add_case("/counters/loss", test_loss);
    add_case("/counters/cpus", test_cpus);
    add_case("/counters/resident-memory", test_resident_memory);
    add_case("/counters/malloc", test_malloc);
    add_case("/counters/runnable", test_runnable);
    add_case("/counters/plot", test_plot);
    add_case("/counters/random-ranges", test_random_ranges);
    add_case("/counters/frames", test_frames);
    add_corpus_case("/counters/frequencies", test_frequencies);
    add_corpus_case("/counters/balance", test_balance);
    return g_test_run();
}
