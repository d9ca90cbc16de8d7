/* A first guess at the user's own spans, from one event. */
#pragma once

#include "store/trace.h"

/* Each text is interned, and may be empty. */
typedef struct {
    const char *name;
    const char *begin, *end; /* filters; the same twice, which times a loop, if no end is known */
    const char *label, *key;
} TlSpanSuggestion;

/* All is empty if there is no event at @position. It reads one block of the log. */
TlSpanSuggestion tl_suggest_spans(const TlTrace *trace, guint64 position);
