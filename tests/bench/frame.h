/* One frame of the timeline as the window paints it, without a display. */
#pragma once

#include "paint/scene.h"

enum { FRAME_WIDTH = 1920 };

TlRows *active_threads(const TlTrace *trace, TlOverlays *overlays, TlRange range);
/* The ruler, the CPUs and threads down to the screen's bottom. @place, from 0 to 1, scrolls.
 * With @hits, the frame also marks those, and the first thread in view is selected. */
void paint_frame(const TlTrace *trace, TlOverlays *overlays, TlRange range, TlRows *threads,
                 double place, TlHits *hits);
/* The overview and a frame with rows of its own, as for a new snapshot. */
void paint_afresh(const TlTrace *trace, TlRange range);
