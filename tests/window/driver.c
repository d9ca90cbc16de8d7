#include "driver.h"

#include "base/startup.h"
#include "compat.h"
#include "export/export.h"
#include "support/script.h"
#include "toasts.h"

#include <execinfo.h>
#include <signal.h>

/* A fatal warning does not say who caused it. addr2line turns these offsets into lines. */
static void print_stack(int number)
{
    void *frames[64];
    backtrace_symbols_fd(frames, backtrace(frames, G_N_ELEMENTS(frames)), STDERR_FILENO);
    raise(number);
}

void driver_init(int *argc, char ***argv)
{
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = print_stack, .sa_flags = SA_RESETHAND},
              NULL);
    tl_share_one_heap();
    harness_init(argc, argv);
    /* The user's settings are out of reach, also of the programs that a case starts. */
    g_setenv(
        "XDG_CONFIG_HOME",
        free_after_case(g_canonicalize_filename("../config", g_getenv("XDG_DATA_HOME")), g_free),
        TRUE);
    g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_assert_true(tl_settings_init(DATA_FOLDER, NULL));
    tl_choose_renderer();
}

/* Each case has a new folder, and starts from the defaults. */
static void reset_settings_once(void)
{
    if (g_file_test(g_get_user_config_dir(), G_FILE_TEST_EXISTS))
        return;
    g_mkdir_with_parents(g_get_user_config_dir(), 0700);
    g_autoptr(GSettings) settings = tl_settings_new();
    g_autoptr(GSettingsSchema) schema = NULL;
    g_object_get(settings, "settings-schema", &schema, NULL);
    g_auto(GStrv) keys = g_settings_schema_list_keys(schema);
    for (char **key = keys; *key; key++)
        g_settings_reset(settings, *key);
}

/* Started within a case, since GTK may create the case's folder for its caches. */
GtkApplication *application(void)
{
    static GtkApplication *started;
    /* GTK warns if it cannot store its recent files, which it may do as late as the next case. */
    g_mkdir_with_parents(g_get_user_data_dir(), 0700);
    reset_settings_once();
    if (!started) {
        started = GTK_APPLICATION(tl_application_new());
        g_assert_true(g_application_register(G_APPLICATION(started), NULL, NULL));
        g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE,
                     "gtk-recent-files-enabled", FALSE, NULL);
        /* However slow the machine, no two clicks make a double one, and no press times out. */
        g_object_set(gtk_settings_get_default(), "gtk-double-click-distance", 0,
                     "gtk-double-click-time", 60000, NULL);
    }
    return started;
}

TestWindow *parts_of(TlWindow *widget)
{
    TlTraceView *view = tl_document_view_get_trace_view(tl_window_get_view(widget));
    TestWindow *window = g_new(TestWindow, 1);
    *window = (TestWindow){
        .widget = GTK_WINDOW(widget),
        .view = view,
        .session = tl_trace_view_get_session(view),
        .timeline = tl_trace_view_get_timeline(view),
        .tabs = tl_trace_view_get_tabs(view),
        .search = tl_trace_view_get_search_bar(view),
        .toasts = gtk_widget_get_ancestor(GTK_WIDGET(view), TL_TYPE_TOASTS),
    };
    g_object_set_data_full(G_OBJECT(widget), "test-window", window, g_free);
    return window;
}

TestWindow *create_window(const char *paths, TlOptions *options)
{
    return parts_of(
        tl_application_open_window(TL_APPLICATION(application()),
                                   paths ? (const char *const *)split(paths, " ") : NULL, options));
}

TestWindow *start_window(const char *paths, TlOptions *options)
{
    TestWindow *window = create_window(paths, options);
    WAIT_UNTIL(gtk_window_is_active(window->widget));
    return window;
}

void wait_for_trace(TestWindow *window)
{
    WAIT_UNTIL(tl_marks_is_loaded(window->session->marks) ||
               tl_document_get_error(window->session->document));
    if (tl_document_get_error(window->session->document))
        g_error("%s", tl_document_get_error(window->session->document));
    WAIT_UNTIL(tl_canvas_get_image(TL_CANVAS(thread_pane(window))) &&
               tl_trace_view_is_laid_out(window->view));
}

TestWindow *open_window(const char *paths)
{
    TestWindow *window = start_window(paths, NULL);
    wait_for_trace(window);
    return window;
}

void close_window(TestWindow *window)
{
    GtkWindow *widget = window->widget;
    WAIT_UNTIL(gtk_window_is_active(widget));
    REPEAT_UNTIL(press("ctrl+w"), !g_list_find(gtk_application_get_windows(application()), widget));
    tl_jobs_finish();
}

typedef gboolean (*Match)(GtkWidget *widget, const char *wanted);

static GtkWidget *find_under(GtkWidget *widget, Match match, const char *wanted)
{
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    GtkWidget *found = match(widget, wanted) ? widget : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_under(child, match, wanted);
    return found;
}

static GtkWidget *find(Match match, const char *wanted)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    GtkWidget *found = NULL;
    for (GList *link = windows; link && !found; link = link->next)
        found = find_under(link->data, match, wanted);
    return found;
}

static gboolean has_name(GtkWidget *widget, const char *name)
{
    return g_str_equal(gtk_widget_get_name(widget), name);
}

static gboolean has_tooltip(GtkWidget *widget, const char *tooltip)
{
    return g_strcmp0(gtk_widget_get_tooltip_text(widget), tooltip) == 0;
}

static gboolean has_text(GtkWidget *widget, const char *part)
{
    return GTK_IS_LABEL(widget) && strstr(gtk_label_get_text(GTK_LABEL(widget)), part);
}

GtkWidget *widget_named(const char *name)
{
    return find(has_name, name);
}

GtkWidget *widget_with_tooltip(const char *tooltip)
{
    return find(has_tooltip, tooltip);
}

static gboolean is_popover(GtkWidget *widget, const char *unused)
{
    return GTK_IS_POPOVER(widget);
}

GtkWidget *label_with(const char *part)
{
    /* An open menu is what a user would be reading. */
    GtkWidget *menu = find(is_popover, NULL);
    return (menu ? find_under(menu, has_text, part) : NULL) ?: find(has_text, part);
}

void click_label(const char *part)
{
    for (gint64 began = g_get_monotonic_time(); !label_with(part);)
        keep_waiting(began, part);
    click(label_with(part));
}

static gboolean is_menu_called(GtkWidget *widget, const char *name)
{
    return GTK_IS_MENU_BUTTON(widget) &&
           (has_tooltip(widget, name) ||
            g_strcmp0(gtk_menu_button_get_label(GTK_MENU_BUTTON(widget)), name) == 0);
}

void choose_from_menu(const char *name, const char *item)
{
    WAIT_UNTIL(find(is_menu_called, name));
    GtkWidget *button = find(is_menu_called, name);
    REPEAT_UNTIL(click(button), find_under(button, has_text, item));
    REPEAT_UNTIL(click(find_under(button, has_text, item)), !find_under(button, has_text, item));
}

void choose_from_list(const char *tooltip, const char *item)
{
    WAIT_UNTIL(widget_with_tooltip(tooltip));
    GtkWidget *list = widget_with_tooltip(tooltip);
    REPEAT_UNTIL(click(list), find_under(list, is_popover, NULL));
    GtkWidget *popover = find_under(list, is_popover, NULL);
    WAIT_UNTIL(find_under(popover, has_text, item));
    REPEAT_UNTIL(click(find_under(popover, has_text, item)), !gtk_widget_get_mapped(popover));
}

TlGrid *grid_named(const char *name)
{
    WAIT_UNTIL(widget_named(name));
    return TL_GRID(widget_named(name));
}

static GtkWindow *active_dialog(const TestWindow *window)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *link = windows; link; link = link->next)
        if (link->data != window->widget && gtk_window_is_active(link->data) &&
            gtk_widget_get_mapped(link->data))
            return link->data;
    return NULL;
}

GtkWindow *wait_for_dialog(TestWindow *window)
{
    WAIT_UNTIL(active_dialog(window));
    return active_dialog(window);
}

static void wait_for_return(TestWindow *window)
{
    WAIT_UNTIL(!active_dialog(window) && gtk_window_is_active(window->widget));
}

void answer_dialog(TestWindow *window, const char *typed)
{
    wait_for_dialog(window);
    enter(typed);
    wait_for_return(window);
}

/* @option is part of the label of a check box to click, or NULL. */
static void fill_chooser(TestWindow *window, const char *path, const char *option)
{
    GtkWindow *dialog = wait_for_dialog(window);
    GtkFileChooserAction action = gtk_file_chooser_get_action(GTK_FILE_CHOOSER(dialog));
    if (action != GTK_FILE_CHOOSER_ACTION_SAVE)
        press("ctrl+l");
    WAIT_UNTIL(GTK_IS_TEXT(gtk_window_get_focus(dialog)));
    /* Pasted, since the chooser's completion races with typing. */
    const char *absolute = free_after_case(g_canonicalize_filename(path, NULL), g_free);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(dialog)), absolute);
    press("ctrl+a ctrl+v");
    GtkEditable *entry = GTK_EDITABLE(gtk_window_get_focus(dialog));
    WAIT_UNTIL(g_str_has_prefix(gtk_editable_get_text(entry), absolute));
    WAIT_UNTIL(gtk_widget_is_sensitive(gtk_window_get_default_widget(dialog)));
    if (option)
        click_label(option);
    /* In GTK 4.8, the Open button takes the list's selection, whatever was typed. */
    if (action == GTK_FILE_CHOOSER_ACTION_OPEN)
        press("Return");
    else
        click(gtk_window_get_default_widget(dialog));
}

void pick_file(TestWindow *window, const char *path)
{
    fill_chooser(window, path, NULL);
}

void choose_file(TestWindow *window, const char *path)
{
    pick_file(window, path);
    wait_for_return(window);
}

const char *save_as(TestWindow *window, const char *path)
{
    return save_with_option(window, path, NULL);
}

const char *save_with_option(TestWindow *window, const char *path, const char *option)
{
    fill_chooser(window, path, option);
    wait_for_return(window);
    WAIT_UNTIL(g_file_test(path, G_FILE_TEST_EXISTS));
    return file_text(path);
}

void go_to_tab(TestWindow *window, const char *id)
{
    tl_tabs_show_named(window->tabs, id);
    wait_for_frame(GTK_WIDGET(window->tabs));
}

const Table *shown_table(TestWindow *window)
{
    const TlGridPage *page = tl_grid_get_page(tl_tab_get_grid(tl_tabs_get_current(window->tabs)));
    if (!page->table)
        return NULL;
    g_autoptr(TlTable) ordered =
        page->order ? tl_table_select(page->table, page->order, page->count) : NULL;
    return table_parse(free_after_case(
        tl_export_table_text(TL_EXPORT_CSV, ordered ? ordered : page->table, ""), g_free));
}

static gboolean has_column(TestWindow *window, const char *column)
{
    const TlTable *table =
        tl_grid_get_page(tl_tab_get_grid(tl_tabs_get_current(window->tabs)))->table;
    return table && tl_table_find_column(table, column) >= 0;
}

const Table *wait_for_table(TestWindow *window, const char *column)
{
    WAIT_UNTIL(has_column(window, column));
    return shown_table(window);
}

void click_table_row(TestWindow *window, guint64 row)
{
    TlGrid *grid = tl_tab_get_grid(tl_tabs_get_current(window->tabs));
    click_at(GTK_WIDGET(grid), 100, tl_grid_get_row_y(grid, row), GDK_BUTTON_PRIMARY);
}

void open_cell_menu(TestWindow *window, guint64 row, const char *column, const char *item)
{
    TlGrid *grid = tl_tab_get_grid(tl_tabs_get_current(window->tabs));
    guint index = (guint)tl_table_find_column(tl_grid_get_page(grid)->table, column);
    GtkWidget *widget = GTK_WIDGET(grid);
    REPEAT_UNTIL(click_at(widget, tl_grid_get_column_x(grid, index), tl_grid_get_row_y(grid, row),
                          GDK_BUTTON_SECONDARY),
                 find(has_text, item));
}

void choose_for_cell(TestWindow *window, guint64 row, const char *column, const char *item)
{
    open_cell_menu(window, row, column, item);
    REPEAT_UNTIL(click(find(has_text, item)), !find(has_text, item));
}

static void keep_pasted(GObject *clipboard, GAsyncResult *result, gpointer pasted)
{
    char *read = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    *(const char **)pasted = read ? free_after_case(read, g_free) : "";
}

const char *clipboard_text(void)
{
    const char *pasted = NULL;
    gdk_clipboard_read_text_async(gdk_display_get_clipboard(gdk_display_get_default()), NULL,
                                  keep_pasted, &pasted);
    WAIT_UNTIL(pasted);
    return pasted;
}

static const char *list_threads(TestWindow *window, const TlRows *rows)
{
    GString *ids = g_string_new(NULL);
    for (guint i = 0; rows && i < rows->rows->len; i++)
        if (tl_row_is_thread(tl_rows_get(rows, i)))
            g_string_append_printf(
                ids, "%s%d", ids->len ? " " : "",
                tl_trace_thread(tl_session_get_trace(window->session), tl_rows_get(rows, i)->thread)
                    ->tid);
    return free_after_case(g_string_free(ids, FALSE), g_free);
}

TlRowCanvas *cpu_pane(TestWindow *window)
{
    return TL_ROW_CANVAS(tl_timeline_get_rows(window->timeline, TL_PANE_LANES));
}

TlRowCanvas *pinned_pane(TestWindow *window)
{
    return TL_ROW_CANVAS(tl_timeline_get_rows(window->timeline, TL_PANE_PINNED));
}

TlRowCanvas *thread_pane(TestWindow *window)
{
    return TL_ROW_CANVAS(tl_timeline_get_rows(window->timeline, TL_PANE_THREADS));
}

const char *thread_rows(TestWindow *window)
{
    return list_threads(window, rows_in(thread_pane(window)));
}

const char *pinned_rows(TestWindow *window)
{
    return list_threads(window, rows_in(pinned_pane(window)));
}

double x_of(TestWindow *window, gint64 instant)
{
    const TlSession *session = window->session;
    return tl_canvas_x_of(TL_CANVAS(thread_pane(window)), tl_viewport_get_range(session->viewport),
                          tl_session_get_trace(session)->start + instant);
}

double y_of(TestWindow *window, gint32 tid)
{
    TlRowCanvas *pane = thread_pane(window);
    for (guint i = 0; i < rows_in(pane)->rows->len; i++)
        if (tl_trace_thread(tl_session_get_trace(window->session),
                            tl_rows_get(rows_in(pane), i)->thread)
                ->tid == tid)
            return tl_rows_top(rows_in(pane), i) + tl_rows_height(rows_in(pane), i) / 2.0 -
                   gtk_adjustment_get_value(tl_row_canvas_get_scroll(pane));
    g_error("thread %d has no row", tid);
}

gint32 selected_tid(TestWindow *window)
{
    const TlSession *session = window->session;
    return tl_selection_get_focus(session->selection).thread
               ? tl_trace_thread(tl_session_get_trace(session),
                                 tl_selection_get_focus(session->selection).thread)
                     ->tid
               : -1;
}

gint64 selected_instant(TestWindow *window)
{
    const TlSession *session = window->session;
    return tl_selection_get_focus(session->selection).time == TL_UNKNOWN
               ? -1
               : tl_selection_get_focus(session->selection).time -
                     tl_session_get_trace(session)->start;
}

void click_thread(TestWindow *window, gint32 tid, gint64 instant)
{
    /* The thread may be selected already, at another instant. */
    gboolean clicked = FALSE;
    REPEAT_UNTIL((click_at(GTK_WIDGET(thread_pane(window)), x_of(window, instant),
                           y_of(window, tid), GDK_BUTTON_PRIMARY),
                  clicked = TRUE),
                 clicked && selected_tid(window) == tid);
}

TlColor color_at(TlRowCanvas *pane, double x, double y)
{
    WAIT_UNTIL(tl_canvas_get_image(TL_CANVAS(pane)) && !tl_canvas_is_painting(TL_CANVAS(pane)));
    cairo_surface_t *image = tl_canvas_get_image(TL_CANVAS(pane));
    int scale = gtk_widget_get_scale_factor(GTK_WIDGET(pane));
    TlColor color = 0;
    memcpy(&color,
           cairo_image_surface_get_data(image) +
               (gsize)y * scale * cairo_image_surface_get_stride(image) + (gsize)x * scale * 4,
           sizeof color);
    return color & 0xffffff;
}

void write_story(void)
{
    write_trace("1000 0 switch idle R bash:10\n"
                "1000 1 switch worker:20 S idle\n"
                "101000 0 fork bash:10 bash:11\n"
                "151000 0 wakeup_new bash:11\n"
                "201000 0 switch bash:10 S idle\n"
                "201000 1 switch idle R bash:11\n"
                "301000 1 exec /bin/open-write 11 11\n"
                "351000 1 enter write\n"
                "381000 1 waking worker:20\n"
                "401000 0 switch idle R worker:20\n"
                "501000 1 leave write 42\n"
                "701000 1 exit open-write:11\n"
                "801000 1 switch open-write:11 X idle\n"
                "1001000 0 switch worker:20 S idle\n");
}
