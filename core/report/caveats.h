/* The notes under a table that keep it from being misread. */
#pragma once

#include "report/declaration.h"

/* Tells of gaps in the trace, and of options that chose nothing or do not apply. */
void tl_add_caveats(const TlReport *report, const TlReportRun *run);
