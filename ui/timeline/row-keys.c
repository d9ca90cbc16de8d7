#include "timeline/row-keys.h"

#include "session/navigate.h"
#include "timeline/row-commands.h"

/* The first row from @row on in @direction that the cursor stops on, or -1. */
static int next_stop(const TlRows *rows, int row, int direction)
{
    for (; row >= 0 && row < (int)tl_rows_count(rows); row += direction)
        if (tl_rows_get(rows, (guint)row)->class->takes_cursor)
            return row;
    return -1;
}

static void move_by_rows(TlSession *session, const TlRowsInView *view, int by)
{
    int direction = by < 0 ? -1 : 1, from = view->selected;
    if (from < 0)
        from = view->first_in_view - (ABS(by) == 1 ? by : 0);
    int wanted = CLAMP(from + by, 0, (int)tl_rows_count(view->rows) - 1);
    int target = next_stop(view->rows, wanted, direction);
    if (target < 0)
        target = next_stop(view->rows, wanted, -direction);
    if (target < 0)
        return;
    gint64 time = tl_selection_get_focus(session->selection).time;
    if (!tl_range_contains(tl_viewport_get_range(session->viewport), time))
        time = TL_UNKNOWN;
    TlRowPoint point =
        tl_rows_point(view->rows, (guint)target, tl_session_get_trace(session), time);
    tl_selection_set_focus(session->selection, tl_row_hit(&point).focus);
}

static void step_along_row(TlSession *session, const TlRowsInView *view, int direction)
{
    const TlTimelineRow *row =
        view->selected < 0 ? NULL : tl_rows_get(view->rows, (guint)view->selected);
    if (!row || row->rank == TL_RANK_MAIN || !row->class->step) {
        tl_navigate_states(session, direction);
        return;
    }
    TlRowPoint point =
        tl_rows_point(view->rows, (guint)view->selected, tl_session_get_trace(session),
                      tl_selection_get_origin(session->selection, direction));
    TlFocus focus;
    if (row->class->step(&point, direction, &focus))
        tl_selection_set_focus(session->selection, focus);
}

static void fold_selected(TlSession *session, const TlRowsInView *view)
{
    if (view->selected < 0)
        return;
    const TlTimelineRow *row = tl_rows_get(view->rows, (guint)view->selected);
    if (row->descendants)
        tl_rows_toggle_fold(session, row->thread);
}

gboolean tl_rows_handle_key(TlSession *session, const TlRowsInView *view, guint key,
                            GdkModifierType modifiers)
{
    int page = view->rows_per_page, all = (int)tl_rows_count(view->rows);
    const struct {
        guint key;
        int rows;
    } moves[] = {{GDK_KEY_Up, -1},          {GDK_KEY_Down, 1},    {GDK_KEY_Page_Up, -page},
                 {GDK_KEY_Page_Down, page}, {GDK_KEY_Home, -all}, {GDK_KEY_End, all}};
    if (modifiers & GDK_ALT_MASK)
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(moves); i++)
        if (key == moves[i].key) {
            move_by_rows(session, view, moves[i].rows);
            return TRUE;
        }
    gboolean sideways = key == GDK_KEY_Left || key == GDK_KEY_Right;
    int direction = key == GDK_KEY_Left ? -1 : 1;
    if (sideways && modifiers & GDK_SHIFT_MASK)
        tl_navigate_cpu(session, direction);
    else if (sideways)
        step_along_row(session, view, direction);
    else if (key == GDK_KEY_space)
        fold_selected(session, view);
    else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        tl_navigate_select_state(session, 0);
    else
        return FALSE;
    return TRUE;
}
