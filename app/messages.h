/* Shows a session's messages: passing ones as toasts, and warnings in a bar until dismissed. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

/* Returns the bar. @toasts is from tl_toasts_new(). */
GtkWidget *tl_messages_new(TlSession *session, GtkWidget *toasts);
