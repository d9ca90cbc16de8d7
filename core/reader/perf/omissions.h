/* Tells what a perf.data holds that is not read, and where the kernel held samples back. */
#pragma once

#include "reader/perf/record.h"

typedef struct TlPerfOmissions TlPerfOmissions;

TlPerfOmissions *tl_perf_omissions_new(const TlPerfHeader *header);
void tl_perf_omissions_free(TlPerfOmissions *omissions);

/* Counts any record, before it is split. TRUE if its type is one that is skipped. */
gboolean tl_perf_omissions_skip(TlPerfOmissions *omissions, const TlPerfRecord *record);
/* Looks into one of the kernel's records, once it is split. */
void tl_perf_omissions_see(TlPerfOmissions *omissions, const TlPerfRecord *record);
/* Appends to an array of TlFinding about the file @shown. */
void tl_perf_omissions_report(const TlPerfOmissions *omissions, const char *shown,
                              GArray *findings);
