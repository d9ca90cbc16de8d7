/* One report of two runs, with its rows gathered into subjects that both can have. */
#pragma once

#include "compare/lineage.h"
#include "compare/subjects.h"

/* The two may be ranges of one trace. */
typedef struct {
    const TlTrace *trace;
    const TlQuery *query;
} TlRun;

/* A subject in one run. */
typedef struct {
    guint32 size; /* its rows; 0 if it is not there */
    gint64 values[TL_MAX_METRICS];
    guint32 thread; /* of its first row, like @when */
    TlRange when;
    /* Of the lives that its rows are about. */
    guint32 n_threads;
    gboolean outlives_run, fills_run;
} TlPresence;

typedef struct {
    guint32 kin;
    TlSubjectName name;
    TlPresence sides[TL_SIDES];
} TlSubject;

typedef struct {
    const TlSubjectKind *kind;
    TlLineages *lineages;
    GPtrArray *subjects;
    gint64 lengths[TL_SIDES];
    /* Whether a run has events from which a metric is computed. */
    gboolean knows[TL_SIDES][TL_MAX_METRICS];
    GString *caveats; /* for people: what makes numbers incomparable */
} TlComparison;

TlComparison *tl_comparison_new(const TlRun runs[TL_SIDES], const TlSubjectKind *kind,
                                GCancellable *cancellable, GError **error);
void tl_comparison_free(TlComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlComparison, tl_comparison_free)

/* 0 for a subject that the run lacks; TL_UNKNOWN if the run cannot tell. */
gint64 tl_subject_value(const TlComparison *comparison, const TlSubject *subject, guint side,
                        guint metric);
/* Its own name, or its process's. */
const char *tl_subject_name(const TlComparison *comparison, const TlSubject *subject);
/* With its lineage. */
char *tl_subject_title(const TlComparison *comparison, const TlSubject *subject);
/* Whether @pattern, which may be NULL, is found in its name or its process's. */
gboolean tl_subject_matches(const TlComparison *comparison, const TlSubject *subject,
                            const GRegex *pattern);
