/* How two recordings differ in themselves, which makes some of their numbers incomparable. */
#pragma once

#include "store/trace.h"

/* A sentence and a space for each of length, CPUs and recorded events. */
void tl_append_differences(GString *text, const TlTrace *before, TlRange before_range,
                           const TlTrace *after, TlRange after_range);
