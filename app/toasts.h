/* Passing messages over the bottom of a window.
 *
 * Not AdwToastOverlay: that of libadwaita 1.2 frees a toast that is dismissed while it slides in,
 * and goes on animating it. */
#pragma once

#include <gtk/gtk.h>

/* Returns a widget that shows @content, with the toasts over it. */
GtkWidget *tl_toasts_new(GtkWidget *content);
/* Shows @text for a few seconds. It replaces the last message: a queue would report keys that were
 * pressed long ago. */
void tl_toasts_tell(GtkWidget *toasts, const char *text);
/* Shows @text and @button above the messages, until the result is given to tl_toast_remove(). */
GtkWidget *tl_toasts_add(GtkWidget *toasts, const char *text, GtkWidget *button);
void tl_toast_remove(GtkWidget *toast);
