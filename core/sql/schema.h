/* The tables that a query can read. */
#pragma once

#include "report/report.h"

/* A row for each column of each table. It is itself the table "schema". */
extern const TlReport tl_report_schema;

/* Of TlReport: all the reports, and @event_tables. */
GPtrArray *tl_schema_list_tables(GPtrArray *event_tables);
