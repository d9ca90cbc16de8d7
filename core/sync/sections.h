/* The analysis of a critical section as the user names it: the times that threads were inside. */
#pragma once

#include "analysis/analysis.h"
#include "symbols/symbols.h"

/* What a section is: from an event that matches the filter @begin to one that matches @end, or else
 * each call of @function, or else each automatic span of those names. */
typedef struct {
    const char *begin, *end;
    const char *function;
    const char *span; /* one name, or several with TL_LIST_SEPARATOR between */
    TlSymbolPaths symbols;
} TlSectionRule;

/* The flag of a section whose end is not in the trace. */
enum { TL_SECTION_PARTIAL = 1 };

typedef struct {
    TlAnalysis analysis;
    const TlSpans *by_thread; /* a thread's sections follow one another on its level 0 */
    const TlSpans *by_time;   /* the same, with the owner 0; the detail is the order of finding */
    guint64 count;
} TlSections;

/* See tl_analysis_get(). */
TlSections *tl_sections_get(const TlTrace *trace, const TlSectionRule *rule,
                            GCancellable *cancellable, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSections, tl_analysis_unref)
