/* Ten million events, and the real program as a user starts it. */
#include "driver.h"
#include "query/gathered.h"
#include "support/workload.h"

#include <sys/wait.h>

enum { EVENTS = 9731189, MAX_RESIDENT_MB = 300 };

static void unpack(void)
{
    shell("mkdir large && tar --zstd -xf corpus/large/lttng.tar.zst -C large");
}

static void note_partial(TestWindow *window)
{
    const TlTrace *trace = tl_session_get_trace(window->session);
    if (trace && !trace->complete && trace->n_events < EVENTS && label_with("events so far"))
        g_object_set_data(G_OBJECT(window->widget), "saw-partial", window);
}

/* The row must be in the table, and selecting it must select its instant. */
static gint64 wait_for_row(TestWindow *window, guint64 row)
{
    TlGrid *grid = tl_tab_get_grid(tl_tabs_get_current(window->tabs));
    WAIT_UNTIL(tl_grid_get_cursor(grid) == row &&
               tl_grid_page_index(tl_grid_get_page(grid), row) >= 0);
    gint64 instant = number(shown_table(window),
                            (guint)tl_grid_page_index(tl_grid_get_page(grid), row), "time_ns");
    WAIT_UNTIL(selected_instant(window) == instant);
    return instant;
}

static void test_event_table(void)
{
    unpack();
    TestWindow *window = create_window("large", NULL);
    g_signal_connect_swapped(window->session->document, "notify::trace", G_CALLBACK(note_partial),
                             window);
    wait_for_trace(window);
    g_assert_nonnull(g_object_get_data(G_OBJECT(window->widget), "saw-partial"));
    WAIT_UNTIL(gtk_window_is_active(window->widget));

    press("alt+2");
    TlGrid *grid = tl_tab_get_grid(tl_tabs_get_current(window->tabs));
    WAIT_UNTIL(tl_grid_get_page(grid)->count > 0 && tl_grid_get_page(grid)->total == EVENTS);
    press("Home");
    g_assert_cmpint(wait_for_row(window, 0), ==, 0);
    press("End");
    gint64 duration =
        tl_session_get_trace(window->session)->end - tl_session_get_trace(window->session)->start;
    g_assert_cmpint(wait_for_row(window, EVENTS - 1), ==, duration);

    GtkWidget *scrollbar = gtk_widget_get_last_child(GTK_WIDGET(grid));
    click_at(scrollbar, gtk_widget_get_width(scrollbar) / 2.0,
             gtk_widget_get_height(scrollbar) / 2.0, GDK_BUTTON_PRIMARY);
    WAIT_UNTIL(tl_grid_get_top(grid) > EVENTS * 0.4 && tl_grid_get_top(grid) < EVENTS * 0.6);
    guint64 middle = tl_grid_get_top(grid) + 1;
    click_table_row(window, middle);
    gint64 instant = wait_for_row(window, middle);
    /* The counts come from the blocks' summaries, not from the positions that the table uses. */
    g_assert_cmpint(sum(report("event-types large --to %" G_GINT64_FORMAT, instant), "count"), <=,
                    middle);
    g_assert_cmpint(sum(report("event-types large --to %" G_GINT64_FORMAT, instant + 1), "count"),
                    >, middle);
    close_window(window);
}

static gint64 anonymous_kb(void)
{
    return g_ascii_strtoll(shell("awk '/RssAnon/ { print $2 }' /proc/%d/status", getpid()), NULL,
                           10);
}

static gboolean is_painted(TestWindow *window)
{
    return !tl_canvas_is_painting(TL_CANVAS(thread_pane(window))) &&
           !tl_canvas_is_painting(TL_CANVAS(cpu_pane(window)));
}

static void reopen(TestWindow *window, int times)
{
    for (int i = 0; i < times; i++) {
        tl_document_open(window->session->document, (const char *[]){"large", NULL}, NULL);
        wait_for_trace(window);
        WAIT_UNTIL(is_painted(window) &&
                   tl_grid_get_page(tl_tab_get_grid(tl_tabs_get_current(window->tabs)))->table);
    }
}

static void test_reopening(void)
{
    enum { TIMES = 12, MAX_GROWTH_KB = 2000 /* for each time */ };
    unpack();
    TestWindow *window = open_window("large");
    reopen(window, 2);
    gint64 before = anonymous_kb();
    reopen(window, TIMES);
    g_assert_cmpint((anonymous_kb() - before) / TIMES, <, MAX_GROWTH_KB);
    close_window(window);
}

#define KEY_FILE "config/glib-2.0/settings/keyfile"

/* With no session bus, and no backend chosen for it. */
static GPid start_program(const char *program, const char *path)
{
    application();
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "GSETTINGS_BACKEND");
    GPid pid = 0;
    g_assert_true(g_spawn_async(NULL, (char *[]){(char *)program, (char *)path, NULL}, environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid,
                                NULL));
    WAIT_UNTIL(g_ascii_strtoll(try_shell("xdotool getactivewindow getwindowpid").out, NULL, 10) ==
               pid);
    return pid;
}

static void wait_until_recent(const char *name)
{
    WAIT_UNTIL(try_shell("grep -q %s " KEY_FILE, name).status == 0);
}

static void quit_program(GPid pid)
{
    press("ctrl+q");
    int status = 0;
    WAIT_UNTIL(waitpid(pid, &status, WNOHANG) == pid);
    g_assert_cmpint(status, ==, 0);
}

static void test_memory(void)
{
    unpack();
    GPid pid = start_program("threadline", "large");
    wait_until_recent("large");
    press("--delay 30 --repeat 45 w");
    press("--delay 30 --repeat 20 d s");
    press("ctrl+0 w");
    WAIT_UNTIL(try_shell("grep -q View data/threadline/views/*").status == 0);
    gint64 peak_kb =
        g_ascii_strtoll(shell("awk '/VmHWM/ { print $2 }' /proc/%d/status", pid), NULL, 10);
    g_test_message("peak resident memory: %" G_GINT64_FORMAT " kB", peak_kb);
    g_assert_cmpint(peak_kb * 1024, <, MAX_RESIDENT_MB * 1000000);
    quit_program(pid);
}

static void test_sample(void)
{
    GPid pid = start_program("threadline", NULL);
    /* From the start page's first button, past the other three, to the list. */
    press("Tab Tab Tab Tab Return");
    wait_until_recent("sample.tar.xz");
    quit_program(pid);
}

static void test_moved_tree(void)
{
    shell("mkdir -p moved/bin moved/share/threadline && built=$(command -v threadline) && "
          "cp \"$built\" moved/bin && "
          "cp \"${built%%/*}/../data/gschemas.compiled\" moved/share/threadline");
    shell("mkdir -p config/glib-2.0/settings");
    write_file(KEY_FILE, "[org/threadline/Threadline]\nwidth=1111\nclock='no such clock'\n", -1);
    write_story();
    GPid pid = start_program("moved/bin/threadline", "trace");
    wait_until_recent("/trace");
    assert_contains(shell("xdotool getactivewindow getwindowgeometry"), "Geometry: 1111x");
    press("F9");
    quit_program(pid);
    assert_contains(file_text(KEY_FILE), "inspector-shown=false");
    assert_contains(file_text(KEY_FILE), "clock='start'");
}

static void test_tracks_are_gathered(void)
{
    workload_write("trace", (Workload){.seed = 2, .cpus = 4, .threads = 800, .events = 800000});
    TestWindow *window = open_window("trace");
    const TlTrace *trace = tl_session_get_trace(window->session);
    WAIT_UNTIL(tl_thread_reading(trace, TL_FIRST_TASK + 5, tl_trace_everything(trace)).copy);
    close_window(window);
}

int main(int argc, char **argv)
{
    driver_init(&argc, &argv);
    add_case("/large/sample-from-the-start-page", test_sample);
    add_case("/large/settings-of-a-moved-tree", test_moved_tree);
    add_case("/large/tracks-are-gathered", test_tracks_are_gathered);
    add_corpus_case("/large/event-table", test_event_table);
    add_corpus_case("/large/reopening", test_reopening);
    add_corpus_case("/large/memory", test_memory);
    return g_test_run();
}
