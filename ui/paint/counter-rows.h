/* The rows of counters: beside their CPU, under their process, or else among the pinned rows. A
 * row's item is its counter's id. */
#pragma once

#include "paint/counter-overlay.h"
#include "paint/rows.h"

void tl_add_counter_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);

/* Selects the row of @counter at @time. */
TlFocus tl_focus_on_counter(const TlTrace *trace, const TlCounterInfo *counter, gint64 time);
gboolean tl_focus_is_on_counter(TlFocus focus);
