/* Finds the samples behind the cost of a function or a source line. */
#pragma once

#include "query/query.h"

/* The texts are interned. */
typedef struct {
    const char *function, *object;
    const char *file; /* for a line of the object; or else NULL */
    int line;
    const char *within; /* for a line: as in tl_profile_lines() */
    guint32 process;    /* or TL_NOBODY for any */
    gboolean by_line;   /* without @line, the part of the function that has none */
} TlCode;

typedef struct {
    guint64 position; /* in the log */
    gint64 time;
    guint32 thread, lane;
} TlSample;

/* The TlSample of @event that @query chooses and that have @code on their stack, in order. */
GArray *tl_samples_in(const TlTrace *trace, const TlQuery *query, const char *event,
                      const TlCode *code, GCancellable *cancellable);
