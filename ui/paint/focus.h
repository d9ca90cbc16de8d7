/* The selected instant, and what is selected at it. */
#pragma once

#include "query/follow.h"

typedef struct TlRowClass TlRowClass;

typedef struct {
    gint64 time;    /* or TL_UNKNOWN */
    guint32 thread; /* or TL_NOBODY */
    gint32 lane;    /* -1 unless a CPU's row is selected */
    guint64 event;  /* or TL_NO_EVENT */
    /* These name the selected row, unless it is the thread's or CPU's own. */
    const TlRowClass *row_class;
    guint32 row_item;
} TlFocus;

static inline TlFocus tl_focus_on_thread(guint32 thread, gint64 time)
{
    return (TlFocus){.time = time, .thread = thread, .lane = -1, .event = TL_NO_EVENT};
}

#define TL_NO_FOCUS tl_focus_on_thread(TL_NOBODY, TL_UNKNOWN)

/* Without scheduling events there are no states, and rows show their events instead. */
static inline gboolean tl_trace_has_states(const TlTrace *trace)
{
    return (trace->roles & TL_ROLE_BIT(TL_ROLE_SWITCH)) != 0;
}

/* The focus for a CPU's row at @time: it includes the thread that runs there. Reads the store. */
TlFocus tl_focus_on_lane(const TlTrace *trace, guint32 lane, gint64 time);
/* The state under a focus; FALSE if there is none. Reads the store. */
gboolean tl_focus_span(const TlTrace *trace, TlFocus focus, TlStateSpan *span);
