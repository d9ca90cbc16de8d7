/* Watches the analyses that workers build for a document, and stops them when its trace goes.
 *
 * Properties: "running", "cancelled", "title" and "fraction". A build that ends within a moment
 * changes none of them.
 *
 * Signals:
 *   retry ()   whoever got G_IO_ERROR_CANCELLED from an analysis should ask again */
#pragma once

#include "session/document.h"

#define TL_TYPE_ANALYSIS_MONITOR (tl_analysis_monitor_get_type())
G_DECLARE_FINAL_TYPE(TlAnalysisMonitor, tl_analysis_monitor, TL, ANALYSIS_MONITOR, GObject)

TlAnalysisMonitor *tl_analysis_monitor_new(TlDocument *document);

gboolean tl_analysis_monitor_is_running(TlAnalysisMonitor *self);
/* From Cancel until the next attempt. */
gboolean tl_analysis_monitor_is_cancelled(TlAnalysisMonitor *self);
/* Of the analysis that is running or was cancelled; otherwise NULL. */
const char *tl_analysis_monitor_get_title(TlAnalysisMonitor *self);
/* From 0 to 1. */
double tl_analysis_monitor_get_fraction(TlAnalysisMonitor *self);

void tl_analysis_monitor_cancel(TlAnalysisMonitor *self);
void tl_analysis_monitor_retry(TlAnalysisMonitor *self);

/* For work that outlives the trace, such as an export: builds go on until each hold is released. */
void tl_analysis_monitor_hold(TlAnalysisMonitor *self);
void tl_analysis_monitor_release(TlAnalysisMonitor *self);
