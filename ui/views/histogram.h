/* A picture of a table of the histogram report.
 *
 * Signal: bar-activated (const TlRow *row), on a click. The row is the bar's longest delay. */
#pragma once

#include "report/table.h"

#include <gtk/gtk.h>

#define TL_TYPE_HISTOGRAM (tl_histogram_get_type())
G_DECLARE_FINAL_TYPE(TlHistogram, tl_histogram, TL, HISTOGRAM, GtkDrawingArea)

/* Takes @table, which may be NULL. */
void tl_histogram_set_table(TlHistogram *self, TlTable *table);
const TlTable *tl_histogram_get_table(TlHistogram *self);
