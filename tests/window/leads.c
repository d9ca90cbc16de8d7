/* Where the numbers of a table lead, and its filter box. */
#include "driver.h"

#include "support/script.h"

/* app 7 reads 5, 300 and 40 bytes, the second time for longest; app and other 8 also sleep. */
static TestWindow *open_reads(void)
{
    write_trace("0 0 dump app:7:7 0 5\n0 0 dump other:8:8 0 5\n"
                "0 0 switch idle 0 app:7\n0 1 switch idle 0 other:8\n"
                "1000 0 enter read\n2000 0 leave read 5\n"
                "3000 0 enter read\n9000 0 leave read 300\n"
                "10000 0 enter read\n12000 0 leave read 40\n"
                "13000 1 enter read\n14000 1 leave read 1\n"
                "20000 0 enter epoll_wait\n90000 0 leave epoll_wait 0\n");
    return open_window("trace");
}

static const char *column_of(TestWindow *window, const char *column)
{
    const Table *table = wait_for_table(window, column);
    g_autoptr(GString) cells = g_string_new(NULL);
    for (guint row = 0; row < table->rows->len; row++)
        g_string_append_printf(cells, "%s%s", row ? " " : "", cell(table, row, column));
    return text("%s", cells->str);
}

#define WAIT_FOR_COLUMN(window, column, expected)                                                  \
    WAIT_UNTIL(g_str_equal(column_of(window, column), expected))

static void filter_table(const char *typed)
{
    press("ctrl+shift+f ctrl+a BackSpace");
    enter(typed);
}

static void test_system_call(void)
{
    TestWindow *window = open_reads();
    choose_from_list("Choose the table", "By System Call");
    WAIT_FOR_COLUMN(window, "count", "3 1 1");
    click_table_row(window, 0);
    press("Return");
    WAIT_UNTIL(selected_instant(window) == 3000);
    g_assert_cmpint(selected_tid(window), ==, 7);
    choose_for_cell(window, 0, "count", "List Its Events");
    WAIT_FOR_COLUMN(window, "time_ns", "1000 3000 10000");
    close_window(window);
}

/* perf has one event for all system calls. */
static void test_numbered_system_call(void)
{
    TestWindow *window = open_window(RECORDED "perf-sched/perf.data");
    choose_from_list("Choose the table", "By System Call");
    gint64 count = number(wait_for_table(window, "syscall"), 0, "count");
    choose_for_cell(window, 0, "count", "List Its Events");
    WAIT_UNTIL(tl_search_get_hits(window->session->search));
    g_assert_cmpint(tl_search_get_count(window->session->search), ==, count);
    close_window(window);
}

static void test_event_type(void)
{
    TestWindow *window = open_reads();
    choose_from_list("Choose the table", "By Event Type");
    filter_table("exit_read");
    WAIT_FOR_COLUMN(window, "count", "4");
    press("Down Return");
    WAIT_FOR_COLUMN(window, "time_ns", "2000 9000 12000 14000");
    close_window(window);
}

static void test_filter_box(void)
{
    TestWindow *window = open_reads();
    choose_from_list("Choose the table", "By System Call");
    WAIT_FOR_COLUMN(window, "count", "3 1 1");
    choose_for_cell(window, 0, "syscall", "Filter by This Cell");
    WAIT_FOR_COLUMN(window, "pid", "7 8");
    choose_for_cell(window, 1, "max_ns", "Filter by This Cell");
    WAIT_FOR_COLUMN(window, "pid", "8");
    filter_table("APP longest>10us");
    WAIT_FOR_COLUMN(window, "syscall", "epoll_wait");
    filter_table("no such thing");
    WAIT_UNTIL(label_with("No row matches the filter"));
    press("ctrl+shift+f Escape");
    WAIT_FOR_COLUMN(window, "count", "3 1 1");
    close_window(window);
}

static void test_filtered_tree(void)
{
    TestWindow *window = open_reads();
    filter_table("name=epoll_wait");
    WAIT_FOR_COLUMN(window, "name", "app System calls epoll_wait");
    close_window(window);
}

static void click_heading(TestWindow *window, const char *column)
{
    TlGrid *grid = grid_named("events");
    int index = tl_table_find_column(tl_grid_get_page(grid)->table, column);
    click_at(GTK_WIDGET(grid), tl_grid_get_column_x(grid, (guint)index), 8, GDK_BUTTON_PRIMARY);
}

static void test_field_as_column(void)
{
    TestWindow *window = open_reads();
    press("alt+2");
    filter_table("event == syscall_exit_read");
    WAIT_FOR_COLUMN(window, "tid", "7 7 7 8");
    open_cell_menu(window, 0, "event", "Show as Column");
    click_label("Show as Column");
    WAIT_UNTIL(!label_with("Filter by This Cell"));
    press("Down Return");
    WAIT_FOR_COLUMN(window, "ret", "5 300 40 1");
    click_heading(window, "ret");
    WAIT_FOR_COLUMN(window, "ret", "300 40 5 1");
    click_table_row(window, 1);
    WAIT_UNTIL(selected_instant(window) == 12000);
    click_heading(window, "ret");
    WAIT_FOR_COLUMN(window, "ret", "1 5 40 300");
    click_heading(window, "time_ns");
    WAIT_FOR_COLUMN(window, "ret", "5 300 40 1");
    choose_for_cell(window, 2, "ret", "Filter by This Cell");
    WAIT_FOR_COLUMN(window, "time_ns", "12000");
    close_window(window);
}

static void test_idle_waits(void)
{
    TestWindow *window = open_reads();
    click_label("Waits");
    choose_from_list("Choose the kind of delay", "System Calls");
    WAIT_FOR_COLUMN(window, "cause", "read read read read");
    click(widget_with_tooltip("Also list the calls that only wait for work, such as epoll_wait"));
    WAIT_FOR_COLUMN(window, "cause", "epoll_wait read read read read");
    close_window(window);
}

static void test_tabs_stay_in_place(void)
{
    static const char *const tabs[] = {"events", "calls", "waits", "locks", "spans", "query"};
    TestWindow *window = open_window(RECORDED "race");
    int height = gtk_widget_get_height(GTK_WIDGET(window->tabs));
    for (guint i = 0; i < G_N_ELEMENTS(tabs); i++) {
        go_to_tab(window, tabs[i]);
        wait_for_frame(GTK_WIDGET(window->tabs));
        g_assert_cmpint(gtk_widget_get_height(GTK_WIDGET(window->tabs)), ==, height);
    }
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/leads/system-call", test_system_call);
    add_case("/leads/numbered-system-call", test_numbered_system_call);
    add_case("/leads/event-type", test_event_type);
    add_case("/leads/filter-box", test_filter_box);
    add_case("/leads/filtered-tree", test_filtered_tree);
    add_case("/leads/field-as-column", test_field_as_column);
    add_case("/leads/idle-waits", test_idle_waits);
    add_case("/leads/tabs-stay-in-place", test_tabs_stay_in_place);
    return g_test_run();
}
