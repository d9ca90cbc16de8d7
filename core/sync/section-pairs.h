/* Guesses at critical sections, from a program's own events or messages that differ only in a word,
 * such as "update begin" and "update end". */
#pragma once

#include "analysis/analysis.h"

/* A few pairs, the most frequent first. */
typedef struct {
    TlAnalysis analysis;
    GPtrArray *begins, *ends; /* equally many filters, in UTF-8 */
} TlSectionPairs;

/* See tl_analysis_get(). */
TlSectionPairs *tl_section_pairs_get(const TlTrace *trace, GCancellable *cancellable,
                                     GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSectionPairs, tl_analysis_unref)
