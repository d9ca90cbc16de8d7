/* The callers and the callees of one function, in two small tables.
 *
 * Signal: activated (const TlRow *row). The row has the key of the function table. */
#pragma once

#include "calls/profile.h"

#include <gtk/gtk.h>

#define TL_TYPE_NEIGHBOURS (tl_neighbours_get_type())
G_DECLARE_FINAL_TYPE(TlNeighbours, tl_neighbours, TL, NEIGHBOURS, GtkBox)

/* With no @function, the tables are empty. */
void tl_neighbours_show(TlNeighbours *self, const TlProfile *profile, const TlCallTotals *function);
