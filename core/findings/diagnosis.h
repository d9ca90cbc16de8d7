/* What stands out in a trace: the results of all detectors, ranked. */
#pragma once

#include "findings/ranked.h"

typedef struct {
    GArray *findings; /* TlRankedFinding, the weightiest first */
    char *note;       /* what could not be looked for, and why; or NULL */
} TlDiagnosis;

/* Builds the analyses that the trace has events for. NULL if it is cancelled, or if the store is
 * damaged. It heeds the query's range and ids. */
TlDiagnosis *tl_diagnose(const TlTrace *trace, const TlQuery *query, GCancellable *cancellable,
                         GError **error);
void tl_diagnosis_free(TlDiagnosis *diagnosis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlDiagnosis, tl_diagnosis_free)

/* The command line that lists the evidence, for a shell. */
char *tl_evidence_command(const TlEvidence *evidence, const TlTrace *trace, const TlQuery *query);
