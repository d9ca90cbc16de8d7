/* The colours and names of states. The hues are Okabe and Ito's, which colour-blind people can
 * tell apart; waiting states also differ in height. */
#pragma once

#include "store/track.h"

#include <cairo.h>

typedef guint32 TlColor; /* 0xRRGGBB */

typedef struct {
    TlColor background, stripe, text, dim_text, line;
    TlColor accent, hit, mark, loss;
    TlColor section, chain, packet, involved;
    TlColor irq, softirq, busy;
    TlColor states[TL_STATE_COUNT]; /* by TlThreadState */
} TlPalette;

const TlPalette *tl_palette(gboolean dark);

/* One of a few distinct colours, for a CPU or a thread. They are pale, since strong ones are
 * states. */
enum { TL_SERIES_COLORS = 8 };
TlColor tl_series_color(guint index);
/* From @from at 0 to @to at 1. */
TlColor tl_color_mix(TlColor from, TlColor to, double amount);
/* Black or white, whichever reads better on @color. */
TlColor tl_color_contrast(TlColor color);
void tl_set_color(cairo_t *cr, TlColor color, double alpha);
void tl_fill(cairo_t *cr, TlColor color, double alpha, double x, double y, double width,
             double height);

/* The height of a thread's state as a part of a full bar. */
static inline double tl_state_height(guint state)
{
    static const double heights[TL_STATE_COUNT] = {0.375, 1,    1,     1,    1,
                                                   0.25,  0.25, 0.125, 0.25, 0.125};
    return heights[state < TL_STATE_COUNT ? state : 0];
}

/* Translated. */
const char *tl_thread_state_title(guint state);
const char *tl_cpu_state_name(guint state);
