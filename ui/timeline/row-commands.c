#include "timeline/row-commands.h"

static gboolean has(GArray *threads, guint32 thread)
{
    TL_FOREACH (guint32, each, threads)
        if (*each == thread)
            return TRUE;
    return FALSE;
}

gboolean tl_rows_is_pinned(const TlSession *session, guint32 thread)
{
    return has(tl_row_settings_get_pinned(session->rows), thread) ||
           has(tl_selection_get_involved(session->selection), thread);
}

void tl_rows_toggle_pin(TlSession *session, int unused)
{
    if (tl_selection_get_focus(session->selection).thread)
        tl_row_settings_toggle_pin(session->rows,
                                   tl_selection_get_focus(session->selection).thread);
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
