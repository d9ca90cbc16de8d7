/* The header bar: the trace's name, the progress of its load, and the menus. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

GtkWidget *tl_header_new(TlSession *session);
