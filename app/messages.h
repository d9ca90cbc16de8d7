/* Shows a session's messages: passing ones as toasts, and warnings in a bar until dismissed. */
#pragma once

#include "session/session.h"

#include <adwaita.h>

/* Returns the bar. */
GtkWidget *tl_messages_new(TlSession *session, AdwToastOverlay *toasts);
