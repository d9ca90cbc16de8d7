/* Searching and marking, and what comes back when a trace is opened again. */
#include "driver.h"
#include "views/event-tab.h"

#include "support/script.h"

static const char *search_text(TestWindow *window)
{
    return tl_search_bar_get_text(window->search);
}

static void add_mark(TestWindow *window, const char *note)
{
    press("m");
    answer_dialog(window, note);
    WAIT_UNTIL(!tl_marks_is_busy(window->session->marks));
}

static void test_search_to_export(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    press("slash");
    type_text("event == syscall_en");
    press("Tab");
    WAIT_UNTIL(g_str_equal(search_text(window), "event == syscall_entry_write "));
    WAIT_UNTIL(label_with("1 hit"));
    press("Return");
    WAIT_UNTIL(selected_instant(window) == 350 * US && label_with("System call write"));
    click(widget_with_tooltip("Saved Filters"));
    click_label("Save This Filter");
    answer_dialog(window, "writes");
    press("alt+0 Return f");
    add_mark(window, "slow <i>write</i>");
    TlRange visible = tl_viewport_get_range(window->session->viewport);
    close_window(window);

    shell("mv trace moved");
    window = open_window("moved");
    g_assert_cmpint(tl_viewport_get_range(window->session->viewport).begin, ==, visible.begin);
    g_assert_cmpint(tl_viewport_get_range(window->session->viewport).end, ==, visible.end);
    g_assert_cmpint(selected_tid(window), ==, 11);
    assert_contains(search_text(window), "syscall_entry_write");
    go_to_tab(window, "marks");
    assert_table(wait_for_table(window, "note"),
                 "begin_ns,duration_ns,note\n350000,150000,slow <i>write</i>\n");
    press("slash");
    type_text("sched");
    click(widget_with_tooltip("Saved Filters"));
    WAIT_UNTIL(label_with("writes"));
    REPEAT_UNTIL(click_label("writes"), !label_with("writes"));
    WAIT_UNTIL(g_str_has_prefix(search_text(window), "event == syscall_entry_write"));

    press("ctrl+r");
    const char *report = save_as(window, "report.html");
    assert_contains(report, "slow &lt;i&gt;write&lt;/i&gt;");
    assert_contains(report, "data:image/png;base64,");
    assert_contains(report, "open-write");
    close_window(window);
}

/* The program's own account names the address of its hot lock. */
static void test_report_of_the_view(void)
{
    TestWindow *window = open_window(RECORDED "contention");
    tl_tabs_show_report(window->tabs, "locks");
    wait_for_table(window, "address");
    click_table_row(window, 0);
    WAIT_UNTIL(widget_named("pinned"));
    choose_from_menu("Export", "HTML Report");
    const char *page = save_as(window, "lock.html");
    assert_contains(page, "<dd>0x55b55e2b00a0 (inferred holder)");
    assert_contains(page, ">0x55b55e2b00a0</td>");

    tl_tabs_show_report(window->tabs, "events");
    tl_event_tab_toggle_column(TL_EVENT_TAB(tl_tabs_get_current(window->tabs)), "ns_inum");
    wait_for_table(window, "ns_inum");
    TlGrid *grid = grid_named("events");
    REPEAT_UNTIL(tl_grid_scroll_to(grid, 1000),
                 tl_grid_page_index(tl_grid_get_page(grid), 1039) >= 0);
    press("ctrl+r");
    page = save_as(window, "events.html");
    assert_contains(page, "<h2>Events</h2>");
    assert_contains(page, "These are rows 1001 to 1040 of");
    assert_contains(page, ">ns_inum</th>");
    close_window(window);
}

static void test_search_keeps_legend_on_one_line(void)
{
    TestWindow *window = open_window(RECORDED "contention");
    GtkWidget *legend = widget_named("legend");
    int height = gtk_widget_get_height(legend);
    gtk_window_set_default_size(window->widget, 800, 700);
    WAIT_UNTIL(gtk_widget_get_width(legend) <= 800);
    press("slash");
    type_text("sched_waking");
    WAIT_UNTIL(tl_search_get_hits(window->session->search));
    point_at(legend, 100, 8);
    WAIT_UNTIL(widget_named("whole-legend") &&
               gtk_widget_get_height(widget_named("whole-legend")) > height);
    g_assert_cmpint(gtk_widget_get_height(legend), ==, height);
    close_window(window);
}

static void test_hits_and_mistakes(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    press("ctrl+f");
    type_text("next_tdi == 20");
    WAIT_UNTIL(tl_search_get_error(window->session->search) &&
               strstr(tl_search_get_error(window->session->search), "next_tid"));
    g_assert_nonnull(label_with("column 1"));
    press("ctrl+a");
    g_assert_cmpint(tl_range_length(tl_selection_get_range(window->session->selection)), ==, 0);
    type_text("next_tid > 10");
    press("Return");
    WAIT_UNTIL(selected_instant(window) == 200 * US && label_with("1 of 2"));
    WAIT_UNTIL(color_at(cpu_pane(window), x_of(window, 400 * US), 2) == tl_palette(FALSE)->hit);
    press("Down n");
    WAIT_UNTIL(selected_instant(window) == 400 * US);
    press("shift+n");
    WAIT_UNTIL(selected_instant(window) == 200 * US);
    press("Escape Escape");
    WAIT_UNTIL(!widget_named("search") && !tl_search_get_hits(window->session->search));
    close_window(window);
}

static void test_file_for_a_colleague(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    press("ctrl+g");
    answer_dialog(window, "300us");
    add_mark(window, "exec");
    press("ctrl+s");
    /* The story begins 1 us after WRITER_CLOCK_START. */
    assert_contains(save_as(window, "shared.marks"), "begin_ns=5000301000");
    go_to_tab(window, "marks");
    press("Home Delete");
    WAIT_UNTIL(tl_marks_get_notes(window->session->marks)->marks->len == 0);
    close_window(window);

    window = open_window("trace");
    g_assert_cmpuint(tl_marks_get_notes(window->session->marks)->marks->len, ==, 0);
    choose_from_menu("Open", "Load Marks");
    choose_file(window, "shared.marks");
    WAIT_UNTIL(label_with("Loaded 1 mark"));
    go_to_tab(window, "marks");
    assert_table(wait_for_table(window, "note"), "begin_ns,note\n300000,exec\n");
    close_window(window);
}

static void test_file_of_another_trace(void)
{
    write_story();
    write_file("other.marks",
               "[Threadline Marks]\nversion=1\ntrace=0123456789abcdef\n"
               "[Mark a]\nbegin_ns=300000\nend_ns=300000\nnote=exec\n[End]\n",
               -1);
    TestWindow *window = open_window("trace");
    for (guint accept = FALSE; accept <= TRUE; accept++) {
        choose_from_menu("Open", "Load Marks");
        pick_file(window, "other.marks");
        WAIT_UNTIL(label_with("Load Marks of Another Trace?") &&
                   wait_for_dialog(window) ==
                       GTK_WINDOW(gtk_widget_get_root(label_with("Another Trace?"))));
        press(accept ? "alt+l" : "Escape");
        WAIT_UNTIL(!label_with("Another Trace?") && gtk_window_is_active(window->widget));
        g_assert_cmpuint(tl_marks_get_notes(window->session->marks)->marks->len, ==, accept);
    }
    go_to_tab(window, "marks");
    assert_table(wait_for_table(window, "note"), "begin_ns,note\n300000,exec\n");
    close_window(window);
}

static void test_mark_follows_its_host(void)
{
    write_story();
    write_trace_of("other", (Machine){.host = "other"},
                   "0 0 switch idle R cat:7\n"
                   "900000 0 switch cat:7 S idle\n");
    TestWindow *window = open_window("trace");
    press("ctrl+g");
    answer_dialog(window, "300us");
    add_mark(window, "exec");

    tl_document_add_paths(window->session->document, (const char *[]){"other", NULL});
    wait_for_trace(window);
    go_to_tab(window, "marks");
    assert_table(wait_for_table(window, "note"), "begin_ns,note\n301000,exec\n");
    tl_document_set_offsets(window->session->document, (const char *[]){"demo=2ms", NULL});
    wait_for_trace(window);
    assert_table(wait_for_table(window, "note"), "begin_ns,note\n2301000,exec\n");
    close_window(window);
}

static void test_file_is_never_overwritten(const void *data)
{
    const char *const *damage = data;
    write_story();
    TestWindow *window = open_window("trace");
    press("ctrl+a");
    add_mark(window, "first");
    close_window(window);
    const char *before =
        shell("sed -i '%s' data/threadline/marks/*; cat data/threadline/marks/*", damage[0]);

    window = open_window("trace");
    g_assert_nonnull(label_with(damage[1]));
    press("ctrl+a");
    add_mark(window, "second");
    close_window(window);
    g_assert_cmpstr(shell("cat data/threadline/marks/*"), ==, before);
}

int main(int argc, char **argv)
{
    static const char *const cut[] = {"$d", "damaged"};
    static const char *const newer[] = {"s/version=2/version=3/", "newer version"};
    driver_init(&argc, &argv);
    add_case("/marks/search-to-export", test_search_to_export);
    add_case("/marks/report-of-the-view", test_report_of_the_view);
    add_case("/marks/search-keeps-legend-on-one-line", test_search_keeps_legend_on_one_line);
    add_case("/marks/hits-and-mistakes", test_hits_and_mistakes);
    add_case("/marks/file-for-a-colleague", test_file_for_a_colleague);
    add_case("/marks/file-of-another-trace", test_file_of_another_trace);
    add_case("/marks/mark-follows-its-host", test_mark_follows_its_host);
    add_data_case("/marks/damaged-file-stays", test_file_is_never_overwritten, cut);
    add_data_case("/marks/newer-file-stays", test_file_is_never_overwritten, newer);
    return g_test_run();
}
