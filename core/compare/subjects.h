/* For each report that can be compared: what its rows are about, and which columns measure that. */
#pragma once

#include "report/report.h"

typedef enum {
    TL_METRIC_SUM,
    TL_METRIC_MOST,    /* of a group, the greatest counts */
    TL_METRIC_WAITING, /* a sum that may be idle time, which grows with the length of the run */
    TL_METRIC_ASLEEP,  /* the same, and is all that remains of a life */
    TL_METRIC_DOUBT,   /* a sum that is no finding */
} TlMetricKind;

typedef struct {
    const char *column; /* NULL ends a list */
    TlMetricKind kind;
} TlMetric;

enum { TL_MAX_METRICS = 10 };

/* What a row is about, besides its process. Texts are interned, and each may be NULL. */
typedef struct {
    const char *name;      /* the same in both runs */
    const char *own_name;  /* before it was evened out */
    const char *qualifier; /* tells namesakes apart */
    const char *matched_by;
} TlSubjectName;

typedef struct {
    const char *report;
    const char *title; /* untranslated */
    gboolean is_by_process, is_by_thread;
    TlSubjectName (*name)(const TlTrace *trace, const TlTable *table, guint row);
    TlMetric metrics[TL_MAX_METRICS + 1];
} TlSubjectKind;

/* The last has no report. */
extern const TlSubjectKind tl_subject_kinds[];

/* Fails with TL_ERROR_USAGE. */
const TlSubjectKind *tl_subject_kind_named(const char *report, GError **error);
