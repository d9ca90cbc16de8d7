#include "views/call-bar.h"

#include "calls/profile.h"
#include "report/calls.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

typedef enum { SCOPE_ALL, SCOPE_FAMILY, SCOPE_PROCESS, SCOPE_THREAD } Scope;

static Scope scope_of(const TlCallBar *bar)
{
    return gtk_drop_down_get_selected(GTK_DROP_DOWN(bar->scopes));
}

const char *tl_call_bar_complete_query(const TlCallBar *bar, TlQuery *query)
{
    guint event = gtk_drop_down_get_selected(GTK_DROP_DOWN(bar->events));
    if (event < bar->event_names->len)
        tl_arguments_set(&query->arguments, &tl_parameter_sampled_event,
                         bar->event_names->pdata[event]);
    gboolean by_process = gtk_check_button_get_active(GTK_CHECK_BUTTON(bar->by_process));
    tl_arguments_set(&query->arguments, &tl_parameter_by_process, by_process ? "process" : NULL);
    if (scope_of(bar) == SCOPE_ALL)
        return NULL;
    if (bar->subject < TL_FIRST_TASK)
        return _("Select a thread on the timeline.");
    g_clear_pointer(&query->pids, g_array_unref);
    g_clear_pointer(&query->tids, g_array_unref);
    query->descendants = scope_of(bar) == SCOPE_FAMILY;
    if (scope_of(bar) == SCOPE_THREAD)
        query->thread = bar->subject;
    else
        query->process = tl_trace_thread(tl_session_get_trace(bar->session), bar->subject)->process;
    return NULL;
}

static void name_subject(const TlCallBar *bar)
{
    const TlTrace *trace = tl_session_get_trace(bar->session);
    g_autofree char *name = NULL;
    if (trace && bar->subject >= TL_FIRST_TASK && scope_of(bar) != SCOPE_ALL) {
        const TlThread *thread = tl_trace_thread(trace, bar->subject);
        const TlProcess *process = tl_trace_process(trace, thread->process);
        gboolean alone = scope_of(bar) == SCOPE_THREAD || process->pid < 0;
        name =
            g_strdup_printf("%s %d", tl_thread_label(trace, alone ? bar->subject : process->leader),
                            alone ? thread->tid : process->pid);
    }
    gtk_label_set_text(GTK_LABEL(bar->subject_label), name ? name : "");
}

static void on_control(TlCallBar *bar)
{
    name_subject(bar);
    if (!bar->updating)
        bar->changed(bar->owner);
}

static void list_events(TlCallBar *bar)
{
    const TlSession *session = bar->session;
    const char *wanted = tl_arguments_text(tl_document_get_options(session->document)->arguments,
                                           &tl_parameter_sampled_event);
    g_ptr_array_unref(bar->event_names);
    bar->event_names = tl_sampled_events(tl_session_get_trace(session));
    if (tl_session_get_trace(session)->roles & TL_FUNCTION_ROLES)
        g_ptr_array_insert(bar->event_names, 0, NULL);
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    const char *meant = wanted ? tl_sampled_event_named(bar->event_names, wanted) : NULL;
    int chosen = -1;
    for (guint i = 0; i < bar->event_names->len; i++) {
        const char *name = bar->event_names->pdata[i];
        gtk_string_list_append(titles, name ? name : _("Exact Calls"));
        if (meant && name == meant)
            chosen = (int)i;
    }
    if (wanted && chosen < 0)
        tl_document_warn(bar->session->document, _("The trace has no samples of “%s”."), wanted);
    g_object_set(bar->events, "model", titles, "selected", MAX(chosen, 0), "visible",
                 bar->event_names->len > 1, NULL);
    gtk_check_button_set_active(
        GTK_CHECK_BUTTON(bar->by_process),
        tl_arguments_has(tl_document_get_options(session->document)->arguments,
                         &tl_parameter_by_process));
}

static void explain_symbols(const TlCallBar *bar)
{
    TlSymbolPaths paths = tl_document_get_scope(bar->session->document)->symbols;
    const char *usual = _("beside the trace");
    g_autofree char *bytes = g_strdup_printf(_("Sysroot: %s\nkallsyms: %s"), paths.sysroot ?: usual,
                                             paths.kallsyms ?: usual);
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    gtk_widget_set_tooltip_text(bar->symbols, text);
}

static void on_trace_changed(TlCallBar *bar)
{
    bar->updating = TRUE;
    bar->subject = tl_selection_get_focus(bar->session->selection).thread;
    if (tl_document_is_complete(bar->session->document))
        list_events(bar);
    name_subject(bar);
    bar->updating = FALSE;
}

static void on_focus_changed(TlCallBar *bar)
{
    const TlSession *session = bar->session;
    guint32 old = bar->subject;
    if ((bar->frozen && scope_of(bar) != SCOPE_ALL) ||
        !tl_selection_get_focus(session->selection).thread ||
        tl_selection_get_focus(session->selection).thread == old)
        return;
    bar->subject = tl_selection_get_focus(session->selection).thread;
    if (scope_of(bar) == SCOPE_THREAD ||
        (scope_of(bar) != SCOPE_ALL &&
         tl_trace_thread(tl_session_get_trace(session), old)->process !=
             tl_trace_thread(tl_session_get_trace(session), bar->subject)->process))
        on_control(bar);
}

static GtkWidget *symbols_button_new(void)
{
    static const TlMenuItem items[] = {
        {N_("Choose a Sysroot…"), "win.sysroot"},
        {N_("Choose a kallsyms File…"), "win.kallsyms"},
        {N_("Look Beside the Trace"), "win.usual-symbols"},
    };
    return tl_text_menu_button_new(_("Symbols"), tl_menu_new(items, G_N_ELEMENTS(items)));
}

static void clear_bar(gpointer data)
{
    g_ptr_array_unref(((TlCallBar *)data)->event_names);
}

TlCallBar *tl_call_bar_new(TlSession *session, void (*changed)(gpointer owner), gpointer owner)
{
    TlCallBar *bar = g_malloc0(sizeof *bar);
    *bar = (TlCallBar){
        .search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "name", "function-search", "placeholder-text",
                               _("Find a function"), "width-chars", 8, "max-width-chars", 20, NULL),
        .jump = g_object_new(GTK_TYPE_BUTTON, "label", _("Longest Call"), "has-frame", FALSE,
                             "focus-on-click", FALSE, NULL),
        .session = session,
        .scopes = tl_drop_down_new(_("Choose whose calls to show"),
                                   (const char *[]){_("Everything"), _("With Descendants"),
                                                    _("One Process"), _("One Thread"), NULL},
                                   G_CALLBACK(on_control), bar),
        .subject_label = tl_label_new(NULL, "dim-label"),
        .events = tl_drop_down_new(_("Choose the sampled event"), (const char *[]){NULL},
                                   G_CALLBACK(on_control), bar),
        .by_process = gtk_check_button_new_with_label(_("By Process")),
        .symbols = symbols_button_new(),
        .event_names = g_ptr_array_new(),
        .changed = changed,
        .owner = owner,
    };
    tl_widget_set_name(bar->search, _("Find a function"));
    g_object_set(bar->subject_label, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_widget_set_visible(bar->events, FALSE);
    g_signal_connect_swapped(bar->by_process, "toggled", G_CALLBACK(on_control), bar);
    bar->widget =
        tl_box_new(GTK_ORIENTATION_HORIZONTAL, 8, "tab-bar", bar->search, bar->scopes,
                   bar->subject_label, bar->events, bar->by_process, bar->jump, bar->symbols, NULL);
    tl_widget_own(bar->widget, session, bar, clear_bar);
    tl_widget_follow(bar->widget, session->document, "notify::trace", G_CALLBACK(on_trace_changed),
                     bar);
    tl_widget_follow(bar->widget, session->document, "scope-changed", G_CALLBACK(explain_symbols),
                     bar);
    tl_widget_follow(bar->widget, session->selection, "notify::focus", G_CALLBACK(on_focus_changed),
                     bar);
    return bar;
}
