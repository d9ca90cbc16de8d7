/* Marks the two calls of a race in rows under their threads. */
#pragma once

#include "paint/rows.h"

typedef struct {
    guint32 thread;
    gint64 time;
    const char *call; /* interned */
} TlRaceMark;

extern const TlOverlayClass tl_race_overlay_class;

TlOverlay *tl_race_overlay_new(TlRaceMark earlier, TlRaceMark later);
void tl_add_race_rows(TlRows *rows, const TlTrace *trace, const TlTimelineRow *owner);
