/* A limit on growth, such as "syscalls > 20%" or "cpu_ns > 50ms". */
#pragma once

#include "compare/comparison.h"

typedef struct {
    const char *text; /* borrowed */
    guint metric;
    double limit;
    gboolean is_percent, includes_limit;
} TlGate;

/* Fails with TL_ERROR_USAGE. */
gboolean tl_gate_parse(TlGate *gate, const char *text, const TlSubjectKind *kind, GError **error);
/* Adds to @breaches a sentence for each subject that exceeds it. A gate that could never be
 * exceeded, since @only chooses nothing or a run cannot tell, is an error. */
gboolean tl_gate_check(const TlGate *gate, const TlComparison *comparison, const GRegex *only,
                       GPtrArray *breaches, GError **error);
