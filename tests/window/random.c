/* Thousands of seeded random keys and clicks, with animations on. A crash, a warning or a
 * sanitizer's report fails the case. THREADLINE_SEED chooses another sequence. */
#include "driver.h"

#include "report/list.h"
#include "report/report.h"
#include "support/lttng.h"
#include "support/workload.h"

#include <gdk/x11/gdkx.h>

enum { ROUNDS = 32, GESTURES_PER_ROUND = 25, PAUSE_MS = 4, MARGIN = 12 };

/* A key is listed more often the more it sets going. Those that show a toast are [, ] and T. */
#define KEYS                                                                                       \
    "w w w s a d f z ctrl+0 ctrl+g alt+Left alt+Right Up Down Down Down Left Right Right Right "   \
    "shift+Left shift+Right Return Return Return x ctrl+a bracketleft bracketright bracketright "  \
    "y y t t Escape Escape slash n shift+n F3 e m comma period ctrl+l space p o shift+o c l "      \
    "alt+0 alt+0 alt+0 alt+1 alt+2 alt+3 alt+4 alt+5 alt+6 alt+7 alt+8 alt+9 alt+c ctrl+Right "    \
    "ctrl+Left ctrl+Down asterisk ctrl+c ctrl+shift+c F9 ctrl+F9 F10 Menu Tab Tab shift+Tab "      \
    "Home End Prior Next Delete BackSpace 1 5 equal question"

/* These would end the case, or reach files and programs outside its folder. */
#define WINDOW_ACTIONS_LEFT_OUT                                                                    \
    "close export open open-file add-trace add-trace-file sysroot kallsyms load-config "           \
    "load-marks "                                                                                  \
    "record live"
#define APPLICATION_ACTIONS_LEFT_OUT "quit new-window about"

static void make_inert(gpointer actions, const char *names)
{
    for (char **name = split(names, " "); *name; name++) {
        GAction *real = g_action_map_lookup_action(actions, *name);
        g_autoptr(GSimpleAction) inert =
            g_simple_action_new(*name, g_action_get_parameter_type(real));
        g_action_map_add_action(actions, G_ACTION(inert));
    }
}

static gboolean is_ready(const TestWindow *window)
{
    const TlTrace *trace = tl_session_get_trace(window->session);
    return (trace && trace->is_live) || tl_marks_is_loaded(window->session->marks);
}

static TestWindow *open_animated(const char *paths)
{
    make_inert(application(), APPLICATION_ACTIONS_LEFT_OUT);
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", TRUE, "gtk-decoration-layout",
                 ":", "gtk-titlebar-double-click", "none", "gtk-titlebar-right-click", "none",
                 "gtk-double-click-time", 400, NULL);
    TestWindow *window = start_window(paths, NULL);
    WAIT_UNTIL(is_ready(window) && tl_trace_view_is_laid_out(window->view));
    make_inert(window->widget, WINDOW_ACTIONS_LEFT_OUT);
    return window;
}

static void close_animated(TestWindow *window)
{
    gtk_window_close(window->widget);
    WAIT_UNTIL(!gtk_application_get_windows(application()));
    tl_jobs_finish();
}

static gboolean one_in(GRand *random, int chances)
{
    return g_rand_int_range(random, 0, chances) == 0;
}

static void add_move(GString *chain, GRand *random, TestWindow *window, int top)
{
    GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(window->widget));
    int x = g_rand_int_range(random, MARGIN, gdk_surface_get_width(surface) - MARGIN);
    int y = g_rand_int_range(random, top, gdk_surface_get_height(surface) - MARGIN);
    g_string_append_printf(chain, " mousemove --window %lu %d %d", gdk_x11_surface_get_xid(surface),
                           x, y);
}

static void add_key(GString *chain, GRand *random)
{
    char **keys = split(KEYS, " ");
    const char *key = keys[g_rand_int_range(random, 0, (int)g_strv_length(keys))];
    g_string_append_printf(chain, " key --delay %d", PAUSE_MS);
    for (int presses = one_in(random, 8) ? 6 : 1; presses > 0; presses--)
        g_string_append_printf(chain, " %s", key);
}

static void add_click(GString *chain, GRand *random, TestWindow *window)
{
    /* 4 and 5 are the wheel. */
    static const int buttons[] = {1, 1, 1, 1, 1, 1, 2, 3, 4, 5};
    add_move(chain, random, window, MARGIN);
    int button = buttons[g_rand_int_range(random, 0, G_N_ELEMENTS(buttons))];
    g_string_append_printf(chain, " click --delay %d --repeat %d %d", PAUSE_MS,
                           one_in(random, 5) ? 2 : 1, button);
}

/* Below the header bar, which would move the window. */
static void add_drag(GString *chain, GRand *random, TestWindow *window)
{
    int top = gtk_widget_get_height(GTK_WIDGET(window->widget)) -
              gtk_widget_get_height(window->toasts) + MARGIN;
    int button = one_in(random, 4) ? GDK_BUTTON_MIDDLE : GDK_BUTTON_PRIMARY;
    add_move(chain, random, window, top);
    g_string_append_printf(chain, " mousedown %d", button);
    add_move(chain, random, window, top);
    if (one_in(random, 3))
        add_key(chain, random);
    add_move(chain, random, window, top);
    g_string_append_printf(chain, " mouseup %d", button);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Clicks seldom hit a menu's item, so each round begins with an analysis and another command. */
static void choose_from_menus(GRand *random, TestWindow *window)
{
    GActionGroup *actions = G_ACTION_GROUP(window->widget);
    int n_reports = 0;
    while (tl_reports[n_reports])
        n_reports++;
    const TlReport *report = tl_reports[g_rand_int_range(random, 0, n_reports)];
    g_action_group_activate_action(actions, "report", g_variant_new_string(report->name));

    g_auto(GStrv) names = g_action_group_list_actions(actions);
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    const char *name = names[g_rand_int_range(random, 0, (int)g_strv_length(names))];
    const GVariantType *type = g_action_group_get_action_parameter_type(actions, name);
    if (!type)
        g_action_group_activate_action(actions, name, NULL);
    else if (g_variant_type_equal(type, G_VARIANT_TYPE_INT32))
        g_action_group_activate_action(actions, name,
                                       g_variant_new_int32(g_rand_int_range(random, 0, 3)));
}

static void play_round(GRand *random, TestWindow *window)
{
    choose_from_menus(random, window);
    /* The input then meets a trace that is loading. */
    if (one_in(random, 10) && tl_document_get_paths(window->session->document))
        tl_document_set_offsets(window->session->document, NULL);
    g_autoptr(GString) chain = g_string_new(NULL);
    for (int i = 0; i < GESTURES_PER_ROUND; i++)
        if (one_in(random, 10))
            add_drag(chain, random, window);
        else if (one_in(random, 3))
            add_click(chain, random, window);
        else
            add_key(chain, random);
    xdotool(chain->str);
}

static void close_menus(GtkWidget *widget)
{
    if (GTK_IS_POPOVER(widget))
        gtk_popover_popdown(GTK_POPOVER(widget));
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        close_menus(child);
}

/* Else a dialog, a menu or an entry would soon take all the keys. */
static void return_to_timeline(TestWindow *window, const char *paths)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *link = windows; link; link = link->next)
        if (gtk_window_get_transient_for(link->data))
            gtk_window_close(link->data);
    close_menus(GTK_WIDGET(window->widget));
    if (!tl_document_get_paths(window->session->document))
        tl_document_open(window->session->document, (const char *const *)split(paths, " "), NULL);
    WAIT_UNTIL(is_ready(window) || tl_document_get_error(window->session->document));
    g_assert_cmpstr(tl_document_get_error(window->session->document), ==, NULL);
    gtk_widget_grab_focus(GTK_WIDGET(thread_pane(window)));
}

static void assert_within_trace(const TlSession *session)
{
    TlRange all = tl_trace_everything(tl_session_get_trace(session));
    g_assert_cmpint(tl_viewport_get_range(session->viewport).begin, >=, all.begin);
    g_assert_cmpint(tl_viewport_get_range(session->viewport).end, <=, all.end);
    g_assert_cmpint(tl_range_length(tl_viewport_get_range(session->viewport)), >=,
                    TL_MIN_VISIBLE_NS);
    g_assert_cmpint(tl_range_length(tl_selection_get_range(session->selection)), <=,
                    tl_range_length(all));
    g_assert_cmpuint(tl_selection_get_focus(session->selection).thread, <,
                     tl_session_get_trace(session)->threads->len);
}

static void count_change(guint *count)
{
    ++*count;
}

static void play(const char *paths)
{
    const char *seed = g_getenv("THREADLINE_SEED") ?: "1";
    g_autoptr(GRand) random =
        g_rand_new_with_seed(g_str_hash(seed) + g_str_hash(strchr(paths, ':') ? "live" : paths));
    TestWindow *window = open_animated(paths);
    guint *changes = free_after_case(g_new0(guint, 1), g_free);
    g_signal_connect_swapped(window->session->viewport, "moved", G_CALLBACK(count_change), changes);
    g_signal_connect_swapped(window->session->selection, "notify::range", G_CALLBACK(count_change),
                             changes);
    g_signal_connect_swapped(window->session->selection, "notify::focus", G_CALLBACK(count_change),
                             changes);
    for (int round = 0; round < ROUNDS; round++) {
        play_round(random, window);
        return_to_timeline(window, paths);
        assert_within_trace(window->session);
    }
    /* The input did reach the views. */
    g_test_message("%u changes of the view", *changes);
    g_assert_cmpuint(*changes, >, ROUNDS);
    close_animated(window);
}

static void test_sample(void)
{
    shell("cp \"$THREADLINE_SAMPLE\" sample.tar.xz");
    play("sample.tar.xz");
}

static void test_two_hosts(void)
{
    write_story();
    workload_write(
        "other",
        (Workload){.machine.host = "other", .seed = 1, .cpus = 4, .threads = 60, .events = 20000});
    play("trace other");
}

/* Every view then holds results of an older snapshot than the timeline's. */
static void test_live(void)
{
    const Lttng *lttng = lttng_start(TRUE);
    const char *address = lttng_go_live(lttng, "--buffers-pid", "*");
    start_in_background(text("%s sh -c 'while :; do "
                             "LD_PRELOAD=liblttng-ust-pthread-wrapper.so.1:liblttng-ust-cyg-"
                             "profile.so.1 ./ticker 100 5000; done'",
                             lttng->as_user));
    play(address);
}

static void test_recorded(const void *paths)
{
    play(paths);
}

static void test_held_key(void)
{
    write_story();
    TestWindow *window = open_animated("trace");
    click_thread(window, 20, 600 * US);
    press("--delay 30 --repeat 30 bracketright");
    press("--delay 30 --repeat 30 t");
    g_assert_nonnull(label_with("Copied"));
    WAIT_UNTIL(!label_with("Copied"));
    close_animated(window);
}

static void test_menu_of_a_replaced_label(void)
{
    write_story();
    TestWindow *window = open_animated("trace");
    click_thread(window, 11, 400 * US);
    WAIT_UNTIL(label_with("0.000350000"));
    click_at(label_with("0.000350000"), 5, 5, GDK_BUTTON_SECONDARY);
    WAIT_UNTIL(label_with("Select All") || label_with("Copy Link"));
    tl_selection_set_focus(window->session->selection, TL_NO_FOCUS);
    WAIT_UNTIL(!label_with("0.000350000"));
    WAIT_UNTIL(gtk_window_is_active(window->widget));
    click_thread(window, 20, 600 * US);
    close_animated(window);
}

static void test_menu_without_focus(void)
{
    write_story();
    TestWindow *window = open_animated("trace");
    wait_for_table(window, "cpu_ns");
    open_cell_menu(window, 0, "name", "Copy Rows");
    gtk_window_set_focus(window->widget, NULL);
    press("Return");
    g_assert_nonnull(label_with("Copy Rows"));
    REPEAT_UNTIL(press("Escape"), !label_with("Copy Rows"));
    WAIT_UNTIL(gtk_window_is_active(window->widget));
    close_animated(window);
}

/* GTK warns of its own bookkeeping when a menu or a dialog opens while a button is down. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize n_fields,
                                  gpointer unused)
{
    for (gsize i = 0; i < n_fields; i++)
        if (g_str_equal(fields[i].key, "MESSAGE") &&
            g_str_has_prefix(fields[i].value, "Broken accounting of active state"))
            return G_LOG_WRITER_HANDLED;
    return g_log_writer_default(level, fields, n_fields, NULL);
}

int main(int argc, char **argv)
{
    g_log_set_writer_func(write_log, NULL, NULL);
    driver_init(&argc, &argv);
    add_case("/random/held-key", test_held_key);
    add_case("/random/menu-of-a-replaced-label", test_menu_of_a_replaced_label);
    add_case("/random/menu-without-focus", test_menu_without_focus);
    add_case("/random/sample", test_sample);
    add_case("/random/two-hosts", test_two_hosts);
    add_case("/random/live", test_live);
    add_data_case("/random/locks", test_recorded, RECORDED "contention");
    add_data_case("/random/calls", test_recorded, RECORDED "daemon-calls");
    return g_test_run();
}
