/* What the window does to a table: its filter box, the order of events, and the filters that find
 * what a statistic has counted. */
#include "load/load.h"
#include "query/counted.h"
#include "query/event-order.h"
#include "report/list.h"
#include "report/row-filter.h"
#include "support/harness.h"
#include "support/script.h"
#include "support/workload.h"

#define RECORDED "corpus/recorded/"

static TlTrace *load(const char *path)
{
    TlTrace *trace = tl_load((const char *[]){path, NULL}, &(TlLoadOptions){0}, NULL, NULL);
    g_assert_nonnull(trace);
    return free_after_case(trace, (GDestroyNotify)tl_trace_unref);
}

static TlTable *run(const char *name, const TlTrace *trace)
{
    TlQuery query = {.range = tl_trace_everything(trace), .most_rows = 200};
    TlTable *table = tl_report_run(tl_report_named(name), trace, &query, NULL, NULL);
    g_assert_nonnull(table);
    return free_after_case(table, (GDestroyNotify)tl_table_free);
}

/* The recording's names hold quotes, markup and bytes that are not UTF-8. */
static void test_each_cell_finds_its_equals(void)
{
    static const char *const reports[] = {"processes", "cpus", "threads", "hosts", "health"};
    const TlTrace *trace = load(RECORDED "fork-exec");
    for (guint i = 0; i < G_N_ELEMENTS(reports); i++) {
        const TlTable *table = run(reports[i], trace);
        g_assert_cmpuint(table->rows->len, >, 0);
        for (guint cell = 0; cell < table->cells->len; cell++) {
            guint row = cell / table->n_columns, column = cell % table->n_columns;
            g_autofree char *word = tl_table_filter_for_cell(table, row, column);
            g_autofree guint8 *verdicts = tl_table_filter(table, word);
            for (guint other = 0; other < table->rows->len; other++)
                if ((verdicts[other] == TL_ROW_KEPT) !=
                    (tl_cells_compare(table->columns[column].type,
                                      tl_table_cells(table, row)[column],
                                      tl_table_cells(table, other)[column], FALSE) == 0))
                    fail("%s, row %u: %s", reports[i], other, word);
        }
    }
}

/* A letter for each row: kept, on the way, or left out. */
static const char *verdicts_of(const TlTable *table, const char *filter)
{
    g_autofree guint8 *verdicts = tl_table_filter(table, filter);
    char *letters = free_after_case(g_malloc0(table->rows->len + 1), g_free);
    for (guint row = 0; row < table->rows->len; row++)
        letters[row] = "-kw"[verdicts ? verdicts[row] : TL_ROW_KEPT];
    return letters;
}

static void test_words(void)
{
    static const TlColumn columns[] = {
        {.name = "name", .title = "Name", .type = TL_COLUMN_TEXT},
        {.name = "max_ns", .title = "Longest", .type = TL_COLUMN_DURATION}};
    static const struct {
        guint32 depth;
        const char *name;
        gint64 ns;
    } rows[] = {{0, "make", 5000}, {1, "cc", 2000},         {2, "a=b", 1000},
                {1, "it's", 3000}, {0, "init", TL_UNKNOWN}, {1, "CC", 2000}};
    static const char *const cases[][2] = {
        {"  ", "kkkkkk"},
        {"cc", "wkk-wk"},
        {"name=cc", "wkk---"},
        {"a=b", "wwk---"},
        {"it's", "w--k--"},
        {"Longest<2us", "wwk---"},
        {"max_ns<=2000 c", "wkk-wk"},
        {"longest>4us", "kkkk--"},
        {"longest=", "----kk"},
        {"longest=soon", "------"},
        {"name!=make longest>2us", "w--k--"},
    };
    g_autoptr(TlTable) tree = tl_table_new(columns, G_N_ELEMENTS(columns), TRUE);
    for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
        TlRow *row;
        TlCell *cells = tl_table_add(tree, &row);
        row->depth = rows[i].depth;
        cells[0].text = rows[i].name;
        cells[1].number = rows[i].ns;
    }
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_same_text(cases[i][0], verdicts_of(tree, cases[i][0]), cases[i][1]);
}

static guint64 count_hits(const TlTrace *trace, char *expression)
{
    g_autoptr(TlFilter) filter =
        tl_filter_new(trace, free_after_case(expression, g_free), NULL, NULL);
    g_assert_nonnull(filter);
    g_autoptr(TlHits) hits = tl_search(trace, filter, NULL, NULL, NULL);
    return tl_hits_count(hits);
}

/* The id 5000 is used twice. */
static void test_counted_keeps_to_a_life(void)
{
    const TlTrace *trace = load(RECORDED "fork-exec");
    const char *counts = "";
    for (guint32 process = TL_FIRST_TASK; process < trace->processes->len; process++)
        if (tl_trace_process(trace, process)->pid == 5000)
            counts =
                text("%s %u", counts,
                     (guint)count_hits(trace, tl_filter_for_syscall(trace, "getpgrp", process)));
    g_assert_cmpstr(counts, ==, " 11 22");
}

static void test_order_of_a_field(void)
{
    write_trace("1 0 tick id=30\n2 0 tock other=1\n3 0 tick id=-4\n4 0 tick id=200\n"
                "5 0 tick id=30\n");
    TlEventOrder order = tl_events_sort(load("trace"), NULL, "id", TRUE, NULL);
    g_autoptr(GArray) positions = order.positions;
    static const guint64 expected[] = {3, 0, 4, 2};
    g_assert_cmpmem(positions->data, positions->len * sizeof(guint64), expected, sizeof expected);
}

static void test_order_past_the_limit(void)
{
    workload_write("trace", (Workload){.seed = 3,
                                       .cpus = 4,
                                       .threads = 20,
                                       .events = 2 * TL_MOST_SORTED_EVENTS + 100000});
    const TlTrace *trace = load("trace");
    TlEventOrder order = tl_events_sort(trace, NULL, "cpu", FALSE, NULL);
    g_autoptr(GArray) positions = order.positions;
    g_assert_cmpuint(order.total, ==, trace->n_events);
    g_assert_cmpuint(positions->len, ==, TL_MOST_SORTED_EVENTS);
    g_auto(TlLogReader) reader = {.trace = trace};
    guint place = 0;
    for (gint32 cpu = 0; place < positions->len; cpu++)
        for (guint64 position = 0; position < trace->n_events && place < positions->len; position++)
            if (tl_trace_cpu(trace, tl_log_event(&reader, position)->lane) == cpu)
                g_assert_cmpuint(*TL_AT(positions, guint64, place++), ==, position);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/table-views/each-cell-finds-its-equals", test_each_cell_finds_its_equals);
    add_case("/table-views/words", test_words);
    add_case("/table-views/counted-keeps-to-a-life", test_counted_keeps_to_a_life);
    add_case("/table-views/order-of-a-field", test_order_of_a_field);
    add_case("/table-views/order-past-the-limit", test_order_past_the_limit);
    return g_test_run();
}
