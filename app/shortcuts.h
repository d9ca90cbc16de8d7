/* The window that lists the keys. */
#pragma once

#include "commands.h"

/* Also lists what the pointer does. */
void tl_shortcuts_show(GtkWindow *parent, const TlCommand *commands, guint n_commands);
