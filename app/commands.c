#include "commands.h"

#include "chore.h"
#include "load/cache.h"
#include "notes/placement.h"
#include "opening.h"
#include "paint/ruler.h"
#include "saving.h"
#include "session/navigate.h"
#include "shortcuts.h"
#include "timeline/row-commands.h"
#include "toggles.h"
#include "views/dialogs.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

static void close_trace(TlSession *session, int unused)
{
    tl_document_close(session->document);
}

static void travel(TlSession *session, int direction)
{
    tl_viewport_travel(session->viewport, direction);
}

static void go_to_hit(TlSession *session, int direction)
{
    tl_seeker_go_to_hit(session->seeker, direction);
}

static void go_to_wake_up(TlSession *session, int direction)
{
    tl_seeker_go_to_wake_up(session->seeker, direction);
}

static void close_window(TlWindow *window, int unused)
{
    gtk_window_close(window->widget);
}

static void go_to_time(TlWindow *window, int unused)
{
    tl_ask_for_time(window->session, GTK_WIDGET(window->widget));
}

static void edit_offsets(TlWindow *window, int unused)
{
    tl_ask_for_offsets(window->session, GTK_WIDGET(window->widget));
}

static int selected_host(const TlSession *session)
{
    if (tl_selection_get_focus(session->selection).lane >= 0)
        return (int)tl_session_get_trace(session)
            ->catalog->lanes[tl_selection_get_focus(session->selection).lane]
            .host;
    if (tl_selection_get_focus(session->selection).thread >= TL_FIRST_TASK)
        return (int)tl_trace_thread(tl_session_get_trace(session),
                                    tl_selection_get_focus(session->selection).thread)
            ->host;
    return TL_ANY_HOST;
}

static void add_mark(TlWindow *window, int unused)
{
    TlSession *session = window->session;
    TlRange when = tl_range_length(tl_selection_get_range(session->selection)) > 0
                       ? tl_selection_get_range(session->selection)
                       : (TlRange){tl_selection_get_focus(session->selection).time,
                                   tl_selection_get_focus(session->selection).time};
    if (when.begin == TL_UNKNOWN) {
        tl_document_tell(session->document, _("Click an instant or drag over a range first."));
        return;
    }
    TlMark mark = {.when = tl_range_moved(when, -tl_session_get_trace(session)->start)};
    tl_mark_attach(&mark, tl_session_get_trace(session), selected_host(session));
    tl_ask_for_mark(session, GTK_WIDGET(window->widget), &mark);
}

/* GTK 4.8 hands Ctrl+A on to the window, even when an entry has used it. */
static void select_visible(TlWindow *window, int unused)
{
    if (!GTK_IS_EDITABLE(gtk_window_get_focus(window->widget)))
        tl_navigate_select_visible(window->session, 0);
}

static void copy_time(TlWindow *window, int unused)
{
    TlSession *session = window->session;
    if (tl_selection_get_focus(session->selection).time == TL_UNKNOWN)
        return;
    TlTimeText time =
        tl_instant_text(tl_session_get_trace(session), tl_look_get_clock(session->look),
                        tl_selection_get_focus(session->selection).time);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window->widget)), time.text);
    tl_document_tell(session->document, _("Copied %s"), time.text);
}

static void copy_rows(TlWindow *window, int all)
{
    TlTab *tab = tl_tabs_current(window->tabs);
    if (all)
        tl_grid_set_cursor(tab->grid, TL_NO_ROW);
    tab->copy_selection(tab);
}

static void fold_table(TlWindow *window, int fold)
{
    TlTab *tab = tl_tabs_current(window->tabs);
    if (tab->fold_all)
        tab->fold_all(tab, fold);
}

static void focus_timeline(TlWindow *window, int cpus)
{
    gtk_widget_grab_focus(
        tl_timeline_get_rows(window->timeline, cpus ? TL_PANE_LANES : TL_PANE_THREADS));
}

static void filter_rows(TlWindow *window, int unused)
{
    tl_timeline_focus_row_filter(window->timeline);
}

static void open_search(TlWindow *window, int unused)
{
    tl_search_bar_open(window->search);
}

static void search_thread(TlWindow *window, int unused)
{
    TlSession *session = window->session;
    g_autofree char *text = g_strdup_printf(
        "tid == %d", tl_trace_thread(tl_session_get_trace(session),
                                     tl_selection_get_focus(session->selection).thread)
                         ->tid);
    tl_search_set_text(session->search, text);
    tl_tabs_show_report(window->tabs, "events");
}

static void explain_wait(TlWindow *window, int unused)
{
    TlSession *session = window->session;
    const TlReport *shown = tl_tabs_current(window->tabs)->report;
    /* A finding, such as a lock's longest wait, spans several states. A chain's step is only a
     * part of the range that was asked about. */
    if (tl_navigate_is_at_finding(session) && !(shown && shown->leads.to & TL_LEADS_TO_WAIT_CHAIN))
        tl_selection_set_range(session->selection, tl_selection_get_moment(session->selection));
    else if (tl_selection_get_focus(session->selection).thread &&
             !tl_range_contains(tl_selection_get_range(session->selection),
                                tl_selection_get_focus(session->selection).time))
        tl_navigate_select_state(session, 0);
    /* If a step of the last chain selected this thread, it is only now the subject. */
    tl_selection_set_focus(session->selection, tl_selection_get_focus(session->selection));
    tl_tabs_show_report(window->tabs, "wait-chain");
}

static void use_usual_symbols(TlSession *session, int unused)
{
    tl_document_set_symbols(session->document, (TlSymbolPaths){0});
}

/* One thing at a time: the range, the instant and thread, a finding's rows, and the search. */
static void clear(TlWindow *window, int unused)
{
    TlSession *session = window->session;
    if (tl_range_length(tl_selection_get_range(session->selection)) > 0 ||
        tl_selection_get_focus(session->selection).time != TL_UNKNOWN ||
        tl_selection_get_focus(session->selection).thread ||
        tl_selection_get_focus(session->selection).lane >= 0)
        tl_navigate_clear(session, 0);
    else if (!tl_navigate_leave_finding(session))
        tl_search_bar_close(window->search);
}

static char *empty_cache(gpointer data, GCancellable *cancellable, GError **error)
{
    g_autofree char *size = g_format_size(tl_cache_size());
    return tl_cache_clear(error) ? g_strdup_printf(_("Cleared %s from the cache"), size) : NULL;
}

static void clear_cache(TlWindow *window, int unused)
{
    static const TlChoreClass class = {empty_cache};
    tl_chore_start(window, &class, _("Clearing the cache…"), NULL);
}

static void show_shortcuts(TlWindow *window, int unused);

#define SESSION(function, argument, needs) function, NULL, argument, TL_NEEDS_##needs
#define WINDOW(function, argument, needs) NULL, function, argument, TL_NEEDS_##needs

static const TlCommand commands[] = {
    {N_("Zoom and Pan")},
    {N_("Zoom in"), "w plus", "win.zoom-in", SESSION(tl_navigate_zoom, 1, TRACE)},
    {N_("Zoom out"), "s minus", "win.zoom-out", SESSION(tl_navigate_zoom, -1, TRACE)},
    {NULL, "equal KP_Add <Control>plus <Control>equal", "win.zoom-in"},
    {NULL, "KP_Subtract <Control>minus", "win.zoom-out"},
    {N_("Pan left"), "a", "win.pan-left", SESSION(tl_navigate_pan, -1, TRACE)},
    {N_("Pan right"), "d", "win.pan-right", SESSION(tl_navigate_pan, 1, TRACE)},
    {N_("Fit the selection"), "f z", "win.fit-selection", SESSION(tl_navigate_fit, 1, TRACE)},
    {N_("Show the whole trace"), "<Control>0", "win.fit-all", SESSION(tl_navigate_fit, 0, TRACE)},
    {N_("Go to a time"), "<Control>g", "win.go-to", WINDOW(go_to_time, 0, LOADED)},
    {N_("Earlier view"), "<Alt>Left", "win.back", SESSION(travel, -1, TRACE)},
    {N_("Later view"), "<Alt>Right", "win.forward", SESSION(travel, 1, TRACE)},

    {N_("Select")},
    {N_("Previous or next row"), "Up Down"},
    {N_("Previous or next state"), "Left Right"},
    {N_("Follow the CPU from thread to thread"), "<Shift>Right"},
    {N_("Select the state’s range"), "Return"},
    {NULL, NULL, "win.select-state", SESSION(tl_navigate_select_state, 0, TRACE)},
    {N_("Begin or end a range here"), "x", "win.span", SESSION(tl_navigate_span, 0, TRACE)},
    {N_("Select all that is in view"), "<Control>a", "win.select-visible",
     WINDOW(select_visible, 0, TRACE)},
    {N_("Go to the waker"), "bracketleft", "win.waker", SESSION(go_to_wake_up, -1, THREAD)},
    {N_("Go to the next wakee"), "bracketright", "win.wakee", SESSION(go_to_wake_up, 1, THREAD)},
    {N_("Why was it waiting?"), "y", "win.wait-chain", WINDOW(explain_wait, 0, TRACE)},
    {N_("Copy the time"), "t", "win.copy-time", WINDOW(copy_time, 0, TRACE)},
    {N_("Clear"), "Escape", "win.clear", WINDOW(clear, 0, TRACE)},

    {N_("Search and Mark")},
    {N_("Search events"), "slash <Control>f", "win.search", WINDOW(open_search, 0, TRACE)},
    {N_("Next hit"), "n F3", "win.next-hit", SESSION(go_to_hit, 1, LOADED)},
    {N_("Previous hit"), "<Shift>n <Shift>F3", "win.previous-hit", SESSION(go_to_hit, -1, LOADED)},
    {N_("Find the thread’s events"), "e", "win.search-thread", WINDOW(search_thread, 0, THREAD)},
    {N_("Add a mark"), "m", "win.mark", WINDOW(add_mark, 0, LOADED)},
    {N_("Previous mark"), "comma", "win.previous-mark", SESSION(tl_navigate_marks, -1, LOADED)},
    {N_("Next mark"), "period", "win.next-mark", SESSION(tl_navigate_marks, 1, LOADED)},

    {N_("Rows")},
    {N_("Filter the rows"), "<Control>l", "win.filter-rows", WINDOW(filter_rows, 0, TRACE)},
    {N_("Fold or unfold"), "space"},
    {N_("Pin the thread"), "p", "win.pin", SESSION(tl_rows_toggle_pin, 0, THREAD)},
    {N_("Only this process and descendants"), "o", "win.only-process",
     SESSION(tl_rows_restrict, 1, THREAD)},
    {N_("All processes"), "<Shift>o", "win.all-processes", SESSION(tl_rows_restrict, 0, TRACE)},
    {N_("Colour by CPU"), "c", "win.color-by-cpu"},
    {NULL, NULL, "win.fold-rows", SESSION(tl_rows_fold_all, 1, TRACE)},
    {NULL, NULL, "win.unfold-rows", SESSION(tl_rows_fold_all, 0, TRACE)},

    {N_("Tables")},
    {N_("Go to a tab"), "<Alt>1...9"},
    {N_("Go to the threads"), "<Alt>0", "win.focus-threads", WINDOW(focus_timeline, 0, TRACE)},
    {N_("Go to the CPUs"), "<Alt>c", "win.focus-cpus", WINDOW(focus_timeline, 1, TRACE)},
    {N_("Sort by the next column"), "<Control>Right"},
    {N_("Reverse the order"), "<Control>Down"},
    {N_("Go to a function’s longest call"), "l"},
    {N_("Unfold all"), "asterisk", "win.unfold-table", WINDOW(fold_table, FALSE, LOADED)},
    {N_("Copy rows"), "<Control>c", "win.copy", WINDOW(copy_rows, FALSE, LOADED)},
    {N_("Copy the table"), "<Control><Shift>c", "win.copy-table", WINDOW(copy_rows, TRUE, LOADED)},
    {NULL, NULL, "win.fold-table", WINDOW(fold_table, TRUE, LOADED)},

    {N_("Files and Windows")},
    {N_("Open a folder"), "<Control>o", "win.open",
     WINDOW(tl_ask_to_open, TL_OPEN_FOLDER, NOTHING)},
    {N_("Open a file or archive"), "<Control><Shift>o", "win.open-file",
     WINDOW(tl_ask_to_open, TL_OPEN_FILE, NOTHING)},
    {N_("Export the table"), "<Control>e", "win.export::csv"},
    {N_("Export the timeline"), "<Control><Shift>e", "win.export::png"},
    {N_("Export a report"), "<Control>r", "win.export::report"},
    {N_("Export the marks"), "<Control>s", "win.export::marks"},
    {N_("Show the inspector"), "F9", "win.inspector"},
    {N_("Show the tables"), "<Control>F9", "win.tables"},
    {N_("New window"), "<Control>n", "app.new-window"},
    {N_("Close the window"), "<Control>w", "win.close", WINDOW(close_window, 0, NOTHING)},
    {N_("Quit"), "<Control>q", "app.quit"},
    {NULL, "<Control>question question", "win.shortcuts", WINDOW(show_shortcuts, 0, NOTHING)},
    {NULL, NULL, "win.add-trace", WINDOW(tl_ask_to_open, TL_OPEN_ANOTHER, LOADED)},
    {NULL, NULL, "win.add-trace-file", WINDOW(tl_ask_to_open, TL_OPEN_ANOTHER_FILE, LOADED)},
    {NULL, NULL, "win.sysroot", WINDOW(tl_ask_to_open, TL_OPEN_SYSROOT, LOADED)},
    {NULL, NULL, "win.kallsyms", WINDOW(tl_ask_to_open, TL_OPEN_KALLSYMS, LOADED)},
    {NULL, NULL, "win.usual-symbols", SESSION(use_usual_symbols, 0, LOADED)},
    {NULL, NULL, "win.load-config", WINDOW(tl_ask_to_open, TL_OPEN_CONFIG, LOADED)},
    {NULL, NULL, "win.load-marks", WINDOW(tl_ask_to_open, TL_OPEN_MARKS, LOADED)},
    {NULL, NULL, "win.close-trace", SESSION(close_trace, 0, NOTHING)},
    {NULL, NULL, "win.offsets", WINDOW(edit_offsets, 0, LOADED)},
    {NULL, NULL, "win.clear-cache", WINDOW(clear_cache, 0, NOTHING)},
};

static void show_shortcuts(TlWindow *window, int unused)
{
    tl_shortcuts_show(window->widget, commands, G_N_ELEMENTS(commands));
}

static void run_command(GObject *action, GVariant *parameter, TlWindow *window)
{
    const TlCommand *command = g_object_get_data(action, "command");
    if (command->on_session)
        command->on_session(window->session, command->argument);
    else
        command->on_window(window, command->argument);
}

/* NULL if the command does not define one. */
static const char *own_action(const TlCommand *command)
{
    return command->on_session || command->on_window ? command->action + strlen("win.") : NULL;
}

static void enable(TlWindow *window, const char *name, gboolean enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window->widget), name)), enabled);
}

static void update_actions(TlWindow *window)
{
    const TlSession *session = window->session;
    const gboolean met[] = {
        [TL_NEEDS_NOTHING] = TRUE,
        [TL_NEEDS_TRACE] = tl_session_get_trace(session) != NULL,
        [TL_NEEDS_LOADED] = tl_document_is_complete(session->document),
        [TL_NEEDS_THREAD] = tl_selection_get_focus(session->selection).thread >= TL_FIRST_TASK,
    };
    for (const TlCommand *command = commands; command < commands + G_N_ELEMENTS(commands);
         command++) {
        gboolean enabled = met[command->needs];
        if (command->on_session == travel)
            enabled = tl_viewport_can_travel(session->viewport, command->argument);
        if (own_action(command))
            enable(window, own_action(command), enabled);
    }
    enable(window, "export", met[TL_NEEDS_LOADED]);
    enable(window, "tab", met[TL_NEEDS_TRACE]);
    enable(window, "report", met[TL_NEEDS_TRACE]);
}

static void add_keys(GtkEventController *controller, const char *keys, const char *detailed_action)
{
    g_autofree char *trigger = g_strdelimit(g_strdup(keys), " ", '|');
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    g_action_parse_detailed_name(detailed_action, &name, &target, NULL);
    GtkShortcut *shortcut =
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(trigger), gtk_named_action_new(name));
    gtk_shortcut_set_arguments(shortcut, target);
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
}

static void on_export(GSimpleAction *action, GVariant *kind, gpointer window)
{
    tl_ask_to_save(window, g_variant_get_string(kind, NULL));
}

static void on_tab(GSimpleAction *action, GVariant *index, gpointer window)
{
    tl_tabs_show(((TlWindow *)window)->tabs, (guint)g_variant_get_int32(index));
}

static void on_report(GSimpleAction *action, GVariant *name, gpointer window)
{
    tl_tabs_show_report(((TlWindow *)window)->tabs, g_variant_get_string(name, NULL));
}

void tl_commands_add(TlWindow *window)
{
    static const GActionEntry with_targets[] = {
        {"export", on_export, "s"},
        {"tab", on_tab, "i"},
        {"report", on_report, "s"},
    };
    GActionMap *actions = G_ACTION_MAP(window->widget);
    g_action_map_add_action_entries(actions, with_targets, G_N_ELEMENTS(with_targets), window);
    /* Not the application's accelerators, which would take letters before an entry sees them. */
    GtkEventController *keys = gtk_shortcut_controller_new();
    for (const TlCommand *command = commands; command < commands + G_N_ELEMENTS(commands);
         command++) {
        if (command->keys && command->action)
            add_keys(keys, command->keys, command->action);
        if (!own_action(command))
            continue;
        g_autoptr(GSimpleAction) action = g_simple_action_new(own_action(command), NULL);
        g_object_set_data(G_OBJECT(action), "command", (gpointer)command);
        g_signal_connect(action, "activate", G_CALLBACK(run_command), window);
        g_action_map_add_action(actions, G_ACTION(action));
    }
    for (int tab = 0; tab < 9; tab++) {
        g_autofree char *key = g_strdup_printf("<Alt>%d", tab + 1);
        g_autofree char *action = g_strdup_printf("win.tab(%d)", tab);
        add_keys(keys, key, action);
    }
    gtk_widget_add_controller(GTK_WIDGET(window->widget), keys);
    tl_toggles_add(window);
    tl_widget_follow(GTK_WIDGET(window->widget), window->session->document, "notify::trace",
                     G_CALLBACK(update_actions), window);
    tl_widget_follow(GTK_WIDGET(window->widget), window->session->selection, "notify::focus",
                     G_CALLBACK(update_actions), window);
    tl_widget_follow(GTK_WIDGET(window->widget), window->session->viewport, "notify::range",
                     G_CALLBACK(update_actions), window);
}
