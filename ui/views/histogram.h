/* A picture of a report that counts durations by their power of two.
 *
 * Signal: bar-activated (const TlRow *row), on a click. The row is the bar's longest case. */
#pragma once

#include "report/report.h"

#include <gtk/gtk.h>

#define TL_TYPE_HISTOGRAM (tl_histogram_get_type())
G_DECLARE_FINAL_TYPE(TlHistogram, tl_histogram, TL, HISTOGRAM, GtkDrawingArea)

/* Runs the report of that name on a worker, and then shows it. Takes @query. @subject says what is
 * counted, and may be NULL. */
void tl_histogram_count(TlHistogram *self, const char *report, const TlTrace *trace, TlQuery query,
                        const char *subject);
void tl_histogram_clear(TlHistogram *self);
const TlTable *tl_histogram_get_table(TlHistogram *self);
