/* Critical sections as the user names them, and the times that threads were inside. */
#pragma once

#include "query/query.h"

typedef struct {
    TlRange when;
    guint32 thread;
    gboolean partial; /* its end is not in the trace */
} TlSection;

/* An array of TlSection over the whole trace, in order of beginning, from @query's begin and end
 * or else its function. A thread's sections do not overlap. */
GArray *tl_sections_find(const TlTrace *trace, const TlQuery *query, GCancellable *cancellable,
                         GError **error);
