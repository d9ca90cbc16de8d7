/* Guesses at critical sections, from a program's own events or messages that differ only in a word,
 * such as "update begin" and "update end". */
#pragma once

#include "query/query.h"

typedef struct {
    char *begin, *end; /* filters, in UTF-8 */
    guint64 count;     /* of the beginnings that were seen */
} TlSectionPair;

/* A few TlSectionPair, the most frequent first. */
GArray *tl_section_pairs_find(const TlTrace *trace, GCancellable *cancellable);
