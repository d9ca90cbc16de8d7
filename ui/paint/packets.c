#include "paint/packets.h"

#include "io/packets.h"
#include "paint/links.h"

#include <glib/gi18n.h>

typedef struct {
    TlOverlay overlay;
    TlPackets *packets;
} PacketOverlay;

static void clear_packets(TlOverlay *overlay)
{
    tl_analysis_unref(((PacketOverlay *)overlay)->packets);
}

static TlColor packet_color(const TlPalette *palette)
{
    return palette->packet;
}

static void draw_packets(const TlOverlay *overlay, cairo_t *cr, const TlScene *scene)
{
    if (!scene->arrows)
        return;
    const TlRows *rows = scene->rows;
    g_autoptr(GArray) ways =
        tl_links_in_view(scene, ((const PacketOverlay *)overlay)->packets->ways);
    tl_set_color(cr, packet_color(scene->palette), 0.9);
    TL_FOREACH (TlSpan, way, ways) {
        tl_draw_link(cr, scene, way->when, tl_rows_find_lane(rows, way->subject),
                     tl_rows_find_lane(rows, way->extra));
        if (way->thread && way->detail)
            tl_draw_link(cr, scene, way->when, tl_rows_find_thread(rows, way->thread),
                         tl_rows_find_thread(rows, way->detail));
    }
}

static const TlOverlayClass packets_class = {
    .size = sizeof(PacketOverlay),
    .clear = clear_packets,
    .draw = draw_packets,
    .title = N_("Packet"),
    .color = packet_color,
};

static TlOverlay *build(const TlOverlayRequest *request, GError **error)
{
    TlPackets *packets = tl_trace_has_packets(request->trace)
                             ? tl_packets_get(request->trace, request->cancellable, error)
                             : NULL;
    PacketOverlay *self = packets ? tl_overlay_new(&packets_class) : NULL;
    if (self)
        self->packets = packets;
    return (TlOverlay *)self;
}

const TlStandingOverlay tl_standing_packets = {.class = &packets_class, .build = build};
