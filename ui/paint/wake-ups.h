/* Arrows from waker to wakee: the selected thread's, or all when zoomed in. */
#pragma once

#include "paint/scene.h"
#include "store/log.h"

void tl_draw_wake_ups(cairo_t *cr, const TlScene *scene, TlLogReader *log);
