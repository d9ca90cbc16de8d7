/* Builds call trees, and derives other views from them. An inclusive cost counts a sample or an
 * instant once for each function, however often that recurs. */
#pragma once

#include "calls/profile.h"

/* Takes a reference to @functions. */
TlProfile *tl_profile_new_empty(GArray *functions);
TlProfile *tl_profile_ref(TlProfile *profile);
void tl_profile_unref(TlProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlProfile, tl_profile_unref)

/* A node's child, added if new; the node itself if the tree is full. */
guint32 tl_profile_child(TlProfile *profile, guint32 node, guint32 function, guint32 process);
void tl_call_totals_note(TlCallTotals *totals, TlRange call, guint32 thread);
/* Sums the inclusive costs from the self costs, and links the children. */
void tl_profile_finish(TlProfile *profile);

/* The node after @index with parents first; 0 after the last. */
guint32 tl_profile_next(const TlProfile *profile, guint32 index);
/* Bottom-up: the functions with self cost on top, and under each its callers. */
TlProfile *tl_profile_invert(const TlProfile *profile);
/* The same, but complete only for the first @most_rows nodes of tl_profile_next(). */
TlProfile *tl_profile_invert_rows(const TlProfile *profile, guint64 most_rows);

/* Arrays of TlCallTotals, the costliest first. Those of a caller or a callee hold what passed
 * between it and @function. */
GArray *tl_profile_functions(const TlProfile *profile);
GArray *tl_profile_callers(const TlProfile *profile, guint32 function);
GArray *tl_profile_callees(const TlProfile *profile, guint32 function);
