#include "views/side-pane.h"

#include "views/finding-list.h"
#include "views/inspector.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { FINDINGS, INSPECTOR };

struct _TlSidePane {
    TlView parent_instance;
    GtkNotebook *notebook;
    GtkWidget *findings_title, *badge;
    TlFindingList *findings;
    gboolean user_has_selected;
};

static guint evidence_wanted_signal;

G_DEFINE_FINAL_TYPE(TlSidePane, tl_side_pane, TL_TYPE_VIEW)

void tl_side_pane_show_findings(TlSidePane *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    gtk_notebook_set_current_page(self->notebook, FINDINGS);
    gtk_widget_grab_focus(GTK_WIDGET(self->findings));
}

static gboolean has_selection(TlSidePane *self)
{
    TlSelection *selection = tl_view_get_session(self)->selection;
    TlFocus focus = tl_selection_get_focus(selection);
    return focus.thread || focus.lane >= 0 || focus.row_class || focus.event != TL_NO_EVENT ||
           tl_range_length(tl_selection_get_range(selection)) > 0;
}

static void on_count_changed(TlSidePane *self)
{
    guint count = tl_finding_list_get_count(self->findings);
    g_autofree char *text = g_strdup_printf("%u", count);
    g_object_set(self->badge, "label", text, "visible", count > 0, NULL);
    if (count > 0 && !self->user_has_selected)
        gtk_notebook_set_current_page(self->notebook, FINDINGS);
}

/* What a finding selects leaves the list in view, so that the next one is a click away. */
static void on_selection_changed(TlSidePane *self)
{
    GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
    GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
    self->user_has_selected = has_selection(self);
    if (self->user_has_selected &&
        !(focus && gtk_widget_is_ancestor(focus, GTK_WIDGET(self->findings))))
        gtk_notebook_set_current_page(self->notebook, INSPECTOR);
}

/* The selection that a trace was last closed with does not hide its findings. */
static void on_view_restored(TlSidePane *self)
{
    self->user_has_selected = FALSE;
    on_count_changed(self);
}

static void pass_on_evidence(TlSidePane *self, gpointer evidence)
{
    g_signal_emit(self, evidence_wanted_signal, 0, evidence);
    tl_side_pane_show_findings(self);
}

static void constructed(GObject *object)
{
    TlSidePane *self = TL_SIDE_PANE(object);
    TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_side_pane_parent_class)->constructed(object);
    self->findings = tl_finding_list_new(session);
    /* The first page to be added is the current one. */
    gtk_notebook_append_page(self->notebook, tl_inspector_new(session),
                             gtk_label_new(_("Inspector")));
    gtk_notebook_prepend_page(self->notebook, GTK_WIDGET(self->findings), self->findings_title);
    tl_view_follow(self, self->findings, "notify::count", G_CALLBACK(on_count_changed));
    tl_view_follow(self, self->findings, "evidence-wanted", G_CALLBACK(pass_on_evidence));
    tl_view_follow(self, session->selection, "notify::focus", G_CALLBACK(on_selection_changed));
    tl_view_follow(self, session->selection, "notify::range", G_CALLBACK(on_selection_changed));
    tl_view_follow(self, session->marks, "view-found", G_CALLBACK(on_view_restored));
}

static void tl_side_pane_class_init(TlSidePaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->constructed = constructed;
    evidence_wanted_signal = tl_signal_new(class, "evidence-wanted", G_TYPE_POINTER);
    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("side-pane"));
    gtk_widget_class_bind_template_child(widget_class, TlSidePane, notebook);
    gtk_widget_class_bind_template_child(widget_class, TlSidePane, findings_title);
    gtk_widget_class_bind_template_child(widget_class, TlSidePane, badge);
}

static void tl_side_pane_init(TlSidePane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tl_side_pane_new(TlSession *session)
{
    return g_object_new(TL_TYPE_SIDE_PANE, "session", session, NULL);
}
