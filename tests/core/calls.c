/* Call graphs from samples and from exact calls. */
#include "support/perf-script.h"
#include "support/script.h"
#include "support/table.h"

#define DAEMON "corpus/recorded/daemon-calls"
#define SAMPLED "corpus/recorded/perf-daemon/"
#define IN "lttng_ust_cyg_profile:func_entry addr="
#define OUT "lttng_ust_cyg_profile:func_exit addr="
#define RUNNING "0 0 dump app:7 1 5\n0 0 switch idle 0 app:7\n"

enum { N_FUNCTIONS = 5, DEEPEST = 12 };

static void write_kallsyms(void)
{
    write_file("kallsyms", "1000 T a\n2000 T b\n3000 T c\n4000 T d\n5000 T e\n6000 T _etext\n", -1);
}

static void test_one_sample(void)
{
    write_kallsyms();
    write_perf("perf.data", (PerfLayout){0}, "0 0 7 sample 9 kernel 0x3001 0x2001 0x1001\n");
    assert_report("functions perf.data", "function,space,self_pct,inclusive_pct,self_ns,calls\n"
                                         "a,kernel,0.0000,100.0000,0,\nb,kernel,0.0000,100.0000,0,"
                                         "\nc,kernel,100.0000,100.0000,9,\n");
    assert_report("calls perf.data", "depth,function\n0,a\n1,b\n2,c\n");
    assert_report("calls perf.data --inverted", "depth,function\n0,c\n1,b\n2,a\n");
    assert_contains(shell("threadline-cli functions perf.data"), "Inclusive does not");
    assert_contains(shell("threadline-cli calls perf.data --format folded"), "a;b;c 9\n");
    assert_contains(shell("threadline-cli calls perf.data -o flame.svg && xmllint flame.svg"),
                    "<title>c");
}

static void test_one_event_at_a_time(void)
{
    write_kallsyms();
    write_perf("perf.data", (PerfLayout){0},
               "0 0 7 sample 1 kernel 0x1001\n1 0 7 sample 3 kernel 0x2001\n2 0 7 fault 50 kernel "
               "0x3001 user 0x77\n");
    assert_report("functions perf.data", "function,self_pct\na,25.0000\nb,75.0000\n");
    assert_report("functions perf.data --event page-faults",
                  "space,self_ns,inclusive_period\nkernel,,50\nuser,,50\n");
    assert_refused("functions perf.data --event cycles", 2, "page-faults");
}

typedef struct {
    gint64 self[N_FUNCTIONS], inclusive[N_FUNCTIONS];
} Costs;

static void charge(Costs *costs, const guint *stack, guint depth, gint64 cost)
{
    for (guint function = 0; function < N_FUNCTIONS; function++) {
        gboolean present = FALSE;
        for (guint i = 0; i < depth; i++)
            present |= stack[i] == function;
        costs->inclusive[function] += present ? cost : 0;
    }
    if (depth)
        costs->self[stack[depth - 1]] += cost;
}

static void assert_costs(const char *arguments, const Costs *costs, gboolean named)
{
    const Table *functions = report("functions %s", arguments),
                *tree = report("calls %s", arguments);
    const Table *bottoms = where(report("calls --inverted %s", arguments), "depth", "0");
    for (const char *const *form = (const char *const[]){"", "--inverted", NULL}; *form; form++)
        assert_same_text(
            "the first rows",
            shell("threadline-cli calls %s %s --format csv --limit 25", arguments, *form),
            shell("threadline-cli calls %s %s --format csv | sed -n 1,26p", arguments, *form));
    for (guint i = 0; i < N_FUNCTIONS; i++) {
        const char *name = named ? text("%c", 'a' + i) : text("0x%u", i + 1);
        g_assert_cmpint(sum(where(functions, "function", name), "self_ns"), ==, costs->self[i]);
        g_assert_cmpint(sum(where(functions, "function", name), "inclusive_ns"), ==,
                        costs->inclusive[i]);
        g_assert_cmpint(sum(where(tree, "function", name), "self_ns"), ==, costs->self[i]);
        g_assert_cmpint(sum(where(bottoms, "function", name), "inclusive_ns"), ==, costs->self[i]);
    }
    g_assert_cmpint(sum(where(tree, "depth", "0"), "inclusive_ns"), ==, sum(functions, "self_ns"));
}

/* One walk of a stack is written both as calls, and as a sample of each step. */
static void test_random_stacks(const void *seed)
{
    enum { STEPS = 400, STEP_NS = 10 };
    g_autoptr(GRand) random = g_rand_new_with_seed(GPOINTER_TO_UINT(seed));
    g_autoptr(GString) calls = g_string_new(RUNNING);
    g_autoptr(GString) samples = g_string_new("0 0 7 fault 1 user 0x1\n");
    gint64 from = g_rand_int_range(random, 0, STEPS * STEP_NS / 2),
           to = from + g_rand_int_range(random, 100, STEPS * STEP_NS / 2);
    Costs exact = {0}, sampled = {0};
    guint stack[DEEPEST], depth = 0;
    for (guint time = 0; time <= STEPS * STEP_NS; time += STEP_NS) {
        gboolean enters = depth == 0 || (depth < DEEPEST && g_rand_boolean(random));
        if (enters)
            stack[depth++] = g_rand_int_range(random, 0, N_FUNCTIONS);
        g_string_append_printf(calls, "%u 0 %s%u\n", time, enters ? IN : OUT, stack[depth - 1] + 1);
        depth -= !enters;
        charge(&exact, stack, depth, MAX(MIN(to, time + STEP_NS) - MAX(from, time), 0));
        guint period = g_rand_int_range(random, 1, 1000);
        if (!depth)
            continue;
        g_string_append_printf(samples, "%u 0 7 sample %u kernel", time, period);
        for (guint i = depth; i-- > 0;)
            g_string_append_printf(samples, " 0x%u001", stack[i] + 1);
        g_string_append_c(samples, '\n');
        charge(&sampled, stack, depth, time >= from && time < to ? period : 0);
    }
    write_kallsyms();
    write_trace(calls->str);
    write_perf("perf.data", (PerfLayout){0}, samples->str);
    assert_costs(text("trace --from %d --to %d", (int)from, (int)to), &exact, FALSE);
    assert_costs(text("perf.data --from %d --to %d", (int)from, (int)to), &sampled, TRUE);
}

static void test_fork_inherits_frames(void)
{
    write_trace(RUNNING "10 0 " IN "1\n20 0 fork app:7 app:8\n30 0 " OUT
                        "1\n31 0 exit app:7\n32 0 switch app:7 X app:8\n"
                        "40 0 " IN "2\n45 0 " OUT "2\n50 0 exec /bin/next 8 8\n60 0 " IN
                        "3\n70 0 " OUT "3\n");
    assert_report("functions trace --by process",
                  "pid,function,calls,inclusive_ns,on_cpu_ns,partial\n"
                  "7,0x1,1,20,20,\n8,0x1,0,30,18,\n8,0x2,1,5,5,\n8,0x3,1,10,10,\n");
    assert_report("calls trace --pid 8", "depth,function\n0,0x1\n1,0x2\n0,0x3\n");
    assert_report("functions trace --pid 7", "function\n0x1\n");
    assert_report("functions trace --pid 7 --descendants", "function,calls\n0x1,1\n0x2,1\n0x3,1\n");
}

static void test_broken_stacks(void)
{
    /* An exit with no entry, a longjmp out of 3, and a loss inside 4. */
    write_trace(RUNNING "5 0 " OUT "1\n10 0 " IN "2\n20 0 " IN "3\n30 0 " OUT "2\n"
                        "40 0 " IN "4\n50 0 lose 60 9\n65 0 switch idle 0 app:7\n70 0 " IN
                        "5\n80 0 " OUT "5\n");
    assert_report(
        "calls trace",
        "depth,function,calls,inclusive_ns,partial\n"
        "0,0x1,0,0,partial\n0,0x2,1,20,\n1,0x3,1,10,partial\n0,0x4,1,10,partial\n0,0x5,1,10,\n");
}

static void test_deep_stack(void)
{
    enum { DEPTH = 20000 };
    g_autoptr(GString) script = g_string_new(RUNNING);
    for (guint i = 0; i < 2 * DEPTH; i++)
        g_string_append_printf(script, "%u 0 %s1\n", i, i < DEPTH ? IN : OUT);
    write_trace(script->str);
    assert_report("functions trace", "calls,inclusive_ns,self_ns\n20000,39999,39999\n");
    shell("threadline-cli calls trace -o flame.svg");
}

static void test_section_by_function(void)
{
    write_trace(
        "0 0 dump a:1:1 0 5\n0 0 dump b:2:1 0 5\n0 0 switch idle 0 a:1\n0 1 switch idle 0 b:2\n"
        "10 0 " IN "1\n11 0 " IN "1\n12 0 " OUT "1\n15 1 " IN "1\n20 0 " OUT "1\n30 1 " OUT "1\n");
    assert_report("overlaps trace --function 0x1",
                  "begin_ns,end_ns,tid_a,tid_b,verdict\n15,20,1,2,locks unknown\n");
}

static void test_daemon_counts(void)
{
    const Table *functions = report("functions " DAEMON " --by process");
    guint checked = 0;
    for (char **line = split(file_text(DAEMON "/truth.txt"), "\n"); *line; line++) {
        char **words = split(*line, " ");
        const Table *own = where(functions, "pid", split(words[1], "=")[1]);
        for (char **word = words + 2; *word && !g_str_has_prefix(*word, "exec="); word++, checked++)
            assert_table(where(own, "function", split(*word, "=")[0]),
                         text("calls\n%s\n", split(*word, "=")[1]));
    }
    g_assert_cmpuint(checked, ==, 12);
    assert_table(where(where(functions, "pid", "301"), "function", "main"),
                 "object,calls\nforkd,0\nrecurse,1\n");
    const Table *outermost =
        where(where(report("calls " DAEMON " --pid 301"), "function", "descend"), "depth", "1");
    g_assert_cmpint(sum(outermost, "calls"), ==, 50);
    g_assert_cmpint(sum(where(functions, "function", "descend"), "inclusive_ns"), ==,
                    sum(outermost, "inclusive_ns"));
}

/* The calls are stored by the first question, and named anew by each. */
static void test_names_follow_the_binaries(void)
{
    static const char source[] = "void %s(void) {}\nvoid %s(void) {}\nint main(void) {}\n";
    static const char compile[] = "mkdir -p root && cc -O0 -no-pie app.c -o root/app";
    write_file("app.c", text(source, "first", "second"), -1);
    shell(compile);
    guint address = (guint)g_ascii_strtoull(shell("nm root/app | grep ' first$'"), NULL, 16);
    write_trace(text(
        "0 0 dump a:1:1 0 5\n0 0 dump b:2:1 0 5\n0 0 switch idle 0 a:1\n0 1 switch idle 0 b:2\n"
        "1 0 lttng_ust_statedump:bin_info baddr=%u memsz=4096 path=/app is_pic=0\n"
        "10 0 " IN "%u\n15 1 " IN "%u\n20 0 " OUT "%u\n30 1 " OUT "%u\n",
        address, address, address, address, address));
    assert_report("functions trace", text("function,calls\napp+0x%x,2\n", address));
    assert_report("overlaps trace --function first", "begin_ns\n");
    assert_report("functions trace --sysroot root", "function,calls\nfirst,2\n");
    assert_report("overlaps trace --sysroot root --function first", "begin_ns,end_ns\n15,20\n");

    write_file("app.c", text(source, "second", "first"), -1);
    shell("rm root/app && %s", compile);
    assert_report("functions trace --sysroot root", "function,calls\nsecond,2\n");
    assert_report("overlaps trace --sysroot root --function first", "begin_ns\n");
    assert_report("overlaps trace --sysroot root --function second", "begin_ns,end_ns\n15,20\n");
}

/* Each range cuts the stored blocks somewhere else. Every 10 ns, 1 calls 2 for 4 ns, and 2 calls 3
 * twice in no time. */
static void test_ranges_of_many_calls(void)
{
    enum { ROUNDS = 1000 };
    g_autoptr(GString) script = g_string_new(RUNNING "0 0 " IN "1\n");
    for (guint time = 0; time < 10 * ROUNDS; time += 10) {
        g_string_append_printf(script, "%u 0 " IN "2\n", time);
        for (guint i = 0; i < 2; i++)
            g_string_append_printf(script, "%u 0 " IN "3\n%u 0 " OUT "3\n", time + 4, time + 4);
        g_string_append_printf(script, "%u 0 " OUT "2\n", time + 4);
    }
    write_trace(text("%s%u 0 " OUT "1\n", script->str, 10 * ROUNDS));
    static const guint rounds[][2] = {{1, 2}, {63, 65}, {127, 128}, {128, 129}, {100, 900}};
    for (guint i = 0; i < G_N_ELEMENTS(rounds); i++) {
        guint first = rounds[i][0], count = rounds[i][1] - first;
        assert_report(
            text("calls trace --from %u --to %u", 10 * first + 1, 10 * (first + count) + 1),
            text("depth,function,calls,self_ns\n0,0x1,0,%u\n1,0x2,%u,%u\n2,0x3,%u,0\n", 6 * count,
                 count, 4 * count, 2 * count));
    }
}

/* perf's report of a pipe has no column of children. */
static void test_against_perf_report(const void *name)
{
    const Table *ours = report("functions " SAMPLED "%s.data", (const char *)name);
    const Table *theirs = table_parse(
        shell("echo share,self,function; awk '$NF ~ "
              "/^(main|serve|f_child|f_parent|a|b|c|descend|ping|pong|in_kernel|vfs_read)$/ "
              "{ print $1 \",\" $(NF - 2) \",\" $NF }' " SAMPLED "%s.report.txt",
              (const char *)name));
    const char *share = g_str_equal(name, "perf-pipe") ? "self_pct" : "inclusive_pct";
    g_assert_cmpuint(theirs->rows->len, >=, 3);
    for (guint row = 0; row < theirs->rows->len; row++) {
        const Table *same = where(where(ours, "function", cell(theirs, row, "function")),
                                  "self_samples", cell(theirs, row, "self"));
        gboolean found = FALSE;
        for (guint i = 0; i < same->rows->len; i++)
            found |= ABS(g_ascii_strtod(cell(same, i, share), NULL) -
                         g_ascii_strtod(cell(theirs, row, "share"), NULL)) < 0.0051;
        if (!found)
            fail("%s differs from perf's report", cell(theirs, row, "function"));
    }
}

static void test_user_and_kernel_in_one_chain(void)
{
    const Table *functions = report("functions " SAMPLED "perf.data");
    assert_table(where(functions, "function", "main"), "space\nuser\nuser\n");
    assert_table(where(functions, "function", "vfs_read"), "space\nkernel\n");
    shell("threadline-cli calls " SAMPLED "perf.data --format folded | grep ';main;.*;vfs_read;'");
    shell("threadline-cli calls " SAMPLED
          "perf-dwarf.data --format folded | grep ';main;in_kernel;.*;vfs_read;'");
}

int main(int argc, char **argv)
{
    static const char *const sampled[] = {"perf", "perf-zstd", "perf-pipe", "perf-dwarf"};
    harness_init(&argc, &argv);
    add_case("/calls/one-sample", test_one_sample);
    add_case("/calls/one-event-at-a-time", test_one_event_at_a_time);
    for (guint seed = 1; seed <= 10; seed++)
        add_data_case(text("/calls/random/%u", seed), test_random_stacks, GUINT_TO_POINTER(seed));
    add_case("/calls/fork-inherits-frames", test_fork_inherits_frames);
    add_case("/calls/broken-stacks", test_broken_stacks);
    add_case("/calls/deep-stack", test_deep_stack);
    add_case("/calls/section-by-function", test_section_by_function);
    add_case("/calls/names-follow-the-binaries", test_names_follow_the_binaries);
    add_case("/calls/ranges-of-many-calls", test_ranges_of_many_calls);
    add_case("/calls/daemon", test_daemon_counts);
    for (guint i = 0; i < G_N_ELEMENTS(sampled); i++)
        add_data_case(text("/calls/perf-report/%s", sampled[i]), test_against_perf_report,
                      sampled[i]);
    add_case("/calls/user-and-kernel", test_user_and_kernel_in_one_chain);
    return g_test_run();
}
