/* Input near and past the limits, under caps on memory and time. */
#include "base/limits.h"
#include "support/script.h"
#include "support/table.h"
#include "support/workload.h"

#ifdef __SANITIZE_ADDRESS__
#define CAPPED "timeout 200 threadline-cli " /* the sanitizer reserves terabytes */
#define TIGHTLY_CAPPED CAPPED
#else
#define TIGHTLY_CAPPED "ulimit -d 200000; timeout 60 threadline-cli "
#define CAPPED "ulimit -d 1000000; timeout 60 threadline-cli "
#endif

#define PREAMBLE                                                                                   \
    "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };\n"                            \
    "typealias integer { size = 8; } := byte; typealias integer { size = 32; } := word;\n"

static const Table *capped_report(const char *arguments)
{
    return table_parse(shell(CAPPED "%s --format csv", arguments));
}

static void assert_capped_refusal(const char *arguments, int status, const char *message)
{
    Outcome outcome = try_shell(CAPPED "%s", arguments);
    g_assert_cmpint(outcome.status, ==, status);
    assert_contains(outcome.err, message);
}

static const char *repeated(const char *part, guint times)
{
    GString *all = g_string_new(NULL);
    while (times--)
        g_string_append(all, part);
    return free_after_case(g_string_free(all, FALSE), g_free);
}

static void write_ctf(const char *metadata, const char *stream)
{
    shell("mkdir -p trace");
    write_file("trace/metadata", metadata, -1);
    write_file("trace/stream", stream, -1);
}

static void test_nesting(void)
{
    enum { DEPTH = 100000 };
    write_ctf(text(PREAMBLE "event { name = e; fields := %s byte b; %s}; };",
                   repeated("struct {", DEPTH), repeated("} s;", DEPTH - 1)),
              "x");
    assert_capped_refusal("info trace", 1, "nest");
    write_ctf(text("\x1e%s", repeated("{\"a\":", DEPTH)), "x");
    assert_capped_refusal("info trace", 1, "nest");
    write_trace_of("good", (Machine){0}, "0 0 tick id=1\n");
    assert_capped_refusal(text("events good --filter '%sid == 1'", repeated("(", DEPTH)), 2,
                          "nest");
}

/* Each type is two of the one before: a short text, and 2^40 fields. */
static void test_doubling_types(void)
{
    g_autoptr(GString) types = g_string_new("typealias struct { byte a; } := t0;");
    for (guint i = 1; i <= 40; i++)
        g_string_append_printf(types, "typealias struct { t%u a; t%u b; } := t%u;", i - 1, i - 1,
                               i);
    write_ctf(text(PREAMBLE "%s event { name = e; fields := t40; };", types->str), "x");
    assert_capped_refusal("info trace", 1, "fields");
}

static void test_field_size(void)
{
    write_ctf(PREAMBLE "event { name = e; fields := struct { byte b[4000000000]; }; };", "x");
    assert_capped_refusal("info trace", 1, "too long");
    write_ctf(PREAMBLE "event { name = e; fields := struct { word n; byte b[n]; }; };",
              "\xff\xff\xff\xff"
              "xyz");
    assert_contains(cell(where(capped_report("health trace"), "kind", "damage"), 0, "message"),
                    "stream");
}

static void test_cpus(void)
{
    enum { CPUS = 1024 };
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint i = 0; i < 2 * CPUS; i++)
        g_string_append_printf(
            script, i < CPUS ? "%u %u switch idle 0 w:%u\n" : "%u %u switch w:%u S idle\n", i,
            i % CPUS, 1 + i % CPUS);
    write_trace(script->str);
    g_assert_cmpuint(where(capped_report("cpus trace"), "busy_ns", "1024")->rows->len, ==, CPUS);
    g_assert_cmpuint(where(capped_report("threads trace --tid 1000"), "cpus", "999")->rows->len, ==,
                     1);
    shell(CAPPED "timeline trace --view cpus -o cpus.png");
    write_file("wide.txt", text("# tracer: nop\n a-1 [%d] 1.000001: tick: id=1\n", TL_MAX_CPU + 1),
               -1);
    assert_capped_refusal("info wide.txt", 1, "CPU");
}

static void test_fork_chain(void)
{
    enum { DEPTH = 100000 };
    g_autoptr(GString) script = g_string_new("0 0 dump p:1 0 5\n0 0 switch idle 0 p:1\n");
    for (guint i = 1; i <= DEPTH; i++)
        g_string_append_printf(script, "%u 0 fork p:%u p:%u\n%u 0 switch p:%u S p:%u\n", 2 * i - 1,
                               i, i + 1, 2 * i, i, i + 1);
    write_trace(script->str);
    assert_table(capped_report("processes trace --sort pid --limit 1"),
                 "cpu_ns,cpu_inclusive_ns\n2,200000\n");
    assert_table(capped_report("threads trace --pid 1 --descendants --sort tid:desc --limit 1"),
                 "tid\n100001\n");
    g_assert_cmpint(sum(capped_report("wait-summary trace --tid 1"), "duration_ns"), ==, 200000);
    shell(CAPPED "statistics trace >/dev/null");
    shell(CAPPED "report trace -o report.html");
}

static void test_stack_depth(void)
{
    g_autoptr(GString) script = g_string_new("0 0 switch idle 0 app:7\n");
    for (guint i = 0; i < 2 * (TL_MAX_STACK_DEPTH + 10); i++)
        g_string_append_printf(script, "%u 0 lttng_ust_cyg_profile:func_%s addr=1\n", i,
                               i < TL_MAX_STACK_DEPTH + 10 ? "entry" : "exit");
    write_trace(script->str);
    assert_table(capped_report("functions trace"),
                 text("inclusive_ns,partial\n%d,partial\n", 2 * (TL_MAX_STACK_DEPTH + 10) - 1));
}

static void test_threads(void)
{
#ifdef __SANITIZE_ADDRESS__
    g_test_skip("the sanitizer cannot run under a cap on memory");
#else
    shell("{ echo '# tracer: nop'; seq -f 'a-%%.0f [0] 1.0: t: ' %d; } >many.txt",
          TL_MAX_THREADS + 1);
    Outcome outcome = try_shell("ulimit -d 4000000; timeout 200 threadline-cli info many.txt");
    g_assert_cmpint(outcome.status, ==, 1);
    assert_contains(outcome.err, text("many.txt: more than %d threads", TL_MAX_THREADS));
#endif
}

/* Thread 10 does @step with each number up to @count, and then sleeps for a microsecond. Every
 * round takes 3 us. The counts are such that a quadratic cost is far past the cap. */
static void write_rounds(guint count, const char *step, const char *name)
{
    shell("seq %u | awk 'function put(task, body) {"
          "  printf \"%%s [0] %%d.%%06d: %%s\\n\", task, 1 + us / 1000000, us %% 1000000, body; "
          "us++ }"
          "function pass(from, from_id, to, to_id) {"
          "  put(from \"-\" from_id, \"sched_switch: prev_comm=\" from \" prev_pid=\" from_id"
          "  \" prev_prio=120 prev_state=S ==> next_comm=\" to \" next_pid=\" to_id \" "
          "next_prio=120\") }"
          "BEGIN { print \"# tracer: nop\"; name = \"first\" }"
          "{ pass(\"idle\", 0, name, 10); old = name; name = %s; put(old \"-10\", %s);"
          "  pass(name, 10, \"idle\", 0) }' >rounds.txt",
          count, name, step);
}

static void test_execs(void)
{
    enum { EXECS = 200000 };
    write_rounds(EXECS, "\"sched_process_exec: filename=/bin/\" name \" pid=10 old_pid=10\"",
                 "\"job\" $1");
    assert_table(capped_report("processes rounds.txt --pid 10"),
                 text("cpu_ns\n%d\n", 2000 * EXECS));
    shell(CAPPED "statistics rounds.txt --format csv >statistics.csv");
    g_assert_cmpstr(shell("grep -c ,job100000, statistics.csv"), !=, "0\n");
}

static void test_renames(void)
{
    enum { RENAMES = 300000 };
    write_rounds(RENAMES,
                 "\"task_rename: pid=10 oldcomm=\" old \" newcomm=\" name \" oom_score_adj=0\"",
                 "\"job\" $1");
    /* A slice has the name with which it ends. */
    g_assert_cmpstr(shell(CAPPED "slices rounds.txt --format csv | awk -F, 'NR > 1 &&"
                                 "$6 == \"job\" ($2 / 3000 + 1) { right++ } END { print right }'"),
                    ==, text("%d\n", RENAMES));
    shell(CAPPED "latency rounds.txt >/dev/null");
    shell(CAPPED "convert rounds.txt >/dev/null");
}

/* All at once, the rows would take 400 MB. */
static void test_long_sort(void)
{
    workload_write("trace", (Workload){.cpus = 4, .threads = 64, .events = 1200000});
    shell("threadline-cli events trace --format tsv | tail -n +2 >unsorted");
    assert_same_text(
        "the sorted events",
        shell(TIGHTLY_CAPPED "events trace --sort tid --format tsv | tail -n +2 | cksum"),
        shell("t=$(printf '\\t'); { awk -F\"$t\" '$4 != \"\"' unsorted |"
              "sort -s -t\"$t\" -k4,4n; awk -F\"$t\" '$4 == \"\"' unsorted; } | cksum"));
    g_assert_cmpstr(shell("ls -A tmp"), ==, "");
    Outcome outcome = try_shell("TMPDIR=absent threadline-cli events trace --sort tid");
    g_assert_cmpint(outcome.status, ==, 1);
    assert_contains(outcome.err, "absent: cannot sort here");
}

/* Each name takes many steps to rule out, and the trace repeats it. */
static void test_costly_pattern(void)
{
    workload_write("trace", (Workload){.cpus = 4, .threads = 16, .events = 200000});
    assert_same_text(
        "the events",
        shell(CAPPED "event-types trace --filter 'prev_comm ~ \"(.*){1,30}[!#]|-3$\"'"),
        shell("threadline-cli event-types trace --filter 'prev_comm == worker-3'"));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/limits/nesting", test_nesting);
    add_case("/limits/doubling-types", test_doubling_types);
    add_case("/limits/field-size", test_field_size);
    add_case("/limits/cpus", test_cpus);
    add_case("/limits/threads", test_threads);
    add_case("/limits/fork-chain", test_fork_chain);
    add_case("/limits/stack-depth", test_stack_depth);
    add_case("/limits/execs", test_execs);
    add_case("/limits/renames", test_renames);
    add_case("/limits/long-sort", test_long_sort);
    add_case("/limits/costly-pattern", test_costly_pattern);
    return g_test_run();
}
