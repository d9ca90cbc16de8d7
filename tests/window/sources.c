/* Traces that are not finished files: a live session, a new recording, and hosts to synchronize. */
#include "driver.h"

#include "paint/packets.h"
#include "paint/span-overlay.h"
#include "support/lttng.h"

#include <signal.h>

static gint64 events_in(TestWindow *window)
{
    const TlTrace *trace = tl_session_get_trace(window->session);
    return trace ? (gint64)trace->n_events : 0;
}

static void tick(const Lttng *lttng, guint rounds)
{
    shell("%s LD_PRELOAD=liblttng-ust-pthread-wrapper.so.1 ./ticker %u 1000", lttng->as_user,
          rounds);
}

static gboolean shows_the_end(TestWindow *window)
{
    return tl_viewport_get_range(window->session->viewport).end >
           tl_session_get_trace(window->session)->end;
}

static void test_live(void)
{
    const Lttng *lttng = lttng_start(TRUE);
    lttng_go_live(lttng, "", "ticker:*");
    TestWindow *window = start_window(NULL, NULL);
    click_label("Follow Live…");
    wait_for_dialog(window);
    press("ctrl+a");
    enter(text("127.0.0.1:%u", lttng->live_port));
    click_label(g_get_host_name());
    WAIT_UNTIL(label_with("Waiting for the First Events"));
    tick(lttng, 100);
    WAIT_UNTIL(label_with("Live: 200 events"));
    WAIT_UNTIL(gtk_window_is_active(window->widget));

    choose_from_menu("Analyse", "Slowest Spans");
    WAIT_UNTIL(sum(wait_for_table(window, "period_ns"), "count") == 100);
    press("ctrl+f");
    enter("round == 7");
    WAIT_UNTIL(tl_search_get_count(window->session->search) == 2);
    press("Down ctrl+0");
    tick(lttng, 50);
    WAIT_UNTIL(sum(shown_table(window), "count") == 150);
    WAIT_UNTIL(tl_search_get_count(window->session->search) == 4);
    WAIT_UNTIL(tl_overlays_get_spans(rows_in(thread_pane(window))->overlays));
    g_assert_true(shows_the_end(window));

    /* Once the user looks elsewhere, the view stays. */
    const TlTrace *trace = tl_session_get_trace(window->session);
    TlRange early = {trace->start, trace->start + 1000 * (gint64)US};
    tl_viewport_show(window->session->viewport, early);
    lttng_run(lttng, "enable-event -u -c user 'lttng_ust_pthread:*'");
    tick(lttng, 10);
    choose_from_menu("Analyse", "Contended Locks");
    WAIT_UNTIL(wait_for_table(window, "hold_ns")->rows->len > 0);
    g_assert_cmpint(tl_viewport_get_range(window->session->viewport).end, ==, early.end);

    gint64 seen = events_in(window);
    kill(lttng->relay, SIGKILL);
    WAIT_UNTIL(label_with("has what came until then"));
    wait_for_trace(window);
    g_assert_cmpint(events_in(window), >=, seen);
    close_window(window);
}

static void test_stop_following(void)
{
    const Lttng *lttng = lttng_start(TRUE);
    TestWindow *window = start_window(lttng_go_live(lttng, "", "ticker:*"), NULL);
    tick(lttng, 30);
    WAIT_UNTIL(events_in(window) == 60);
    click_label("Stop Following");
    wait_for_trace(window);
    g_assert_cmpint(events_in(window), ==, 60);
    close_window(window);
}

/* The recorder finds this in place of LTTng's own, and so records as the case's user. */
static void wrap_lttng(const Lttng *lttng)
{
    g_autofree char *real = g_find_program_in_path("lttng");
    g_autofree char *here = g_get_current_dir();
    write_file(
        "home/lttng",
        text("#!/bin/sh\nexec %s %s --no-sessiond --group none \"$@\"\n", lttng->as_user, real),
        -1);
    shell("chmod 755 home/lttng && mkdir -m 777 made");
    g_setenv("PATH", text("%s/home:%s", here, g_getenv("PATH")), TRUE);
    g_setenv("LTTNG_UST_REGISTER_TIMEOUT", "60000", TRUE);
    g_setenv("LTTNG_HOME", text("%s/home", here), TRUE);
}

static void test_record(void)
{
    const Lttng *lttng = lttng_start(FALSE);
    g_autofree char *here = g_get_current_dir();
    wrap_lttng(lttng);
    TestWindow *window = start_window(NULL, NULL);
    click_label("Record…");
    wait_for_dialog(window);
    /* Without the kernel, whatever else goes wrong. */
    click_label("Threads:");
    click_label("Start");
    WAIT_UNTIL(label_with("Choose something to find out"));
    click_label("Spans:");
    press("alt+o ctrl+a");
    enter(text("%s/made", here));
    WAIT_UNTIL(label_with("Name the program"));
    click_at(label_with("The program and its arguments"), 5, 5, GDK_BUTTON_PRIMARY);
    enter("./ticker 12");
    WAIT_UNTIL(tl_document_is_complete(window->session->document));
    WAIT_UNTIL(gtk_window_is_active(window->widget));
    choose_from_menu("Analyse", "Slowest Spans");
    assert_table(wait_for_table(window, "period_ns"), "name,count\nticker:work,12\n");
    close_window(window);
}

static void test_synchronize(void)
{
    TestWindow *window = open_window(RECORDED "two-hosts/client " RECORDED "two-hosts/server");
    WAIT_UNTIL(label_with("packets arrive before they left"));
    click_label("Synchronize");
    WAIT_UNTIL(tl_document_get_options(window->session->document)->synchronize);
    wait_for_trace(window);
    g_assert_null(label_with("packets arrive before they left"));
    /* The server recorded for 18 s, and the client within that. */
    const TlTrace *trace = tl_session_get_trace(window->session);
    g_assert_cmpint(trace->end - trace->start, <, 20 * TL_SECOND);
    WAIT_UNTIL(tl_overlays_find(tl_overlay_builder_get_shown(window->session->overlays),
                                tl_standing_packets.class));
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/sources/synchronize", test_synchronize);
    add_case("/sources/live", test_live);
    add_case("/sources/stop-following", test_stop_following);
    add_case("/sources/record", test_record);
    return g_test_run();
}
