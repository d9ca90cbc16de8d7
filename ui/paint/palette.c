#include "paint/palette.h"

#include <glib/gi18n.h>

static const TlPalette light = {
    .background = 0xffffff,
    .stripe = 0xf6f6f7,
    .text = 0x241f31,
    .dim_text = 0x6b6972,
    .line = 0xd8d7db,
    .accent = 0x1c71d8,
    .hit = 0xc4008f,
    .mark = 0x813d9c,
    .loss = 0xc01c28,
    .section = 0xa020f0,
    .chain = 0xd01020,
    .packet = 0x4b2ec4,
    .involved = 0xfdf0b8,
    .irq = 0xcc79a7,
    .softirq = 0x3d3846,
    .busy = 0x6f8f9b,
    .states = {0xb4b2b8, 0x009e73, 0x009e73, 0x0072b2, 0xcc79a7, 0xe69f00, 0xd9c700, 0xc3c2c7,
               0xd55e00, 0x5e5c64},
};

static const TlPalette dark = {
    .background = 0x1e1e1e,
    .stripe = 0x252526,
    .text = 0xeeeeec,
    .dim_text = 0xa3a2a6,
    .line = 0x414144,
    .accent = 0x78aeed,
    .hit = 0x00f0ff,
    .mark = 0xdc8add,
    .loss = 0xff7b63,
    .section = 0xdb8cff,
    .chain = 0xff6b6b,
    .packet = 0xb3a4ff,
    .involved = 0x4a4020,
    .irq = 0xcc79a7,
    .softirq = 0xdeddda,
    .busy = 0x6f8f9b,
    .states = {0x626166, 0x00a97b, 0x00a97b, 0x2b8fd0, 0xcc79a7, 0xe69f00, 0xf0e442, 0x56555a,
               0xe8701a, 0xb0afb4},
};

const TlPalette *tl_palette(gboolean is_dark)
{
    return is_dark ? &dark : &light;
}

TlColor tl_series_color(guint index)
{
    static const TlColor series[TL_SERIES_COLORS] = {0x9db4f2, 0xe8c08c, 0x92d8b4, 0xc9aef5,
                                                     0xf7a896, 0x84cfe3, 0xbdd67e, 0xb59a78};
    return series[index % TL_SERIES_COLORS];
}

TlColor tl_color_mix(TlColor from, TlColor to, double amount)
{
    TlColor mixed = 0;
    for (guint shift = 0; shift < 24; shift += 8) {
        double a = from >> shift & 0xff, b = to >> shift & 0xff;
        mixed |= (TlColor)(a + (b - a) * amount) << shift;
    }
    return mixed;
}

TlColor tl_color_contrast(TlColor color)
{
    guint luma = (color >> 16 & 0xff) * 299 + (color >> 8 & 0xff) * 587 + (color & 0xff) * 114;
    return luma > 140000 ? 0x000000 : 0xffffff;
}

void tl_set_color(cairo_t *cr, TlColor color, double alpha)
{
    cairo_set_source_rgba(cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                          (color & 0xff) / 255.0, alpha);
}

void tl_fill(cairo_t *cr, TlColor color, double alpha, double x, double y, double width,
             double height)
{
    tl_set_color(cr, color, alpha);
    cairo_rectangle(cr, x, y, width, height);
    cairo_fill(cr);
}

const char *tl_thread_state_title(guint state)
{
    static const char *const names[TL_STATE_COUNT] = {
        N_("Unknown"),   N_("Running"), N_("User"),     N_("System call"),     N_("Interrupted"),
        N_("Preempted"), N_("Woken"),   N_("Sleeping"), N_("Uninterruptible"), N_("Stopped")};
    return _(names[state % TL_STATE_COUNT]);
}

const char *tl_cpu_state_name(guint state)
{
    if (state >= TL_CPU_SOFTIRQ_UNKNOWN)
        return _("Softirq");
    if (state >= TL_CPU_IRQ_UNKNOWN)
        return _("Interrupt");
    return state == TL_CPU_BUSY ? _("Busy") : state == TL_CPU_IDLE ? _("Idle") : _("Unknown");
}
