#include "io/depth.h"

#include "base/limits.h"

void tl_depth_meter_clear(TlDepthMeter *meter)
{
    g_free(meter->ends.items);
}

guint tl_depth_meter_add(TlDepthMeter *meter, TlRange when)
{
    while (meter->ends.length > 0 && meter->ends.items[0].time <= (guint64)when.begin + TL_MAX_TIME)
        tl_heap_pop(&meter->ends);
    if (meter->ends.length == meter->room) {
        meter->room = 2 * meter->room + 16;
        meter->ends.items = g_renew(TlHeapItem, meter->ends.items, meter->room);
    }
    tl_heap_push(&meter->ends, (TlHeapItem){.time = (guint64)when.end + TL_MAX_TIME});
    return meter->ends.length;
}
