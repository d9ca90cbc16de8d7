/* How a window is divided, and how that and its other choices are kept for the next one. */
#pragma once

#include "window.h"

/* Puts the window's timeline, tabs and inspector in resizable panes. */
GtkWidget *tl_layout_panes_new(TlWindow *window);
/* Call it before the panes are hidden, so that they come back as they were. */
void tl_layout_note_dividers(TlWindow *window);

void tl_layout_restore(TlWindow *window);
void tl_layout_save(TlWindow *window);
