/* From opening a recording to its planted fault by clicks alone, and on to a report. The figures
 * are the traced programs' own. */
#include "driver.h"

#include "paint/lock-rows.h"

static gboolean is_pinned(TestWindow *window, const char *tid)
{
    return rows_in(pinned_pane(window)) &&
           g_strv_contains((const char *const *)split(pinned_rows(window), " "), tid);
}

static const char *shown_locks(TestWindow *window)
{
    const TlRows *rows = rows_in(pinned_pane(window));
    const TlLockOverlay *locks = rows ? tl_overlays_get_lock(rows->overlays) : NULL;
    const char *names = "";
    for (guint i = 0; locks && i < locks->n_shown; i++)
        names = text("%s%s%s", names, i ? " " : "", locks->shown[i].name);
    return names;
}

/* Two clicks, and the file chooser. */
static const char *export_report(TestWindow *window)
{
    choose_from_menu("Export", "HTML Report…");
    return save_as(window, "report.html");
}

static void test_contention(void)
{
    TestWindow *window = open_window(RECORDED "contention");
    click_label("42 threads of contention waited 45.20 s");
    g_assert_cmpint(number(wait_for_table(window, "waits"), 0, "waits"), ==, 298);
    WAIT_UNTIL(rows_in(pinned_pane(window)) &&
               tl_overlays_get_lock(rows_in(pinned_pane(window))->overlays));
    assert_contains(export_report(window), "0x55b55e2b00a0");
    close_window(window);
}

static void test_race(void)
{
    TestWindow *window = open_window(RECORDED "race");
    click_label("careless 525 was in “update”");
    g_assert_cmpuint(wait_for_table(window, "verdict")->rows->len, ==, 50);
    WAIT_UNTIL(is_pinned(window, "525"));
    assert_contains(export_report(window), "balance_lock");
    /* The list has stayed in view. */
    click_label("a-then-b 531 holds");
    assert_table(wait_for_table(window, "cycle"), "tid\n531\n532\n");
    WAIT_UNTIL(is_pinned(window, "531") && is_pinned(window, "532") && !is_pinned(window, "525"));
    WAIT_UNTIL(g_str_equal(shown_locks(window), "locks+0x28 locks"));
    close_window(window);

    /* The selection comes back, and does not hide the list. */
    window = open_window(RECORDED "race");
    WAIT_UNTIL(tl_selection_get_focus(window->session->selection).thread);
    click_label("careless 525 was in “update”");
    WAIT_UNTIL(is_pinned(window, "525"));
    close_window(window);
}

static void test_make_lucky(void)
{
    TestWindow *window = open_window(RECORDED "file-races/make-lucky");
    click_label("config.h was used by");
    WAIT_UNTIL(is_pinned(window, "198") && is_pinned(window, "203"));
    g_assert_nonnull(label_with("Their common ancestor is make"));
    assert_contains(export_report(window), "config.h");
    close_window(window);
}

static void test_frames(void)
{
    TestWindow *window = open_window(RECORDED "frames/trace.dat");
    click_label("The slowest “frame”");
    g_assert_cmpstr(cell(wait_for_table(window, "steps"), 0, "span"), ==, "decode");
    WAIT_UNTIL(is_pinned(window, "241") && is_pinned(window, "242"));
    assert_contains(export_report(window), "decode");
    go_to_tab(window, "files");
    WAIT_UNTIL(label_with("This covers only the selected range"));
    close_window(window);
}

static void test_two_hosts(void)
{
    TestWindow *window = open_window(RECORDED "two-hosts");
    WAIT_UNTIL(label_with("server is 90.03 s ahead"));
    click_label("Synchronize");
    click_label("waiting for remote 153 on server");
    const Table *causes = wait_for_table(window, "steps");
    g_assert_cmpstr(cell(causes, 0, "host"), ==, "server");
    g_assert_cmpint(number(causes, 0, "duration_ns"), >=, 495000000);
    WAIT_UNTIL(is_pinned(window, "153") && is_pinned(window, "154"));
    assert_contains(export_report(window), "remote 153 on server");
    close_window(window);
}

static void test_perf_daemon(void)
{
    TestWindow *window = open_window(RECORDED "perf-daemon/perf.data");
    click_label("f_child of forkd takes 68 %");
    const Table *lines = wait_for_table(window, "inlined");
    g_assert_cmpint(number(lines, 0, "self_samples"), ==, 1367);
    g_assert_cmpint(number(lines, 0, "line"), ==, 11);
    assert_contains(export_report(window), "forkd.c");
    close_window(window);
}

static void test_healthy(void)
{
    TestWindow *window = open_window(RECORDED "runs/good");
    WAIT_UNTIL(label_with("Click a bar to inspect it"));
    press("alt+f");
    WAIT_UNTIL(label_with("Nothing stands out"));
    g_assert_null(widget_named("findings-badge"));
    close_window(window);
}

static void test_selecting_turns_to_the_inspector(void)
{
    TestWindow *window = open_window(RECORDED "race");
    WAIT_UNTIL(label_with("Race Candidate"));
    click_thread(window, 520, 400000000);
    WAIT_UNTIL(label_with("Thread 520") && !label_with("Race Candidate"));
    press("alt+f Return");
    wait_for_table(window, "cycle");
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/findings/contention", test_contention);
    add_case("/findings/race", test_race);
    add_case("/findings/make-lucky", test_make_lucky);
    add_case("/findings/frames", test_frames);
    add_case("/findings/two-hosts", test_two_hosts);
    add_case("/findings/perf-daemon", test_perf_daemon);
    add_case("/findings/healthy", test_healthy);
    add_case("/findings/selecting-turns-to-the-inspector", test_selecting_turns_to_the_inspector);
    return g_test_run();
}
