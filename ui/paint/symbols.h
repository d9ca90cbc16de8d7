/* What is drawn over the bars of a pane, in the pane's coordinates. */
#pragma once

#include "paint/scene.h"
#include "store/log.h"

typedef enum { TL_LIFE_FORK, TL_LIFE_EXEC, TL_LIFE_EXIT } TlLifeSymbol;

void tl_draw_life_symbol(cairo_t *cr, const TlPalette *palette, TlLifeSymbol symbol, double x,
                         double y);
/* The forks, execs and exits of the threads in view. */
void tl_draw_lives(cairo_t *cr, const TlScene *scene);
/* From waker to wakee: the selected thread's, or all when zoomed in. */
void tl_draw_wake_ups(cairo_t *cr, const TlScene *scene, TlLogReader *log);
/* Single events when zoomed in or when the trace has no states, and the filter's hits. */
void tl_draw_ticks(cairo_t *cr, const TlScene *scene, TlLogReader *log);
/* The stretches in which events were lost. */
void tl_draw_loss(cairo_t *cr, const TlScene *scene);

static inline gboolean tl_finding_is_loss_in(const TlFinding *finding, TlRange range)
{
    return tl_finding_info(finding->kind)->hides_events && finding->when.begin != TL_UNKNOWN &&
           finding->when.begin < range.end && finding->when.end >= range.begin;
}

/* Exact up to @limit; past it, perhaps only some larger number, for which nothing is read. */
guint64 tl_count_events_in_view(const TlScene *scene, TlLogReader *log, guint64 limit);
