/* A row of the timeline, and the class that gives it its behaviour. */
#pragma once

#include "paint/facts.h"
#include "paint/overlay.h"

typedef struct TlBarPainter TlBarPainter;

/* The heights of the usual rows, for the standard font. */
enum { TL_THREAD_ROW_HEIGHT = 18, TL_LANE_ROW_HEIGHT = 16 };

typedef enum {
    TL_RANK_STANDALONE,
    TL_RANK_MAIN,     /* a thread's or a CPU's own row, where its events and arrows are drawn */
    TL_RANK_ATTACHED, /* belongs to the main row above it, as a flame chart does to its thread */
} TlRowRank;

typedef struct {
    const TlRowClass *class;
    guint32 thread; /* or TL_NOBODY */
    gint32 lane;    /* or -1 */
    guint32 item;   /* tells rows of one class and owner apart, such as the depth of a stack */
    TlRowRank rank;

    /* Its place in the tree of processes, where a process is the row of its leader. */
    guint32 depth;
    guint32 descendants; /* the threads under it, folded or not */
    guint8 folded, pinned;
    guint8 context; /* shown only as an ancestor of others */
} TlTimelineRow;

/* What stands in the gutter. The painter frees both strings; each may be NULL. */
typedef struct {
    char *name;
    char *remark; /* dim, at the right */
    gboolean has_swatch;
    TlColor swatch;
} TlRowLabel;

/* A row and where it is painted, in logical pixels from the top of its pane. */
typedef struct {
    const TlTimelineRow *row;
    int top, height;
} TlRowArea;

/* A row at an instant. The time is TL_UNKNOWN over the row's label. */
typedef struct {
    const TlTrace *trace;
    const TlOverlays *overlays;
    const TlTimelineRow *row;
    gint64 time;
    gint64 reach_ns; /* how far the pointer may be from something that is too narrow to hit */
} TlRowPoint;

typedef struct {
    TlFocus focus; /* what a click selects */
    TlRange when;  /* of the state, call or other item there; or empty */
} TlRowHit;

/* Each function may read the store. @hit and @step answer a click or a key on the main thread, so
 * they read only a block or two; the others run on a worker. Only @label is required. */
struct TlRowClass {
    int height;            /* for the standard font */
    gboolean takes_cursor; /* it can be selected, and the Up and Down keys stop on it */

    TlRowLabel (*label)(const TlScene *scene, const TlTimelineRow *row);
    /* Draws with cairo, clipped to the time axis. */
    void (*paint)(cairo_t *cr, const TlScene *scene, TlRowArea area);

    /* For bars that are too dense for cairo: see bars.h. @begin_frame computes what all rows of the
     * class share, to be freed with g_free(). @prefetch is called for all rows in view before any
     * is painted, so that the disk works on all at once. */
    gpointer (*begin_frame)(const TlScene *scene, TlAxis axis);
    void (*prefetch)(const TlScene *scene, const TlTimelineRow *row, TlAxis axis);
    void (*paint_pixels)(TlBarPainter *painter);

    /* Refines @hit, which starts as the row's thread or CPU at the point's time. */
    void (*hit)(const TlRowPoint *point, TlRowHit *hit);
    /* For the tooltip and for screen readers. */
    void (*describe)(const TlRowPoint *point, TlFacts *facts);
    /* Finds the next (1) or previous (-1) item, or returns FALSE. Without this function, the Left
     * and Right keys step along the main row instead. */
    gboolean (*step)(const TlRowPoint *point, int direction, TlFocus *focus);
    /* Whether the row of @item can be shown without its owner. With this, the user can pin it. */
    gboolean (*stands_alone)(const TlOverlays *overlays, guint32 item);
};

static inline TlRowHit tl_row_hit(const TlRowPoint *point)
{
    const TlTimelineRow *row = point->row;
    TlRowHit hit = {.focus = tl_focus_on_thread(row->thread, point->time)};
    hit.focus.lane = row->lane;
    if (row->rank != TL_RANK_MAIN && row->class->takes_cursor) {
        hit.focus.row_class = row->class;
        hit.focus.row_item = row->item;
    }
    if (row->class->hit)
        row->class->hit(point, &hit);
    return hit;
}

/* The row that @focus selects. Its class is NULL if that is a thread's or CPU's own. */
static inline TlTimelineRow tl_focus_row(TlFocus focus)
{
    return (TlTimelineRow){.class = focus.row_class,
                           .thread = focus.lane >= 0 ? TL_NOBODY : focus.thread,
                           .lane = focus.lane,
                           .item = focus.row_item,
                           .rank = focus.lane >= 0 || focus.thread ? TL_RANK_ATTACHED
                                                                   : TL_RANK_STANDALONE};
}

/* Whether it is a thread's own row. */
static inline gboolean tl_row_is_thread(const TlTimelineRow *row)
{
    return row->rank == TL_RANK_MAIN && row->lane < 0;
}

/* Whether two rows, perhaps of different layouts, show the same thing. */
static inline gboolean tl_row_is_same(const TlTimelineRow *a, const TlTimelineRow *b)
{
    return a->class == b->class && a->thread == b->thread && a->lane == b->lane &&
           a->item == b->item;
}
