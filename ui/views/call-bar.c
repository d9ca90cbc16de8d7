#include "views/call-bar.h"

#include "calls/profile.h"
#include "report/calls.h"
#include "session/navigate.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

struct _TlCallBar {
    TlView parent_instance;
    GtkWidget *search, *scopes, *subject_label, *events, *blocked, *by_process, *jump, *symbols;
    GtkWidget *lines, *only, *only_label;
    GPtrArray *event_names; /* interned; NULL stands for exact calls */
    guint32 subject;        /* the thread that the scope is about */
    gboolean updating;      /* the controls are being set from here */
    gboolean navigating;    /* the selection is changing from here */
};

enum { CHANGED, SEARCH_CHANGED, SEARCH_DONE, JUMP, LINES, ALL_LINES, N_SIGNALS };
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(TlCallBar, tl_call_bar, TL_TYPE_VIEW)

/* In the order of the template's list. */
typedef enum { SCOPE_ALL, SCOPE_FAMILY, SCOPE_PROCESS, SCOPE_THREAD } Scope;

static Scope scope_of(TlCallBar *self)
{
    return gtk_drop_down_get_selected(GTK_DROP_DOWN(self->scopes));
}

const char *tl_call_bar_complete_query(TlCallBar *self, TlQuery *query)
{
    guint event = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->events));
    gboolean blocked = gtk_check_button_get_active(GTK_CHECK_BUTTON(self->blocked));
    tl_arguments_set_flag(&query->arguments, &tl_parameter_blocked, blocked);
    if (blocked)
        tl_arguments_set(&query->arguments, &tl_parameter_sampled_event, NULL);
    else if (event < self->event_names->len)
        tl_arguments_set(&query->arguments, &tl_parameter_sampled_event,
                         self->event_names->pdata[event]);
    gboolean by_process = gtk_check_button_get_active(GTK_CHECK_BUTTON(self->by_process));
    tl_arguments_set(&query->arguments, &tl_parameter_by_process, by_process ? "process" : NULL);
    if (scope_of(self) == SCOPE_ALL)
        return NULL;
    if (self->subject < TL_FIRST_TASK)
        return _("Select a thread on the timeline.");
    g_clear_pointer(&query->pids, g_array_unref);
    g_clear_pointer(&query->tids, g_array_unref);
    query->descendants = scope_of(self) == SCOPE_FAMILY;
    if (scope_of(self) == SCOPE_THREAD)
        query->thread = self->subject;
    else
        query->process = tl_trace_thread(tl_view_get_trace(self), self->subject)->process;
    return NULL;
}

static void name_subject(TlCallBar *self)
{
    const TlTrace *trace = tl_view_get_trace(self);
    g_autofree char *name = NULL;
    if (trace && self->subject >= TL_FIRST_TASK && scope_of(self) != SCOPE_ALL) {
        const TlThread *thread = tl_trace_thread(trace, self->subject);
        const TlProcess *process = tl_trace_process(trace, thread->process);
        gboolean alone = scope_of(self) == SCOPE_THREAD || process->pid < 0;
        name = g_strdup_printf("%s %d",
                               tl_thread_label(trace, alone ? self->subject : process->leader),
                               alone ? thread->tid : process->pid);
    }
    gtk_label_set_text(GTK_LABEL(self->subject_label), name ? name : "");
}

static void on_control(TlCallBar *self)
{
    name_subject(self);
    if (!self->updating)
        g_signal_emit(self, signals[CHANGED], 0);
}

static void list_events(TlCallBar *self)
{
    const TlSession *session = tl_view_get_session(self);
    const char *wanted = tl_arguments_text(tl_document_get_options(session->document)->arguments,
                                           &tl_parameter_sampled_event);
    g_ptr_array_unref(self->event_names);
    self->event_names = tl_sampled_events(tl_session_get_trace(session));
    if (tl_session_get_trace(session)->roles & TL_EXACT_CALL_ROLES)
        g_ptr_array_insert(self->event_names, 0, NULL);
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    const char *meant = wanted ? tl_sampled_event_named(self->event_names, wanted) : NULL;
    int chosen = -1;
    for (guint i = 0; i < self->event_names->len; i++) {
        const char *name = self->event_names->pdata[i];
        gtk_string_list_append(titles, name ? name : _("Exact Calls"));
        if (meant && name == meant)
            chosen = (int)i;
    }
    if (wanted && chosen < 0)
        tl_document_warn(tl_view_get_session(self)->document,
                         _("The trace has no samples of “%s”."), wanted);
    g_object_set(self->events, "model", titles, "selected", MAX(chosen, 0), "visible",
                 self->event_names->len > 1, NULL);
    gboolean has_states = tl_trace_has_states(tl_session_get_trace(session));
    g_object_set(self->blocked, "visible", has_states, "active",
                 has_states &&
                     tl_arguments_has(tl_document_get_options(session->document)->arguments,
                                      &tl_parameter_blocked),
                 NULL);
    gtk_check_button_set_active(
        GTK_CHECK_BUTTON(self->by_process),
        tl_arguments_has(tl_document_get_options(session->document)->arguments,
                         &tl_parameter_by_process));
}

static void explain_symbols(TlCallBar *self)
{
    TlSymbolPaths paths = tl_document_get_scope(tl_view_get_session(self)->document)->symbols;
    const char *usual = _("beside the trace");
    g_autofree char *bytes = g_strdup_printf(_("Sysroot: %s\nkallsyms: %s"), paths.sysroot ?: usual,
                                             paths.kallsyms ?: usual);
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    gtk_widget_set_tooltip_text(self->symbols, text);
}

static void on_trace_changed(TlCallBar *self)
{
    self->updating = TRUE;
    self->subject = tl_selection_get_focus(tl_view_get_session(self)->selection).thread;
    if (tl_document_can_analyse(tl_view_get_session(self)->document))
        list_events(self);
    name_subject(self);
    self->updating = FALSE;
}

static void on_focus_changed(TlCallBar *self)
{
    const TlTrace *trace = tl_view_get_trace(self);
    guint32 thread = tl_selection_get_focus(tl_view_get_session(self)->selection).thread;
    guint32 old = self->subject;
    Scope scope = scope_of(self);
    if ((self->navigating && scope != SCOPE_ALL) || !thread || thread == old)
        return;
    self->subject = thread;
    if (scope == SCOPE_THREAD ||
        (scope != SCOPE_ALL &&
         tl_trace_thread(trace, old)->process != tl_trace_thread(trace, thread)->process))
        on_control(self);
}

void tl_call_bar_go_to_call(TlCallBar *self, TlRange when, guint32 thread)
{
    self->navigating = TRUE;
    tl_navigate_to_moment(tl_view_get_session(self), when, thread);
    self->navigating = FALSE;
}

void tl_call_bar_go_to_sample(TlCallBar *self, const TlFocus *sample)
{
    self->navigating = TRUE;
    tl_selection_set_focus(tl_view_get_session(self)->selection, *sample);
    self->navigating = FALSE;
}

void tl_call_bar_offer_lines(TlCallBar *self, gboolean enabled, const char *only)
{
    gtk_widget_set_sensitive(self->lines, enabled);
    g_autofree char *label = only ? g_strdup_printf(_("Only %s"), only) : NULL;
    gtk_label_set_text(GTK_LABEL(self->only_label), label ? label : "");
    gtk_widget_set_visible(self->only, only != NULL);
}

static void on_lines(TlCallBar *self, GtkWidget *button)
{
    g_signal_emit(self, signals[button == self->only ? ALL_LINES : LINES], 0);
}

void tl_call_bar_offer_jump(TlCallBar *self, gboolean enabled, const TlProfile *profile)
{
    const char *label = _("Longest Call");
    if (profile && profile->event)
        label = profile->is_blocked_time ? _("Longest Wait") : _("Show Samples");
    g_object_set(self->jump, "label", label, "sensitive", enabled, NULL);
}

static void on_jump(TlCallBar *self)
{
    g_signal_emit(self, signals[JUMP], 0);
}

const char *tl_call_bar_get_search(TlCallBar *self)
{
    return gtk_editable_get_text(GTK_EDITABLE(self->search));
}

void tl_call_bar_begin_search(TlCallBar *self)
{
    gtk_widget_grab_focus(self->search);
}

void tl_call_bar_clear_search(TlCallBar *self)
{
    gtk_editable_set_text(GTK_EDITABLE(self->search), "");
}

static void on_search_changed(TlCallBar *self)
{
    g_signal_emit(self, signals[SEARCH_CHANGED], 0);
}

static void leave_search(TlCallBar *self)
{
    g_signal_emit(self, signals[SEARCH_DONE], 0);
}

static void stop_search(TlCallBar *self)
{
    tl_call_bar_clear_search(self);
    leave_search(self);
}

static void constructed(GObject *object)
{
    TlCallBar *self = TL_CALL_BAR(object);
    TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_call_bar_parent_class)->constructed(object);
    tl_view_follow(self, self->scopes, "notify::selected", G_CALLBACK(on_control));
    tl_view_follow(self, session->document, "replaced", G_CALLBACK(on_trace_changed));
    tl_view_follow(self, session->document, "scope-changed", G_CALLBACK(explain_symbols));
    tl_view_follow(self, session->selection, "notify::focus", G_CALLBACK(on_focus_changed));
    on_trace_changed(self);
    explain_symbols(self);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(TL_CALL_BAR(object)->event_names);
    G_OBJECT_CLASS(tl_call_bar_parent_class)->finalize(object);
}

static void tl_call_bar_class_init(TlCallBarClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->finalize = finalize;

    signals[CHANGED] = tl_signal_new(class, "changed", G_TYPE_NONE);
    signals[SEARCH_CHANGED] = tl_signal_new(class, "search-changed", G_TYPE_NONE);
    signals[SEARCH_DONE] = tl_signal_new(class, "search-done", G_TYPE_NONE);
    signals[JUMP] = tl_signal_new(class, "jump", G_TYPE_NONE);
    signals[LINES] = tl_signal_new(class, "lines", G_TYPE_NONE);
    signals[ALL_LINES] = tl_signal_new(class, "all-lines", G_TYPE_NONE);

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("call-bar"));
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, search);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, scopes);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, subject_label);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, events);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, blocked);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, by_process);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, jump);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, symbols);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, lines);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, only);
    gtk_widget_class_bind_template_child(widget_class, TlCallBar, only_label);
    gtk_widget_class_bind_template_callback(widget_class, on_lines);
    gtk_widget_class_bind_template_callback(widget_class, on_control);
    gtk_widget_class_bind_template_callback(widget_class, on_jump);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, leave_search);
    gtk_widget_class_bind_template_callback(widget_class, stop_search);
}

static void tl_call_bar_init(TlCallBar *self)
{
    self->event_names = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    tl_menu_button_hide_tooltip_when_open(self->symbols);
}

TlCallBar *tl_call_bar_new(TlSession *session)
{
    return g_object_new(TL_TYPE_CALL_BAR, "session", session, NULL);
}
