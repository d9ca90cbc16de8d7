/* The application: its styles, and the actions that belong to no window. */
#pragma once

#include <gtk/gtk.h>

#define TL_APPLICATION_ID "org.threadline.Threadline"

/* It opens no window by itself. */
GtkApplication *tl_application_new(void);
