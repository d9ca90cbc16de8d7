/* The symbols for a thread's fork, execs and exit. */
#pragma once

#include "paint/scene.h"

typedef enum { TL_LIFE_FORK, TL_LIFE_EXEC, TL_LIFE_EXIT } TlLifeSymbol;

/* In logical pixels, on each side of a symbol's instant. */
enum { TL_LIFE_SYMBOL_REACH = 5 };

typedef struct {
    TlLifeSymbol symbol;
    gint64 time;
} TlLifeEvent;

/* The TlLifeEvent of @thread that are in view. */
GArray *tl_life_events_in_view(const TlScene *scene, guint32 thread);
void tl_draw_life_symbol(cairo_t *cr, const TlPalette *palette, TlLifeSymbol symbol, double x,
                         double y);
/* On the threads' rows that are in view. */
void tl_draw_lives(cairo_t *cr, const TlScene *scene);
