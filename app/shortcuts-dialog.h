/* The list of keys and pointer gestures. */
#pragma once

#include <adwaita.h>

#define TL_TYPE_SHORTCUTS_DIALOG (tl_shortcuts_dialog_get_type())
G_DECLARE_FINAL_TYPE(TlShortcutsDialog, tl_shortcuts_dialog, TL, SHORTCUTS_DIALOG, AdwWindow)

TlShortcutsDialog *tl_shortcuts_dialog_new(GtkWindow *parent);
