#include "commands.h"

#include "live-dialog.h"
#include "load/cache.h"
#include "notes/placement.h"
#include "opening.h"
#include "operation.h"
#include "paint/counter-rows.h"
#include "paint/ruler.h"
#include "paint/span-rows.h"
#include "record-dialog.h"
#include "saving.h"
#include "session/navigate.h"
#include "timeline/row-commands.h"
#include "views/dialogs.h"
#include "views/event-tab.h"
#include "views/side-pane.h"

#include <glib/gi18n.h>

static void stop_following(TlSession *session, int unused)
{
    tl_document_stop_following(session->document);
}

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

static void cancel_analysis(TlSession *session, int unused)
{
    tl_analysis_monitor_cancel(session->analyses);
}

static void retry_analysis(TlSession *session, int unused)
{
    tl_analysis_monitor_retry(session->analyses);
}

static void go_to_time(TlTraceView *view, int unused)
{
    tl_ask_for_time(tl_trace_view_get_session(view), GTK_WIDGET(view));
}

static void edit_offsets(TlTraceView *view, int unused)
{
    tl_ask_for_offsets(tl_trace_view_get_session(view), GTK_WIDGET(view));
}

static void add_span_rule(TlTraceView *view, int unused)
{
    tl_ask_for_span_rule(tl_trace_view_get_session(view), GTK_WIDGET(view));
}

static int selected_host(const TlSession *session)
{
    TlFocus focus = tl_selection_get_focus(session->selection);
    if (focus.lane >= 0)
        return (int)tl_session_get_trace(session)->catalog->lanes[focus.lane].host;
    if (focus.thread >= TL_FIRST_TASK)
        return (int)tl_trace_thread(tl_session_get_trace(session), focus.thread)->host;
    return TL_ANY_HOST;
}

static void add_mark(TlTraceView *view, int unused)
{
    TlSession *session = tl_trace_view_get_session(view);
    TlFocus focus = tl_selection_get_focus(session->selection);
    TlRange range = tl_selection_get_range(session->selection);
    TlRange when = tl_range_length(range) > 0 ? range : (TlRange){focus.time, focus.time};
    if (when.begin == TL_UNKNOWN) {
        tl_document_tell(session->document, _("Click an instant or drag over a range first."));
        return;
    }
    TlMark mark = {.when = tl_range_moved(when, -tl_session_get_trace(session)->start)};
    tl_mark_attach(&mark, tl_session_get_trace(session), selected_host(session));
    tl_ask_for_mark(session, GTK_WIDGET(view), &mark);
}

/* GTK 4.8 hands Ctrl+A on to the window, even when an entry has used it. */
static void select_visible(TlTraceView *view, int unused)
{
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(view)));
    if (!GTK_IS_EDITABLE(focus) && !GTK_IS_TEXT_VIEW(focus))
        tl_navigate_select_visible(tl_trace_view_get_session(view), 0);
}

static void copy_time(TlTraceView *view, int unused)
{
    TlSession *session = tl_trace_view_get_session(view);
    TlFocus focus = tl_selection_get_focus(session->selection);
    if (focus.time == TL_UNKNOWN)
        return;
    TlTimeText time = tl_instant_text(tl_session_get_trace(session),
                                      tl_look_get_clock(session->look), focus.time);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(view)), time.text);
    tl_document_tell(session->document, _("Copied %s"), time.text);
}

static void copy_rows(TlTraceView *view, int all)
{
    tl_tab_copy(tl_tabs_get_current(tl_trace_view_get_tabs(view)), all);
}

static void fold_table(TlTraceView *view, int fold)
{
    tl_tab_fold_all(tl_tabs_get_current(tl_trace_view_get_tabs(view)), fold);
}

static void filter_table(TlTraceView *view, int by_cell)
{
    TlTab *tab = tl_tabs_get_current(tl_trace_view_get_tabs(view));
    if (by_cell)
        tl_tab_filter_by_cell(tab);
    else
        tl_tab_focus_filter(tab);
}

static void focus_timeline(TlTraceView *view, int cpus)
{
    gtk_widget_grab_focus(tl_timeline_get_rows(tl_trace_view_get_timeline(view),
                                               cpus ? TL_PANE_LANES : TL_PANE_THREADS));
}

static void filter_rows(TlTraceView *view, int unused)
{
    tl_timeline_focus_row_filter(tl_trace_view_get_timeline(view));
}

static void open_search(TlTraceView *view, int unused)
{
    tl_search_bar_open(tl_trace_view_get_search_bar(view));
}

static void show_findings(TlTraceView *view, int unused)
{
    tl_side_pane_show_findings(TL_SIDE_PANE(tl_trace_view_get_side_pane(view)));
}

static void open_query(TlTraceView *view, int unused)
{
    tl_tabs_show_named(tl_trace_view_get_tabs(view), "query");
}

static void search_thread(TlTraceView *view, int unused)
{
    TlSession *session = tl_trace_view_get_session(view);
    TlFocus focus = tl_selection_get_focus(session->selection);
    g_autofree char *text = g_strdup_printf(
        "tid == %d", tl_trace_thread(tl_session_get_trace(session), focus.thread)->tid);
    tl_search_set_text(session->search, text);
    tl_tabs_show_report(tl_trace_view_get_tabs(view), "events");
}

static void explain_wait(TlTraceView *view, int unused)
{
    TlSession *session = tl_trace_view_get_session(view);
    TlFocus focus = tl_selection_get_focus(session->selection);
    TlRange range = tl_selection_get_range(session->selection);
    const TlReport *shown = tl_tab_get_report(tl_tabs_get_current(tl_trace_view_get_tabs(view)));
    gboolean is_span = tl_focus_is_on_span_row(focus);
    /* A finding, such as a lock's longest wait, spans several states. A chain's step is only a
     * part of the range that was asked about. */
    if (!is_span && tl_navigate_is_at_finding(session) &&
        !(shown && shown->leads.to & TL_LEADS_TO_WAIT_CHAIN))
        tl_selection_set_range(session->selection, tl_selection_get_moment(session->selection));
    else if (is_span || (focus.thread && !tl_range_contains(range, focus.time)))
        tl_navigate_select_state(session, 0);
    /* If a step of the last chain selected this thread, it is only now the subject. */
    tl_selection_set_focus(session->selection, tl_selection_get_focus(session->selection));
    tl_tabs_show_report(tl_trace_view_get_tabs(view), is_span ? "wait-summary" : "wait-chain");
}

static void use_usual_symbols(TlSession *session, int unused)
{
    tl_document_set_symbols(session->document, (TlSymbolPaths){0});
}

/* One thing at a time: the range, the instant and thread, a finding's rows, and the search. */
static void clear(TlTraceView *view, int unused)
{
    TlSession *session = tl_trace_view_get_session(view);
    TlFocus focus = tl_selection_get_focus(session->selection);
    TlRange range = tl_selection_get_range(session->selection);
    if (tl_range_length(range) > 0 || focus.time != TL_UNKNOWN || focus.thread || focus.lane >= 0)
        tl_navigate_clear(session, 0);
    else if (!tl_navigate_leave_finding(session))
        tl_search_bar_close(tl_trace_view_get_search_bar(view));
}

static char *empty_cache(gpointer data, GCancellable *cancellable, GError **error)
{
    g_autofree char *size = g_format_size(tl_cache_size());
    return tl_cache_clear(error) ? g_strdup_printf(_("Cleared %s from the cache"), size) : NULL;
}

static void clear_cache(TlTraceView *view, int unused)
{
    static const TlOperationClass class = {.work = empty_cache};
    tl_operation_start(view, &class, _("Clearing the cache…"), NULL);
}

/* When an action is enabled. */
typedef enum {
    NEEDS_NOTHING,
    NEEDS_TRACE,
    NEEDS_ANALYSIS, /* it has loaded, or it is a live session */
    NEEDS_LOADED,
    NEEDS_THREAD,
    NEEDS_PINNABLE,
    NEEDS_SPAN,
    NEEDS_PLOT,
    NEEDS_EARLIER_VIEW,
    NEEDS_LATER_VIEW,
    NEEDS_RUNNING_ANALYSIS,
} Needs;

typedef struct {
    const char *name;
    void (*run)(TlSession *session, int argument);
    int argument;
    Needs needs;
} SessionCommand;

typedef struct {
    const char *name;
    void (*run)(TlTraceView *view, int argument);
    int argument;
    Needs needs;
} ViewCommand;

static const SessionCommand session_commands[] = {
    {"zoom-in", tl_navigate_zoom, 1, NEEDS_TRACE},
    {"zoom-out", tl_navigate_zoom, -1, NEEDS_TRACE},
    {"pan-left", tl_navigate_pan, -1, NEEDS_TRACE},
    {"pan-right", tl_navigate_pan, 1, NEEDS_TRACE},
    {"fit-selection", tl_navigate_fit, 1, NEEDS_TRACE},
    {"fit-all", tl_navigate_fit, 0, NEEDS_TRACE},
    {"back", travel, -1, NEEDS_EARLIER_VIEW},
    {"forward", travel, 1, NEEDS_LATER_VIEW},
    {"select-state", tl_navigate_select_state, 0, NEEDS_TRACE},
    {"range-end", tl_navigate_range_end, 0, NEEDS_TRACE},
    {"next-span", tl_navigate_namesakes, 1, NEEDS_SPAN},
    {"previous-span", tl_navigate_namesakes, -1, NEEDS_SPAN},
    {"waker", go_to_wake_up, -1, NEEDS_THREAD},
    {"wakee", go_to_wake_up, 1, NEEDS_THREAD},
    {"next-hit", go_to_hit, 1, NEEDS_ANALYSIS},
    {"previous-hit", go_to_hit, -1, NEEDS_ANALYSIS},
    {"previous-mark", tl_navigate_marks, -1, NEEDS_LOADED},
    {"next-mark", tl_navigate_marks, 1, NEEDS_LOADED},
    {"pin", tl_rows_toggle_pin, 0, NEEDS_PINNABLE},
    {"remove-plot", tl_rows_remove_plot, 0, NEEDS_PLOT},
    {"only-process", tl_rows_restrict, 1, NEEDS_THREAD},
    {"all-processes", tl_rows_restrict, 0, NEEDS_TRACE},
    {"fold-rows", tl_rows_fold_all, 1, NEEDS_TRACE},
    {"unfold-rows", tl_rows_fold_all, 0, NEEDS_TRACE},
    {"usual-symbols", use_usual_symbols, 0, NEEDS_LOADED},
    {"stop-following", stop_following, 0, NEEDS_TRACE},
    {"close-trace", close_trace, 0, NEEDS_NOTHING},
    {"cancel-analysis", cancel_analysis, 0, NEEDS_RUNNING_ANALYSIS},
    {"retry-analysis", retry_analysis, 0, NEEDS_LOADED},
};

static const ViewCommand view_commands[] = {
    {"go-to", go_to_time, 0, NEEDS_LOADED},
    {"select-visible", select_visible, 0, NEEDS_TRACE},
    {"wait-chain", explain_wait, 0, NEEDS_TRACE},
    {"copy-time", copy_time, 0, NEEDS_TRACE},
    {"clear", clear, 0, NEEDS_TRACE},
    {"search", open_search, 0, NEEDS_TRACE},
    {"search-thread", search_thread, 0, NEEDS_THREAD},
    {"mark", add_mark, 0, NEEDS_LOADED},
    {"filter-rows", filter_rows, 0, NEEDS_TRACE},
    {"focus-threads", focus_timeline, 0, NEEDS_TRACE},
    {"focus-cpus", focus_timeline, 1, NEEDS_TRACE},
    {"unfold-table", fold_table, FALSE, NEEDS_ANALYSIS},
    {"copy", copy_rows, FALSE, NEEDS_ANALYSIS},
    {"copy-table", copy_rows, TRUE, NEEDS_ANALYSIS},
    {"fold-table", fold_table, TRUE, NEEDS_ANALYSIS},
    {"filter-table", filter_table, FALSE, NEEDS_TRACE},
    {"filter-by-cell", filter_table, TRUE, NEEDS_TRACE},
    {"open", tl_ask_to_open, TL_OPEN_FOLDER, NEEDS_NOTHING},
    {"open-file", tl_ask_to_open, TL_OPEN_FILE, NEEDS_NOTHING},
    {"record", tl_ask_to_record, 0, NEEDS_NOTHING},
    {"live", tl_ask_for_live_session, 0, NEEDS_NOTHING},
    {"add-trace", tl_ask_to_open, TL_OPEN_ANOTHER, NEEDS_LOADED},
    {"add-trace-file", tl_ask_to_open, TL_OPEN_ANOTHER_FILE, NEEDS_LOADED},
    {"sysroot", tl_ask_to_open, TL_OPEN_SYSROOT, NEEDS_LOADED},
    {"kallsyms", tl_ask_to_open, TL_OPEN_KALLSYMS, NEEDS_LOADED},
    {"load-config", tl_ask_to_open, TL_OPEN_CONFIG, NEEDS_LOADED},
    {"load-marks", tl_ask_to_open, TL_OPEN_MARKS, NEEDS_LOADED},
    {"findings", show_findings, 0, NEEDS_TRACE},
    {"query", open_query, 0, NEEDS_ANALYSIS},
    {"own-spans", add_span_rule, 0, NEEDS_LOADED},
    {"offsets", edit_offsets, 0, NEEDS_LOADED},
    {"clear-cache", clear_cache, 0, NEEDS_NOTHING},
};

static void run_on_session(GObject *action, GVariant *parameter, TlTraceView *view)
{
    const SessionCommand *command = g_object_get_data(action, "command");
    command->run(tl_trace_view_get_session(view), command->argument);
}

static void run_on_view(GObject *action, GVariant *parameter, TlTraceView *view)
{
    const ViewCommand *command = g_object_get_data(action, "command");
    command->run(view, command->argument);
}

static void on_export(GSimpleAction *action, GVariant *kind, TlTraceView *view)
{
    tl_ask_to_save(view, g_variant_get_string(kind, NULL));
}

static void on_tab(GSimpleAction *action, GVariant *index, TlTraceView *view)
{
    tl_tabs_show(tl_trace_view_get_tabs(view), (guint)g_variant_get_int32(index));
}

static void on_report(GSimpleAction *action, GVariant *name, TlTraceView *view)
{
    tl_tabs_show_report(tl_trace_view_get_tabs(view), g_variant_get_string(name, NULL));
}

static void on_plot(GSimpleAction *action, GVariant *target, TlTraceView *view)
{
    const char *name = NULL, *rule = NULL;
    g_variant_get(target, "(&s&s)", &name, &rule);
    tl_rows_add_plot(tl_trace_view_get_session(view), name, rule);
}

static void on_event_column(GSimpleAction *action, GVariant *field, TlTraceView *view)
{
    TlTabs *tabs = tl_trace_view_get_tabs(view);
    tl_event_tab_toggle_column(TL_EVENT_TAB(tl_tabs_find(tabs, "events")),
                               g_variant_get_string(field, NULL));
    tl_tabs_show_report(tabs, "events");
}

static gboolean has_trace(GBinding *binding, const GValue *trace, GValue *enabled, gpointer unused)
{
    g_value_set_boolean(enabled, g_value_get_boxed(trace) != NULL);
    return TRUE;
}

static gboolean is_loaded(GBinding *binding, const GValue *value, GValue *enabled, gpointer unused)
{
    const TlTrace *trace = g_value_get_boxed(value);
    g_value_set_boolean(enabled, trace && trace->complete);
    return TRUE;
}

static gboolean can_analyse(GBinding *binding, const GValue *value, GValue *enabled,
                            gpointer unused)
{
    const TlTrace *trace = g_value_get_boxed(value);
    g_value_set_boolean(enabled, trace && (trace->complete || trace->is_live));
    return TRUE;
}

static gboolean has_thread(GBinding *binding, const GValue *value, GValue *enabled, gpointer unused)
{
    const TlFocus *focus = g_value_get_boxed(value);
    g_value_set_boolean(enabled, focus->thread >= TL_FIRST_TASK);
    return TRUE;
}

static gboolean has_span(GBinding *binding, const GValue *value, GValue *enabled, gpointer unused)
{
    g_value_set_boolean(enabled, tl_focus_is_on_span_row(*(TlFocus *)g_value_get_boxed(value)));
    return TRUE;
}

static gboolean can_pin(GBinding *binding, const GValue *value, GValue *enabled, gpointer unused)
{
    const TlFocus *focus = g_value_get_boxed(value);
    g_value_set_boolean(enabled, focus->thread >= TL_FIRST_TASK ||
                                     (focus->row_class && focus->row_class->stands_alone));
    return TRUE;
}

static gboolean has_plot(GBinding *binding, const GValue *value, GValue *enabled, gpointer unused)
{
    const TlFocus *focus = g_value_get_boxed(value);
    g_value_set_boolean(enabled, tl_focus_is_on_counter(*focus) &&
                                     tl_counter_kind_of_id(focus->row_item) == TL_COUNTER_PLOT);
    return TRUE;
}

static void bind_enabled(GSimpleAction *action, const TlSession *session, Needs needs)
{
    const struct {
        gpointer source;
        const char *property;
        GBindingTransformFunc test;
    } conditions[] = {
        [NEEDS_TRACE] = {.source = session->document, .property = "trace", .test = has_trace},
        [NEEDS_ANALYSIS] = {.source = session->document, .property = "trace", .test = can_analyse},
        [NEEDS_LOADED] = {.source = session->document, .property = "trace", .test = is_loaded},
        [NEEDS_THREAD] = {.source = session->selection, .property = "focus", .test = has_thread},
        [NEEDS_SPAN] = {.source = session->selection, .property = "focus", .test = has_span},
        [NEEDS_PINNABLE] = {.source = session->selection, .property = "focus", .test = can_pin},
        [NEEDS_PLOT] = {.source = session->selection, .property = "focus", .test = has_plot},
        [NEEDS_EARLIER_VIEW] = {.source = session->viewport,
                                .property = "can-go-back",
                                .test = NULL},
        [NEEDS_LATER_VIEW] = {.source = session->viewport,
                              .property = "can-go-forward",
                              .test = NULL},
        [NEEDS_RUNNING_ANALYSIS] = {.source = session->analyses,
                                    .property = "running",
                                    .test = NULL},
    };
    if (needs != NEEDS_NOTHING)
        g_object_bind_property_full(conditions[needs].source, conditions[needs].property, action,
                                    "enabled", G_BINDING_SYNC_CREATE, conditions[needs].test, NULL,
                                    NULL, NULL);
}

/* The result belongs to @actions. */
static GObject *add_action(GActionMap *actions, TlTraceView *view, const char *name,
                           const GVariantType *parameter, GCallback activate, Needs needs)
{
    g_autoptr(GSimpleAction) action = g_simple_action_new(name, parameter);
    g_signal_connect_object(action, "activate", activate, view, G_CONNECT_DEFAULT);
    bind_enabled(action, tl_trace_view_get_session(view), needs);
    g_action_map_add_action(actions, G_ACTION(action));
    return G_OBJECT(action);
}

static void add_toggle(GActionMap *actions, const char *name, gpointer object, const char *property)
{
    g_autoptr(GPropertyAction) action = g_property_action_new(name, object, property);
    g_action_map_add_action(actions, G_ACTION(action));
}

static void add_toggles(GActionMap *actions, TlTraceView *view)
{
    static const char *const of_rows[] = {"active-only", "flat",     "charts", "spans",
                                          "counters",    "runnable", "disks",  "order"};
    static const char *const of_look[] = {"color-by-cpu", "arrows", "all-columns", "clock"};
    const TlSession *session = tl_trace_view_get_session(view);
    for (guint i = 0; i < G_N_ELEMENTS(of_rows); i++)
        add_toggle(actions, of_rows[i], session->rows, of_rows[i]);
    for (guint i = 0; i < G_N_ELEMENTS(of_look); i++)
        add_toggle(actions, of_look[i], session->look, of_look[i]);
    add_toggle(actions, "synchronized", session->document, "synchronized");
    add_toggle(actions, "inspector", tl_trace_view_get_side_pane(view), "visible");
    add_toggle(actions, "tables", GTK_WIDGET(tl_trace_view_get_tabs(view)), "visible");
}

void tl_commands_add(GActionMap *actions, TlTraceView *view)
{
    for (guint i = 0; i < G_N_ELEMENTS(session_commands); i++) {
        const SessionCommand *command = &session_commands[i];
        GObject *action = add_action(actions, view, command->name, NULL, G_CALLBACK(run_on_session),
                                     command->needs);
        g_object_set_data(action, "command", (gpointer)command);
    }
    for (guint i = 0; i < G_N_ELEMENTS(view_commands); i++) {
        const ViewCommand *command = &view_commands[i];
        GObject *action =
            add_action(actions, view, command->name, NULL, G_CALLBACK(run_on_view), command->needs);
        g_object_set_data(action, "command", (gpointer)command);
    }
    add_action(actions, view, "export", G_VARIANT_TYPE_STRING, G_CALLBACK(on_export), NEEDS_LOADED);
    add_action(actions, view, "tab", G_VARIANT_TYPE_INT32, G_CALLBACK(on_tab), NEEDS_TRACE);
    add_action(actions, view, "report", G_VARIANT_TYPE_STRING, G_CALLBACK(on_report), NEEDS_TRACE);
    add_action(actions, view, "plot", G_VARIANT_TYPE("(ss)"), G_CALLBACK(on_plot), NEEDS_LOADED);
    add_action(actions, view, "event-column", G_VARIANT_TYPE_STRING, G_CALLBACK(on_event_column),
               NEEDS_TRACE);
    add_toggles(actions, view);
}
