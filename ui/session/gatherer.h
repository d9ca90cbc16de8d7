/* Prepares the gathered copy of each trace that a document loads, in the background. */
#pragma once

#include "session/analysis-monitor.h"

#define TL_TYPE_GATHERER tl_gatherer_get_type()
G_DECLARE_FINAL_TYPE(TlGatherer, tl_gatherer, TL, GATHERER, GObject)

TlGatherer *tl_gatherer_new(TlDocument *document, TlAnalysisMonitor *analyses);
