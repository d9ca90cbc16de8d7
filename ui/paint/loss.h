/* The stretches in which events were lost. */
#pragma once

#include "paint/scene.h"

/* On the CPUs' rows. */
void tl_draw_loss(cairo_t *cr, const TlScene *scene);

static inline gboolean tl_finding_is_loss_in(const TlFinding *finding, TlRange range)
{
    return tl_finding_info(finding->kind)->hides_events && finding->when.begin != TL_UNKNOWN &&
           finding->when.begin < range.end && finding->when.end >= range.begin;
}
