/* The Calls tab and the flame charts. The figures are the traced programs' own, and perf's. */
#include "driver.h"

#include "paint/call-rows.h"
#include "paint/event-types.h"
#include "report/calls.h"
#include "report/list.h"
#include "support/perf-script.h"
#include "views/facts.h"

#define SAMPLED RECORDED "perf-daemon/perf.data"

static void choose_form(const char *form)
{
    choose_from_list("Choose the table", form);
}

/* In the table as shown; 0 if the function is not there. */
static gint64 total(TestWindow *window, const char *function, const char *column)
{
    const Table *table = shown_table(window);
    return table ? sum(where(table, "function", function), column) : 0;
}

static void search_for(const char *part)
{
    press("slash");
    enter(part);
}

static void select_thread(TestWindow *window, gint32 tid)
{
    TlRowCanvas *pane = thread_pane(window);
    WAIT_UNTIL(tl_overlays_get_chart(rows_in(pane)->overlays));
    press("alt+0");
    /* One key passes over a thread's whole flame chart. */
    while (selected_tid(window) != tid) {
        gint32 before = selected_tid(window);
        press(before < 0 || y_of(window, before) < y_of(window, tid) ? "Down" : "Up");
        WAIT_UNTIL(selected_tid(window) != before);
    }
}

static void test_scopes(void)
{
    TestWindow *window = open_window(RECORDED "daemon-calls");
    press("alt+3");
    WAIT_UNTIL(total(window, "f_child", "calls") == 100 + 200 + 300 + 400);
    g_assert_cmpint(total(window, "descend", "calls"), ==, 500);
    g_assert_nonnull(label_with("Inclusive does not"));

    choose_from_list("Choose whose calls to show", "One Thread");
    WAIT_UNTIL(label_with("Select a thread"));
    select_thread(window, 299);
    WAIT_UNTIL(total(window, "f_child", "calls") == 200);
    choose_from_list("Choose whose calls to show", "One Process");
    select_thread(window, 295);
    WAIT_UNTIL(total(window, "f_parent", "calls") == 100);
    g_assert_cmpint(total(window, "f_child", "calls"), ==, 0);
    choose_from_list("Choose whose calls to show", "With Descendants");
    WAIT_UNTIL(total(window, "f_child", "calls") == 1000);

    click_label("By Process");
    WAIT_UNTIL(where(shown_table(window), "function", "f_child")->rows->len == 4);
    const char *by_process = "pid,calls\n298,100\n299,200\n300,300\n301,400\n";
    assert_table(where(shown_table(window), "function", "f_child"), by_process);
    press("ctrl+e");
    assert_table(where(table_parse(save_as(window, "calls.csv")), "function", "f_child"),
                 by_process);
    close_window(window);
}

static const char *function_at(TestWindow *window, guint level)
{
    const TlRows *rows = rows_in(thread_pane(window));
    TlFocus focus = tl_selection_get_focus(window->session->selection);
    int row = tl_rows_find_thread(rows, focus.thread);
    if (row < 0 || row + level >= tl_rows_group_end(rows, row))
        return "";
    TlRowPoint point =
        tl_rows_point(rows, row + level, tl_session_get_trace(window->session), focus.time);
    g_auto(TlFacts) facts = tl_facts_new(point.trace, TL_CLOCK_START);
    point.row->class->describe(&point, &facts);
    return facts.list->len ? text("%s", TL_AT(facts.list, TlFact, 0)->value) : "";
}

static void test_longest_call_and_chart(void)
{
    TestWindow *window = open_window(RECORDED "daemon-calls");
    press("alt+3");
    search_for("f_parent");
    WAIT_UNTIL(shown_table(window) && shown_table(window)->rows->len == 1);
    gint64 longest = total(window, "f_parent", "max_ns");
    click_label("Longest Call");
    WAIT_UNTIL(selected_tid(window) == 295);
    g_assert_cmpint(tl_range_length(tl_selection_get_moment(window->session->selection)), ==,
                    longest);
    g_assert_cmpint(tl_range_length(tl_viewport_get_range(window->session->viewport)), ==,
                    3 * longest);
    WAIT_UNTIL(g_str_equal(function_at(window, 2), "f_parent"));
    g_assert_cmpstr(function_at(window, 1), ==, "main");
    WAIT_UNTIL(label_with("f_parent, "));

    /* The call is in the middle of the view, two rows under its thread. */
    TlRowCanvas *pane = thread_pane(window);
    double x = x_of(window, selected_instant(window) + longest * 9 / 10);
    WAIT_UNTIL(color_at(pane, x, y_of(window, 295) + 2 * TL_THREAD_ROW_HEIGHT - 8) >> 16 == 0xf7);
    drag(GTK_WIDGET(pane), x - 100, x, 10, GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(total(window, "f_parent", "inclusive_ns") ==
               tl_range_length(tl_selection_get_range(window->session->selection)));

    choose_from_menu("Rows", "Flame Charts");
    WAIT_UNTIL(!tl_overlays_get_chart(rows_in(pane)->overlays));
    close_window(window);
}

static gboolean first_cell_is(const char *grid, const char *name)
{
    const TlTable *table = tl_grid_get_page(grid_named(grid))->table;
    return table->rows->len > 0 && g_str_equal(tl_table_cells(table, 0)->text, name);
}

static void test_callers_and_trees(void)
{
    TestWindow *window = open_window(SAMPLED);
    const Table *functions = wait_for_table(window, "self_samples");
    g_assert_cmpstr(cell(functions, 0, "function"), ==, "f_child");
    g_assert_cmpint(number(functions, 0, "self_samples"), ==, 1367);
    g_assert_true(first_cell_is("callers", "serve"));
    click_at(widget_named("callers"), 30, tl_grid_get_row_y(grid_named("callers"), 0),
             GDK_BUTTON_PRIMARY);
    press("Return");
    WAIT_UNTIL(first_cell_is("callers", "main"));
    g_assert_true(first_cell_is("callees", "f_child"));

    choose_form("Top-down Tree");
    const Table *tree = wait_for_table(window, "function");
    /* main's caller has a name only where libc's debug file is installed. */
    g_assert_cmpstr(cell(tree, 0, "object"), ==, "libc.so.6");
    static const char *const hottest[] = {"main", "serve", "f_child"};
    for (guint depth = 1; depth <= G_N_ELEMENTS(hottest); depth++) {
        g_assert_cmpstr(cell(tree, depth, "function"), ==, hottest[depth - 1]);
        g_assert_cmpint(number(tree, depth, "depth"), ==, depth);
    }
    press("alt+3");
    search_for("vfs_read");
    WAIT_UNTIL(total(window, "f_child", "inclusive_samples") == 0);
    g_assert_cmpstr(cell(where(shown_table(window), "function", "vfs_read"), 0, "space"), ==,
                    "kernel");
    press("slash Escape");

    choose_form("Bottom-up Tree");
    WAIT_UNTIL(total(window, "f_child", "inclusive_samples") == 1367);
    press("alt+3 Home Right");
    WAIT_UNTIL(g_str_equal(cell(shown_table(window), 1, "function"), "serve"));
    close_window(window);
}

static void test_flame_graph(void)
{
    enum { FRAME = 18 };
    TestWindow *window = open_window(SAMPLED);
    wait_for_table(window, "self_samples");
    choose_form("Flame Graph");
    WAIT_UNTIL(label_with("Width is inclusive"));
    GtkWidget *graph = widget_named("flame-graph");
    WAIT_UNTIL(gtk_widget_get_width(graph) > 0);
    WAIT_UNTIL(gtk_widget_get_width(graph) > 0);
    int width = gtk_widget_get_width(graph);
    /* Under main, serve has 68.04 % and then f_parent 9.46 %. */
    click_at(graph, width * 0.73, 3.5 * FRAME, GDK_BUTTON_PRIMARY);
    point_at(graph, width * 0.1, 3.5 * FRAME);
    WAIT_UNTIL(label_with("f_parent\nUser: forkd\nInclusive: 9.46 %"));
    press("l");
    WAIT_UNTIL(selected_tid(window) == 428);
    press("Home");
    search_for("SERVE");
    WAIT_UNTIL(label_with("in 68.0 % of the whole"));

    choose_from_menu("Export", "Flame Graph as SVG");
    assert_contains(save_as(window, "flame.svg"), "f_child");
    choose_from_menu("Export", "Folded Stacks");
    assert_contains(save_as(window, "stacks.folded"), ";main;serve;f_child ");
    close_window(window);
}

static void test_sample_ticks(void)
{
    TestWindow *window = open_window(SAMPLED);
    TlRowCanvas *pane = thread_pane(window);
    TlColor tick = tl_event_type_color(tl_palette(FALSE), 0);
    /* The last worker is sampled until the end, long after the first has gone. */
    double x = x_of(window, 2 * TL_SECOND);
    WAIT_UNTIL(color_at(pane, x, y_of(window, 432)) == tick);
    g_assert_cmphex(color_at(pane, x, y_of(window, 429)), !=, tick);
    /* It makes most calls, and then runs a second program. */
    choose_from_menu("Analyse", "Busiest Processes");
    g_assert_cmpint(number(wait_for_table(window, "syscalls"), 0, "pid"), ==, 432);
    close_window(window);
}

/* The line of the source view that has the cursor, if that is in view. */
static const char *source_line(void)
{
    GtkTextView *view = GTK_TEXT_VIEW(widget_named("source-text"));
    if (!view)
        return "";
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
    GtkTextIter begin;
    gtk_text_buffer_get_iter_at_mark(buffer, &begin, gtk_text_buffer_get_insert(buffer));
    GtkTextIter end = begin;
    gtk_text_iter_forward_to_line_end(&end);
    GdkRectangle place, visible;
    gtk_text_view_get_iter_location(view, &begin, &place);
    gtk_text_view_get_visible_rect(view, &visible);
    if (place.y < visible.y || place.y >= visible.y + visible.height)
        return "";
    return free_after_case(gtk_text_iter_get_text(&begin, &end), g_free);
}

static void test_source_lines(void)
{
    shell("mkdir src && seq -f '<b>line %%g' 4000 >src/forkd.c && mkfifo src/recurse.c");
    TestWindow *window = open_window(SAMPLED);
    wait_for_table(window, "self_samples");
    click_label("Show Lines");
    WAIT_UNTIL(label_with("forkd.c was not found"));
    assert_table(shown_table(window), "source,line,self_samples\nforkd.c,11,1367\n");
    g_assert_nonnull(label_with("sysroot/forkd.c"));
    click_label("Choose a Source Folder");
    choose_file(window, "src");
    WAIT_UNTIL(g_str_equal(source_line(), "<b>line 11"));

    click_label("Only f_child");
    WAIT_UNTIL(total(window, "pong", "self_samples") == 61);
    search_for("recurse.c");
    WAIT_UNTIL(label_with("src/recurse.c is not a regular file"));
    press("slash Escape");
    search_for("chacha_permute");
    WAIT_UNTIL(label_with("chacha_permute is in the kernel"));
    press("slash Escape");
    search_for("serve");
    WAIT_UNTIL(g_str_equal(source_line(), "<b>line 17"));

    tl_tabs_show_evidence(window->tabs, &(TlEvidence){.report = tl_report_named("lines")});
    WAIT_UNTIL(g_str_equal(source_line(), "<b>line 11"));
    close_window(window);

    /* The folder is remembered. */
    window = open_window(RECORDED "perf-daemon/perf.data");
    click_label("f_child of forkd");
    WAIT_UNTIL(g_str_equal(source_line(), "<b>line 11"));
    close_window(window);
}

static void test_samples_of_a_function(void)
{
    /* b is on the stack at 1 and 3 ms, once as a caller. */
    write_file("kallsyms", "1000 T a\n2000 T b\n3000 T c\n4000 T end\n", -1);
    write_perf("perf.data", (PerfLayout){0},
               "0 0 7 sample 1 kernel 0x1001\n"
               "1000000 0 7 sample 9 kernel 0x2001 0x1002\n"
               "2000000 0 7 sample 1 kernel 0x3001\n"
               "3000000 0 8 sample 1 kernel 0x3001 0x2002\n"
               "4000000 0 8 sample 1 kernel 0x1001\n");
    TestWindow *window = open_window("perf.data");
    wait_for_table(window, "self_samples");
    click_label("Show Samples");
    WAIT_UNTIL(label_with("Sample 1 of 2"));
    g_assert_cmpint(selected_instant(window), ==, 1000 * US);
    TlRowCanvas *pane = thread_pane(window);
    TlColor mark = tl_palette(tl_look_get_dark(window->session->look))->hit;
    double top = 2 - TL_THREAD_ROW_HEIGHT / 2.0;
    WAIT_UNTIL(color_at(pane, x_of(window, 3000 * US), y_of(window, 8) + top) == mark);
    g_assert_cmphex(color_at(pane, x_of(window, 2000 * US), y_of(window, 7) + top), !=, mark);
    press("alt+3 l");
    WAIT_UNTIL(label_with("Sample 2 of 2"));
    g_assert_cmpint(selected_tid(window), ==, 8);
    press("shift+l");
    WAIT_UNTIL(selected_tid(window) == 7);

    gint64 start = tl_session_get_trace(window->session)->start;
    tl_selection_set_range(window->session->selection, (TlRange){start, start + 2500 * US});
    WAIT_UNTIL(label_with("Sample 1 of 1"));
    tl_selection_set_range(window->session->selection, (TlRange){0});
    WAIT_UNTIL(label_with("Sample 1 of 2"));
    click_at(widget_with_tooltip("Unmark the Samples"), 5, 5, GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(color_at(pane, x_of(window, 3000 * US), y_of(window, 8) + top) != mark);
    close_window(window);
}

static void test_stack_of_a_sample(void)
{
    shell("mkdir alone && cp " SAMPLED " alone/");
    TestWindow *window = open_window(SAMPLED);
    wait_for_table(window, "self_samples");
    click_label("Show Samples");
    WAIT_UNTIL(label_with("f_child, forkd.c:11"));
    g_assert_nonnull(label_with("serve, forkd.c:17"));
    guint64 sample = tl_selection_get_focus(window->session->selection).event;
    close_window(window);

    window = open_window("alone/perf.data");
    g_auto(TlFacts) facts = tl_facts_new(tl_session_get_trace(window->session), TL_CLOCK_START);
    facts.symbols.sysroot = RECORDED "sysroot";
    tl_facts_add_event(&facts, sample);
    const char *shown = free_after_case(tl_facts_to_text(&facts), g_free);
    assert_contains(shown, "From: main, forkd.c:34");
    g_assert_null(strstr(shown, "callchain"));
    close_window(window);
}

static void test_symbols(void)
{
    shell("mkdir alone && cp " SAMPLED " alone/");
    TestWindow *window = open_window("alone/perf.data");
    wait_for_table(window, "self_samples");
    g_assert_cmpint(total(window, "f_child", "self_samples"), ==, 0);
    choose_from_menu("Open", "Choose a Sysroot");
    choose_file(window, RECORDED "sysroot");
    WAIT_UNTIL(total(window, "f_child", "self_samples") == 1367);
    g_assert_cmpint(total(window, "vfs_read", "inclusive_samples"), ==, 0);
    choose_from_menu("Open", "Choose a kallsyms");
    choose_file(window, RECORDED "perf-daemon/kallsyms");
    WAIT_UNTIL(total(window, "vfs_read", "inclusive_samples") > 0);
    close_window(window);

    window = start_window("alone/perf.data", &(TlOptions){.sysroot = g_strdup(RECORDED "sysroot")});
    wait_for_trace(window);
    WAIT_UNTIL(total(window, "f_child", "self_samples") == 1367);
    close_window(window);
}

static void test_sampled_events(void)
{
    write_file("kallsyms", "1000 T <b>a&\n2000 T b\n3000 T c\n4000 T end\n", -1);
    write_perf("perf.data", (PerfLayout){0},
               "0 0 7 sample 1 kernel 0x1001\n"
               "1000 0 7 sample 3 kernel 0x2001 0x1001\n"
               "2000 0 7 fault 50 kernel 0x3001\n");
    TestWindow *window = open_window("perf.data");
    assert_table(wait_for_table(window, "self_pct"), "function,self_pct,inclusive_pct\n"
                                                     "b,75.0000,75.0000\n"
                                                     "<b>a&,25.0000,100.0000\n");
    choose_from_list("Choose the sampled event", "page-faults");
    WAIT_UNTIL(total(window, "c", "self_period") == 50);
    choose_from_list("Choose the sampled event", "cpu-clock");
    choose_form("Flame Graph");
    WAIT_UNTIL(label_with("Width is inclusive"));
    point_at(widget_named("flame-graph"), 50, 27);
    WAIT_UNTIL(label_with("<b>a&\nKernel"));
    close_window(window);

    TlOptions options = {0};
    tl_arguments_set(&options.arguments, &tl_parameter_sampled_event, "page-faults");
    window = start_window("perf.data", &options);
    wait_for_trace(window);
    assert_table(wait_for_table(window, "self_pct"), "function,self_period\nc,50\n");
    close_window(window);
}

static void test_no_calls(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    choose_from_menu("Analyse", "Hottest Functions");
    WAIT_UNTIL(label_with("perf record -g"));
    choose_form("Flame Graph");
    WAIT_UNTIL(label_with("perf record -g"));
    press("alt+3 Down Left l");
    g_assert_cmpint(selected_tid(window), ==, -1);
    close_window(window);
}

static const char *switch_line(int ms, int from, const char *state, int to)
{
    return text(
        "t%d-%d [000] ..... 1.%03d000: sched_switch: prev_comm=t%d prev_pid=%d prev_prio=120 "
        "prev_state=%s ==> next_comm=t%d next_pid=%d next_prio=120\n",
        from, from, ms, from, from, state, to, to);
}

static void test_blocked_time(void)
{
    /* Thread 7 blocks from 10 to 90 ms with a stack, and thread 8 from 90 to 100 ms without. */
    write_file("t.txt",
               text("%s%st7-7 [000] ..... 1.010001: <stack trace>\n => __schedule\n => schedule\n"
                    " => pipe_read\n => vfs_read\n%s%s",
                    switch_line(0, 8, "R", 7), switch_line(10, 7, "S", 8),
                    switch_line(90, 8, "D", 7), switch_line(100, 7, "R", 8)),
               -1);
    TestWindow *window = open_window("t.txt");
    press("alt+3");
    WAIT_UNTIL(total(window, "pipe_read", "inclusive_samples") == 1);
    click_label("Blocked Time");
    WAIT_UNTIL(total(window, "pipe_read", "inclusive_ns") == 80000000);
    g_assert_cmpint(total(window, "[no stack]", "self_ns"), ==, 10000000);

    search_for("pipe_read");
    WAIT_UNTIL(shown_table(window) && shown_table(window)->rows->len == 1);
    click_label("Longest Wait");
    WAIT_UNTIL(selected_tid(window) == 7 && label_with("Stack When It Blocked"));
    g_assert_nonnull(label_with("vfs_read"));

    const TlRows *rows = rows_in(thread_pane(window));
    TlFocus focus = tl_selection_get_focus(window->session->selection);
    TlRowPoint point = tl_rows_point(rows, tl_rows_find_thread(rows, focus.thread),
                                     tl_session_get_trace(window->session), focus.time);
    g_auto(TlFacts) facts = tl_facts_new(point.trace, TL_CLOCK_START);
    point.row->class->describe(&point, &facts);
    assert_contains(free_after_case(tl_facts_to_text(&facts), g_free),
                    "Stack: pipe_read ← vfs_read");
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/calls/none-in-the-trace", test_no_calls);
    add_case("/calls/sampled-events", test_sampled_events);
    add_case("/calls/scopes", test_scopes);
    add_case("/calls/longest-call-and-chart", test_longest_call_and_chart);
    add_case("/calls/callers-and-trees", test_callers_and_trees);
    add_case("/calls/flame-graph", test_flame_graph);
    add_case("/calls/sample-ticks", test_sample_ticks);
    add_case("/calls/source-lines", test_source_lines);
    add_case("/calls/samples-of-a-function", test_samples_of_a_function);
    add_case("/calls/stack-of-a-sample", test_stack_of_a_sample);
    add_case("/calls/symbols", test_symbols);
    add_case("/calls/blocked-time", test_blocked_time);
    return g_test_run();
}
