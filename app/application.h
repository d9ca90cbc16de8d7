/* The application: its styles, and the actions that belong to no window. */
#pragma once

#include <gtk/gtk.h>

#define TL_APPLICATION_ID "org.threadline.Threadline"

/* It opens no window by itself. Call tl_settings_init() first. */
GtkApplication *tl_application_new(const char *data_folder);
/* The path of the sample trace. */
const char *tl_application_sample(void);
