/* The rows of one pane, from the top, with their heights. Once built, they are immutable and shared
 * between threads. */
#pragma once

#include "paint/row-class.h"
#include "paint/text.h"

typedef struct {
    GArray *rows;         /* TlTimelineRow */
    TlOverlays *overlays; /* what they were built from, and are painted with */
    const TlFont *font;   /* what their heights are for */
    guint n_matching;     /* the threads that pass the options of the layout, folded or not */

    /* Private. */
    GArray *tops; /* int: one for each row, and then the bottom */
    GArray *thread_places,
        *lane_places; /* guint32: the index of each one's main row plus 1, or 0 */
} TlRows;

/* No rows yet. */
TlRows *tl_rows_new(TlOverlays *overlays, const TlFont *font);
void tl_rows_append(TlRows *rows, TlTimelineRow row);
/* Appends a row that belongs to @owner, a main row. */
void tl_rows_attach(TlRows *rows, const TlTimelineRow *owner, const TlRowClass *class,
                    guint32 item);
/* Appends a row that belongs to no thread or CPU. */
void tl_rows_add_standalone(TlRows *rows, const TlRowClass *class, guint32 item);
/* The same rows, with the heights for another font. */
TlRows *tl_rows_for_font(TlRows *rows, const TlFont *font);
TlRows *tl_rows_ref(TlRows *rows);
void tl_rows_unref(TlRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRows, tl_rows_unref)

static inline guint tl_rows_count(const TlRows *rows)
{
    return rows->rows->len;
}

static inline const TlTimelineRow *tl_rows_get(const TlRows *rows, guint index)
{
    return TL_AT(rows->rows, TlTimelineRow, index);
}

/* @index may be the count, which gives the bottom of the last row. */
static inline int tl_rows_top(const TlRows *rows, guint index)
{
    return *TL_AT(rows->tops, int, index);
}

static inline int tl_rows_height(const TlRows *rows, guint index)
{
    return tl_rows_top(rows, index + 1) - tl_rows_top(rows, index);
}

static inline int tl_rows_total_height(const TlRows *rows)
{
    return tl_rows_top(rows, tl_rows_count(rows));
}

/* The row that covers @y. Above all rows it is 0, and below them it is their count. */
guint tl_rows_index_at(const TlRows *rows, int y);
/* The index after a row and those that are attached to it. */
guint tl_rows_group_end(const TlRows *rows, guint index);

static inline int tl_rows_get_place(const GArray *places, guint32 id)
{
    return id < places->len ? (int)*TL_AT(places, guint32, id) - 1 : -1;
}

/* These two give the index of a main row, or -1. Ticks ask them for every event in view. */
static inline int tl_rows_find_thread(const TlRows *rows, guint32 thread)
{
    return tl_rows_get_place(rows->thread_places, thread);
}

static inline int tl_rows_find_lane(const TlRows *rows, guint32 lane)
{
    return tl_rows_get_place(rows->lane_places, lane);
}

/* The index of the row that shows the same as @row, or -1. */
int tl_rows_find(const TlRows *rows, const TlTimelineRow *row);
/* The row that @focus selects, or -1. */
int tl_rows_find_focus(const TlRows *rows, TlFocus focus);
/* The main row of @row's thread or CPU, or -1. */
int tl_rows_find_owner(const TlRows *rows, const TlTimelineRow *row);

static inline gboolean tl_rows_have_threads(const TlRows *rows)
{
    return rows->thread_places->len > 0;
}

static inline gboolean tl_rows_have_lanes(const TlRows *rows)
{
    return rows->lane_places->len > 0;
}

static inline TlRowPoint tl_rows_point(const TlRows *rows, guint index, const TlTrace *trace,
                                       gint64 time)
{
    return (TlRowPoint){
        .trace = trace, .overlays = rows->overlays, .row = tl_rows_get(rows, index), .time = time};
}
