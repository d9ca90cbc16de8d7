/* The base of every widget that shows a session: the tabs, the bars and the inspector.
 *
 * Property: "session", given at construction. Templates are built before it is set, so a view
 * begins to follow the session in constructed(). To close a view, remove it from its parent: it is
 * then disconnected, and its dispose() cancels its jobs. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

#define TL_TYPE_VIEW (tl_view_get_type())
G_DECLARE_DERIVABLE_TYPE(TlView, tl_view, TL, VIEW, GtkBox)

struct _TlViewClass {
    GtkBoxClass parent_class;
};

TlSession *tl_view_get_session(gpointer view);
/* NULL until the first snapshot. */
TlTrace *tl_view_get_trace(gpointer view);
/* Calls @callback(@view, ...) on a signal of @source, until the view is disposed of. */
void tl_view_follow(gpointer view, gpointer source, const char *signal, GCallback callback);
/* Calls @callback(@view) each time that the view has come onto the screen. */
void tl_view_when_shown(gpointer view, GCallback callback);
