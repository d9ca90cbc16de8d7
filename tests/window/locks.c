/* The Locks and Waits tabs. The sample's figures are the traced programs' own. */
#include "driver.h"

#include "application.h"
#include "paint/lock-rows.h"
#include "report/overlaps.h"
#include "support/script.h"
#include "sync/section-pairs.h"

static const char *copy_sample(void)
{
    application();
    shell("cp \"$THREADLINE_SAMPLE\" .");
    return "sample.tar.xz";
}

static void choose_report(TestWindow *window, const char *tab, const char *title)
{
    go_to_tab(window, tab);
    choose_from_list("Choose the table", title);
}

static const TlShownLock *wait_for_lock(TestWindow *window)
{
    TlRowCanvas *pane = pinned_pane(window);
    WAIT_UNTIL(rows_in(pane) && tl_overlays_get_lock(rows_in(pane)->overlays));
    return &tl_overlays_get_lock(rows_in(pane)->overlays)->shown[0];
}

/* The id of the thread that a click on the lock's row of holders selects. */
static gint32 holder_at(TestWindow *window, gint64 time)
{
    wait_for_lock(window);
    const TlTrace *trace = tl_session_get_trace(window->session);
    TlRowPoint point = tl_rows_point(rows_in(pinned_pane(window)), 0, trace, time);
    guint32 holder = tl_row_hit(&point).focus.thread;
    g_assert_cmpuint(holder, !=, TL_NOBODY);
    return tl_trace_thread(trace, holder)->tid;
}

static guint count_rows(const Table *table, const char *column, const char *value)
{
    return where(table, column, value)->rows->len;
}

static void test_first_overlap(void)
{
    TestWindow *window = open_window(copy_sample());
    choose_report(window, "locks", "Overlaps");
    WAIT_UNTIL(label_with("Name a critical section"));
    click(widget_named("section-begin"));
    enter("msg == ");
    WAIT_UNTIL(label_with("Begin, column"));
    enter("msg == \"update begin\"");
    enter("msg == \"update end\"");
    const Table *overlaps = wait_for_table(window, "verdict");
    g_assert_cmpuint(overlaps->rows->len, ==, 50);
    g_assert_cmpuint(count_rows(overlaps, "tid_a", "525"), ==, 50);
    g_assert_cmpuint(count_rows(overlaps, "tid_b", "526"), ==, 14);

    press("Home Return");
    WAIT_UNTIL(g_str_equal(pinned_rows(window), text("525 %s", cell(overlaps, 0, "tid_b"))));
    gint64 begin = number(overlaps, 0, "begin_ns"), length = number(overlaps, 0, "duration_ns");
    g_assert_cmpint(selected_instant(window), ==, begin);
    g_assert_cmpint(tl_range_length(tl_viewport_get_range(window->session->viewport)), ==,
                    3 * length);
    g_assert_cmpuint(shown_table(window)->rows->len, ==, 50);
    const TlPalette *palette = tl_palette(tl_look_get_dark(window->session->look));
    /* Under the two rows of the lock that the careful thread holds, each above its spans. */
    wait_for_lock(window);
    for (int row = 2; row < 6; row += 2) {
        WAIT_UNTIL(color_at(pinned_pane(window), x_of(window, begin + length / 2),
                            row * TL_THREAD_ROW_HEIGHT) == palette->section);
        WAIT_UNTIL(color_at(pinned_pane(window), 1, row * TL_THREAD_ROW_HEIGHT) ==
                   palette->involved);
    }

    press("ctrl+a");
    WAIT_UNTIL(shown_table(window)->rows->len == 1);
    press("ctrl+e");
    g_assert_cmpuint(table_parse(save_with_option(window, "all.csv", "The whole trace"))->rows->len,
                     ==, 50);
    /* The message about the file, the range and the instant go first. */
    WAIT_UNTIL((press("Escape"), !*pinned_rows(window)));
    close_window(window);
}

static void test_options_and_deadlock(void)
{
    TlOptions options = {0};
    tl_arguments_set(&options.arguments, &tl_parameter_span_begin, "msg == \"update begin\"");
    tl_arguments_set(&options.arguments, &tl_parameter_span_end, "msg == \"update end\"");
    TestWindow *window = start_window(copy_sample(), &options);
    wait_for_trace(window);
    g_assert_cmpuint(wait_for_table(window, "verdict")->rows->len, ==, 50);
    choose_report(window, "locks", "Deadlocks");
    assert_table(wait_for_table(window, "wants"), "tid,holds,wants\n"
                                                  "531,0x55af669ec080,0x55af669ec0a8\n"
                                                  "532,0x55af669ec0a8,0x55af669ec080\n");
    go_to_tab(window, "locks");
    press("Home Return");
    WAIT_UNTIL(g_str_equal(pinned_rows(window), "531 532"));
    /* The lock that 531 wants is in the hands of 532. */
    g_assert_cmpint(holder_at(window, tl_selection_get_moment(window->session->selection).end), ==,
                    532);
    close_window(window);
}

/* Only by the pointer, and with no knowledge of the program. */
static void test_suggested_section(void)
{
    TestWindow *window = open_window(RECORDED "race");
    choose_from_menu("Analyse", "Overlapping Critical Sections");
    choose_from_menu("Suggestions", "update begin");
    const Table *overlaps = wait_for_table(window, "verdict");
    g_assert_cmpuint(count_rows(overlaps, "verdict", "race candidate"), ==, 50);
    click_table_row(window, 0);
    WAIT_UNTIL(g_str_equal(pinned_rows(window), text("525 %s", cell(overlaps, 0, "tid_b"))));
    const TlShownLock *lock = wait_for_lock(window);
    g_assert_cmpstr(lock->name, ==, "balance_lock");
    g_assert_cmpint(holder_at(window, tl_selection_get_moment(window->session->selection).begin),
                    ==, number(overlaps, 0, "tid_b"));

    /* The threads of "race" only begin after a second. */
    press("ctrl+0");
    drag(GTK_WIDGET(thread_pane(window)), x_of(window, TL_SECOND / 2), x_of(window, TL_SECOND), 10,
         GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(label_with("No two threads"));

    /* A delay has nothing to do with that lock. */
    choose_from_menu("Analyse", "Longest Delays");
    wait_for_table(window, "latency_ns");
    click_table_row(window, 0);
    WAIT_UNTIL(!tl_overlays_get_lock(rows_in(pinned_pane(window))->overlays));
    close_window(window);
}

static void test_suggested_events(void)
{
    write_trace("0 0 switch idle R a:10\n"
                "0 1 switch idle R a:11\n"
                "100 0 app:put_start n=1\n"
                "150 0 app:lonely_begin n=1\n"
                "300 0 app:put_done n=1\n"
                "400 0 app:put_start n=2\n"
                "700 0 app:put_done n=2\n");
    TestWindow *window = open_window("trace");
    g_autoptr(TlSectionPairs) pairs =
        tl_section_pairs_get(tl_session_get_trace(window->session), NULL, NULL);
    g_assert_cmpuint(pairs->begins->len, ==, 1);
    choose_from_menu("Analyse", "Overlapping Critical Sections");
    choose_from_menu("Suggestions", "event == \"app:put_start\" … \"app:put_done\"");
    WAIT_UNTIL(label_with("entered 2 times"));
    close_window(window);
}

static void test_function_as_section(void)
{
    TestWindow *window = open_window(RECORDED "daemon-calls");
    choose_report(window, "locks", "Overlaps");
    GtkWidget *entry = widget_named("section-function");
    REPEAT_UNTIL(click(entry), gtk_widget_get_focus_child(entry));
    enter("f_parent");
    WAIT_UNTIL(label_with("entered 100 times"));
    g_assert_cmpuint(shown_table(window)->rows->len, ==, 0);
    close_window(window);
}

static void test_lock_lane(void)
{
    TestWindow *window = open_window(RECORDED "contention");
    go_to_tab(window, "locks");
    const Table *locks = wait_for_table(window, "wait_ns");
    g_assert_cmpstr(cell(locks, 0, "address"), ==, "0x55b55e2b00a0");
    g_assert_cmpint(number(locks, 0, "wait_ns"), ==, 45204023560);
    click_table_row(window, 0);
    const TlShownLock *lock = wait_for_lock(window);
    g_autoptr(GArray) waits =
        tl_spans_collect(lock->locks->waits.by_lock, lock->index, TL_ALL_TIME);
    g_assert_cmpuint(waits->len, ==, 298);

    press("Return");
    WAIT_UNTIL(*pinned_rows(window));
    lock = wait_for_lock(window);
    g_autoptr(GArray) holds =
        tl_spans_collect(tl_locks_holds(lock->locks, lock->index), lock->index, TL_ALL_TIME);
    const TlSpan *longest = NULL;
    TL_FOREACH (TlSpan, hold, holds) {
        TlRange seen = tl_range_clip(hold->when, tl_viewport_get_range(window->session->viewport));
        if (tl_range_length(seen) == tl_range_length(hold->when) &&
            (!longest || tl_range_length(seen) > tl_range_length(longest->when)))
            longest = hold;
    }
    g_assert_nonnull(longest);
    gint64 middle = longest->when.begin + tl_range_length(longest->when) / 2 -
                    tl_session_get_trace(window->session)->start;
    point_at(widget_named("pinned"), x_of(window, middle), TL_THREAD_ROW_HEIGHT / 2.0);
    WAIT_UNTIL(label_with("Holder (inferred from a futex wake): worker-"));
    close_window(window);
}

/* The wait begins with a sliver of the futex call, before the thread sleeps. */
static void test_longest_wait_explained(void)
{
    TestWindow *window = open_window(RECORDED "contention");
    choose_from_menu("Analyse", "Contended Locks");
    gint64 longest = number(wait_for_table(window, "wait_ns"), 0, "max_wait_ns");
    g_assert_cmpint(longest / (1000 * US), ==, 250);
    press("Home Return");
    WAIT_UNTIL(*pinned_rows(window));
    gint32 waiter = selected_tid(window);
    press("y");
    g_assert_cmpint(sum(wait_for_table(window, "hops"), "duration_ns"), ==, longest);
    WAIT_UNTIL(label_with("Holders, inferred from futex wakes: worker-"));
    g_assert_nonnull(label_with("follow wake-ups"));

    choose_report(window, "waits", "Lock Holders");
    const Table *holders = wait_for_table(window, "holds");
    g_assert_cmpint(sum(holders, "duration_ns"), ==, longest);
    g_assert_nonnull(label_with("follow holders"));
    /* The table and the lock's row name the same thread, and the question stays. */
    go_to_tab(window, "waits");
    press("Home Return");
    WAIT_UNTIL(g_str_equal(pinned_rows(window), text("%s %d", cell(holders, 0, "tid"), waiter)));
    g_assert_cmpint(holder_at(window, tl_selection_get_moment(window->session->selection).begin),
                    ==, number(holders, 0, "tid"));
    g_assert_cmpint(sum(shown_table(window), "duration_ns"), ==, longest);
    close_window(window);
}

/* From 100 us, "a" waits for "b", which waits until 300 for "c". */
static void write_chain(void)
{
    write_trace("0 0 switch idle R a:10\n"
                "0 1 switch b:20 S c:30\n"
                "100000 0 switch a:10 S idle\n"
                "300000 1 waking b:20\n"
                "340000 1 switch c:30 S b:20\n"
                "600000 1 waking a:10\n"
                "610000 0 switch idle R a:10\n"
                "1000000 0 switch a:10 S idle\n");
}

static void test_wait_chain(void)
{
    write_chain();
    TestWindow *window = open_window("trace");
    choose_from_menu("Analyse", "Why Was It Waiting?");
    WAIT_UNTIL(label_with("Select a thread"));
    click_thread(window, 10, 200 * US);
    press("y");
    WAIT_UNTIL(label_with("Selected 500"));
    const char *steps = "tid,state,duration_ns\n"
                        "30,running,200000\n"
                        "20,runnable,40000\n"
                        "20,running,260000\n";
    assert_table(wait_for_table(window, "hops"), steps);
    TlRowCanvas *pane = thread_pane(window);
    TlColor chain = tl_palette(tl_look_get_dark(window->session->look))->chain;
    WAIT_UNTIL(color_at(pane, x_of(window, 200 * US), y_of(window, 30) - 9) == chain);
    g_assert_cmphex(color_at(pane, x_of(window, 500 * US), y_of(window, 20) - 9), ==, chain);
    g_assert_cmphex(color_at(pane, x_of(window, 500 * US), y_of(window, 30) - 9), !=, chain);
    /* The waiter's own row spells the chain out, for the length of its wait. */
    g_assert_cmphex(color_at(pane, x_of(window, 500 * US), y_of(window, 10) - 8), ==, chain);
    g_assert_cmphex(color_at(pane, x_of(window, 800 * US), y_of(window, 10) - 8), !=, chain);

    /* Going to a step leaves the question as it was. */
    press("Home Return");
    WAIT_UNTIL(g_str_equal(pinned_rows(window), "30 10"));
    click_label("Pin Threads");
    WAIT_UNTIL(g_str_equal(pinned_rows(window), "10 20 30"));
    choose_report(window, "waits", "Wait Summary");
    assert_table(wait_for_table(window, "steps"), steps);
    press("ctrl+e");
    assert_table(table_parse(save_as(window, "summary.csv")), steps);
    close_window(window);
}

static void test_latency(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    choose_report(window, "waits", "Latency");
    assert_table(where(wait_for_table(window, "latency_ns"), "tid", "20"), "latency_ns\n20000\n");
    /* The first bar is from 16 to 32 us. A click before it is there does nothing. */
    WAIT_UNTIL((click_at(widget_named("histogram"), 60, 60, GDK_BUTTON_PRIMARY),
                selected_tid(window) == 20));
    g_assert_cmpint(selected_instant(window), ==, 380 * US);

    choose_from_list("Choose the kind of delay", "System Calls");
    WAIT_UNTIL(shown_table(window)->rows->len == 1);
    assert_table(shown_table(window), "tid,cause,latency_ns\n11,write,150000\n");
    choose_report(window, "waits", "Histogram");
    assert_table(wait_for_table(window, "below_ns"), "from_ns,below_ns,count\n131072,262144,1\n");
    choose_report(window, "locks", "Priority Inversions");
    g_assert_cmpuint(wait_for_table(window, "holder_tid")->rows->len, ==, 0);
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/locks/first-overlap", test_first_overlap);
    add_case("/locks/options-and-deadlock", test_options_and_deadlock);
    add_case("/locks/wait-chain", test_wait_chain);
    add_case("/locks/latency", test_latency);
    add_case("/locks/suggested-events", test_suggested_events);
    add_case("/locks/suggested-section", test_suggested_section);
    add_case("/locks/function-as-section", test_function_as_section);
    add_case("/locks/lane", test_lock_lane);
    add_case("/locks/longest-wait-explained", test_longest_wait_explained);
    return g_test_run();
}
