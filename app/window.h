/* A window: a header bar over a document's view. The header, the title and the actions follow
 * whichever view is set.
 *
 * Properties: "view". */
#pragma once

#include "document-view.h"

#include <adwaita.h>

#define TL_TYPE_WINDOW (tl_window_get_type())
G_DECLARE_FINAL_TYPE(TlWindow, tl_window, TL, WINDOW, AdwApplicationWindow)

TlWindow *tl_window_new(GtkApplication *application, TlDocumentView *view);

TlDocumentView *tl_window_get_view(TlWindow *self);
/* The window releases its former view, and leaves that view's document open. */
void tl_window_set_view(TlWindow *self, TlDocumentView *view);
