/* Single events on their rows: all when zoomed in or when the trace has no states, and the filter's
 * hits. */
#pragma once

#include "paint/scene.h"
#include "store/log.h"

void tl_draw_ticks(cairo_t *cr, const TlScene *scene, TlLogReader *log);
/* Exact up to @limit. Above it, the result may be any larger number, which saves reading. */
guint64 tl_count_events_in_view(const TlScene *scene, TlLogReader *log, guint64 limit);
