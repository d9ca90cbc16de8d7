/* Where the timeline is painted, and in what size. */
#include "driver.h"
#include "paint/activity-overlay.h"
#include "support/script.h"

#include <stdatomic.h>

static GThread *main_thread;
static atomic_uint main_thread_reads, worker_reads;

static void count_read(void)
{
    if (g_thread_self() == main_thread)
        main_thread_reads++;
    else
        worker_reads++;
}

/* The linker sends the store's reads through these. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
typeof(tl_store_file_read) __real_tl_store_file_read, __wrap_tl_store_file_read,
    __real_tl_store_file_read_among, __wrap_tl_store_file_read_among;

gboolean __wrap_tl_store_file_read(TlStoreFile *file, TlExtent extent, void *bytes)
{
    count_read();
    return __real_tl_store_file_read(file, extent, bytes);
}

gboolean __wrap_tl_store_file_read_among(TlStoreFile *file, TlExtent extent, void *bytes)
{
    count_read();
    return __real_tl_store_file_read_among(file, extent, bytes);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

/* Thread 7 runs for 10 of every 20 us, often enough to fill blocks on the disk. */
static void write_long_story(void)
{
    enum { RUNS = 5000 };
    g_autoptr(GString) script = g_string_new(NULL);
    for (int run = 0; run < RUNS; run++)
        g_string_append_printf(script, "%d 0 switch idle 0 cat:7\n%d 0 switch cat:7 S idle\n",
                               run * 20 * US, (run * 20 + 10) * US);
    write_trace(script->str);
}

static void test_no_reads_on_main_thread(void)
{
    write_long_story();
    TestWindow *window = open_window("trace");
    click_thread(window, 7, 30000 * US);
    main_thread_reads = worker_reads = 0;

    GtkWidget *threads = GTK_WIDGET(thread_pane(window));
    point_at(threads, x_of(window, 60000 * US), y_of(window, 7));
    WAIT_UNTIL(label_with("Lasts: 10"));
    turn_wheel(12, "ctrl");
    drag(threads, 400, 600, y_of(window, 7), GDK_BUTTON_PRIMARY);
    point_at(GTK_WIDGET(cpu_pane(window)), 500, 8);
    WAIT_UNTIL(!tl_canvas_is_painting(TL_CANVAS(threads)) && label_with("Lasts: 10"));
    g_assert_cmpuint(worker_reads, >, 0);
    g_assert_cmpuint(main_thread_reads, ==, 0);
    close_window(window);
}

/* Too many to read for each frame. Thread 8 has one event, and thread 7 pauses from 60 to 70 ms. */
static void test_many_events_without_states(void)
{
    enum { LAST_US = 200000, LONE_US = 30000, PAUSE_US = 60000, PAUSE_END_US = 70000 };
    g_autoptr(GString) lines = g_string_new("# tracer: nop\n");
    for (int us = 0; us < LAST_US; us++)
        if (us < PAUSE_US || us >= PAUSE_END_US)
            g_string_append_printf(lines, "a-%d [000] 1.%06d: tick: n=1\n", us == LONE_US ? 8 : 7,
                                   us);
    write_file("t.txt", lines->str, -1);
    TestWindow *window = open_window("t.txt");
    TlRowCanvas *pane = thread_pane(window);
    WAIT_UNTIL(tl_overlays_get_activity(rows_in(pane)->overlays));
    TlColor tick = tl_palette(tl_look_get_dark(window->session->look))->states[TL_THREAD_SYSCALL];
    WAIT_UNTIL(color_at(pane, x_of(window, LONE_US * US), y_of(window, 8)) == tick);
    for (int side = -3; side <= 3; side += 6) {
        g_assert_cmphex(color_at(pane, x_of(window, LONE_US * US) + side, y_of(window, 8)), !=,
                        tick);
        g_assert_cmpint(color_at(pane, x_of(window, PAUSE_US * US) + side, y_of(window, 7)) == tick,
                        ==, side < 0);
    }
    close_window(window);
}

static void test_tables_read_on_workers(void)
{
    static const struct {
        const char *report, *column;
    } tables[] = {
        {.report = "threads", .column = "tid"},
        {.report = "cpus", .column = "cpu"},
        {.report = "events", .column = "fields"},
        {.report = "wait-chain", .column = "duration_ns"},
    };
    write_long_story();
    TestWindow *window = open_window("trace");
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        click_thread(window, 7, 30000 * US);
        main_thread_reads = worker_reads = 0;
        tl_tabs_show_report(window->tabs, tables[i].report);
        wait_for_table(window, tables[i].column);
        click_table_row(window, 0);
        press("End Return");
        g_assert_cmpuint(worker_reads, >, 0);
        g_assert_cmpuint(main_thread_reads, ==, 0);
        press("0");
    }
    close_window(window);
}

/* The row names no thread, so the CPU's track must be read to select it. */
static void test_interrupt_of_idle_cpu(void)
{
    write_trace("0 0 switch cat:7 S idle\n"
                "4000 0 irq 5\n"
                "6000 0 irq_done 5\n"
                "9000 0 switch idle 0 cat:7\n");
    TestWindow *window = open_window("trace");
    tl_tabs_show_report(window->tabs, "latency");
    choose_from_list("Choose the kind of delay", "Interrupts");
    WAIT_UNTIL(shown_table(window) && shown_table(window)->rows->len == 1);
    main_thread_reads = 0;
    click_table_row(window, 0);
    WAIT_UNTIL(tl_selection_get_focus(window->session->selection).lane >= 0);
    g_assert_cmpint(selected_instant(window), ==, 4000);
    g_assert_cmpuint(main_thread_reads, ==, 0);
    close_window(window);
}

static void test_large_text(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    TlRowCanvas *threads = thread_pane(window);
    g_assert_cmpint(tl_rows_height(rows_in(threads), 0), ==, TL_THREAD_ROW_HEIGHT);

    GtkSettings *settings = gtk_settings_get_default();
    g_object_set(settings, "gtk-font-name", "Cantarell 16.5", NULL);
    WAIT_UNTIL(tl_rows_height(rows_in(threads), 0) == TL_THREAD_ROW_HEIGHT * 3 / 2);
    /* At the usual size, a table has a header of 24 pixels and rows of 20. */
    WAIT_UNTIL(tl_grid_get_row_y(grid_named("statistics"), 0) == (24 + 20 / 2.0) * 1.5);
    g_assert_cmpint(tl_canvas_get_gutter(TL_CANVAS(threads)), ==, TL_GUTTER * 3 / 2);
    WAIT_UNTIL(gtk_widget_get_height(GTK_WIDGET(cpu_pane(window))) ==
               2 * TL_LANE_ROW_HEIGHT * 3 / 2);

    /* The pointer finds what is painted under it: worker 20 runs from 400 us. */
    click_thread(window, 20, 700 * US);
    g_assert_cmpint(selected_tid(window), ==, 20);
    g_assert_cmpint(ABS(selected_instant(window) - 700 * US), <, 5 * US);
    g_assert_cmphex(color_at(threads, x_of(window, 900 * US), y_of(window, 20)), ==,
                    tl_palette(FALSE)->states[TL_THREAD_USER]);
    close_window(window);
    gtk_settings_reset_property(settings, "gtk-font-name");
}

int main(int argc, char **argv)
{
    main_thread = g_thread_self();
    driver_init(&argc, &argv);
    add_case("/painting/no-reads-on-main-thread", test_no_reads_on_main_thread);
    add_case("/painting/large-text", test_large_text);
    add_case("/painting/tables-read-on-workers", test_tables_read_on_workers);
    add_case("/painting/interrupt-of-idle-cpu", test_interrupt_of_idle_cpu);
    add_case("/painting/many-events-without-states", test_many_events_without_states);
    return g_test_run();
}
