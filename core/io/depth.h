/* Counts how many intervals are under way, as they come in order of beginning. */
#pragma once

#include "base/heap.h"
#include "base/time.h"

/* Start it as {0}. */
typedef struct {
    TlHeap ends; /* moved by TL_MAX_TIME, so that none is negative */
    gsize room;
} TlDepthMeter;

void tl_depth_meter_clear(TlDepthMeter *meter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlDepthMeter, tl_depth_meter_clear)

/* Returns the depth at its beginning, itself included. */
guint tl_depth_meter_add(TlDepthMeter *meter, TlRange when);
