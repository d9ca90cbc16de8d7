/* What is framed on the threads' own rows: critical sections, and the steps of a wait chain. */
#pragma once

#include "paint/scene.h"

#define TL_BAND_OPACITY 0.15

/* From arrays of TlSection and of TlWaitStep, in order of time. */
TlShared *tl_bands_of_sections(const GArray *sections);
/* The row of @subject, the thread that waited, also names whom it waited for. */
TlShared *tl_bands_of_chain(guint32 subject, const GArray *steps);

/* The scene's sections and chain. */
void tl_draw_bands(cairo_t *cr, const TlScene *scene);
