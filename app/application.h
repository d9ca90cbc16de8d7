/* The application: its style, and the actions that belong to no window. */
#pragma once

#include "window.h"

#define TL_TYPE_APPLICATION (tl_application_get_type())
G_DECLARE_FINAL_TYPE(TlApplication, tl_application, TL, APPLICATION, AdwApplication)

/* It opens no window by itself. Call tl_settings_init() first. */
TlApplication *tl_application_new(void);
/* Shows a window on @paths, or on the start page if that is NULL. Takes what @options holds, if
 * given. */
TlWindow *tl_application_open_window(TlApplication *self, const char *const *paths,
                                     TlOptions *options);
