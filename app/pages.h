/* What a window shows while it has no trace. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

/* Ways to open one, the recent traces and the sample. */
GtkWidget *tl_start_page_new(TlSession *session);
GtkWidget *tl_loading_page_new(TlSession *session);
GtkWidget *tl_error_page_new(TlSession *session);
