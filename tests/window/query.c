/* The SQL tab. */
#include "driver.h"

#include "base/text.h"
#include "paint/counter-overlay.h"

#define FRAMES RECORDED "frames/trace.dat"

static TestWindow *open_tab(void)
{
    TestWindow *window = open_window(FRAMES);
    choose_from_menu("Analyse", "Query in SQL");
    WAIT_UNTIL(widget_named("query-text") && gtk_widget_has_focus(widget_named("query-text")));
    return window;
}

static void run(const char *query)
{
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget_named("query-text"))),
                             query, -1);
    gtk_widget_grab_focus(widget_named("query-text"));
    press("ctrl+Return");
}

static guint count_pinned(TestWindow *window)
{
    return gtk_widget_get_mapped(GTK_WIDGET(pinned_pane(window))) && rows_in(pinned_pane(window))
               ? tl_rows_count(rows_in(pinned_pane(window)))
               : 0;
}

static void test_spans(void)
{
    TestWindow *window = open_tab();
    run("SELECT name, tid, begin_ns, duration_ns FROM span_list WHERE name = 'decode'");
    const Table *rows = wait_for_table(window, "duration_ns");
    g_assert_cmpuint(rows->rows->len, ==, 2);
    click_table_row(window, 1);
    WAIT_UNTIL(selected_tid(window) == number(rows, 1, "tid"));
    g_assert_cmpint(selected_instant(window), ==, number(rows, 1, "begin_ns"));
    press("ctrl+e");
    assert_table(table_parse(save_as(window, "result.csv")), "name\ndecode\ndecode\n");

    choose_from_menu("Queries", "Add the Result to the Timeline…");
    answer_dialog(window, "decodes");
    WAIT_UNTIL(count_pinned(window) == 1);
    close_window(window);

    window = open_tab();
    WAIT_UNTIL(count_pinned(window) == 1);
    choose_from_menu("Queries", "Remove “decodes” from the Timeline");
    WAIT_UNTIL(count_pinned(window) == 0);
    close_window(window);
}

static void test_counter(void)
{
    TestWindow *window = open_tab();
    run("SELECT 1000 AS time_ns, 7 AS value UNION ALL SELECT 500, 3");
    wait_for_table(window, "value");
    choose_from_menu("Queries", "Add the Result to the Timeline…");
    answer_dialog(window, "mine");
    WAIT_UNTIL(count_pinned(window) == 1);
    const TlCounterInfo *counter = tl_overlays_find_counter(
        rows_in(pinned_pane(window))->overlays,
        tl_counter_id(tl_intern_string("mine"), tl_counter_of_host(TL_COUNTER_PLOT, 0)));
    g_assert_nonnull(counter);
    g_assert_cmpfloat(tl_counters_value_at(counter->values, counter->owner,
                                           tl_session_get_trace(window->session)->start + 700),
                      ==, 3);
    close_window(window);
}

static void test_mistake_completion_and_cancel(void)
{
    TestWindow *window = open_tab();
    run("SELECT * FROM span_l");
    WAIT_UNTIL(label_with("line 1, column 15: no such table"));
    press("End i");
    WAIT_UNTIL(label_with("span_list"));
    press("Tab");
    WAIT_UNTIL(!label_with("span_list"));
    press("ctrl+Return");
    wait_for_table(window, "on_cpu_ns");

    /* A whole word is not completed, though the schema has "description". */
    run("SELECT 7 AS a ORDER BY a ");
    press("d e s c Return ctrl+Return");
    GtkTextBuffer *typed = gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget_named("query-text")));
    WAIT_UNTIL(gtk_text_buffer_get_line_count(typed) == 2);
    assert_table(wait_for_table(window, "a"), "a\n7\n");

    run("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n");
    click_label("Cancel");
    WAIT_UNTIL(label_with("The query was cancelled."));
    WAIT_UNTIL(!tl_jobs_are_querying());
    close_window(window);
}

static void test_saved_and_history(void)
{
    shell("install -D \"$THREADLINE_SOURCE/tests/marks/saved-queries-1.ini\" "
          "data/threadline/queries/saved.ini");
    TestWindow *window = open_tab();
    choose_from_menu("Queries", "Paints; slow ones");
    assert_table(wait_for_table(window, "paints"), "paints\n60\n");
    run("SELECT 5 AS five");
    wait_for_table(window, "five");
    choose_from_menu("Queries", "Save This Query…");
    answer_dialog(window, "Five");
    WAIT_UNTIL(try_shell("grep -q 'names=Five;Paints' data/threadline/queries/saved.ini").status ==
               0);
    assert_contains(file_text("data/threadline/queries/history.ini"),
                    "texts=SELECT 5 AS five;SELECT count");
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/query/spans", test_spans);
    add_case("/query/counter", test_counter);
    add_case("/query/mistake-completion-and-cancel", test_mistake_completion_and_cancel);
    add_case("/query/saved-and-history", test_saved_and_history);
    return g_test_run();
}
