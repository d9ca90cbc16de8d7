/* The first pass over a perf.data. Records are out of order even across perf's rounds, but lie in
 * long runs that are each in order; this finds the runs, so that they can be merged in little
 * memory. Compressed records are unpacked into a scratch file. */
#pragma once

#include "reader/perf/chains.h"
#include "reader/perf/namespace.h"
#include "reader/perf/off-cpu.h"
#include "reader/recording.h"

typedef struct {
    TlPerfCursor cursor;
    guint64 time;         /* of its first record */
    TlPerfRecord *record; /* the last that was read; NULL unless the run is being merged */
    gboolean is_waiting;  /* for @record's turn */
} TlPerfRun;

void tl_perf_run_clear(TlPerfRun *run);

typedef struct {
    GArray *runs;
    GArray *notices;     /* TlDueNotice */
    GArray *descriptors; /* int */
    TlPerfChains *chains;
    TlPerfOffCpu *off_cpu;
    TlPerfNamespace *namespace; /* NULL afterwards, if perf's ids are the host's */
    guint64 bytes, n_unfit;
    gboolean lacks_times, has_switches_without_cpu;
} TlPerfSurvey;

/* Takes @fd. */
void tl_perf_survey_init(TlPerfSurvey *survey, int fd);
void tl_perf_survey_clear(TlPerfSurvey *survey);

/* The first of @survey's descriptors must be the file that @header came from. */
gboolean tl_perf_survey(TlInput *input, const TlFound *file, guint channel, TlPerfHeader *header,
                        TlPerfSurvey *survey, GError **error);
