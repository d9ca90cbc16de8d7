/* Spans: how their ends are found and paired, and what the reports say of them. */
#include "support/script.h"
#include "support/table.h"

#define FRAMES "corpus/recorded/frames/"

/* Writes trace.txt from lines of "MICROSECONDS TID MARK". Each thread is of process 10, and has a
 * CPU of its own. */
static void write_marks(const char *script)
{
    g_autoptr(GString) out = g_string_new("# tracer: nop\n");
    for (char **line = split(script, "\n"); *line && **line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, " ", 3);
        int time = (int)g_ascii_strtoll(parts[0], NULL, 10);
        int tid = (int)g_ascii_strtoll(parts[1], NULL, 10);
        if (g_str_equal(parts[2], "LOST"))
            g_string_append_printf(out, "CPU:%d [LOST 3 EVENTS]\n", tid - 10);
        g_string_append_printf(out, " app-%d (   10) [%03d] .... 1.%06d: tracing_mark_write: %s\n",
                               tid, tid - 10, time, parts[2]);
    }
    write_file("trace.txt", out->str, -1);
}

static void test_nested(void)
{
    write_marks("0 10 B|10|frame\n"
                "1 10 B|10|draw a|b\n"
                "2 11 B|10|frame\n"
                "4 10 E|10\n"
                "5 11 E\n"
                "10 10 E|10\n"
                "20 10 B|10|frame\n"
                "21 10 C|10|depth|3\n"
                "26 10 E\n");
    assert_report("spans trace.txt",
                  "name,source,count,unfinished,total_ns,self_ns,median_ns,p99_ns,max_ns,on_cpu_ns,"
                  "period_ns,max_period_ns\n"
                  "frame,atrace,3,0,19000,16000,6000,10000,10000,,2000,18000\n"
                  "draw a|b,atrace,1,0,3000,3000,3000,3000,3000,,,\n");
    assert_report("span-list trace.txt --sort begin_ns",
                  "name,pid,tid,depth,begin_ns,duration_ns,number\n"
                  "frame,10,10,0,0,10000,0\n"
                  "draw a|b,10,10,1,1000,3000,0\n"
                  "frame,10,11,0,2000,3000,1\n"
                  "frame,10,10,0,20000,6000,2\n");
    /* A span belongs to the range in which it begins. */
    assert_report("span-list trace.txt --from 2us --to 21us --span frame --span other",
                  "tid,duration_ns,number\n11,3000,1\n10,6000,2\n");
    assert_report("spans trace.txt --tid 11", "name,count,total_ns\nframe,1,3000\n");
    assert_report("span-list trace.txt --slowest --limit 2", "duration_ns\n10000\n6000\n");
    assert_report("span-histogram trace.txt --span frame",
                  "from_ns,count\n2048,1\n4096,1\n8192,1\n");
    assert_contains(try_shell("threadline-cli spans trace.txt --span other").err,
                    "No span is called “other”");
}

static void test_asynchronous(void)
{
    write_marks("0 10 S|10|load|1\n"
                "1 10 S|10|load|2\n"
                "2 10 G|10|net|fetch|1\n"
                "3 11 F|10|load|2\n"
                "4 11 F|10|save|1\n"
                "7 11 F|10|load|1\n"
                "8 11 H|10|net|1\n"
                "9 10 S|10|load|1\n"
                "10 10 end of the trace\n");
    assert_report("span-list trace.txt", "name,begin_ns,duration_ns,depth,unfinished\n"
                                         "load,0,7000,0,\n"
                                         "load,1000,2000,0,\n"
                                         "fetch,2000,6000,0,\n"
                                         "load,9000,,0,unfinished\n");
    assert_contains(shell("threadline-cli spans trace.txt"), "lacks their beginning: 1.");
}

/* The end after the loss is that of a span whose beginning was lost, for all that we know. */
static void test_loss(void)
{
    write_marks("0 10 B|10|early\n"
                "1 10 E\n"
                "2 10 B|10|cut\n"
                "5 10 LOST\n"
                "6 10 E\n"
                "7 10 B|10|late\n"
                "9 10 E\n");
    assert_report("spans trace.txt", "name,count,unfinished,total_ns\n"
                                     "early,1,0,1000\ncut,0,1,\nlate,1,0,2000\n");
}

static void test_states(void)
{
    write_trace("0 0 switch idle 0 cat:7\n"
                "10 0 app:work_begin\n"
                "15 0 switch cat:7 S idle\n"
                "45 0 waking cat:7\n"
                "52 0 switch idle 0 cat:7\n"
                "55 0 switch cat:7 R dog:8\n"
                "59 0 switch dog:8 S cat:7\n"
                "60 0 app:work_end\n"
                "70 0 app:work_begin\n"
                "80 0 exec /bin/ls 7 7\n"
                "90 0 app:work_end\n");
    assert_report("spans trace",
                  "name,source,count,unfinished,total_ns,on_cpu_ns,runnable_ns,blocked_ns,"
                  "unknown_ns\napp:work,pair,1,1,50,9,11,30,0\n");
    assert_report("spans trace --by process", "name,pid,process\napp:work,7,ls\n");
}

static void test_workqueue(void)
{
    write_file("trace.txt",
               "# tracer: nop\n"
               " kworker/0:1-9 [000] .... 1.000000: workqueue_execute_start: work struct "
               "00000000aabbccdd: function flush_fn\n"
               " kworker/0:1-9 [000] .... 1.000040: workqueue_execute_end: work struct "
               "00000000aabbccdd\n",
               -1);
    assert_report("spans trace.txt", "name,source,count,total_ns\nflush_fn,workqueue,1,40000\n");
}

static void write_requests(void)
{
    write_trace("0 0 switch idle 0 cat:7\n"
                "0 1 switch idle 0 dog:8\n"
                "10 0 send id=1 kind=5\n"
                "20 0 send id=2 kind=6\n"
                "25 1 reply id=2\n"
                "40 0 reply id=1\n");
}

static void test_own(void)
{
#define RULE "span-list trace --begin 'event == send' --end 'event == reply' "
    write_requests();
    assert_report(RULE "--key id --label kind", "name,tid,begin_ns,duration_ns,on_cpu_ns\n"
                                                "5,7,10,30,30\n"
                                                "6,7,20,5,\n");
    /* Without a key they nest on their thread. */
    assert_report(RULE, "name,depth,begin_ns,duration_ns\nsend,0,10,\nsend,1,20,20\n");
    assert_report("span-list trace --begin 'event == send' --end 'event == send'",
                  "begin_ns,duration_ns\n10,10\n20,\n");
    assert_refused(RULE "--key kind", 2, "--key: the events of --end have no field “kind”");
    assert_refused(RULE "--label colour", 2, "--label: the events of --begin have no field");
    assert_refused("spans trace --begin 'event == send'", 2, "need both --begin and --end");
    assert_contains(try_shell("threadline-cli spans trace").err, "The trace has no spans.");
}

static void test_overlaps(void)
{
    write_marks("0 10 B|10|update\n"
                "1 10 B|10|update\n"
                "2 10 E\n"
                "3 11 B|10|update\n"
                "5 10 E\n"
                "6 10 B|10|other\n"
                "7 10 E\n"
                "9 11 E\n");
    assert_report("overlaps trace.txt --span update",
                  "begin_ns,end_ns,tid_a,tid_b\n3000,5000,10,11\n");
    assert_report("overlaps trace.txt --span update --span other", "begin_ns\n3000\n6000\n");
}

/* More than are sorted in memory. Span N, from 1, lasts N us. */
static void test_percentiles_of_many(void)
{
    enum { COUNT = 70000 };
    g_autoptr(GString) out = g_string_new("# tracer: nop\n");
    for (gint64 n = 1; n <= COUNT; n++)
        g_string_append_printf(out,
                               " a-1 [000] .... %d.000000: tracing_mark_write: B|1|tick\n"
                               " a-1 [000] .... %d.%06d: tracing_mark_write: E\n",
                               (int)n, (int)n, (int)n);
    write_file("trace.txt", out->str, -1);
    assert_report("spans trace.txt", "count,median_ns,p99_ns,period_ns\n"
                                     "70000,35000000,69300000,1000000000\n");
}

enum { THREADS = 3, NAMES = 4, COOKIES = 3, STEPS = 600 };

typedef struct {
    int name, tid, depth, begin;
} Pending;

/* Pairs the marks as they are written, in the plainest way. */
typedef struct {
    GString *script, *expected;
    GArray *stacks[THREADS], *async[NAMES][COOKIES];
} Naive;

static void expect(Naive *naive, GArray *stack, int end)
{
    const Pending *span = &g_array_index(stack, Pending, stack->len - 1);
    g_string_append_printf(naive->expected, "n%d,%d,%d,%d,%s\n", span->name, span->tid, span->depth,
                           span->begin * 1000,
                           end < 0 ? "" : text("%d", (end - span->begin) * 1000));
    g_array_set_size(stack, stack->len - 1);
}

static void expect_unfinished(Naive *naive, GArray *stack)
{
    while (stack->len)
        expect(naive, stack, -1);
}

static void take_random_step(Naive *naive, GRand *random, int time, gboolean is_lossy)
{
    int thread = g_rand_int_range(random, 0, THREADS), tid = 10 + thread;
    int name = g_rand_int_range(random, 0, NAMES), cookie = g_rand_int_range(random, 0, COOKIES);
    int kind = g_rand_int_range(random, 0, 100);
    gboolean is_async = !is_lossy && kind >= 70, begins = g_rand_boolean(random);
    GArray *stack = is_async ? naive->async[name][cookie] : naive->stacks[thread];
    g_string_append_printf(naive->script, "%d %d ", time, tid);
    if (is_lossy && kind < 4) {
        /* Without scheduler events, any thread may have been on the CPU that lost them. The loss
         * begins at that CPU's last event. */
        g_string_append(naive->script, "before\n");
        g_string_append_printf(naive->script, "%d %d LOST\n", time + 1, tid);
        for (int each = 0; each < THREADS; each++)
            expect_unfinished(naive, naive->stacks[each]);
        return;
    }
    if (is_async)
        g_string_append_printf(naive->script, "%c|10|n%d|%d\n", begins ? 'S' : 'F', name, cookie);
    else
        g_string_append(naive->script, begins ? text("B|10|n%d\n", name) : "E|10\n");
    Pending span = {
        .name = name, .tid = tid, .depth = is_async ? 0 : (int)stack->len, .begin = time};
    if (begins)
        g_array_append_val(stack, span);
    else if (stack->len)
        expect(naive, stack, time);
}

static GArray *stack_new(void)
{
    return free_after_case(g_array_new(FALSE, FALSE, sizeof(Pending)),
                           (GDestroyNotify)g_array_unref);
}

static void test_random(void)
{
    for (guint seed = 0; seed < 10; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) script = g_string_new("0 10 start\n0 11 start\n0 12 start\n");
        g_autoptr(GString) expected = g_string_new("name,tid,depth,begin_ns,duration_ns\n");
        Naive naive = {.script = script, .expected = expected};
        for (int i = 0; i < THREADS; i++)
            naive.stacks[i] = stack_new();
        for (int i = 0; i < NAMES * COOKIES; i++)
            naive.async[i / COOKIES][i % COOKIES] = stack_new();
        for (int step = 1; step <= STEPS; step++)
            take_random_step(&naive, random, step * 3, seed % 2);
        for (int i = 0; i < THREADS; i++)
            expect_unfinished(&naive, naive.stacks[i]);
        for (int i = 0; i < NAMES * COOKIES; i++)
            expect_unfinished(&naive, naive.async[i / COOKIES][i % COOKIES]);
        write_marks(script->str);
        assert_report("span-list trace.txt", expected->str);
    }
}

static void test_frames(void)
{
    assert_report("spans " FRAMES "trace.dat", file_text(FRAMES "spans.csv"));
    const Table *slowest = report("span-list --span frame --slowest --limit 2 " FRAMES "trace.dat");
    assert_table(slowest, "number\n17\n41\n");
    gint64 begin = number(slowest, 0, "begin_ns");
    const Table *causes = report("wait-summary --tid 241 --from %" G_GINT64_FORMAT
                                 " --to %" G_GINT64_FORMAT " " FRAMES "trace.dat",
                                 begin, begin + number(slowest, 0, "duration_ns"));
    g_assert_cmpstr(cell(causes, 0, "name"), ==, "loader");
    g_assert_cmpstr(cell(causes, 0, "span"), ==, "decode");
}

static void test_function_graph(void)
{
    assert_report("spans corpus/recorded/function-graph/trace.dat --span ksys_write",
                  "name,count,unfinished\nksys_write,101,0\n");
    /* trace-cmd prints the kernel's own measure of each call, in microseconds. */
    const char *printed = shell("trace-cmd report corpus/recorded/function-graph/trace.dat | "
                                "awk '/ write_null\\(\\);/ { for (i = 1; $i != \"us\"; i++); "
                                "sum += $(i - 1) * 1000 } END { printf \"%%.0f\", sum }'");
    assert_report("spans corpus/recorded/function-graph/trace.dat --span write_null",
                  text("total_ns\n%s\n", printed));
}

static void test_messages(void)
{
    const char *begins = shell("babeltrace2 corpus/recorded/race | grep -c 'update begin'");
    assert_report("spans corpus/recorded/race", text("name,count\nupdate,%s", begins));
}

static void test_public(void)
{
    const Table *callbacks = report("spans corpus/public/tracecompass/ros2");
    g_assert_cmpint(sum(callbacks, "count"), ==, 6065);
    g_assert_cmpint(sum(callbacks, "total_ns"), ==, 525403838);
    assert_table(where(callbacks, "max_ns", "1021076"),
                 "name\nstd::_Bind<void (SourceNode::*(SourceNode*))()>\n");
    assert_report("spans corpus/public/incubator/android_trace.html --span 'Choreographer#doFrame'",
                  "count,total_ns\n8,9871000\n");
    /* DPDK's events name neither a provider nor a thread. */
    const char *runs = shell("babeltrace2 corpus/public/tracecompass/dpdk_service_cores | "
                             "grep -c service.run.end");
    assert_report("spans corpus/public/tracecompass/dpdk_service_cores --span lib.eal.service.run",
                  text("count\n%s", runs));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/spans/nested", test_nested);
    add_case("/spans/asynchronous", test_asynchronous);
    add_case("/spans/loss", test_loss);
    add_case("/spans/states", test_states);
    add_case("/spans/workqueue", test_workqueue);
    add_case("/spans/own", test_own);
    add_case("/spans/overlaps", test_overlaps);
    add_case("/spans/percentiles-of-many", test_percentiles_of_many);
    add_case("/spans/random", test_random);
    add_case("/spans/frames", test_frames);
    add_case("/spans/function-graph", test_function_graph);
    add_case("/spans/messages", test_messages);
    add_corpus_case("/spans/public", test_public);
    return g_test_run();
}
