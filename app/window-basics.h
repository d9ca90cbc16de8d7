/* What every window of the application has: its keys, and the actions that need no document. */
#pragma once

#include <gtk/gtk.h>

void tl_window_add_basics(GtkApplicationWindow *window);
/* Call it in dispose(). An action that shows a pane holds that pane, and GTK makes each widget hold
 * its actions. */
void tl_window_drop_actions(GtkApplicationWindow *window);
