/* The window that lists the keys. */
#pragma once

#include "commands.h"

/* The first command must begin a group. */
void tl_shortcuts_show(GtkWindow *parent, const TlCommand *commands, guint n_commands);
