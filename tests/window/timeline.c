/* Moving through the timeline, and what it and the inspector show. */
#include "driver.h"

#include "paint/event-types.h"
#include "settings.h"
#include "support/script.h"

static GtkWidget *threads_of(TestWindow *window)
{
    return GTK_WIDGET(thread_pane(window));
}

static gint64 visible_length(TestWindow *window)
{
    return tl_range_length(tl_viewport_get_range(window->session->viewport));
}

static gint64 visible_begin(TestWindow *window)
{
    return tl_viewport_get_range(window->session->viewport).begin -
           tl_session_get_trace(window->session)->start;
}

static void test_zoom_and_pan(void)
{
    write_story();
    TestWindow *window = open_window("trace");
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
    TestWindow *window = open_window("trace");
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
    TestWindow *window = open_window("trace");
    TlRowCanvas *threads = thread_pane(window), *cpus = cpu_pane(window);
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
    click_at(GTK_WIDGET(cpus), x_of(window, 900 * US), 8, GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(selected_tid(window) == 20);
    close_window(window);
}

/* Until the tooltip has @part. A window that has just opened may miss the first motion. */
static void hover(TestWindow *window, double x, double y, const char *part)
{
    REPEAT_UNTIL((point_at(threads_of(window), x + 2, y), point_at(threads_of(window), x, y)),
                 label_with(part));
}

static void test_inspect_and_step(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    hover(window, x_of(window, 450 * US), y_of(window, 11), "Lasts: 150");
    click_thread(window, 11, 450 * US);
    WAIT_UNTIL(label_with("System call write"));
    g_assert_nonnull(label_with("42"));
    g_assert_nonnull(label_with("syscall_exit_write"));
    click_label("syscall_entry_write");
    WAIT_UNTIL(selected_instant(window) == 350 * US && widget_named("events"));
    WAIT_UNTIL(tl_grid_get_cursor(tl_tab_get_grid(tl_tabs_get_current(window->tabs))) == 7);

    press("alt+0 Right");
    WAIT_UNTIL(selected_instant(window) == 500 * US);
    press("Left Return");
    WAIT_UNTIL(tl_range_length(tl_selection_get_range(window->session->selection)) == 150 * US);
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
    WAIT_UNTIL(tl_range_length(tl_selection_get_range(window->session->selection)) == 20 * US);
    close_window(window);
}

static void wait_for_rows(TestWindow *window, const char *ids)
{
    for (gint64 began = g_get_monotonic_time(); !g_str_equal(thread_rows(window), ids);)
        keep_waiting(began, text("rows \"%s\", not \"%s\"", ids, thread_rows(window)));
}

static void test_rows(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    wait_for_rows(window, "10 11 20");
    press("Down space");
    wait_for_rows(window, "10 20");
    press("space o");
    wait_for_rows(window, "10 11");
    click_label("Show All");
    wait_for_rows(window, "10 11 20");

    click_at(threads_of(window), 600, y_of(window, 20), GDK_BUTTON_SECONDARY);
    click_label("Pin or Unpin");
    WAIT_UNTIL(widget_named("pinned"));
    click_thread(window, 11, 600 * US);
    click_at(widget_named("pinned"), 600, TL_THREAD_ROW_HEIGHT / 2.0, GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(selected_tid(window) == 20);
    press("p");
    WAIT_UNTIL(!widget_named("pinned") && gtk_widget_is_focus(threads_of(window)));
    press("Escape");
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

static void test_arrows_and_ticks(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    TlRowCanvas *threads = thread_pane(window);
    const TlPalette *palette = tl_palette(FALSE);
    wait_for_rows(window, "10 11 20");
    /* The exec is a tick at the foot of its row; the wake-up crosses into the row below. */
    double foot = y_of(window, 11) + TL_THREAD_ROW_HEIGHT / 2.0 - 1, x = x_of(window, 380 * US);
    WAIT_UNTIL(color_at(threads, x_of(window, 300 * US), foot) == palette->text);
    g_assert_cmphex(color_at(threads, x_of(window, 250 * US), foot), ==, palette->stripe);
    g_assert_cmphex(color_at(threads, x, foot + 1), !=, palette->background);
    choose_from_menu("Rows", "Wake-up Arrows");
    WAIT_UNTIL(color_at(threads, x, foot + 1) == palette->background);
    close_window(window);
}

static void test_tick_leads_to_event(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    wait_for_rows(window, "10 11 20");
    double x = x_of(window, 300 * US) + 1, foot = y_of(window, 11) + TL_THREAD_ROW_HEIGHT / 2.0 - 2;
    hover(window, x, foot, "filename: ");
    assert_contains(gtk_label_get_text(GTK_LABEL(label_with("filename: "))),
                    "sched_process_exec\n");
    click_at(threads_of(window), x, foot, GDK_BUTTON_PRIMARY);
    /* Six events come before the exec. */
    WAIT_UNTIL(tl_selection_get_focus(window->session->selection).event == 6);
    g_assert_cmpint(selected_instant(window), ==, 300 * US);
    g_assert_cmpint(selected_tid(window), ==, 11);
    tl_tabs_show_report(window->tabs, "events");
    WAIT_UNTIL(tl_grid_get_cursor(tl_tab_get_grid(tl_tabs_get_current(window->tabs))) == 6);
    /* The middle of the row is for its state. */
    click_at(threads_of(window), x_of(window, 350 * US) + 1, y_of(window, 11), GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(label_with("System call write"));
    g_assert_cmpuint(tl_selection_get_focus(window->session->selection).event, ==, TL_NO_EVENT);
    close_window(window);
}

static void test_context_menu(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    double x = x_of(window, 450 * US), y = y_of(window, 11);
    hover(window, x, y, "Lasts: 150");
    click_at(threads_of(window), x, y, GDK_BUTTON_SECONDARY);
    WAIT_UNTIL(label_with("Pin or Unpin"));
    GtkWidget *scroller =
        gtk_widget_get_ancestor(label_with("Pin or Unpin"), GTK_TYPE_SCROLLED_WINDOW);
    wait_for_frame(scroller);
    GtkAdjustment *scroll = gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller));
    g_assert_cmpfloat(gtk_adjustment_get_page_size(scroll), ==, gtk_adjustment_get_upper(scroll));
    WAIT_UNTIL(!label_with("Lasts: 150"));
    g_assert_false(gtk_widget_get_has_tooltip(threads_of(window)));
    REPEAT_UNTIL(press("Escape"), !label_with("Pin or Unpin"));
    hover(window, x + 5, y, "Lasts: 150");
    close_window(window);
}

static void test_rows_by_stream(void)
{
    write_trace("0 0 app:first n=1\n500000 1 app:step n=2\n1000000 0 app:last n=3\n");
    TestWindow *window = open_window("trace");
    TlRowCanvas *streams = cpu_pane(window);
    /* Types that are equally common go by name, and "step" is the third. */
    TlColor event = tl_event_type_color(tl_palette(FALSE), 2);
    WAIT_UNTIL(color_at(streams, x_of(window, 500 * US), 1.5 * TL_LANE_ROW_HEIGHT) == event);
    g_assert_cmphex(color_at(streams, x_of(window, 500 * US), 0.5 * TL_LANE_ROW_HEIGHT), !=, event);
    WAIT_UNTIL(label_with("sched_switch"));
    g_assert_nonnull(label_with("lttng enable-event"));
    g_assert_cmpint(sum(wait_for_table(window, "event"), "count"), ==, 3);
    close_window(window);
}

static void test_rows_by_user_thread(void)
{
    TestWindow *window = open_window(RECORDED "race/trace/ust");
    press("ctrl+l");
    type_text("525");
    WAIT_UNTIL(rows_in(thread_pane(window))->n_matching == 1);
    press("Return End e");
    WAIT_UNTIL(tl_search_get_hits(window->session->search));
    g_assert_cmpint((gint64)tl_search_get_count(window->session->search), ==,
                    g_ascii_strtoll(shell("babeltrace2 " RECORDED "race/trace/ust | "
                                          "grep -c '[{,] vtid = 525[, ]'"),
                                    NULL, 10));
    close_window(window);
}

/* Of the rows in view, those whose bar has its full height at @x. */
static guint count_running(TlRowCanvas *pane, double x)
{
    const TlPalette *palette = tl_palette(FALSE);
    guint running = 0;
    for (int top = 0; top + TL_THREAD_ROW_HEIGHT <= gtk_widget_get_height(GTK_WIDGET(pane));
         top += TL_THREAD_ROW_HEIGHT) {
        TlColor color = color_at(pane, x, top + 2);
        running += color != palette->background && color != palette->stripe;
    }
    return running;
}

static void test_no_more_running_than_cpus(void)
{
    enum { CPUS = 8, WORKERS = 42 };
    application();
    g_autoptr(GSettings) settings = tl_settings_new();
    g_settings_set_boolean(settings, "maximized", TRUE);
    g_settings_set_boolean(settings, "tables-shown", FALSE);
    g_settings_set_boolean(settings, "arrows", FALSE);
    g_settings_set_boolean(settings, "flat-rows", TRUE);
    TlOptions options = {.from = g_strdup("1s"), .to = g_strdup("1.2s")};
    TestWindow *window = start_window(RECORDED "contention", &options);
    wait_for_trace(window);
    TlRowCanvas *pane = thread_pane(window);
    press("ctrl+l");
    type_text("worker-");
    WAIT_UNTIL(rows_in(pane)->n_matching <= WORKERS &&
               gtk_widget_get_height(GTK_WIDGET(pane)) >= WORKERS * TL_THREAD_ROW_HEIGHT);
    guint most = 0;
    for (int x = TL_GUTTER; x < gtk_widget_get_width(GTK_WIDGET(pane)); x++)
        most = MAX(most, count_running(pane, x));
    g_assert_cmpuint(most, <=, CPUS);
    g_assert_cmpuint(most, >, 1);
    close_window(window);
}

static void test_loss(void)
{
    write_trace("0 0 switch idle R a:10\n300000 0 enter read\n300000 0 lose 600000 77\n"
                "700000 0 switch a:10 S idle\n1000000 0 switch idle R a:10\n");
    TestWindow *window = open_window("trace");
    TlRowCanvas *cpus = cpu_pane(window);
    WAIT_UNTIL(color_at(cpus, x_of(window, 450 * US), 0) !=
               color_at(cpus, x_of(window, 150 * US), 0));
    click_thread(window, 10, 450 * US);
    WAIT_UNTIL(label_with("Unknown"));
    g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(widget_named("health-badge"))), ==, "1");

    click_label("Recording");
    const Table *health = wait_for_table(window, "severity");
    guint row = 0;
    while (row + 1 < health->rows->len && number(health, row, "count") != 77)
        row++;
    click_table_row(window, row);
    WAIT_UNTIL(tl_range_length(tl_selection_get_range(window->session->selection)) > 0);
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
    add_case("/timeline/arrows-and-ticks", test_arrows_and_ticks);
    add_case("/timeline/tick-leads-to-event", test_tick_leads_to_event);
    add_case("/timeline/context-menu", test_context_menu);
    add_case("/timeline/rows-by-stream", test_rows_by_stream);
    add_case("/timeline/loss", test_loss);
    add_case("/timeline/rows-by-user-thread", test_rows_by_user_thread);
    add_case("/timeline/no-more-running-than-cpus", test_no_more_running_than_cpus);
    return g_test_run();
}
