#include "paint/stack.h"

#include <string.h>

enum { CHUNK = 16 };

static inline void fill_chunk(guint32 *pixels, TlColor color)
{
    typedef guint32 Four __attribute__((vector_size(16)));
    Four four = {color, color, color, color};
#pragma GCC unroll 4
    for (guint i = 0; i < CHUNK; i += 4)
        memcpy(pixels + i, &four, sizeof four);
}

void tl_fill_pixels(guint32 *pixels, gsize count, TlColor color)
{
    gsize x = 0;
    for (; x + CHUNK <= count; x += CHUNK)
        fill_chunk(pixels + x, color);
    for (; x < count; x++)
        pixels[x] = color;
}

/* May write up to CHUNK pixels more, so that short layers take no branch on their height. */
static inline void spill_pixels(guint32 *pixels, int count, TlColor color)
{
    fill_chunk(pixels, color);
    for (int y = CHUNK; y < count; y += CHUNK)
        fill_chunk(pixels + y, color);
}

/* Returns their height. */
static int fit_layers(TlLayer *layers, guint n_layers, int room)
{
    int total = 0;
    for (guint i = 0; i < n_layers; i++)
        total += layers[i].pixels;
    for (; total > room; total--) {
        guint tallest = 0;
        for (guint i = 1; i < n_layers; i++)
            tallest = layers[i].pixels > layers[tallest].pixels ? i : tallest;
        layers[tallest].pixels--;
    }
    return total;
}

static void hatch_line(const TlBar *bar, guint32 *line, guint from, guint to, guint depth,
                       TlColor color)
{
    for (guint x = from; x < to; x++)
        if ((x + depth) / (guint)bar->scale % 5 == 0)
            line[x] = color & ~TL_HATCHED;
}

TlColor *tl_stack_scratch_new(int height)
{
    return g_new(TlColor, height + CHUNK);
}

void tl_stack_paint(const TlBar *bar, TlLayer *layers, guint n_layers, guint from, guint to)
{
    int length = fit_layers(layers, n_layers, bar->height);
    int above = bar->on_floor ? bar->height - length : (bar->height - length) / 2;
    TlColor *restrict colors = bar->scratch;
    TlColor all_bits = 0;
    spill_pixels(colors, above, bar->background);
    int y = above;
    for (guint i = 0; i < n_layers; y += layers[i++].pixels) {
        spill_pixels(colors + y, layers[i].pixels, layers[i].color);
        all_bits |= layers[i].color;
    }
    spill_pixels(colors + y, bar->height - y, bar->background);

    gsize stride = bar->stride;
    int first = MAX(0, -bar->top), end = MIN(bar->height, bar->image_height - bar->top);
    if (to - from == 1 && !(all_bits & TL_HATCHED)) {
        guint32 *pixel = bar->origin + (gsize)(bar->top + first) * stride + from;
        for (y = first; y < end; y++, pixel += stride)
            *pixel = colors[y];
        return;
    }
    for (y = MAX(first, above); y < MIN(end, above + length); y++) {
        guint32 *line = bar->origin + (gsize)(bar->top + y) * stride;
        if (colors[y] & TL_HATCHED)
            hatch_line(bar, line, from, to, (guint)(y - above), colors[y]);
        else
            tl_fill_pixels(line + from, to - from, colors[y]);
    }
}
