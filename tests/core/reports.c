/* What reports declare, and reading their rows through a cursor. */
#include "base/error.h"
#include "export/export.h"
#include "load/load.h"
#include "report/cursor.h"
#include "report/latency.h"
#include "report/list.h"
#include "report/overlaps.h"
#include "support/harness.h"
#include "support/workload.h"

static TlTrace *load(const char *path)
{
    TlTrace *trace = tl_load((const char *[]){path, NULL}, &(TlLoadOptions){0}, NULL, NULL);
    g_assert_nonnull(trace);
    return trace;
}

static TlTrace *load_workload(void)
{
    workload_write("trace", (Workload){.seed = 5, .cpus = 4, .threads = 20, .events = 40000});
    return load("trace");
}

/* A report whose row N holds N, with as many rows as the query's limit. */
static gint64 rows_added;

static void fill_numbers(const TlReportRun *run)
{
    for (rows_added = 0; rows_added < (gint64)run->query->most_rows && !run->table->stopped;
         rows_added++) {
        TlCell *cells = tl_table_add(run->table, NULL);
        cells[0].number = rows_added;
    }
    tl_table_add_note(run->table, FALSE, "The end.");
}

static const TlReport numbers = {
    .name = "numbers",
    .columns = &(const TlColumn){.name = "number", .type = TL_COLUMN_ID},
    .n_columns = 1,
    .fill = fill_numbers,
    .ignores_range = TRUE,
};

static TlCursor *count_to(guint64 count, const TlTrace *trace, GCancellable *cancellable)
{
    TlQuery query = {.range = tl_trace_everything(trace), .most_rows = count};
    return tl_cursor_new(&numbers, trace, &query, cancellable);
}

static void test_cursor_gives_each_row_once(void)
{
    static const guint counts[] = {0, 1, TL_PAGE_ROWS, TL_PAGE_ROWS + 1, 3 * TL_PAGE_ROWS};
    g_autoptr(TlTrace) trace = load_workload();
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(TlCursor) cursor = count_to(counts[i], trace, NULL);
        TlTable *table = tl_cursor_table(cursor);
        gint64 next = 0;
        while (!tl_cursor_is_at_end(cursor)) {
            g_assert_true(tl_cursor_fetch(cursor, NULL));
            g_assert_cmpuint(table->rows->len, ==, MIN(TL_PAGE_ROWS, counts[i] - next));
            for (guint row = 0; row < table->rows->len; row++, next++)
                g_assert_cmpint(tl_table_cells(table, row)->number, ==, next);
            g_assert_cmpint(rows_added, ==, next);
            tl_table_clear(table);
        }
        g_assert_cmpint(next, ==, counts[i]);
        g_assert_cmpstr(table->note, ==, "The end.");
    }
}

static void test_cursor_stops_an_endless_report(void)
{
    g_autoptr(TlTrace) trace = load_workload();
    for (guint pages = 0; pages < 3; pages++) {
        rows_added = 0;
        TlCursor *abandoned = count_to(G_MAXINT64, trace, NULL);
        for (guint i = 0; i < pages; i++)
            g_assert_true(tl_cursor_fetch(abandoned, NULL));
        tl_cursor_free(abandoned);
        g_assert_cmpint(rows_added, <=, pages * TL_PAGE_ROWS + 1);
    }

    g_autoptr(TlCursor) skipped = count_to(G_MAXINT64, trace, NULL);
    g_assert_true(tl_cursor_fetch(skipped, NULL) && tl_cursor_skip_to_end(skipped, NULL));
    g_assert_true(tl_cursor_is_at_end(skipped));
    g_assert_cmpuint(tl_cursor_table(skipped)->rows->len, ==, 0);
    g_assert_cmpstr(tl_cursor_table(skipped)->note, ==, "The end.");

    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(TlCursor) cancelled = count_to(G_MAXINT64, trace, cancellable);
    g_autoptr(GError) error = NULL;
    g_assert_true(tl_cursor_fetch(cancelled, NULL));
    g_cancellable_cancel(cancellable);
    g_assert_false(tl_cursor_fetch(cancelled, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_true(tl_cursor_is_at_end(cancelled));
    g_assert_cmpuint(tl_cursor_table(cancelled)->rows->len, ==, 0);
}

static const char *as_json(const TlTable *table)
{
    return free_after_case(tl_export_table_text(TL_EXPORT_JSON, table, NULL), g_free);
}

/* As in a join, two cursors of one report are read in turn. */
static void test_cursors_equal_whole_tables(void)
{
    g_autoptr(TlTrace) trace = load_workload();
    g_auto(TlQuery) query = {.range = tl_trace_everything(trace)};
    tl_arguments_set(&query.arguments, &tl_parameter_span_begin, "event == sched_waking");
    tl_arguments_set(&query.arguments, &tl_parameter_span_end, "event == sched_switch");
    for (const TlReport *const *report = tl_reports; *report; report++) {
        query.thread = (*report)->needs_thread ? TL_FIRST_TASK : TL_NOBODY;
        g_autoptr(TlTable) whole = tl_report_run(*report, trace, &query, NULL, NULL);
        g_autoptr(TlCursor) first = tl_cursor_new(*report, trace, &query, NULL);
        g_autoptr(TlCursor) second = tl_cursor_new(*report, trace, &query, NULL);
        while (!tl_cursor_is_at_end(first))
            g_assert_true(tl_cursor_fetch(first, NULL) && tl_cursor_fetch(second, NULL));
        const char *expected = as_json(whole);
        assert_same_text((*report)->name, as_json(tl_cursor_table(first)), expected);
        assert_same_text((*report)->name, as_json(tl_cursor_table(second)), expected);
    }
}

static void assert_parameter_is_sound(const TlParameter *parameter)
{
    g_assert_nonnull(parameter->help);
    g_assert_cmpint(parameter->choices != NULL, ==, parameter->type == TL_PARAMETER_CHOICE);
    if (parameter->choices && parameter->default_value)
        g_assert_true(g_strv_contains(parameter->choices, parameter->default_value));
    /* One option serves all the parameters of a name, and it either takes a value or does not. */
    for (const TlReport *const *report = tl_reports; *report; report++)
        for (const TlParameter *const *other = (*report)->parameters; other && *other; other++)
            if (g_str_equal((*other)->name, parameter->name))
                g_assert_cmpint((*other)->type == TL_PARAMETER_FLAG, ==,
                                parameter->type == TL_PARAMETER_FLAG);
}

static void test_declarations_are_sound(void)
{
    const char *help = shell("threadline-cli --help");
    for (const TlReport *const *each = tl_reports; *each; each++) {
        const TlReport *report = *each;
        const TlRowLeads *leads = &report->leads;
        g_autoptr(TlTable) table = tl_report_new_table(report);
        g_assert_true(tl_report_named(report->name) == report);
        for (const TlParameter *const *parameter = report->parameters; parameter && *parameter;
             parameter++) {
            assert_parameter_is_sound(*parameter);
            assert_contains(help, text("  --%s", (*parameter)->name));
            assert_contains(help, (*parameter)->help);
        }
        if (leads->group_column)
            g_assert_cmpint(tl_table_find_column(table, leads->group_column), >=, 0);
        if (leads->details.report)
            g_assert_nonnull(tl_report_named(leads->details.report));
        if (leads->details.parameter) {
            g_assert_true(
                tl_report_takes(tl_report_named(leads->details.report), leads->details.parameter));
            g_assert_cmpint(tl_table_find_column(table, leads->details.column), >=, 0);
        }
    }
}

static void test_other_reports_options(void)
{
    g_autoptr(TlTrace) trace = load_workload();
    assert_same_text("cpus",
                     shell("threadline-cli cpus trace --kind syscall --inverted --by process "
                           "--event none --function f --begin 'cpu == 0' --config none"),
                     shell("threadline-cli cpus trace"));
    assert_refused("cpus missing --kind disk", 2, "“disk” is not cpu, syscall or interrupt");
    assert_refused("cpus trace --by thread", 2, "--by: “thread” is not process");
    assert_refused("cpus trace --end '('", 2, "--end: column");

    /* A caller with no command line is checked too. */
    g_auto(TlQuery) query = {.range = tl_trace_everything(trace)};
    g_autoptr(GError) error = NULL;
    tl_arguments_set(&query.arguments, &tl_parameter_delay_kind, "disk");
    g_assert_null(tl_report_run(tl_report_named("latency"), trace, &query, NULL, &error));
    g_assert_error(error, TL_ERROR, TL_ERROR_USAGE);
}

static gint64 number_at(const TlTable *table, guint row, const char *column)
{
    return tl_table_cells(table, row)[tl_table_find_column(table, column)].number;
}

static void test_delay_leads_to_its_wait_chain(void)
{
    g_autoptr(TlTrace) trace = load_workload();
    g_auto(TlQuery) query = {.range = tl_trace_everything(trace)};
    const TlReport *latency = tl_report_named("latency");
    g_autoptr(TlTable) delays = tl_report_run(latency, trace, &query, NULL, NULL);
    const TlReport *details = tl_report_follow_row(latency, delays, 0, &query);
    g_assert_cmpstr(details->name, ==, "wait-chain");
    g_autoptr(TlTable) steps = tl_report_run(details, trace, &query, NULL, NULL);
    gint64 explained = 0;
    for (guint row = 0; row < steps->rows->len; row++)
        explained += number_at(steps, row, "duration_ns");
    g_assert_cmpint(number_at(steps, 0, "tid"), ==, number_at(delays, 0, "tid"));
    g_assert_cmpint(explained, ==, number_at(delays, 0, "latency_ns"));
}

static void test_function_leads_to_its_overlaps(void)
{
    const TlReport *functions = tl_report_named("functions");
    g_autoptr(TlTable) table = tl_report_new_table(functions);
    tl_table_add(table, NULL)[tl_table_find_column(table, "function")].text = "update";
    g_auto(TlQuery) query = {0};
    g_assert_cmpstr(tl_report_follow_row(functions, table, 0, &query)->name, ==, "overlaps");
    g_assert_cmpstr(tl_arguments_text(query.arguments, &tl_parameter_section_function), ==,
                    "update");
}

/* So many are sorted in piles. The histogram counts them without a sort. */
static void test_many_delays_are_in_order(void)
{
    workload_write("trace", (Workload){.seed = 5, .cpus = 4, .threads = 20, .events = 900000});
    g_autoptr(TlTrace) trace = load("trace");
    TlQuery query = {.range = tl_trace_everything(trace)};
    g_autoptr(TlTable) delays =
        tl_report_run(tl_report_named("latency"), trace, &query, NULL, NULL);
    g_autoptr(TlTable) bins =
        tl_report_run(tl_report_named("histogram"), trace, &query, NULL, NULL);
    gint64 counted = 0;
    for (guint row = 0; row < bins->rows->len; row++)
        counted += tl_table_cells(bins, row)[tl_table_find_column(bins, "count")].number;
    g_assert_cmpint(counted, >, 1 << 16);
    g_assert_cmpint(delays->rows->len, ==, counted);
    int length = tl_table_find_column(delays, "latency_ns"),
        begin = tl_table_find_column(delays, "begin_ns");
    guint misplaced = 0;
    for (guint row = 1; row < delays->rows->len; row++) {
        const TlCell *above = tl_table_cells(delays, row - 1), *cells = tl_table_cells(delays, row);
        misplaced += above[length].number != cells[length].number
                         ? above[length].number < cells[length].number
                         : above[begin].number > cells[begin].number;
    }
    g_assert_cmpuint(misplaced, ==, 0);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/reports/cursor/each-row-once", test_cursor_gives_each_row_once);
    add_case("/reports/cursor/stops", test_cursor_stops_an_endless_report);
    add_case("/reports/cursor/equals-whole-table", test_cursors_equal_whole_tables);
    add_case("/reports/many-delays", test_many_delays_are_in_order);
    add_case("/reports/declarations", test_declarations_are_sound);
    add_case("/reports/options-of-others", test_other_reports_options);
    add_case("/reports/leads/wait-chain", test_delay_leads_to_its_wait_chain);
    add_case("/reports/leads/overlaps", test_function_leads_to_its_overlaps);
    return g_test_run();
}
