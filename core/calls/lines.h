/* Costs by source line. A cost is the self cost of the innermost line, even if that is of an
 * inlined function. It is inclusive for every line that called or inlined it, once for each. */
#pragma once

#include "calls/tree.h"

#include <gio/gio.h>

typedef struct {
    /* Without a line number, this stands for the rest of a function. If several functions share the
     * line, as the instances of a template do, it names the costliest. */
    TlSourceLine source;
    guint n_functions;
    gboolean is_inlined; /* wherever it has a cost */
    /* Its "function" is one of the profile's that holds the line's code. */
    TlCallTotals totals;
} TlLineTotals;

/* An array of TlLineTotals, the highest self cost first, from a profile that was made by_line. With
 * a @function's name, only what that function spends at its own lines and those inlined into it. */
GArray *tl_profile_lines(const TlProfile *profile, const char *function, GCancellable *cancellable);
