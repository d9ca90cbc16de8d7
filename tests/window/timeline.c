/* Moving through the timeline, and what it and the inspector show. */
#include "driver.h"

#include "support/script.h"

static GtkWidget *threads_of(TlWindow *window)
{
    return window->timeline->threads->canvas->widget;
}

static gint64 visible_length(TlWindow *window)
{
    return tl_range_length(window->session->visible);
}

static gint64 visible_begin(TlWindow *window)
{
    return window->session->visible.begin - window->session->trace->start;
}

static void test_zoom_and_pan(void)
{
    write_story();
    TlWindow *window = open_window("trace");
    gint64 whole = visible_length(window);
    double x = x_of(window, 300 * US);
    point_at(threads_of(window), x, 100);
    turn_wheel(5, "ctrl");
    WAIT_UNTIL(visible_length(window) < whole / 4);
    g_assert_cmpfloat_with_epsilon(x_of(window, 300 * US), x, 6);

    gint64 begin = visible_begin(window);
    press("d");
    WAIT_UNTIL(visible_begin(window) > begin);
    press("a");
    WAIT_UNTIL(visible_begin(window) == begin);
    turn_wheel(-1, "shift");
    WAIT_UNTIL(visible_begin(window) > begin);
    x = x_of(window, 300 * US);
    drag(threads_of(window), 500, 600, 100, GDK_BUTTON_MIDDLE);
    g_assert_cmpfloat_with_epsilon(x_of(window, 300 * US), x + 100, 1);

    press("--repeat 30 w");
    WAIT_UNTIL(visible_length(window) == TL_MIN_VISIBLE_NS);
    press("ctrl+0");
    WAIT_UNTIL(visible_length(window) == whole);
    press("alt+Left");
    WAIT_UNTIL(visible_length(window) == TL_MIN_VISIBLE_NS);
    press("alt+Right");
    WAIT_UNTIL(visible_length(window) == whole);

    double left = x_of(window, 600 * US), right = x_of(window, 800 * US);
    drag(widget_named("overview"), left, right, 20, GDK_BUTTON_PRIMARY);
    g_assert_cmpfloat_with_epsilon(visible_begin(window), 600 * US, 3 * US);
    drag(widget_named("overview"), (left + right) / 2, left, 20, GDK_BUTTON_PRIMARY);
    g_assert_cmpfloat_with_epsilon(visible_begin(window), 500 * US, 5 * US);
    g_assert_cmpfloat_with_epsilon(visible_length(window), 200 * US, 3 * US);
    close_window(window);
}

static void test_go_to_time(void)
{
    write_story();
    TlWindow *window = open_window("trace");
    press("ctrl+g");
    answer_dialog(window, "250us");
    g_assert_cmpint(selected_instant(window), ==, 250 * US);
    /* As babeltrace2 prints the tracer's clock. */
    press("ctrl+g");
    answer_dialog(window, "[5.000601000]");
    g_assert_cmpint(selected_instant(window), ==, 600 * US);
    choose_from_menu("Clock", "Tracer’s Clock");
    press("t");
    g_assert_cmpstr(clipboard_text(), ==, "@5.000601000");
    close_window(window);
}

static void test_colors_and_highlight(void)
{
    write_story();
    TlWindow *window = open_window("trace");
    TlRowPane *threads = window->timeline->threads, *cpus = window->timeline->cpus;
    const TlPalette *palette = tl_palette(FALSE);
    /* Near a bar's top, where only a running state reaches and no label does. */
    double y = y_of(window, 11) - 7;
    WAIT_UNTIL(color_at(threads, x_of(window, 490 * US), y) == palette->states[TL_THREAD_SYSCALL]);
    g_assert_cmphex(color_at(threads, x_of(window, 650 * US), y), ==,
                    palette->states[TL_THREAD_USER]);
    g_assert_cmphex(color_at(threads, x_of(window, 650 * US), y_of(window, 10) - 7), ==,
                    palette->background);
    press("c");
    WAIT_UNTIL(color_at(threads, x_of(window, 650 * US), y) == tl_series_color(1));
    g_assert_cmphex(color_at(threads, x_of(window, 650 * US), y_of(window, 20) - 7), ==,
                    tl_series_color(0));

    click_thread(window, 11, 600 * US);
    WAIT_UNTIL(color_at(cpus, x_of(window, 650 * US), TL_LANE_ROW_HEIGHT + 2) == palette->accent);
    click_at(cpus->canvas->widget, x_of(window, 900 * US), 8, GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(selected_tid(window) == 20);
    close_window(window);
}

static void test_inspect_and_step(void)
{
    write_story();
    TlWindow *window = open_window("trace");
    point_at(threads_of(window), x_of(window, 450 * US), y_of(window, 11));
    WAIT_UNTIL(label_with("Lasts: 150"));
    click_thread(window, 11, 450 * US);
    WAIT_UNTIL(label_with("System call write"));
    g_assert_nonnull(label_with("42"));
    g_assert_nonnull(label_with("syscall_exit_write"));
    click_label("syscall_entry_write");
    WAIT_UNTIL(selected_instant(window) == 350 * US && widget_named("events"));
    WAIT_UNTIL(tl_tabs_current(window->tabs)->grid->cursor == 7);

    press("alt+0 Right");
    WAIT_UNTIL(selected_instant(window) == 500 * US);
    press("Left Return");
    WAIT_UNTIL(tl_range_length(window->session->selection) == 150 * US);
    WAIT_UNTIL(label_with("Top threads"));
    press("Escape bracketright");
    WAIT_UNTIL(selected_tid(window) == 20);
    g_assert_cmpint(selected_instant(window), ==, 380 * US);
    press("bracketleft");
    WAIT_UNTIL(selected_tid(window) == 11);

    click_thread(window, 10, 50 * US);
    press("shift+Right");
    WAIT_UNTIL(selected_tid(window) == 20);
    g_assert_cmpint(selected_instant(window), ==, 400 * US);
    press("x Left x");
    WAIT_UNTIL(tl_range_length(window->session->selection) == 20 * US);
    close_window(window);
}

static void wait_for_rows(TlWindow *window, const char *ids)
{
    for (gint64 began = g_get_monotonic_time(); !g_str_equal(thread_rows(window), ids);)
        keep_waiting(began, text("rows \"%s\", not \"%s\"", ids, thread_rows(window)));
}

static void test_rows(void)
{
    write_story();
    TlWindow *window = open_window("trace");
    wait_for_rows(window, "10 11 20");
    press("Down space");
    wait_for_rows(window, "10 20");
    press("space o");
    wait_for_rows(window, "10 11");
    click_label("Show All");
    wait_for_rows(window, "10 11 20");

    click_at(threads_of(window), 600, y_of(window, 20), GDK_BUTTON_SECONDARY);
    click_label("Pin or Unpin");
    wait_for_rows(window, "20 10 11 20");
    press("p Escape");
    choose_from_menu("Rows", "Flat List");
    wait_for_rows(window, "10 20 11");
    choose_from_menu("Rows", "Sort by Name");
    wait_for_rows(window, "10 11 20");
    choose_from_menu("Rows", "Sort by CPU Time");
    wait_for_rows(window, "20 11 10");

    press("ctrl+l");
    type_text("write");
    wait_for_rows(window, "11");
    press("Escape");
    wait_for_rows(window, "20 11 10");
    choose_from_menu("Rows", "Only Threads Active");
    drag(threads_of(window), x_of(window, 850 * US), x_of(window, 950 * US), 100,
         GDK_BUTTON_PRIMARY);
    press("f");
    wait_for_rows(window, "20");
    close_window(window);
}

static void test_without_kernel_events(void)
{
    write_trace("0 0 app:begin vpid=7 vtid=7\n500000 0 app:step vpid=7 vtid=8\n"
                "1000000 0 app:end vpid=7 vtid=7\n");
    TlWindow *window = open_window("trace");
    wait_for_rows(window, "7 8");
    WAIT_UNTIL(color_at(window->timeline->threads, x_of(window, 500 * US), y_of(window, 8)) ==
               tl_palette(FALSE)->states[TL_THREAD_SYSCALL]);
    WAIT_UNTIL(label_with("sched_switch"));
    g_assert_nonnull(label_with("lttng enable-event"));
    close_window(window);
}

static void test_loss(void)
{
    write_trace("0 0 switch idle R a:10\n300000 0 enter read\n300000 0 lose 600000 77\n"
                "700000 0 switch a:10 S idle\n1000000 0 switch idle R a:10\n");
    TlWindow *window = open_window("trace");
    TlRowPane *cpus = window->timeline->cpus;
    WAIT_UNTIL(color_at(cpus, x_of(window, 450 * US), 0) !=
               color_at(cpus, x_of(window, 150 * US), 0));
    click_thread(window, 10, 450 * US);
    WAIT_UNTIL(label_with("Unknown"));
    g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(widget_named("health-badge"))), ==, "1");

    click_label("Health");
    const Table *health = wait_for_table(window, "severity");
    guint row = 0;
    while (row + 1 < health->rows->len && number(health, row, "count") != 77)
        row++;
    click_table_row(window, row);
    WAIT_UNTIL(tl_range_length(window->session->selection) > 0);
    g_assert_cmpint(selected_instant(window), ==, 300 * US);
    g_assert_cmpint(visible_length(window), <, 500 * US);
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/timeline/zoom-and-pan", test_zoom_and_pan);
    add_case("/timeline/go-to-time", test_go_to_time);
    add_case("/timeline/colors-and-highlight", test_colors_and_highlight);
    add_case("/timeline/inspect-and-step", test_inspect_and_step);
    add_case("/timeline/rows", test_rows);
    add_case("/timeline/without-kernel-events", test_without_kernel_events);
    add_case("/timeline/loss", test_loss);
    return g_test_run();
}
