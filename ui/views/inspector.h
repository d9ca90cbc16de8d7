/* The side panel that explains the selection. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

GtkWidget *tl_inspector_new(TlSession *session);
