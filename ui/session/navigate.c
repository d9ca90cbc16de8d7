#include "session/navigate.h"

#include "session/overlays.h"

#include <glib/gi18n.h>
#include <math.h>

#define ZOOM_STEP 1.5
#define PAN_STEP 0.15
enum { AROUND_AN_INSTANT_NS = 500000 };

void tl_navigate_scale(TlSession *session, double factor, double anchor)
{
    gint64 length = tl_range_length(session->visible);
    double most = (double)tl_range_length(tl_trace_everything(session->trace));
    gint64 wanted = (gint64)MIN((factor > 1 ? ceil : floor)((double)length * factor), most);
    wanted = MAX(wanted, TL_MIN_VISIBLE_NS);
    gint64 begin = session->visible.begin + llround((double)(length - wanted) * anchor);
    tl_session_slide(session, (TlRange){begin, begin + wanted});
}

void tl_navigate_shift(TlSession *session, double part)
{
    TlRange visible = session->visible;
    gint64 by = llround((double)tl_range_length(visible) * CLAMP(part, -1, 1));
    tl_session_slide(session, (TlRange){visible.begin + by, visible.end + by});
}

void tl_navigate_zoom(TlSession *session, int direction)
{
    double anchor = session->pointer;
    if (anchor < 0)
        anchor = tl_range_contains(session->visible, session->focus.time)
                     ? tl_axis_x((TlAxis){session->visible, 1}, session->focus.time)
                     : 0.5;
    tl_navigate_scale(session, direction > 0 ? 1 / ZOOM_STEP : ZOOM_STEP, anchor);
}

void tl_navigate_pan(TlSession *session, int direction)
{
    tl_navigate_shift(session, direction * PAN_STEP);
}

static void show_with_margin(TlSession *session, TlRange range)
{
    gint64 margin = tl_range_length(range) / 20;
    tl_session_show(session, (TlRange){range.begin - margin, range.end + margin});
}

void tl_navigate_fit(TlSession *session, int selection)
{
    TlSpan span;
    if (!selection)
        tl_session_show(session, tl_trace_everything(session->trace));
    else if (tl_range_length(session->selection) > 0)
        show_with_margin(session, session->selection);
    else if (tl_focus_span(session->trace, session->focus, &span))
        show_with_margin(session, span.when);
    else if (session->focus.thread)
        show_with_margin(
            session,
            tl_thread_life(session->trace, tl_trace_thread(session->trace, session->focus.thread)));
}

void tl_navigate_to(TlSession *session, TlRange when, guint32 thread)
{
    gboolean is_range = tl_range_length(when) > 0;
    if (is_range)
        show_with_margin(session, when);
    tl_session_select(session, when);
    tl_session_focus(session,
                     (TlFocus){CLAMP(when.begin, session->trace->start, session->trace->end),
                               thread, -1, TL_NO_EVENT});
}

void tl_navigate_to_moment(TlSession *session, TlRange when, guint32 thread)
{
    gint64 margin = tl_range_length(when) > 1 ? tl_range_length(when) : AROUND_AN_INSTANT_NS;
    session->moment = when;
    tl_session_show(session, tl_range_clip((TlRange){when.begin - margin, when.end + margin},
                                           tl_trace_everything(session->trace)));
    tl_session_focus(session,
                     (TlFocus){CLAMP(when.begin, session->trace->start, session->trace->end),
                               thread >= TL_FIRST_TASK ? thread : TL_NOBODY, -1, TL_NO_EVENT});
    tl_session_announce(session, TL_CHANGED_BANDS);
}

void tl_navigate_to_finding(TlSession *session, TlRange when, const guint32 *threads,
                            guint n_threads)
{
    GArray *involved = g_array_set_size(session->rows.involved, 0);
    for (guint i = 0; i < n_threads && involved->len < TL_MAX_INVOLVED; i++)
        if (threads[i] >= TL_FIRST_TASK)
            g_array_append_val(involved, threads[i]);
    tl_navigate_to_moment(session, when, threads[0]);
    tl_session_announce(session, TL_CHANGED_ROWS);
}

gboolean tl_navigate_is_at_finding(const TlSession *session)
{
    const GArray *involved = session->rows.involved;
    return involved->len && session->focus.thread == *TL_AT(involved, guint32, 0) &&
           session->focus.time == session->moment.begin && tl_range_length(session->moment) > 1;
}

gboolean tl_navigate_leave_finding(TlSession *session)
{
    if (session->moment.begin == TL_UNKNOWN && !tl_overlays_get_lock(session->overlays.shown))
        return FALSE;
    session->moment = (TlRange){TL_UNKNOWN, TL_UNKNOWN};
    g_array_set_size(session->rows.involved, 0);
    tl_session_hide(session, &tl_lock_overlay_class);
    tl_session_announce(session, TL_CHANGED_ROWS | TL_CHANGED_BANDS);
    return TRUE;
}

gint64 tl_navigate_origin(const TlSession *session, int direction)
{
    if (session->focus.time != TL_UNKNOWN)
        return session->focus.time;
    return direction > 0 ? session->visible.begin : session->visible.end;
}

static void step_cpu(TlSession *session, guint32 lane, int direction, gint32 focused_lane)
{
    TlChange change;
    if (tl_follow_cpu_step(session->trace, lane, tl_navigate_origin(session, direction), direction,
                           &change))
        tl_session_focus(session,
                         (TlFocus){change.time, change.subject, focused_lane, TL_NO_EVENT});
}

void tl_navigate_states(TlSession *session, int direction)
{
    TlFocus focus = session->focus;
    TlSpan span;
    if (focus.lane >= 0)
        step_cpu(session, (guint32)focus.lane, direction, focus.lane);
    else if (tl_follow_thread_step(session->trace, focus.thread,
                                   tl_navigate_origin(session, direction), direction, &span))
        tl_session_focus(session, (TlFocus){span.when.begin, focus.thread, -1, TL_NO_EVENT});
}

void tl_navigate_cpu(TlSession *session, int direction)
{
    TlSpan span;
    if (session->focus.lane >= 0)
        tl_navigate_states(session, direction);
    else if (tl_focus_span(session->trace, session->focus, &span) &&
             tl_state_is_on_cpu(span.change.state))
        step_cpu(session, span.change.lane, direction, -1);
    else
        tl_session_tell(session, _("Select a CPU, or a thread while it is running."));
}

void tl_navigate_marks(TlSession *session, int direction)
{
    GArray *marks = session->notes.all->marks;
    gint64 start = session->trace->start, from = tl_navigate_origin(session, direction) - start;
    for (guint i = 0; i < marks->len; i++) {
        TlRange when = TL_AT(marks, TlMark, direction > 0 ? i : marks->len - 1 - i)->when;
        if (TL_COMPARE(when.begin, from) == direction) {
            tl_navigate_to(session, (TlRange){start + when.begin, start + when.end},
                           session->focus.thread);
            return;
        }
    }
}

void tl_navigate_select_state(TlSession *session, int unused)
{
    TlSpan span;
    if (tl_focus_span(session->trace, session->focus, &span))
        tl_session_select(session, span.when);
}

void tl_navigate_span(TlSession *session, int unused)
{
    gint64 from = session->span_start, to = session->focus.time;
    if (to == TL_UNKNOWN) {
        tl_session_tell(session, _("Select an instant first."));
    } else if (from == TL_UNKNOWN) {
        session->span_start = to;
        tl_session_tell(session, _("Go to the other end of the range, and press X again."));
    } else {
        session->span_start = TL_UNKNOWN;
        tl_session_select(session, (TlRange){MIN(from, to), MAX(from, to)});
    }
}

void tl_navigate_select_visible(TlSession *session, int unused)
{
    tl_session_select(session, session->visible);
}

void tl_navigate_clear(TlSession *session, int unused)
{
    session->span_start = TL_UNKNOWN;
    if (tl_range_length(session->selection) > 0)
        tl_session_select(session, (TlRange){0});
    else
        tl_session_focus(session, TL_NO_FOCUS);
}
