/* The events whose samples can make a profile. A hybrid CPU has an event for each kind of core,
 * such as cpu_core/cycles/ and cpu_atom/cycles/; their sum is one more, named "cycles". */
#pragma once

#include "store/trace.h"

/* Their interned names, the most frequent first, and then NULL. */
GPtrArray *tl_sampled_events(const TlTrace *trace);
/* The one of @events that a user means by @wanted, or NULL. "cycles" also names "cycles:u", and
 * "sched_switch" names "sched:sched_switch". */
const char *tl_sampled_event_named(const GPtrArray *events, const char *wanted);
/* A byte for each class: whether its samples count for @event. */
guint8 *tl_sampled_classes(const TlTrace *trace, const char *event);
