/* Which threads ran or changed state in a range: tl_follow_is_active() for all of them at once.
 *
 * Asking each of thousands of threads reads a block of each. The CPUs' tracks tell with a few reads
 * who ran, and in a short range the log tells who else was woken. Only the rest are asked. */
#pragma once

#include "store/trace.h"

/* A byte for each thread. */
guint8 *tl_active_threads(const TlTrace *trace, TlRange range);
