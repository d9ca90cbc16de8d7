#include "session/navigate.h"

#include "paint/race-marks.h"
#include "paint/span-rows.h"

#include <glib/gi18n.h>
#include <math.h>

#define ZOOM_STEP 1.5
#define PAN_STEP 0.15
enum { AROUND_AN_INSTANT_NS = 500000 };

void tl_navigate_scale(TlSession *session, double factor, double anchor)
{
    gint64 length = tl_range_length(tl_viewport_get_range(session->viewport));
    double most = (double)tl_range_length(tl_trace_everything(tl_session_get_trace(session)));
    gint64 wanted = (gint64)MIN((factor > 1 ? ceil : floor)((double)length * factor), most);
    wanted = MAX(wanted, TL_MIN_VISIBLE_NS);
    gint64 begin = tl_viewport_get_range(session->viewport).begin +
                   llround((double)(length - wanted) * anchor);
    tl_viewport_slide(session->viewport, (TlRange){begin, begin + wanted});
}

void tl_navigate_shift(TlSession *session, double part)
{
    TlRange visible = tl_viewport_get_range(session->viewport);
    gint64 by = llround((double)tl_range_length(visible) * CLAMP(part, -1, 1));
    tl_viewport_slide(session->viewport, (TlRange){visible.begin + by, visible.end + by});
}

void tl_navigate_zoom(TlSession *session, int direction)
{
    double anchor = tl_viewport_get_pointer(session->viewport);
    if (anchor < 0)
        anchor =
            tl_range_contains(tl_viewport_get_range(session->viewport),
                              tl_selection_get_focus(session->selection).time)
                ? tl_axis_x((TlAxis){.range = tl_viewport_get_range(session->viewport), .count = 1},
                            tl_selection_get_focus(session->selection).time)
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
    tl_viewport_show(session->viewport, (TlRange){range.begin - margin, range.end + margin});
}

/* When the selected span, call or state lasts. */
static gboolean find_selected_item(const TlSession *session, TlRange *when)
{
    TlFocus focus = tl_selection_get_focus(session->selection);
    TlTimelineRow row = tl_focus_row(focus);
    TlRowPoint point = {.trace = tl_session_get_trace(session),
                        .overlays = tl_overlay_builder_get_shown(session->overlays),
                        .row = &row,
                        .time = focus.time};
    *when = row.class ? tl_row_hit(&point).when : (TlRange){0};
    if (tl_range_length(*when) > 0)
        return TRUE;
    TlStateSpan state;
    if (!tl_focus_span(point.trace, focus, &state))
        return FALSE;
    *when = state.when;
    return TRUE;
}

void tl_navigate_fit(TlSession *session, int selection)
{
    TlRange item;
    if (!selection)
        tl_viewport_show_all(session->viewport);
    else if (tl_range_length(tl_selection_get_range(session->selection)) > 0)
        show_with_margin(session, tl_selection_get_range(session->selection));
    else if (find_selected_item(session, &item))
        show_with_margin(session, item);
    else if (tl_selection_get_focus(session->selection).thread)
        show_with_margin(
            session,
            tl_thread_life(tl_session_get_trace(session),
                           tl_trace_thread(tl_session_get_trace(session),
                                           tl_selection_get_focus(session->selection).thread)));
}

void tl_navigate_to(TlSession *session, TlRange when, guint32 thread)
{
    gboolean is_range = tl_range_length(when) > 0;
    if (is_range)
        show_with_margin(session, when);
    tl_selection_set_range(session->selection, when);
    tl_selection_set_focus(
        session->selection,
        tl_focus_on_thread(thread, CLAMP(when.begin, tl_session_get_trace(session)->start,
                                         tl_session_get_trace(session)->end)));
}

void tl_navigate_to_moment(TlSession *session, TlRange when, guint32 thread)
{
    gint64 margin = tl_range_length(when) > 1 ? tl_range_length(when) : AROUND_AN_INSTANT_NS;
    tl_overlay_builder_hide(session->overlays, &tl_race_overlay_class);
    tl_selection_set_moment(session->selection, when);
    tl_viewport_show(session->viewport,
                     tl_range_clip((TlRange){when.begin - margin, when.end + margin},
                                   tl_trace_everything(tl_session_get_trace(session))));
    tl_selection_set_focus(
        session->selection,
        tl_focus_on_thread(thread >= TL_FIRST_TASK ? thread : TL_NOBODY,
                           CLAMP(when.begin, tl_session_get_trace(session)->start,
                                 tl_session_get_trace(session)->end)));
}

void tl_navigate_to_finding(TlSession *session, TlRange when, const guint32 *threads,
                            guint n_threads)
{
    tl_selection_set_involved(session->selection, threads, n_threads);
    tl_navigate_to_moment(session, when, threads[0]);
}

gboolean tl_navigate_is_at_finding(const TlSession *session)
{
    const GArray *involved = tl_selection_get_involved(session->selection);
    return involved->len &&
           tl_selection_get_focus(session->selection).thread == *TL_AT(involved, guint32, 0) &&
           tl_selection_get_focus(session->selection).time ==
               tl_selection_get_moment(session->selection).begin &&
           tl_range_length(tl_selection_get_moment(session->selection)) > 1;
}

gboolean tl_navigate_leave_finding(TlSession *session)
{
    if (tl_selection_get_moment(session->selection).begin == TL_UNKNOWN &&
        !tl_overlays_get_lock(tl_overlay_builder_get_shown(session->overlays)))
        return FALSE;
    tl_selection_clear_finding(session->selection);
    tl_overlay_builder_hide(session->overlays, &tl_lock_overlay_class);
    tl_overlay_builder_hide(session->overlays, &tl_race_overlay_class);
    return TRUE;
}

static void step_cpu(TlSession *session, guint32 lane, int direction, gint32 focused_lane)
{
    TlChange change;
    if (tl_follow_cpu_step(tl_session_get_trace(session), lane,
                           tl_selection_get_origin(session->selection, direction), direction,
                           &change))
        tl_selection_set_focus(session->selection, (TlFocus){.time = change.time,
                                                             .thread = change.subject,
                                                             .lane = focused_lane,
                                                             .event = TL_NO_EVENT});
}

void tl_navigate_states(TlSession *session, int direction)
{
    TlFocus focus = tl_selection_get_focus(session->selection);
    TlStateSpan span;
    if (focus.lane >= 0)
        step_cpu(session, (guint32)focus.lane, direction, focus.lane);
    else if (tl_follow_thread_step(tl_session_get_trace(session), focus.thread,
                                   tl_selection_get_origin(session->selection, direction),
                                   direction, &span))
        tl_selection_set_focus(session->selection, (TlFocus){.time = span.when.begin,
                                                             .thread = focus.thread,
                                                             .lane = -1,
                                                             .event = TL_NO_EVENT});
}

void tl_navigate_cpu(TlSession *session, int direction)
{
    TlStateSpan span;
    if (tl_selection_get_focus(session->selection).lane >= 0)
        tl_navigate_states(session, direction);
    else if (tl_focus_span(tl_session_get_trace(session),
                           tl_selection_get_focus(session->selection), &span) &&
             tl_state_is_on_cpu(span.change.state))
        step_cpu(session, span.change.lane, direction, -1);
    else
        tl_document_tell(session->document, _("Select a CPU, or a thread while it is running."));
}

void tl_navigate_marks(TlSession *session, int direction)
{
    GArray *marks = tl_marks_get_notes(session->marks)->marks;
    gint64 start = tl_session_get_trace(session)->start,
           from = tl_selection_get_origin(session->selection, direction) - start;
    for (guint i = 0; i < marks->len; i++) {
        TlRange when = TL_AT(marks, TlMark, direction > 0 ? i : marks->len - 1 - i)->when;
        if (TL_COMPARE(when.begin, from) == direction) {
            tl_navigate_to(session, (TlRange){start + when.begin, start + when.end},
                           tl_selection_get_focus(session->selection).thread);
            return;
        }
    }
}

void tl_navigate_select_state(TlSession *session, int unused)
{
    TlRange item;
    if (find_selected_item(session, &item))
        tl_selection_set_range(session->selection, item);
}

void tl_navigate_namesakes(TlSession *session, int direction)
{
    TlFocus focus = tl_selection_get_focus(session->selection);
    if (tl_focus_step_to_namesake(tl_session_get_trace(session),
                                  tl_overlay_builder_get_shown(session->overlays), direction,
                                  &focus))
        tl_selection_set_focus(session->selection, focus);
    else
        tl_document_tell(session->document, direction > 0 ? _("No later span has this name.")
                                                          : _("No earlier span has this name."));
}

void tl_navigate_range_end(TlSession *session, int unused)
{
    gint64 from = tl_selection_get_anchor(session->selection),
           to = tl_selection_get_focus(session->selection).time;
    if (to == TL_UNKNOWN) {
        tl_document_tell(session->document, _("Select an instant first."));
    } else if (from == TL_UNKNOWN) {
        tl_selection_set_anchor(session->selection, to);
        tl_document_tell(session->document,
                         _("Go to the other end of the range, and press X again."));
    } else {
        tl_selection_set_anchor(session->selection, TL_UNKNOWN);
        tl_selection_set_range(session->selection, (TlRange){MIN(from, to), MAX(from, to)});
    }
}

void tl_navigate_select_visible(TlSession *session, int unused)
{
    tl_selection_set_range(session->selection, tl_viewport_get_range(session->viewport));
}

void tl_navigate_clear(TlSession *session, int unused)
{
    tl_selection_set_anchor(session->selection, TL_UNKNOWN);
    if (tl_range_length(tl_selection_get_range(session->selection)) > 0)
        tl_selection_set_range(session->selection, (TlRange){0});
    else
        tl_selection_set_focus(session->selection, TL_NO_FOCUS);
}
