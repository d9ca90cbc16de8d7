/* Critical sections as the user names them, and the times that threads were inside. */
#pragma once

#include "query/query.h"

typedef struct {
    TlRange when;
    guint32 thread;
    gboolean partial; /* its end is not in the trace */
} TlSection;

/* What a section is: from an event that matches @begin to one that matches @end, or else each call
 * of @function. */
typedef struct {
    TlFilter *begin, *end;
    const char *function;
    TlSymbolPaths symbols;
} TlSectionRule;

/* An array of TlSection over the whole trace, in order of beginning. A thread's sections do not
 * overlap. */
GArray *tl_sections_find(const TlTrace *trace, const TlSectionRule *rule, GCancellable *cancellable,
                         GError **error);
