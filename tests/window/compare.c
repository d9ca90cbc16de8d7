/* The window of a comparison. */
#include "driver.h"

#include "comparison-window.h"
#include "views/change-tab.h"

static TestWindow side_of(GtkWindow *window, guint side)
{
    TlTraceView *view = tl_comparison_window_get_view(TL_COMPARISON_WINDOW(window), side);
    return (TestWindow){.widget = window,
                        .view = view,
                        .session = tl_trace_view_get_session(view),
                        .timeline = tl_trace_view_get_timeline(view),
                        .tabs = tl_trace_view_get_tabs(view)};
}

static GtkWindow *find_comparison(void)
{
    for (GList *link = gtk_application_get_windows(application()); link; link = link->next)
        if (TL_IS_COMPARISON_WINDOW(link->data) && gtk_window_is_active(link->data))
            return link->data;
    return NULL;
}

static void compare_with(const char *item)
{
    choose_from_menu("Analyse", item);
}

static TlRange view_of(const TestWindow *side)
{
    TlRange range = tl_viewport_get_range(side->session->viewport);
    gint64 start = tl_session_get_trace(side->session)->start;
    return (TlRange){range.begin - start, range.end - start};
}

static void close_both(TestWindow *origin)
{
    press("ctrl+w");
    WAIT_UNTIL(g_list_length(gtk_application_get_windows(application())) == 1);
    WAIT_UNTIL(gtk_window_is_active(origin->widget));
    close_window(origin);
}

static void test_two_runs(void)
{
    TestWindow *origin = open_window(RECORDED "runs/good");
    shell("tar -C " RECORDED "runs -chf bad.tar bad");
    compare_with("Another Trace’s File…");
    pick_file(origin, "bad.tar");
    WAIT_UNTIL(find_comparison());
    TestWindow before = side_of(find_comparison(), TL_BEFORE),
               after = side_of(find_comparison(), TL_AFTER);
    g_assert_cmpstr(cell(wait_for_table(&after, "metric"), 0, "subject"), ==,
                    "init/bash/bash/index");
    wait_for_trace(&before);
    wait_for_trace(&after);
    /* The shorter run is drawn to the scale of the longer. */
    g_assert_cmpint(view_of(&before).end, ==, view_of(&after).end);
    g_assert_cmpint(view_of(&before).end, >, 3 * TL_SECOND);

    click_table_row(&after, 0);
    WAIT_UNTIL(selected_tid(&before) == 318 && selected_tid(&after) == 349);
    choose_from_list("Align the timelines", "Aligned at the Process");
    const gint64 between_births = 1360730350 - 878337060;
    WAIT_UNTIL(view_of(&after).begin - view_of(&before).begin == between_births);
    gint64 length = tl_range_length(view_of(&after));
    gtk_widget_grab_focus(GTK_WIDGET(before.view));
    press("w");
    WAIT_UNTIL(tl_range_length(view_of(&after)) < length);
    g_assert_cmpint(view_of(&after).end - view_of(&before).end, ==, between_births);

    choose_from_list("Choose what to compare", "System Calls");
    WAIT_UNTIL(where(shown_table(&after), "subject", "init/bash/bash/pack: write")->rows->len);
    click_table_row(&after, 0);
    press("ctrl+e");
    assert_contains(save_as(&after, "changes.csv"), "pack: write,write,both,count,101,1001,900");
    close_both(origin);
}

static void test_two_ranges(void)
{
    write_story();
    TestWindow *origin = open_window("trace");
    gint64 start = tl_session_get_trace(origin->session)->start;
    tl_selection_set_range(origin->session->selection, (TlRange){start, start + 500 * US});
    compare_with("Another Range of This Trace");
    WAIT_UNTIL(find_comparison());
    TestWindow after = side_of(find_comparison(), TL_AFTER);
    wait_for_table(&after, "metric");
    tl_selection_set_range(after.session->selection,
                           (TlRange){start + 500 * US, start + 1000 * US});
    /* The worker runs from 400 µs to the end. */
    WAIT_UNTIL(where(where(where(shown_table(&after), "name", "worker"), "before", "100000"),
                     "after", "500000")
                   ->rows->len);
    close_both(origin);
}

static void test_flame_graph(void)
{
    TestWindow *origin = open_window(RECORDED "perf-daemon/perf.data");
    compare_with("Another Range of This Trace");
    WAIT_UNTIL(find_comparison());
    TestWindow after = side_of(find_comparison(), TL_AFTER);
    choose_from_list("Choose what to compare", "Flame Graph");
    WAIT_UNTIL(label_with("Red has grown"));
    choose_from_menu("Export", "Flame Graph as SVG…");
    assert_contains(save_as(&after, "changes.svg"), "+0 %)</title>");
    close_both(origin);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/compare/two-runs", test_two_runs);
    add_case("/compare/two-ranges", test_two_ranges);
    add_case("/compare/flame-graph", test_flame_graph);
    return g_test_run();
}
