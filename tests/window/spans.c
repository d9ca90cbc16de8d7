/* Spans and counters in the window. The figures of "frames" are the traced program's own. */
#include "driver.h"

#include "paint/counter-rows.h"
#include "paint/span-rows.h"

#define FRAMES RECORDED "frames/trace.dat"

static TlFocus focus_of(TestWindow *window)
{
    return tl_selection_get_focus(window->session->selection);
}

/* What the tooltips of a pane's rows say at @time. */
static const char *describe_rows(TestWindow *window, TlRowCanvas *pane, gint64 time)
{
    const TlRows *rows = rows_in(pane);
    g_auto(TlFacts) facts = tl_facts_new(tl_session_get_trace(window->session), TL_CLOCK_START);
    for (guint i = 0; rows && i < tl_rows_count(rows); i++) {
        TlRowPoint point = tl_rows_point(rows, i, facts.trace, time);
        if (point.row->rank != TL_RANK_MAIN)
            point.row->class->describe(&point, &facts);
    }
    return free_after_case(tl_facts_to_text(&facts), g_free);
}

static void test_slow_frame(void)
{
    TestWindow *window = open_window(FRAMES);
    choose_from_menu("Analyse", "Slowest Spans");
    g_assert_cmpstr(cell(wait_for_table(window, "total_ns"), 0, "name"), ==, "frame");
    WAIT_UNTIL(tl_overlays_get_spans(rows_in(thread_pane(window))->overlays));
    press("Home Return");
    const Table *slowest = wait_for_table(window, "number");
    g_assert_cmpint(number(slowest, 0, "number"), ==, 17);
    g_assert_cmpint(number(slowest, 1, "number"), ==, 41);
    WAIT_UNTIL(label_with("17 of 60"));
    press("j");
    WAIT_UNTIL(label_with("18 of 60"));
    press("k");
    WAIT_UNTIL(label_with("17 of 60"));

    press("y");
    const Table *causes = wait_for_table(window, "span");
    g_assert_cmpstr(cell(causes, 0, "name"), ==, "loader");
    g_assert_cmpstr(cell(causes, 0, "span"), ==, "decode");
    TlRange frame = tl_selection_get_range(window->session->selection);
    g_assert_cmpint(tl_range_length(frame), ==, number(slowest, 0, "duration_ns"));
    WAIT_UNTIL(g_str_equal(pinned_rows(window), "241 242"));
    assert_contains(
        describe_rows(window, pinned_pane(window), frame.begin + tl_range_length(frame) / 2),
        "decode");
    close_window(window);
}

static void write_requests(const char *path, int count)
{
    g_autoptr(GString) lines = g_string_new("# tracer: nop\n");
    for (int i = 0; i < count; i++)
        g_string_append_printf(lines,
                               "app-7 [000] .... 1.%03d000: job_start: size=%d\n"
                               "app-7 [000] .... 1.%03d250: job_done: size=0\n",
                               i, 10 + i, i);
    write_file(path, lines->str, -1);
}

static void open_menu_of_first_event(TestWindow *window)
{
    press("alt+2");
    click_table_row(window, 0);
    WAIT_UNTIL(label_with("Use This Event"));
    press("Menu");
}

static void choose_spans(const char *item)
{
    WAIT_UNTIL(widget_with_tooltip("Choose the spans"));
    click(widget_with_tooltip("Choose the spans"));
    click_label(item);
}

static void test_own_spans(void)
{
    write_requests("first.txt", 3);
    TestWindow *window = open_window("first.txt");
    open_menu_of_first_event(window);
    click_label("Make Spans…");
    answer_dialog(window, "jobs");
    WAIT_UNTIL(tl_overlays_get_spans(rows_in(thread_pane(window))->overlays));
    WAIT_UNTIL(sum(wait_for_table(window, "total_ns"), "total_ns") == 750 * US);
    close_window(window);

    window = open_window("first.txt");
    WAIT_UNTIL(strstr(
        describe_rows(window, thread_pane(window), tl_session_get_trace(window->session)->start),
        "Lasts: 250"));
    close_window(window);

    write_requests("second.txt", 5);
    window = open_window("second.txt");
    choose_from_menu("Analyse", "Slowest Spans");
    choose_spans("jobs");
    WAIT_UNTIL(sum(wait_for_table(window, "total_ns"), "count") == 5);
    choose_spans("Remove These");
    WAIT_UNTIL(!tl_overlays_get_spans(rows_in(thread_pane(window))->overlays));
    close_window(window);
}

static void test_stored_rules(void)
{
    write_requests("t.txt", 2);
    shell("mkdir -p \"$XDG_DATA_HOME/threadline/rules\" && cp "
          "\"$THREADLINE_SOURCE/tests/marks/recent-rules-1.ini\" "
          "\"$XDG_DATA_HOME/threadline/rules/recent.ini\"");
    TestWindow *window = open_window("t.txt");
    choose_from_menu("Analyse", "Slowest Spans");
    choose_spans("jobs; by size");
    WAIT_UNTIL(wait_for_table(window, "total_ns")->rows->len == 2);
    assert_table(shown_table(window), "name,total_ns\n10,250000\n11,250000\n");
    close_window(window);
}

static void test_plot(void)
{
    write_requests("t.txt", 3);
    TestWindow *window = open_window("t.txt");
    gint64 start = tl_session_get_trace(window->session)->start;
    open_menu_of_first_event(window);
    click_label("Plot");
    click_label("size");
    WAIT_UNTIL(strstr(describe_rows(window, pinned_pane(window), start + 1500 * US), "Value: 11"));

    choose_from_menu("Analyse", "Counters");
    assert_table(wait_for_table(window, "mean"), "name,min,max\njob_start.size,10,12\n");
    tl_selection_set_range(window->session->selection, (TlRange){start, start + 2000 * US});
    WAIT_UNTIL(g_str_equal(cell(shown_table(window), 0, "mean"), "10.5"));

    press("Home");
    WAIT_UNTIL(tl_focus_is_on_counter(focus_of(window)));
    g_action_group_activate_action(G_ACTION_GROUP(window->widget), "remove-plot", NULL);
    WAIT_UNTIL(tl_rows_count(rows_in(pinned_pane(window))) == 0);
    close_window(window);
}

static void test_pinned_counter(void)
{
    TestWindow *window = open_window(FRAMES);
    choose_from_menu("Analyse", "Counters");
    g_assert_cmpstr(cell(wait_for_table(window, "mean"), 0, "name"), ==, "queue depth");
    WAIT_UNTIL(strstr(describe_rows(window, cpu_pane(window), TL_UNKNOWN), "idle state"));
    press("Home Return");
    WAIT_UNTIL(strstr(describe_rows(window, pinned_pane(window), TL_UNKNOWN), "queue depth"));
    g_assert_cmpstr(pinned_rows(window), ==, "");
    press("End");
    WAIT_UNTIL(strstr(describe_rows(window, pinned_pane(window), TL_UNKNOWN), "runnable threads"));
    close_window(window);
}

/* One sample among thousands in the same few pixels. */
static void test_peak_is_drawn(void)
{
    enum { SAMPLES = 20000, PEAK_AT = 12345 };
    g_autoptr(GString) lines = g_string_new("# tracer: nop\n");
    for (int i = 0; i < SAMPLES; i++)
        g_string_append_printf(lines, "app-7 [000] .... 1.%06d: print: C|99|n|%d\n", i,
                               i == PEAK_AT ? 100 : 1);
    write_file("t.txt", lines->str, -1);
    TestWindow *window = open_window("t.txt");
    TlRowCanvas *pane = pinned_pane(window);
    WAIT_UNTIL(rows_in(pane) && tl_rows_count(rows_in(pane)) == 1);
    TlColor background = tl_palette(tl_look_get_dark(window->session->look))->background;
    double x = x_of(window, PEAK_AT * US), near_top = 4;
    WAIT_UNTIL(color_at(pane, x, near_top) != background);
    g_assert_cmphex(color_at(pane, x - 3, near_top), ==, background);
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/spans/slow-frame", test_slow_frame);
    add_case("/spans/own", test_own_spans);
    add_case("/spans/stored-rules", test_stored_rules);
    add_case("/counters/plot", test_plot);
    add_case("/counters/pinned", test_pinned_counter);
    add_case("/counters/peak", test_peak_is_drawn);
    return g_test_run();
}
