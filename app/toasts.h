/* Passing messages over the bottom of a widget, which is the property "content".
 *
 * Not AdwToastOverlay: that of libadwaita 1.2 frees a toast that is dismissed while it slides in,
 * and goes on animating it. */
#pragma once

#include <adwaita.h>

#define TL_TYPE_TOASTS (tl_toasts_get_type())
G_DECLARE_FINAL_TYPE(TlToasts, tl_toasts, TL, TOASTS, AdwBin)

/* Shows @text for a few seconds. It replaces the last message: a queue would report keys that were
 * pressed long ago. */
void tl_toasts_tell(TlToasts *self, const char *text);
/* Shows @text and @button above the messages, until the result is given to tl_toast_remove(). */
GtkWidget *tl_toasts_add(TlToasts *self, const char *text, GtkWidget *button);
void tl_toast_remove(GtkWidget *toast);
