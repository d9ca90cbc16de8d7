/* Builds what the timeline shows besides states. Each overlay is built on a worker, and appears
 * when it is ready. The document's trace must be complete.
 *
 * Properties: shown. */
#pragma once

#include "paint/bands.h"
#include "paint/call-rows.h"
#include "paint/lock-rows.h"
#include "session/analysis-monitor.h"
#include "session/critical-section.h"
#include "session/marks.h"
#include "session/row-settings.h"

#define TL_TYPE_OVERLAY_BUILDER (tl_overlay_builder_get_type())
G_DECLARE_FINAL_TYPE(TlOverlayBuilder, tl_overlay_builder, TL, OVERLAY_BUILDER, GObject)

TlOverlayBuilder *tl_overlay_builder_new(TlDocument *document, TlAnalysisMonitor *analyses,
                                         TlMarks *marks, TlRowSettings *rows,
                                         TlCriticalSection *section);

TlOverlays *tl_overlay_builder_get_shown(TlOverlayBuilder *self);
void tl_overlay_builder_show_locks(TlOverlayBuilder *self, TlLockChoice locks);
/* The mutex that either thread held longest during @when; no lock, if they held none. */
void tl_overlay_builder_show_held_lock(TlOverlayBuilder *self, guint32 thread, guint32 other,
                                       TlRange when);
void tl_overlay_builder_show_chain(TlOverlayBuilder *self, guint32 thread, TlRange range);
/* For one that takes no time to build. */
void tl_overlay_builder_show(TlOverlayBuilder *self, TlOverlay *overlay);
void tl_overlay_builder_hide(TlOverlayBuilder *self, const TlOverlayClass *class);
