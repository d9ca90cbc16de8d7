/* The ways into a window and out of it, and what it remembers. */
#include "driver.h"

#include "support/script.h"

static void test_folder_dialog_and_recent(void)
{
    write_story();
    shell("mv trace '<b>a&b'");
    TestWindow *window = start_window(NULL, NULL);
    WAIT_UNTIL(label_with("Sample Trace"));
    press("ctrl+o");
    choose_file(window, "<b>a&b");
    wait_for_trace(window);
    g_assert_cmpstr(gtk_window_get_title(window->widget), ==, "<b>a&b");
    g_assert_nonnull(label_with("14 events in 1"));
    close_window(window);

    window = start_window(NULL, NULL);
    click_label("<b>a&b");
    wait_for_trace(window);
    g_assert_cmpuint(tl_session_get_trace(window->session)->n_events, ==, 14);
    close_window(window);
}

static void test_chosen_charts_stay(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    g_assert_true(tl_row_settings_get_charts(window->session->rows));
    g_action_group_activate_action(G_ACTION_GROUP(window->widget), "charts", NULL);
    g_object_notify(G_OBJECT(window->session->document), "trace");
    g_assert_false(tl_row_settings_get_charts(window->session->rows));
    close_window(window);
}

static void test_drop(void)
{
    write_story();
    TestWindow *window = start_window(NULL, NULL);
    g_autoptr(GFile) folder = g_file_new_for_path("trace");
    g_autoptr(GdkContentProvider) content = gdk_content_provider_new_typed(G_TYPE_FILE, folder);
    GtkWidget *icon = g_object_new(GTK_TYPE_LABEL, "label", "trace", "height-request", 80, NULL);
    gtk_widget_add_controller(icon, g_object_new(GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
    GtkWindow *file_manager =
        g_object_new(GTK_TYPE_WINDOW, "child", icon, "transient-for", window->widget, NULL);
    gtk_window_present(file_manager);
    WAIT_UNTIL(gtk_window_is_active(file_manager));
    point_at(icon, 10, 10);
    hold_button(GDK_BUTTON_PRIMARY, TRUE);
    /* Each step needs an answer from the other window, so the pointer moves until it is there. */
    GtkWidget *target = window->toasts;
    int step = 0;
    WAIT_UNTIL((point_at(target, 50 + step++ % 20, 200),
                gtk_widget_get_state_flags(target) & GTK_STATE_FLAG_DROP_ACTIVE));
    point_at(target, 80, 200);
    hold_button(GDK_BUTTON_PRIMARY, FALSE);
    wait_for_trace(window);
    g_assert_cmpuint(tl_session_get_trace(window->session)->n_events, ==, 14);
    gtk_window_destroy(file_manager);
    close_window(window);
}

static void test_unreadable_path(void)
{
    TestWindow *window = start_window("no<such>folder", NULL);
    WAIT_UNTIL(widget_named("reason"));
    assert_contains(gtk_label_get_text(GTK_LABEL(widget_named("reason"))),
                    "no<such>folder: No such file");
    press("w m slash ctrl+e alt+2");
    click_label("Start Page");
    WAIT_UNTIL(label_with("Sample Trace"));
    close_window(window);
}

static void block(gpointer data, GCancellable *cancellable)
{
    while (!g_cancellable_is_cancelled(cancellable))
        g_usleep(1000);
}

static void ignore(gpointer data)
{
}

static void test_cancel(void)
{
    /* With every worker busy, the load cannot end before the click. */
    static const TlJobClass blocker = {.work = block, .done = NULL, .clear = ignore};
    TlJob jobs[TL_MAX_QUERY_THREADS] = {0};
    for (guint i = 0; i < G_N_ELEMENTS(jobs); i++)
        tl_job_start(&jobs[i], &blocker, NULL, NULL);
    write_story();
    TestWindow *window = start_window("trace", NULL);
    click_label("Cancel");
    WAIT_UNTIL(label_with("Sample Trace"));
    for (guint i = 0; i < G_N_ELEMENTS(jobs); i++)
        tl_job_cancel(&jobs[i]);
    tl_jobs_finish();
    press("w");
    g_assert_null(tl_session_get_trace(window->session));
    close_window(window);
}

static void test_options(void)
{
    write_story();
    TlOptions options = {.from = g_strdup("200us"),
                         .to = g_strdup("500us"),
                         .pids = g_strsplit("11", " ", 0),
                         .filter = g_strdup("ret == 42")};
    TestWindow *window = start_window("trace", &options);
    wait_for_trace(window);
    g_assert_cmpint(tl_selection_get_range(window->session->selection).begin -
                        tl_session_get_trace(window->session)->start,
                    ==, 200 * US);
    g_assert_cmpint(tl_range_length(tl_viewport_get_range(window->session->viewport)), ==,
                    300 * US);
    g_assert_cmpint(selected_tid(window), ==, 11);
    WAIT_UNTIL(label_with("1 hit"));
    close_window(window);

    Outcome wrong = try_shell("threadline --pid yesterday trace");
    g_assert_cmpint(wrong.status, ==, 2);
    assert_contains(wrong.err, "yesterday");
}

static void test_layout_is_remembered(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    int height = gtk_widget_get_height(GTK_WIDGET(window->tabs));
    point_at(GTK_WIDGET(window->tabs), 600, -1);
    hold_button(GDK_BUTTON_PRIMARY, TRUE);
    point_at(GTK_WIDGET(window->tabs), 600, -101);
    hold_button(GDK_BUTTON_PRIMARY, FALSE);
    WAIT_UNTIL(ABS(gtk_widget_get_height(GTK_WIDGET(window->tabs)) - (height + 100)) <= 1);
    int dragged = gtk_widget_get_height(GTK_WIDGET(window->tabs));
    press("F9 c");
    choose_from_menu("Main Menu", "Dark Style");
    WAIT_UNTIL(tl_look_get_dark(window->session->look));

    WAIT_UNTIL(color_at(thread_pane(window), 2, 200) == tl_palette(TRUE)->background);
    close_window(window);

    window = open_window("trace");
    WAIT_UNTIL(gtk_widget_get_height(GTK_WIDGET(window->tabs)) == dragged);
    g_assert_null(widget_named("inspector"));
    g_assert_true(tl_look_get_color_by_cpu(window->session->look));
    close_window(window);
}

static void test_second_window_and_help(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    press("ctrl+n");
    TestWindow *second = parts_of(TL_WINDOW(wait_for_dialog(window)));
    g_assert_nonnull(label_with("Sample Trace"));
    close_window(second);
    WAIT_UNTIL(gtk_window_is_active(window->widget));
    g_assert_cmpuint(tl_session_get_trace(window->session)->n_events, ==, 14);

    press("ctrl+question");
    g_assert_cmpstr(gtk_window_get_title(wait_for_dialog(window)), ==, "Keyboard Shortcuts");
    g_assert_nonnull(label_with("Fit the selection"));
    press("Escape");
    close_window(window);
}

static void test_clear_cache(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    g_assert_cmpstr(shell("find cache/threadline -type f -size +0"), !=, "");
    choose_from_menu("Main Menu", "Clear the Cache");
    WAIT_UNTIL(label_with("from the cache"));
    g_assert_cmpstr(shell("find cache/threadline -type f -size +0"), ==, "");
    press("alt+2");
    g_assert_cmpuint(wait_for_table(window, "event")->rows->len, ==, 14);
    close_window(window);
}

static void test_store_over_the_limit(void)
{
    write_story();
    g_setenv("THREADLINE_CACHE_LIMIT_MB", "0", TRUE);
    TestWindow *window = open_window("trace");
    WAIT_UNTIL(label_with("over the limit of 0 MB"));
    g_assert_cmpuint(tl_session_get_trace(window->session)->n_events, ==, 14);
    close_window(window);
    g_unsetenv("THREADLINE_CACHE_LIMIT_MB");
}

static void test_costly_search(void)
{
    TlOptions options = {.filter = g_strdup("buf ~ \"^(\\\\w+ ?)+\\\\1$|error\"")};
    TestWindow *window = start_window("cases/regex.txt", &options);
    WAIT_UNTIL(label_with("too costly"));
    g_assert_null(tl_search_get_hits(window->session->search));
    close_window(window);
}

static void test_hosts_and_offsets(void)
{
    const char *script = "0 0 switch idle R a:10\n1000000 0 switch a:10 S idle\n";
    write_trace_of("north", (Machine){.host = "north"}, script);
    write_trace_of("south", (Machine){.host = "south"}, script);
    TestWindow *window = open_window("north");
    choose_from_menu("Open", "Add a Trace");
    choose_file(window, "south");
    WAIT_UNTIL(g_str_equal(thread_rows(window), "10 10") &&
               tl_marks_is_loaded(window->session->marks));
    choose_from_menu("Main Menu", "Time Offsets");
    wait_for_dialog(window);
    press("Tab");
    answer_dialog(window, "2ms");
    wait_for_trace(window);
    g_assert_cmpint(tl_session_get_trace(window->session)->end -
                        tl_session_get_trace(window->session)->start,
                    ==, 3000 * US);
    close_window(window);
}

static void check_names(GtkWidget *widget, guint *count)
{
    if (!gtk_widget_get_mapped(widget) || GTK_IS_WINDOW_CONTROLS(widget))
        return;
    gboolean has_label = (GTK_IS_BUTTON(widget) && gtk_button_get_label(GTK_BUTTON(widget)));
    if (!has_label &&
        (GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) || GTK_IS_DROP_DOWN(widget) ||
         GTK_IS_EDITABLE(widget) || GTK_IS_DRAWING_AREA(widget))) {
        if (!gtk_test_accessible_has_property(GTK_ACCESSIBLE(widget),
                                              GTK_ACCESSIBLE_PROPERTY_LABEL))
            fail("a %s has no accessible name", G_OBJECT_TYPE_NAME(widget));
        (*count)++;
        return;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        check_names(child, count);
}

static void test_names_and_size(void)
{
    write_story();
    TestWindow *window = open_window("trace");
    press("slash");
    for (int tab = 1; tab <= 5; tab++) {
        press(text("alt+%d", tab));
        guint checked = 0;
        check_names(GTK_WIDGET(window->widget), &checked);
        g_assert_cmpuint(checked, >, 15);
        GtkRequisition least;
        gtk_widget_get_preferred_size(GTK_WIDGET(window->widget), &least, NULL);
        g_assert_cmpint(least.width, <=, 1280);
        g_assert_cmpint(least.height, <=, 720);
    }
    close_window(window);
}

/* The program open-write makes 100 writes in each. */
static void test_other_tracer(const void *path)
{
    TestWindow *window = start_window(NULL, NULL);
    press("ctrl+shift+o");
    choose_file(window, path);
    wait_for_trace(window);
    const Table *process = where(wait_for_table(window, "cpu_ns"), "name", "open-write");
    g_assert_cmpuint(process->rows->len, ==, 1);
    gint32 pid = (gint32)number(process, 0, "pid");
    close_window(window);

    window = start_window(path, &(TlOptions){.pids = g_strsplit(text("%d", pid), " ", -1)});
    wait_for_trace(window);
    WAIT_UNTIL(selected_tid(window) == pid);
    choose_from_list("Choose the table", "By System Call");
    g_assert_cmpint(sum(where(wait_for_table(window, "syscall"), "syscall", "write"), "count"), ==,
                    100);
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/opening/folder-dialog-and-recent", test_folder_dialog_and_recent);
    add_case("/opening/unreadable-path", test_unreadable_path);
    add_case("/opening/cancel", test_cancel);
    add_case("/opening/options", test_options);
    add_case("/opening/layout-is-remembered", test_layout_is_remembered);
    add_case("/opening/second-window-and-help", test_second_window_and_help);
    add_case("/opening/clear-cache", test_clear_cache);
    add_case("/opening/over-the-limit", test_store_over_the_limit);
    add_case("/opening/costly-search", test_costly_search);
    add_case("/opening/hosts-and-offsets", test_hosts_and_offsets);
    add_case("/opening/names-and-size", test_names_and_size);
    add_case("/opening/drop", test_drop);
    add_data_case("/opening/perf", test_other_tracer, RECORDED "perf-sched/perf.data");
    add_data_case("/opening/ftrace", test_other_tracer, RECORDED "ftrace/trace.dat");
    add_case("/opening/chosen-charts-stay", test_chosen_charts_stay);
    return g_test_run();
}
