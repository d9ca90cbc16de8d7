/* Chooses the rows of each pane, and puts them in order. They have the standard font's heights, and
 * @overlays may be NULL. */
#pragma once

#include "paint/rows.h"

typedef enum { TL_ROW_ORDER_BIRTH, TL_ROW_ORDER_NAME, TL_ROW_ORDER_CPU_TIME } TlRowOrder;

typedef struct {
    TlRange range;    /* for @active_only and the order by CPU time */
    const char *text; /* part of a name, or a whole id; NULL for all */
    gboolean active_only, flat;
    TlRowOrder order;
    guint32 root;         /* only this process and its descendants, unless TL_NOBODY */
    guint32 kept;         /* a thread to show even if it is not active */
    const guint8 *chosen; /* a byte for each thread, or NULL for all */
    GArray *folded;       /* processes, as guint32, or NULL */
} TlRowOptions;

/* A thread with its attached rows, or else one row that can stand alone. */
typedef struct {
    guint32 thread, item;
    const TlRowClass *class;
} TlPin;

TlRows *tl_lay_out_threads(const TlTrace *trace, TlOverlays *overlays, const TlRowOptions *options);
/* @chosen is a byte for each lane, or NULL for all. */
TlRows *tl_lay_out_lanes(const TlTrace *trace, TlOverlays *overlays, const guint8 *chosen);
/* The threads @involved in a finding, and then the rows that are @pinned. The first array holds
 * guint32, and the second TlPin. */
TlRows *tl_lay_out_pinned(const TlTrace *trace, TlOverlays *overlays, GArray *involved,
                          GArray *pinned);
