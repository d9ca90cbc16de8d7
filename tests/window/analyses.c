/* The progress of an analysis, Cancel and Try Again. The linker sends each build through this file,
 * which can stop it a quarter of the way. */
#include "driver.h"

#include "analysis/storage.h"
#include "base/progress.h"
#include "calls/frames.h"

static const char *held_title; /* or NULL */
static gint n_held;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__typeof__(tl_analysis_build) __real_tl_analysis_build, __wrap_tl_analysis_build;

TlAnalysis *__wrap_tl_analysis_build(const TlAnalysisClass *class, const TlTrace *trace,
                                     const TlAnalysisVariant *variant, GCancellable *cancellable,
                                     GError **error)
{
    /* The statistics and the findings ask for others as soon as a trace is open. */
    if (g_strcmp0(class->title, g_atomic_pointer_get(&held_title)) != 0)
        return __real_tl_analysis_build(class, trace, variant, cancellable, error);
    tl_progress_report(cancellable, 0.25);
    g_atomic_int_inc(&n_held);
    while (g_atomic_pointer_get(&held_title) && !g_cancellable_is_cancelled(cancellable))
        g_usleep(1000);
    g_atomic_int_add(&n_held, -1);
    return __real_tl_analysis_build(class, trace, variant, cancellable, error);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void hold_builds(const char *title)
{
    g_atomic_pointer_set(&held_title, title);
}

/* Where the parts of the window are, once they have been laid out. */
static const char *layout_of(TestWindow *window)
{
    GtkWidget *parts[] = {GTK_WIDGET(window->view), GTK_WIDGET(thread_pane(window)),
                          widget_with_tooltip("Zoom In"), widget_with_tooltip("Export"),
                          label_with("Analyse")};
    WAIT_UNTIL(tl_trace_view_is_laid_out(window->view));
    wait_for_frame(GTK_WIDGET(window->widget));
    const char *layout = "";
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        graphene_rect_t bounds;
        g_assert_true(gtk_widget_compute_bounds(parts[i], GTK_WIDGET(window->widget), &bounds));
        layout = text("%s %g,%g,%g,%g", layout, bounds.origin.x, bounds.origin.y, bounds.size.width,
                      bounds.size.height);
    }
    return layout;
}

static void test_cancel_and_try_again(void)
{
    hold_builds("Finding the locks");
    TestWindow *window = open_window(RECORDED "contention");
    go_to_tab(window, "locks");
    WAIT_UNTIL(label_with("Finding the locks: 25%"));
    g_assert_cmpfloat(gtk_progress_bar_get_fraction(GTK_PROGRESS_BAR(widget_named("progress"))), ==,
                      0.25);
    const char *while_running = layout_of(window);

    click_label("Cancel");
    WAIT_UNTIL(label_with("The analysis was cancelled."));
    g_assert_nonnull(label_with("Finding the locks: cancelled"));
    g_assert_null(widget_named("progress"));
    g_assert_cmpint(g_atomic_int_get(&n_held), ==, 0);
    g_assert_cmpstr(layout_of(window), ==, while_running);

    /* The table's own offer is a link at the end of its sentence. */
    GtkWidget *offer = label_with("The analysis was cancelled.");
    click_at(offer, gtk_widget_get_width(offer) - 10, 8, GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(label_with("Finding the locks: 25%"));
    g_assert_null(label_with("cancelled"));
    hold_builds(NULL);
    g_assert_cmpint(number(wait_for_table(window, "wait_ns"), 0, "wait_ns"), ==, 45204023560);
    WAIT_UNTIL(!label_with("Finding the locks") && widget_named("findings-badge"));
    WAIT_UNTIL(!widget_named("progress"));
    g_assert_cmpstr(layout_of(window), ==, while_running);
    close_window(window);
}

static void test_all_views_try_again(void)
{
    hold_builds("Following function calls");
    TestWindow *window = open_window(RECORDED "daemon-calls");
    press("alt+3");
    WAIT_UNTIL(label_with("Following function calls: 25%") && label_with("Working…"));
    click_label("Cancel");
    WAIT_UNTIL(label_with("The analysis was cancelled.") && !tl_jobs_are_querying());
    g_assert_null(tl_overlays_get_chart(rows_in(thread_pane(window))->overlays));

    hold_builds(NULL);
    click_label("Try Again");
    const Table *functions = wait_for_table(window, "calls");
    g_assert_cmpint(sum(where(functions, "function", "f_child"), "calls"), ==,
                    100 + 200 + 300 + 400);
    WAIT_UNTIL(tl_overlays_get_chart(rows_in(thread_pane(window))->overlays));
    g_assert_null(label_with("cancelled"));
    close_window(window);
}

typedef struct {
    TlTrace *trace;
    gint may_ask, was_refused;
} LateQuery;

static void ask_late(gpointer data, GCancellable *cancellable)
{
    LateQuery *query = *(LateQuery **)data;
    while (!g_atomic_int_get(&query->may_ask))
        g_usleep(1000);
    gpointer frames = tl_analysis_get(&tl_frames_class, query->trace, NULL, NULL, NULL);
    tl_analysis_unref(frames);
    g_atomic_int_set(&query->was_refused, frames == NULL);
}

static void keep_query(gpointer data)
{
}

/* A query may be busy with something else at the click, and come to the analysis only afterwards.
 */
static void test_cancel_holds_for_running_queries(void)
{
    static const TlJobClass class = {.work = ask_late, .clear = keep_query};
    hold_builds("Following function calls");
    TestWindow *window = open_window(RECORDED "daemon-calls");
    WAIT_UNTIL(label_with("Following function calls: 25%"));
    LateQuery query = {.trace = tl_session_get_trace(window->session)};
    tl_job_run_detached(&class, g_memdup2(&(LateQuery *){&query}, sizeof(LateQuery *)));
    click_label("Cancel");
    WAIT_UNTIL(label_with("Following function calls: cancelled"));
    g_atomic_int_set(&query.may_ask, TRUE);
    WAIT_UNTIL(g_atomic_int_get(&query.was_refused) && !tl_jobs_are_querying());
    g_assert_nonnull(label_with("Following function calls: cancelled"));
    close_window(window);
}

static void test_closing_stops_builds(void)
{
    hold_builds("Following function calls");
    TestWindow *window = open_window(RECORDED "daemon-calls");
    WAIT_UNTIL(label_with("Following function calls: 25%"));
    choose_from_menu("Open", "Close Trace");
    WAIT_UNTIL(g_atomic_int_get(&n_held) == 0 && label_with("Sample Trace"));
    g_assert_null(label_with("Following function calls"));
    close_window(window);
}

static void test_export_outlives_trace(void)
{
    hold_builds("Following function calls");
    TestWindow *window = open_window(RECORDED "daemon-calls");
    choose_from_menu("Export", "Folded Stacks");
    choose_file(window, "stacks.folded");
    WAIT_UNTIL(label_with("Saving…"));
    choose_from_menu("Open", "Close Trace");
    WAIT_UNTIL(label_with("Sample Trace"));
    hold_builds(NULL);
    WAIT_UNTIL(label_with("Saved stacks.folded"));
    assert_contains(file_text("stacks.folded"), "f_child");
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/analyses/cancel-and-try-again", test_cancel_and_try_again);
    add_case("/analyses/all-views-try-again", test_all_views_try_again);
    add_case("/analyses/cancel-holds-for-running-queries", test_cancel_holds_for_running_queries);
    add_case("/analyses/closing-stops-builds", test_closing_stops_builds);
    add_case("/analyses/export-outlives-trace", test_export_outlives_trace);
    return g_test_run();
}
