/* One thing that stands out in a trace, and where its evidence is. */
#pragma once

#include "report/report.h"

/* A row of a report. */
typedef struct {
    const TlReport *report;
    TlArguments *arguments;
    /* The row, of which only the place counts. If the report is about one thread, it is instead
     * that thread, the range to ask about, and the thread that most of the time went to. */
    TlRow row;
} TlEvidence;

typedef struct {
    const char *kind;  /* scripts depend on it */
    const char *title; /* the kind for people; untranslated */
    TlSeverity severity;
    double weight; /* orders those of one severity: about the share of the trace that it costs */
    char *message; /* one sentence */
    TlEvidence evidence;
} TlRankedFinding;
