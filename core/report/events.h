/* The rows of the events report, for a view that pages through the log by itself. */
#pragma once

#include "report/table.h"
#include "store/log.h"

/* Adds one event to a table that has the report's columns. */
void tl_report_add_event(TlTable *table, const TlTrace *trace, const TlEvent *event,
                         TlPayload payload);
