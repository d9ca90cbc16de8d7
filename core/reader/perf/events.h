/* Turns perf's records into events, and into the sideband that tells of tasks and binaries. */
#pragma once

#include "reader/perf/survey.h"

typedef struct TlPerfEvents TlPerfEvents;

TlPerfEvents *tl_perf_events_new(TlCatalog *catalog, const TlPerfHeader *header,
                                 const TlPerfSurvey *survey, TlDialect dialect, GError **error);
void tl_perf_events_free(TlPerfEvents *events);
/* FALSE if the record is too short for what it should hold. */
gboolean tl_perf_events_add(TlPerfEvents *events, TlPerfRecord *record, gint64 time, guint lane,
                            TlBatch *batch);
