/* The part of a document that is in view, and the history of earlier views.
 *
 * Properties: "range", "can-go-back", "can-go-forward".
 *
 * Signals:
 *   moved ()   the range changed, and not because the trace grew or went */
#pragma once

#include "session/document.h"

enum { TL_MIN_VISIBLE_NS = 10 };

#define TL_TYPE_VIEWPORT (tl_viewport_get_type())
G_DECLARE_FINAL_TYPE(TlViewport, tl_viewport, TL, VIEWPORT, GObject)

TlViewport *tl_viewport_new(TlDocument *document);

TlRange tl_viewport_get_range(TlViewport *self);
/* Lets the view go beyond the trace, as far as @room; or with an empty one, no longer. */
void tl_viewport_set_extra_room(TlViewport *self, TlRange room);
void tl_viewport_show_all(TlViewport *self);
/* Both keep the range within the trace and that room. Quick successive slides are one step of the
 * history. */
void tl_viewport_show(TlViewport *self, TlRange range);
void tl_viewport_slide(TlViewport *self, TlRange range);
/* Goes back (-1) or forward (1) through earlier views. */
void tl_viewport_travel(TlViewport *self, int direction);
gboolean tl_viewport_can_travel(TlViewport *self, int direction);

/* Where the pointer is over the time axis, from 0 to 1; negative when it is elsewhere. */
double tl_viewport_get_pointer(TlViewport *self);
void tl_viewport_set_pointer(TlViewport *self, double pointer);
