#include "paint/focus.h"

TlFocus tl_focus_on_lane(const TlTrace *trace, guint32 lane, gint64 time)
{
    TlFocus focus = {.time = time, .lane = (gint32)lane, .event = TL_NO_EVENT};
    TlStateSpan span;
    if (tl_follow_cpu_at(trace, lane, time, &span) && span.change.subject >= TL_FIRST_TASK)
        focus.thread = span.change.subject;
    return focus;
}

gboolean tl_focus_span(const TlTrace *trace, TlFocus focus, TlStateSpan *span)
{
    if (!tl_trace_has_states(trace))
        return FALSE;
    return focus.lane >= 0 ? tl_follow_cpu_at(trace, (guint32)focus.lane, focus.time, span)
                           : tl_follow_thread_at(trace, focus.thread, focus.time, span);
}
