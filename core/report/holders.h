/* Who held the locks that one thread waited for: as a table, and in brief for a wait chain. */
#pragma once

#include "report/report.h"

/* The main holders and their shares, in the run's range. NULL if no holder is known. */
char *tl_holders_sentence(const TlReportRun *run, guint32 thread);
