#include "timeline/row-commands.h"

#include "paint/counter-rows.h"

gboolean tl_rows_is_pinned(const TlSession *session, guint32 thread)
{
    TL_FOREACH (TlPin, pin, tl_row_settings_get_pinned(session->rows))
        if (!pin->class && pin->thread == thread)
            return TRUE;
    TL_FOREACH (guint32, involved, tl_selection_get_involved(session->selection))
        if (*involved == thread)
            return TRUE;
    return FALSE;
}

void tl_rows_toggle_pin(TlSession *session, int unused)
{
    TlFocus focus = tl_selection_get_focus(session->selection);
    if (focus.row_class && focus.row_class->stands_alone)
        tl_row_settings_toggle_pin(session->rows,
                                   (TlPin){.class = focus.row_class, .item = focus.row_item});
    else if (focus.thread)
        tl_row_settings_toggle_pin(session->rows, (TlPin){.thread = focus.thread});
}

void tl_rows_add_plot(TlSession *session, const char *name, const char *rule)
{
    tl_marks_put_rule(session->marks, name, rule);
    g_object_set(session->rows, tl_standing_counters.setting, TRUE, NULL);
}

void tl_rows_remove_plot(TlSession *session, int unused)
{
    const TlCounterInfo *plot =
        tl_overlays_find_counter(tl_overlay_builder_get_shown(session->overlays),
                                 tl_selection_get_focus(session->selection).row_item);
    if (plot)
        tl_marks_put_rule(session->marks, plot->name, NULL);
}

void tl_rows_toggle_fold(TlSession *session, guint32 thread)
{
    tl_row_settings_toggle_fold(session->rows,
                                tl_trace_thread(tl_session_get_trace(session), thread)->process);
}

void tl_rows_restrict(TlSession *session, int to_process)
{
    guint32 root = to_process ? tl_trace_thread(tl_session_get_trace(session),
                                                tl_selection_get_focus(session->selection).thread)
                                    ->process
                              : TL_NOBODY;
    g_object_set(session->rows, "root", root, NULL);
    if (!to_process)
        tl_document_widen_scope(session->document);
}

void tl_rows_fold_all(TlSession *session, int fold)
{
    tl_row_settings_fold_all(session->rows, fold);
}
