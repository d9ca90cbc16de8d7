/* The one thread that a report on a wait is about. */
#pragma once

#include "report/report.h"

/* TL_NOBODY, with the run's error set, unless the query names exactly one. */
guint32 tl_choose_waiter(const TlReportRun *run);
