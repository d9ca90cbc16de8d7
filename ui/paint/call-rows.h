/* The flame chart under a thread's row: a row for each depth of its stack. */
#pragma once

#include "calls/chart.h"
#include "paint/scene.h"

void tl_draw_call_row(cairo_t *cr, const TlScene *scene, guint index);
/* The call at @time on a row of any kind, or NULL. */
const TlCallSpan *tl_call_row_at(const TlRows *rows, guint index, gint64 time);
const TlFunction *tl_call_row_function(const TlRows *rows, const TlCallSpan *call);
