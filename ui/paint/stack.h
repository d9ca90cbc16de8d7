/* Paints a pixel column of a bar as a stack of colours. A dense timeline has a hundred thousand
 * of them, all different. */
#pragma once

#include "paint/palette.h"

/* Above a colour's 24 bits: only diagonal lines of it are drawn. */
#define TL_HATCHED 0x1000000U

/* A row's bar in an image, in device pixels. */
typedef struct {
    guint32 *origin; /* the image's pixel at the left of the axis, in line 0 */
    gsize stride;    /* in pixels */
    int image_height;
    int top, height; /* may reach outside the image */
    int scale;
    gboolean on_floor; /* a CPU's load rises from the floor; a thread's swells around the middle */
    TlColor background;
    TlColor *scratch; /* from tl_stack_scratch_new() */
} TlBar;

typedef struct {
    TlColor color;
    int pixels;
} TlLayer;

/* A layer of @part of the bar's height, which keeps @least logical pixels however rare it is. */
static inline TlLayer tl_layer(const TlBar *bar, TlColor color, float part, int least)
{
    int wanted = (int)(part * (float)bar->height + 0.5F);
    return (TlLayer){color, MAX(wanted, least * bar->scale)};
}

/* Working memory for bars of up to @height device pixels. */
TlColor *tl_stack_scratch_new(int height);
/* Paints the columns from @from up to @to alike, on the background. The first layer is the top
 * one. If they do not fit, the tallest give way. */
void tl_stack_paint(const TlBar *bar, TlLayer *layers, guint n_layers, guint from, guint to);
void tl_fill_pixels(guint32 *pixels, gsize count, TlColor color);
