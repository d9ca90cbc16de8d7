/* The list of marks. */
#include "paint/html-report.h"
#include "views/dialogs.h"
#include "views/table-tab.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(TlMarkTab, tl_mark_tab, TL, MARK_TAB, TlTableTab)

struct _TlMarkTab {
    TlTableTab parent_instance;
};

G_DEFINE_FINAL_TYPE(TlMarkTab, tl_mark_tab, TL_TYPE_TABLE_TAB)

static const TlNotes *notes_of(gpointer tab)
{
    return tl_marks_get_notes(tl_view_get_session(tab)->marks);
}

static void list_marks(TlMarkTab *self)
{
    const TlTrace *trace = tl_view_get_trace(self);
    tl_table_view_show(tl_table_tab_get_view(self),
                       trace ? tl_marks_table_new(trace, notes_of(self)) : NULL, NULL);
    if (trace && notes_of(self)->marks->len)
        tl_tab_reveal(TL_TAB(self));
}

static void edit_mark(TlTableTab *tab, guint index)
{
    tl_ask_for_mark(tl_view_get_session(tab), GTK_WIDGET(tab),
                    TL_AT(notes_of(tab)->marks, TlMark, index));
}

static void edit_selected(TlMarkTab *self)
{
    int index = tl_table_view_cursor(tl_table_tab_get_view(self));
    if (index >= 0)
        edit_mark(TL_TABLE_TAB(self), (guint)index);
}

static void remove_selected(TlMarkTab *self)
{
    int index = tl_table_view_cursor(tl_table_tab_get_view(self));
    if (index < 0)
        return;
    TlMark mark = *TL_AT(notes_of(self)->marks, TlMark, index);
    mark.removed = TRUE;
    tl_marks_put(tl_view_get_session(self)->marks, &mark);
}

static gboolean on_key(TlMarkTab *self, guint key)
{
    if (key == GDK_KEY_Delete)
        remove_selected(self);
    return key == GDK_KEY_Delete;
}

static void constructed(GObject *object)
{
    TlMarkTab *self = TL_MARK_TAB(object);
    TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_mark_tab_parent_class)->constructed(object);
    tl_view_follow(self, session->document, "replaced", G_CALLBACK(list_marks));
    tl_view_follow(self, session->marks, "notify::notes", G_CALLBACK(list_marks));
    list_marks(self);
}

static void tl_mark_tab_class_init(TlMarkTabClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->constructed = constructed;
    TL_TAB_CLASS(class)->id = "marks";
    TL_TAB_CLASS(class)->has_content = tl_tab_waits_to_be_revealed;
    TL_TAB_CLASS(class)->title = N_("Marks");
    TL_TABLE_TAB_CLASS(class)->row_activated = edit_mark;

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("mark-tab"));
    gtk_widget_class_bind_template_callback(widget_class, edit_selected);
    gtk_widget_class_bind_template_callback(widget_class, remove_selected);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
}

static void tl_mark_tab_init(TlMarkTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
