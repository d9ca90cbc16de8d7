/* The call tree of a later run, with what each of its stacks cost in an earlier one. */
#pragma once

#include "calls/tree.h"
#include "compare/comparison.h"

/* Its @earlier is set. Stacks that only the earlier run has are not in it. */
TlProfile *tl_compare_profiles(const TlRun runs[TL_SIDES], GCancellable *cancellable,
                               GError **error);
