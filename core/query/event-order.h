/* Events in the order of one of their values, for a table that pages through the log. */
#pragma once

#include "query/search.h"

enum { TL_MOST_SORTED_EVENTS = 1000000 };

typedef struct {
    GArray *positions; /* guint64; the first TL_MOST_SORTED_EVENTS at most */
    guint64 total;     /* how many events have the value */
} TlEventOrder;

/* @name is one of the filter language: a built-in name or a field. It leaves out the events that
 * lack the field, and those that are not among @hits unless that is NULL. Numbers come before
 * texts, and equal values stay in order of time. */
TlEventOrder tl_events_sort(const TlTrace *trace, const TlHits *hits, const char *name,
                            gboolean descending, GCancellable *cancellable);
