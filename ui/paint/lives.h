/* The symbols for a thread's fork, execs and exit. */
#pragma once

#include "paint/scene.h"

typedef enum { TL_LIFE_FORK, TL_LIFE_EXEC, TL_LIFE_EXIT } TlLifeSymbol;

void tl_draw_life_symbol(cairo_t *cr, const TlPalette *palette, TlLifeSymbol symbol, double x,
                         double y);
/* On the threads' rows that are in view. */
void tl_draw_lives(cairo_t *cr, const TlScene *scene);
