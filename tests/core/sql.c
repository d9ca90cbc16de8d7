/* SQL: its tables, what is pushed down to them, its functions, and what it refuses. */
#include "report/list.h"
#include "sql/examples.h"
#include "support/script.h"
#include "support/table.h"

#define RECORDED "corpus/recorded/"
#define FRAMES RECORDED "frames/trace.dat"

static const char *answer(const char *trace, const char *query)
{
    write_file("query.sql", query, -1);
    return shell(
        "threadline-cli sql %s --query-file query.sql --format csv >answer && tr -d '\\r' <answer",
        trace);
}

static void test_every_report(const void *trace)
{
    const char *options = text("%s --format csv", (const char *)trace);
    const char *tid = cell(report("threads %s --sort cpu_ns --limit 1", options), 0, "tid");
    for (const TlReport *const *each = tl_reports; *each; each++) {
        const char *name = (*each)->name;
        const char *own = (*each)->needs_thread           ? text("--tid %s", tid)
                          : g_str_equal(name, "overlaps") ? "--begin 'cpu == 0' --end 'cpu == 1'"
                                                          : "";
        Outcome expected = try_shell("threadline-cli %s %s %s", name, options, own);
        Outcome got =
            try_shell("threadline-cli sql %s %s --query \"SELECT * FROM $(echo %s | tr - _)\"",
                      options, own, name);
        g_assert_cmpint(got.status, ==, expected.status);
        assert_same_text(name, got.out, expected.out);
    }
}

static void write_three_slices(void)
{
    write_trace("0 0 switch idle 0 a:7\n"
                "10 0 enter read\n"
                "20 0 switch a:7 S b:8\n"
                "30 0 waking a:7\n"
                "50 0 switch b:8 R a:7\n"
                "90 0 switch a:7 S idle\n");
}

static void test_states(void)
{
    write_three_slices();
    assert_report("states trace --tid 7", "state,begin_ns,duration_ns,cpu,detail,waker_tid\n"
                                          "running,0,10,0,,\n"
                                          "syscall,10,10,0,read,\n"
                                          "sleeping,20,10,,read,\n"
                                          "woken,30,20,,,8\n"
                                          "syscall,50,40,0,read,\n");
    assert_report("processes trace --tid 7", "runnable_ns,blocked_ns,unknown_ns\n20,10,0\n");
}

static void test_answers(void)
{
    static const char *const cases[][2] = {
        {"SELECT median(duration_ns) m, percentile(duration_ns, 100) p, percentile(duration_ns, 0) "
         "z FROM slices",
         "m,p,z\n30,40,20\n"},
        {"SELECT overlap(0, 10, 4, 20) a, overlap(0, 4, 4, 9) b, overlap(0, NULL, 0, 1) c",
         "a,b,c\n6,0,\n"},
        {"SELECT next_tid, tid FROM event_sched_switch WHERE prev_comm = 'b'",
         "next_tid,tid\n7,8\n"},
        {"SELECT s.name, s.duration_ns FROM states w JOIN slices(w.begin_ns, w.end_ns) s WHERE "
         "w.state = 'woken'",
         "name,duration_ns\nb,20\n"},
        {"SELECT sum(cpu_ns) n FROM threads('15ns', 60)", "n\n45\n"},
        {"SELECT count(*) n FROM events WHERE opt_filter = 'next_tid == 7'", "n\n2\n"},
        {"SELECT latency_ns FROM latency WHERE opt_kind = 'cpu' AND tid = 7", "latency_ns\n20\n"},
        {"SELECT 1 a, 2 a UNION ALL SELECT 1.5, '=x' -- the end", "a,a_2\n1,2\n1.5,'=x\n"},
        {"\xef\xbb\xbfSELECT\r\n1 a;\r\n", "a\n1\n"},
    };
    write_three_slices();
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_same_text(cases[i][0], answer("trace", cases[i][0]), cases[i][1]);
}

/* Each "@" is a column, which a "+" before it hides from the table. */
static guint check_against_full_scan(const char *trace, const char *query)
{
    g_autofree char *pushed = g_strdelimit(g_strdup(query), "@", ' ');
    g_autofree char *scanned = g_strdelimit(g_strdup(query), "@", '+');
    const char *expected = answer(trace, scanned);
    assert_same_text(pushed, answer(trace, pushed), expected);
    return table_parse(expected)->rows->len;
}

static void test_narrowing(void)
{
    static const char *const tables[][3] = {
        {"events", "time_ns", "tid"},    {"event_sched_switch", "time_ns", "cpu"},
        {"slices", "begin_ns", "cpu"},   {"slices", "end_ns", "pid"},
        {"states", "begin_ns", "tid"},   {"states", "end_ns", "pid"},
        {"requests", "begin_ns", "tid"}, {"counter_values", "time_ns", "cpu"}};
    static const char *const signs[] = {"=", "<", "<=", ">", ">="};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint n_rows = 0;
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        const char *table = tables[i][0], *time = tables[i][1], *id = tables[i][2];
        const Table *rows = table_parse(
            answer(RECORDED "io", text("SELECT %s, %s FROM %s WHERE %s NOT NULL ORDER BY 1", time,
                                       id, table, id)));
        for (guint round = 0; round < G_N_ELEMENTS(signs); round++) {
            guint row = (guint)g_rand_int_range(random, 0, (int)rows->rows->len);
            const char *condition =
                text("@%s %s %s %s @%s = %s", time, signs[round], cell(rows, row, time),
                     g_rand_boolean(random) ? "AND" : "OR", id, cell(rows, row, id));
            n_rows += check_against_full_scan(
                RECORDED "io",
                text("SELECT * FROM %s WHERE %s ORDER BY 1, 2, 3, 4, 5", table, condition));
        }
    }
    g_assert_cmpuint(n_rows, >, 1000);
    static const char *const others[] = {
        "SELECT * FROM events WHERE @event = 'sched_process_exec' AND @time_ns > 1e6 + 0.5",
        "SELECT count(*) FROM events WHERE @event = 'SCHED_SWITCH' COLLATE NOCASE",
        "SELECT * FROM events WHERE @tid IN (5301, 5302) ORDER BY 1, 2, 4, 7",
        "SELECT t.tid, count(*) FROM threads t CROSS JOIN slices s ON @s.tid = t.tid GROUP BY 1",
        "SELECT s.tid, count(*) FROM slices s CROSS JOIN threads t ON @t.name = s.name GROUP BY 1",
    };
    for (guint i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_cmpuint(check_against_full_scan(RECORDED "fork-exec", others[i]), >, 0);
}

static void test_examples(void)
{
    guint count = 0;
    for (const TlSqlExample *example = tl_sql_examples; example->title; example++, count++)
        if (table_parse(
                answer(strstr(example->text, "span") ? FRAMES : RECORDED "io", example->text))
                ->rows->len == 0)
            fail("“%s” gives no rows", example->title);
    g_assert_cmpuint(count, >=, 10);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"ATTACH 'made' AS other", "only read"},
        {"VACUUM INTO 'made'", "only read"},
        {"CREATE TABLE t(a)", "only read"},
        {"DELETE FROM slices", "only read"},
        {"PRAGMA temp_store_directory = '.'", "only read"},
        {"SELECT load_extension('made')", "load_extension"},
        {"SELECT 1; SELECT 2", "line 1, column 11: only one statement"},
        {"SELECT 'é',\n  nam FROM slices", "line 2, column 3: no such column: nam"},
        {"SELECT * FROM slice", "line 1, column 15: no such table"},
        {" -- nothing", "empty"},
        {"SELECT percentile(cpu, 101) FROM slices", "0 to 100"},
        {"SELECT * FROM latency WHERE opt_kind = 'x'", "kind"},
        {"SELECT zeroblob(1e9)", "too big"},
        {"WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT iif(i < 5000, i, 'x') v "
         "FROM n",
         "changes its type in row 5000"},
    };
    write_three_slices();
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("query.sql", cases[i][0], -1);
        assert_refused("sql trace --query-file query.sql -o out.csv", 2, cases[i][1]);
    }
    shell("test ! -e made && test ! -e out.csv");
    assert_refused("sql trace", 2, "--query");
    assert_refused("sql trace --query-file absent", 1, "absent");
    assert_refused("sql trace --query-file /dev/zero", 1, "under 1 MB");
}

static void test_endless_result(void)
{
    write_three_slices();
    const char *endless = "'WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n'";
    g_assert_cmpint(sum(report("sql trace --query %s --limit 10000", endless), "i"), ==,
                    10000 * 10001 / 2);
}

int main(int argc, char **argv)
{
    static const char *const traces[] = {RECORDED "race", RECORDED "io", FRAMES,
                                         RECORDED "perf-daemon/perf.data"};
    harness_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(traces); i++)
        add_data_case(text("/sql/every-report/%u", i), test_every_report, traces[i]);
    add_case("/sql/states", test_states);
    add_case("/sql/answers", test_answers);
    add_case("/sql/narrowing", test_narrowing);
    add_case("/sql/examples", test_examples);
    add_case("/sql/refusals", test_refusals);
    add_case("/sql/endless-result", test_endless_result);
    return g_test_run();
}
