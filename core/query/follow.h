/* Following one thread or CPU through time: its states, their evidence and its wake-ups. */
#pragma once

#include "query/columns.h"
#include "store/log.h"

#define TL_NO_EVENT G_MAXUINT64

/* The state that holds at @time, clipped to the thread's life or the trace. FALSE outside. */
gboolean tl_follow_thread_at(const TlTrace *trace, guint32 thread, gint64 time, TlStateSpan *span);
gboolean tl_follow_cpu_at(const TlTrace *trace, guint32 lane, gint64 time, TlStateSpan *span);

/* The state after (@direction 1) or before (-1) the one at @time. */
gboolean tl_follow_thread_step(const TlTrace *trace, guint32 thread, gint64 time, int direction,
                               TlStateSpan *span);
/* The next or previous switch of a CPU to a thread other than idle. */
gboolean tl_follow_cpu_step(const TlTrace *trace, guint32 lane, gint64 time, int direction,
                            TlChange *change);

/* Whether a thread ran or changed state in @range. */
gboolean tl_follow_is_active(const TlTrace *trace, guint32 thread, TlRange range);
gint64 tl_follow_cpu_time(const TlTrace *trace, guint32 thread, TlRange range);
/* The process, other than the tracer, whose threads ran longest; or TL_NOBODY. */
guint32 tl_follow_busiest_process(const TlTrace *trace);

typedef struct {
    TlChange change; /* the wakee's change to TL_THREAD_WOKEN, which names the waker */
    guint32 wakee;
    guint32 run_lane; /* where it ran next, or TL_NO_LANE */
    gint64 run_time;
} TlWakeUp;

/* Appends a thread's wake-ups in @range, or none if it changes state more than about @max_changes
 * times there. */
void tl_follow_wake_ups(const TlTrace *trace, guint32 thread, TlRange range, guint max_changes,
                        GArray *wake_ups);
/* The wake-up that ends the wait at @time, or else the last one before. */
gboolean tl_follow_waker(const TlTrace *trace, guint32 thread, gint64 time, TlWakeUp *wake_up,
                         GCancellable *cancellable);
/* The first wake-up that @thread causes after @time. */
gboolean tl_follow_wakee(const TlTrace *trace, guint32 thread, gint64 time, TlWakeUp *wake_up,
                         GCancellable *cancellable);

/* The position of the event at exactly @time that best explains a change of @thread or @lane, or
 * TL_NO_EVENT. */
guint64 tl_follow_evidence(TlLogReader *reader, gint64 time, guint32 thread, guint32 lane);

typedef struct {
    guint32 class_id;    /* of the entry, or 0 if there is no call */
    guint64 entry, exit; /* positions, or TL_NO_EVENT */
} TlCallEvents;

/* The system call that a thread is inside at @time, running or not. */
TlCallEvents tl_follow_call(TlLogReader *reader, guint32 thread, gint64 time);
/* The switch that last put a thread on a CPU or took it off gives its priority; or TL_UNKNOWN. */
gint64 tl_follow_priority(TlLogReader *reader, guint32 thread, gint64 time);
