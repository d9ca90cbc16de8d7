/* The pointer on the time axis, the same in the ruler and the panes: zoom, pan and select. */
#pragma once

#include "timeline/canvas.h"

/* @click gets a press that did not become a drag, or the secondary button with @n_press 0. The
 * plain wheel and a vertical middle-drag move @rows; without them the wheel zooms. */
void tl_gestures_add(TlCanvas *canvas, GtkAdjustment *rows,
                     void (*click)(gpointer owner, double x, double y, int n_press),
                     gpointer owner);
