/* Which binary an address lies in, for a process at an instant. A forked child has its parent's
 * until it execs. */
#pragma once

#include "store/trace.h"

typedef struct TlMaps TlMaps;

TlMaps *tl_maps_new(const TlTrace *trace);
void tl_maps_free(TlMaps *maps);

/* The program that a thread ran at @time. */
guint32 tl_thread_program_at(const TlTrace *trace, guint32 thread, gint64 time);
/* NULL if there is none. @valid gets the time for which the answer holds. */
const TlMapping *tl_maps_find(const TlMaps *maps, guint32 program, guint64 address, gint64 time,
                              TlRange *valid);
/* The start of the nearest mapping at or below @address, or 0. */
guint64 tl_maps_last_before(const TlMaps *maps, guint32 program, guint64 address);
