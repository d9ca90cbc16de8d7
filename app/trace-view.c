#include "trace-view.h"

#include "calls/profile.h"
#include "settings.h"
#include "views/change-tab.h"
#include "views/side-pane.h"

#define USUAL_TABS_PART 0.34
#define PROFILE_TABS_PART 0.55

struct _TlTraceView {
    GtkBox parent_instance;
    TlSession *session;
    TlTimeline *timeline;
    TlTabs *tabs;
    TlSearchBar *search_bar;
    GtkWidget *side_pane, *tabs_paned, *side_paned;
    int tabs_height, side_width; /* as remembered; a height of 0 goes by the window's */
    int tabs_height_placed;
    guint placing; /* the tick callback that moves the dividers, or 0 */
};

G_DEFINE_FINAL_TYPE(TlTraceView, tl_trace_view, GTK_TYPE_BOX)

enum { PROP_SESSION = 1 };

TlSession *tl_trace_view_get_session(TlTraceView *self)
{
    return self->session;
}

TlTimeline *tl_trace_view_get_timeline(TlTraceView *self)
{
    return self->timeline;
}

TlTabs *tl_trace_view_get_tabs(TlTraceView *self)
{
    return self->tabs;
}

TlSearchBar *tl_trace_view_get_search_bar(TlTraceView *self)
{
    return self->search_bar;
}

GtkWidget *tl_trace_view_get_side_pane(TlTraceView *self)
{
    return self->side_pane;
}

gboolean tl_trace_view_is_laid_out(TlTraceView *self)
{
    return !self->placing;
}

static int paned_length(GtkWidget *paned)
{
    return gtk_widget_get_size(paned, gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)));
}

/* Its tables say more than its timeline. */
static gboolean is_profile(TlTraceView *self)
{
    const TlTrace *trace = tl_session_get_trace(self->session);
    return tl_document_is_complete(self->session->document) && !tl_trace_has_states(trace) &&
           trace->roles & TL_ROLE_BIT(TL_ROLE_SAMPLE);
}

/* A paned's position counts from its start, so the end child's size needs the whole to be known. */
static gboolean place_dividers(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    TlTraceView *self = data;
    int width = paned_length(self->side_paned), height = paned_length(self->tabs_paned);
    if (width <= 0 || height <= 0)
        return G_SOURCE_CONTINUE;
    /* Of the window, so that a bar that opens above does not move the tabs. */
    int whole = gtk_widget_get_height(GTK_WIDGET(gtk_widget_get_root(widget)));
    double part = is_profile(self) ? PROFILE_TABS_PART : USUAL_TABS_PART;
    self->tabs_height_placed = self->tabs_height ?: (int)(whole * part);
    gtk_paned_set_position(GTK_PANED(self->side_paned), width - self->side_width);
    gtk_paned_set_position(GTK_PANED(self->tabs_paned), height - self->tabs_height_placed);
    self->placing = 0;
    return G_SOURCE_REMOVE;
}

static void remember_end_size(GtkWidget *paned, int *size)
{
    if (gtk_widget_get_mapped(gtk_paned_get_end_child(GTK_PANED(paned))))
        *size = paned_length(paned) - gtk_paned_get_position(GTK_PANED(paned));
}

void tl_trace_view_remember_dividers(TlTraceView *self)
{
    if (self->placing)
        return;
    remember_end_size(self->side_paned, &self->side_width);
    /* Until the user moves it, the divider goes by the window's height. */
    int shown = self->tabs_height_placed;
    remember_end_size(self->tabs_paned, &shown);
    if (shown != self->tabs_height_placed)
        self->tabs_height = self->tabs_height_placed = shown;
}

static void restore_dividers(TlTraceView *self)
{
    if (!self->placing)
        self->placing = gtk_widget_add_tick_callback(self->side_paned, place_dividers, self, NULL);
}

/* Gives the tabs their share, unless the user has set their height. */
static void fit_tabs(TlTraceView *self)
{
    tl_trace_view_remember_dividers(self);
    if (!self->tabs_height)
        restore_dividers(self);
}

static void restore_layout(TlTraceView *self)
{
    g_autoptr(GSettings) settings = tl_settings_new();
    self->side_width = g_settings_get_int(settings, "inspector-width");
    self->tabs_height = g_settings_get_int(settings, "tables-height");
    gtk_widget_set_visible(self->side_pane, g_settings_get_boolean(settings, "inspector-shown"));
    gtk_widget_set_visible(GTK_WIDGET(self->tabs),
                           g_settings_get_boolean(settings, "tables-shown"));
}

void tl_trace_view_save_layout(TlTraceView *self, GSettings *settings)
{
    tl_trace_view_remember_dividers(self);
    tl_settings_set_size(settings, "inspector-width", self->side_width);
    tl_settings_set_size(settings, "tables-height", self->tabs_height);
    g_settings_set_boolean(settings, "inspector-shown", gtk_widget_get_visible(self->side_pane));
    g_settings_set_boolean(settings, "tables-shown",
                           gtk_widget_get_visible(GTK_WIDGET(self->tabs)));
}

/* Goes to the table that has most to say of a trace that has just loaded. */
static void choose_first_table(TlTraceView *self)
{
    if (!tl_document_is_complete(self->session->document) ||
        TL_IS_CHANGE_TAB(tl_tabs_get_current(self->tabs)))
        return;
    const TlTrace *trace = tl_session_get_trace(self->session);
    fit_tabs(self);
    if (trace->threads->len <= TL_FIRST_TASK)
        tl_tabs_choose_report(self->tabs, "event-types");
    if (tl_critical_section_is_named(self->session->section))
        tl_tabs_set_current(self->tabs, tl_tabs_choose_report(self->tabs, "overlaps"));
    else if (!tl_trace_has_states(trace) && tl_has_calls(trace))
        tl_tabs_set_current(self->tabs, tl_tabs_find(self->tabs, "calls"));
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(
        tl_timeline_get_rows(TL_TRACE_VIEW(widget)->timeline, TL_PANE_THREADS));
}

static void constructed(GObject *object)
{
    TlTraceView *self = TL_TRACE_VIEW(object);
    G_OBJECT_CLASS(tl_trace_view_parent_class)->constructed(object);
    self->timeline = tl_timeline_new(self->session);
    self->tabs = tl_tabs_new(self->session);
    self->side_pane = tl_side_pane_new(self->session);
    self->search_bar = tl_search_bar_new(self->session);
    GtkWidget *tabs = GTK_WIDGET(self->tabs);
    gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(self->search_bar));
    gtk_paned_set_start_child(GTK_PANED(self->side_paned), GTK_WIDGET(self->timeline));
    gtk_paned_set_end_child(GTK_PANED(self->tabs_paned), tabs);
    gtk_paned_set_end_child(GTK_PANED(self->side_paned), self->side_pane);
    restore_layout(self);
    g_signal_connect_object(tabs, "map", G_CALLBACK(restore_dividers), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->tabs_paned, "notify::max-position", G_CALLBACK(fit_tabs), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->side_pane, "evidence-wanted", G_CALLBACK(tl_tabs_show_evidence),
                            tabs, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->search_bar, "done", G_CALLBACK(gtk_widget_grab_focus), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->side_pane, "map", G_CALLBACK(restore_dividers), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->session->document, "notify::trace",
                            G_CALLBACK(choose_first_table), self, G_CONNECT_SWAPPED);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    if (id == PROP_SESSION)
        g_value_set_object(value, TL_TRACE_VIEW(object)->session);
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
    if (id == PROP_SESSION)
        TL_TRACE_VIEW(object)->session = g_value_dup_object(value);
    else
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
}

static void finalize(GObject *object)
{
    g_object_unref(TL_TRACE_VIEW(object)->session);
    G_OBJECT_CLASS(tl_trace_view_parent_class)->finalize(object);
}

static void tl_trace_view_class_init(TlTraceViewClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->finalize = finalize;
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    widget_class->grab_focus = grab_focus;
    g_object_class_install_property(
        object_class, PROP_SESSION,
        g_param_spec_object("session", NULL, NULL, TL_TYPE_SESSION, TL_PARAM_CONSTRUCT_ONLY));
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/app/trace-view.ui");
    gtk_widget_class_bind_template_child(widget_class, TlTraceView, tabs_paned);
    gtk_widget_class_bind_template_child(widget_class, TlTraceView, side_paned);
}

static void tl_trace_view_init(TlTraceView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TlTraceView *tl_trace_view_new(TlSession *session)
{
    return g_object_new(TL_TYPE_TRACE_VIEW, "session", session, NULL);
}
