/* The entries that name a critical section. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

/* @next gets the keyboard once a section is named. */
GtkWidget *tl_section_bar_new(TlSession *session, GtkWidget *next);
