/* The tables, and all that can be exported. */
#include "driver.h"

static void export_as(const char *item)
{
    choose_from_menu("Export", item);
}

static void select_range(TestWindow *window, const char *from, const char *to)
{
    press("ctrl+g");
    answer_dialog(window, from);
    press("x ctrl+g");
    answer_dialog(window, to);
    press("x");
    WAIT_UNTIL(tl_range_length(tl_selection_get_range(window->session->selection)) > 0);
}

static void test_open_zoom_select_export(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    assert_table(wait_for_table(window, "cpu_inclusive_ns"), "name,cpu_ns,cpu_inclusive_ns\n"
                                                             "bash,200000,800000\n"
                                                             "open-write,600000,600000\n"
                                                             "worker,600000,600000\n");
    press("w");
    WAIT_UNTIL(tl_range_length(tl_viewport_get_range(window->session->viewport)) < 700 * US);
    drag(widget_named("threads"), x_of(window, 450 * US), x_of(window, 650 * US), 100,
         GDK_BUTTON_PRIMARY);
    gint64 length = tl_range_length(tl_selection_get_range(window->session->selection));
    g_assert_cmpfloat_with_epsilon(length, 200 * US, 3 * US);
    /* Both CPUs are busy throughout. */
    WAIT_UNTIL(sum(shown_table(window), "cpu_ns") == 2 * length);

    press("ctrl+e");
    const Table *selected = table_parse(save_as(window, "selected.csv"));
    g_assert_cmpint(number(where(selected, "name", "worker"), 0, "cpu_ns"), ==, length);
    press("ctrl+e");
    const Table *whole = table_parse(save_with_option(window, "whole.csv", "The whole trace"));
    assert_table(where(where(whole, "depth", "0"), "name", "bash"), "cpu_inclusive_ns\n800000\n");
    close_window(window);
}

static void test_sort_fold_and_copy(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    wait_for_table(window, "cpu_ns");
    click_at(widget_named("statistics"), 20, 10, GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(g_str_equal(cell(shown_table(window), 0, "name"), "bash"));
    press("ctrl+Down");
    WAIT_UNTIL(g_str_equal(cell(shown_table(window), 0, "name"), "worker"));
    click_table_row(window, 1);
    WAIT_UNTIL(selected_tid(window) == 11);
    press("ctrl+c");
    assert_contains(clipboard_text(), "open-write\t");
    assert_lacks(clipboard_text(), "worker");
    press("Right");
    WAIT_UNTIL(shown_table(window)->rows->len > 3);
    /* Before its exec, the process was bash. */
    g_assert_cmpint(
        number(where(where(shown_table(window), "depth", "1"), "name", "bash"), 0, "cpu_ns"), ==,
        100 * US);
    export_as("Table as CSV");
    const Table *saved = table_parse(save_as(window, "shown.csv"));
    g_assert_cmpuint(saved->rows->len, ==, shown_table(window)->rows->len);
    g_assert_cmpstr(cell(saved, 0, "name"), ==, "worker");

    choose_from_list("Choose the table", "By CPU");
    assert_table(wait_for_table(window, "busy_ns"), "cpu,busy_ns\n0,800000\n1,600000\n");
    close_window(window);
}

static void test_events_follow_both_ways(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    press("alt+2");
    TlGrid *grid = tl_tab_get_grid(tl_tabs_get_current(window->tabs));
    wait_for_table(window, "event");
    click_table_row(window, 2);
    WAIT_UNTIL(selected_instant(window) == 100 * US);
    g_assert_cmpint(selected_tid(window), ==, 10);
    press("shift+Down ctrl+c");
    WAIT_UNTIL(label_with("Copied 2 rows"));
    assert_contains(clipboard_text(), "sched_process_fork");
    assert_contains(clipboard_text(), "sched_wakeup_new");
    click_thread(window, 11, 650 * US);
    WAIT_UNTIL(tl_grid_get_cursor(grid) == 11);

    select_range(window, "250us", "450us");
    press("ctrl+e");
    assert_table(table_parse(save_as(window, "range.csv")),
                 "time_ns\n300000\n350000\n380000\n400000\n");
    press("slash");
    type_text("event == sched_switch");
    WAIT_UNTIL(label_with("7 hits") && tl_grid_get_page(grid)->total == 7);
    press("ctrl+e");
    assert_table(table_parse(save_as(window, "hits.csv")), "time_ns\n400000\n");
    close_window(window);
}

static void test_pictures_and_convert(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    export_as("Timeline as PNG");
    g_assert_true(g_str_has_prefix(save_as(window, "t.png"), "\x89PNG"));
    cairo_surface_t *picture = cairo_image_surface_create_from_png("t.png");
    g_assert_cmpint(cairo_image_surface_get_width(picture), ==,
                    gtk_widget_get_width(widget_named("threads")));
    cairo_surface_destroy(picture);
    export_as("Timeline as SVG");
    assert_contains(save_as(window, "t.svg"), "</svg>");
    export_as("Timeline as PDF");
    g_assert_true(g_str_has_prefix(save_as(window, "t.pdf"), "%PDF"));
    export_as("Trace Event JSON");
    assert_contains(save_as(window, "t.json"), "traceEvents");

    press("ctrl+e");
    choose_file(window, "trace/inside.csv");
    WAIT_UNTIL(widget_named("warning"));
    g_assert_false(g_file_test("trace/inside.csv", G_FILE_TEST_EXISTS));
    close_window(window);
}

static void test_fork_exec(void)
{
    TestWindow *window = open_window(RECORDED "fork-exec");
    const Table *processes = wait_for_table(window, "pid");
    assert_table(where(processes, "pid", "195"), "name\nopen-write\n");
    assert_table(where(processes, "pid", "5000"), "name\nfirst\nsecond\n");
    press("ctrl+l");
    type_text("5200");
    WAIT_UNTIL(rows_in(thread_pane(window))->n_matching == 1);
    press("Return End");
    WAIT_UNTIL(label_with("<b>a&b</b>"));

    export_as("Table as HTML");
    assert_contains(save_as(window, "s.html"), "&lt;b&gt;a&amp;b&lt;/b&gt;");
    assert_lacks(file_text("s.html"), "<b>a");
    export_as("Table as TSV");
    assert_contains(save_as(window, "s.tsv"), "'=1+1");
    export_as("Table as JSON");
    assert_contains(save_as(window, "s.json"), "\"=1+1,\\\"q\\\"\"");
    g_assert_true(g_utf8_validate(file_text("s.json"), -1, NULL));
    close_window(window);
}

static void test_channels(void)
{
    shell("cp -rL " RECORDED "channels/second/kernel moved");
    TestWindow *window = open_window("moved");
    choose_from_menu("Analyse", "Channels");
    assert_table(where(wait_for_table(window, "stream_id"), "channel", "scheduler"),
                 "stream_id,config_position\n2,\n");
    click_label("Load a .lttng File");
    choose_file(window, RECORDED "channels/first/channels.lttng");
    const Table *rules = wait_for_table(window, "rule");
    g_assert_cmpstr(cell(rules, 0, "channel"), ==, "interrupts");
    g_assert_cmpint(number(where(rules, "rule", "sched_switch"), 0, "events"), >, 0);
    assert_table(where(rules, "rule", "sched_pi_setprio"), "events\n0\n");
    close_window(window);
}

static void test_lost_events(void)
{
    TestWindow *window = open_window(RECORDED "lost-events");
    WAIT_UNTIL(label_with("unknown"));
    g_assert_nonnull(widget_named("health-badge"));
    click_label("Recording");
    const Table *health = wait_for_table(window, "severity");
    g_assert_cmpint(sum(where(health, "kind", "lost-events"), "count"), ==, 85732);
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/tables/open-zoom-select-export", test_open_zoom_select_export);
    add_case("/tables/sort-fold-and-copy", test_sort_fold_and_copy);
    add_case("/tables/events-follow-both-ways", test_events_follow_both_ways);
    add_case("/tables/pictures-and-convert", test_pictures_and_convert);
    add_case("/tables/fork-exec", test_fork_exec);
    add_case("/tables/channels", test_channels);
    add_case("/tables/lost-events", test_lost_events);
    return g_test_run();
}
