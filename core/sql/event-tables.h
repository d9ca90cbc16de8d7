/* A report for each name of event in a trace, with a column for each of its fields. */
#pragma once

#include "report/report.h"

/* Of TlReport, by name, each called "event_NAME". */
GPtrArray *tl_event_tables_new(const TlTrace *trace);
