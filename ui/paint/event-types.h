/* In a trace without states, colours stand for its commonest types of event. */
#pragma once

#include "paint/palette.h"
#include "store/trace.h"

/* A type is its rank among the commonest; all the rest are the last. */
enum { TL_OTHER_TYPES = 6, TL_EVENT_TYPES };

typedef struct {
    const char *names[TL_OTHER_TYPES]; /* interned; up to a NULL */
    gboolean has_others;
} TlEventTypes;

/* Reads nothing from the disk. */
TlEventTypes tl_event_types_of(const TlTrace *trace);
/* The type of each of the trace's classes. */
guint8 *tl_event_types_by_class(const TlEventTypes *types, const TlTrace *trace);
TlColor tl_event_type_color(const TlPalette *palette, guint type);
