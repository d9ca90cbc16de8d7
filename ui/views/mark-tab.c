/* The list of marks. */
#include "views/table-view.h"

#include "paint/html-report.h"
#include "views/dialogs.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

static void on_changed(TlTableView *view)
{
    const TlSession *session = view->session;
    tl_table_view_show(
        view,
        tl_session_get_trace(session)
            ? tl_marks_table_new(tl_session_get_trace(session), tl_marks_get_notes(session->marks))
            : NULL,
        NULL);
}

static void edit_mark(TlTableView *view, guint row)
{
    tl_ask_for_mark(view->session, view->tab.widget,
                    TL_AT(tl_marks_get_notes(view->session->marks)->marks, TlMark, row));
}

static void edit_selected(TlTableView *view)
{
    if (tl_table_view_cursor(view) >= 0)
        edit_mark(view, (guint)tl_table_view_cursor(view));
}

static void remove_selected(TlTableView *view)
{
    if (tl_table_view_cursor(view) < 0)
        return;
    TlMark mark =
        *TL_AT(tl_marks_get_notes(view->session->marks)->marks, TlMark, tl_table_view_cursor(view));
    mark.removed = TRUE;
    tl_marks_put(view->session->marks, &mark);
}

static gboolean on_key(TlTableView *view, guint key)
{
    if (key == GDK_KEY_Delete)
        remove_selected(view);
    return key == GDK_KEY_Delete;
}

TlTab *tl_mark_tab_new(TlSession *session, const TlTabKind *kind)
{
    TlTableView *view = tl_table_view_new(session, kind->id, _(kind->title));
    view->when_empty = _("Select an instant or a range, and press M to mark it.");
    view->activated = edit_mark;
    GtkWidget *edit = tl_icon_button_new("document-edit-symbolic", _("Edit the Mark"), NULL);
    GtkWidget *remove = tl_icon_button_new("user-trash-symbolic", _("Remove the Mark"), NULL);
    g_signal_connect_swapped(edit, "clicked", G_CALLBACK(edit_selected), view);
    g_signal_connect_swapped(remove, "clicked", G_CALLBACK(remove_selected), view);
    gtk_box_append(GTK_BOX(view->tab.tools),
                   tl_box_new(GTK_ORIENTATION_HORIZONTAL, 0, NULL,
                              tl_icon_button_new("list-add-symbolic", _("Add a Mark"), "win.mark"),
                              edit, remove, NULL));
    tl_widget_listen(GTK_WIDGET(view->tab.grid), gtk_event_controller_key_new(), "key-pressed",
                     G_CALLBACK(on_key), view);
    tl_widget_follow(view->tab.widget, session->document, "notify::trace", G_CALLBACK(on_changed),
                     view);
    tl_widget_follow(view->tab.widget, session->marks, "notify::notes", G_CALLBACK(on_changed),
                     view);
    return &view->tab;
}
