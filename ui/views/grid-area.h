/* The part of a grid between its scroll bars, as the eye and a screen reader find it.
 *
 * In GTK 4.8 only widgets are accessible. So the area has an undrawn widget for the header, for
 * each row in view and for each of their cells, and the keyboard focus is on the selected row's.
 * They are updated once the grid has come to rest, so scrolling does not pay for them. */
#pragma once

#include "views/grid-layout.h"

#include <gtk/gtk.h>

#define TL_TYPE_GRID_AREA (tl_grid_area_get_type())
G_DECLARE_FINAL_TYPE(TlGridArea, tl_grid_area, TL, GRID_AREA, GtkDrawingArea)

/* Shows a copy of @layout. Its page must stay valid until the next call. */
void tl_grid_area_show(TlGridArea *self, const TlGridLayout *layout);
