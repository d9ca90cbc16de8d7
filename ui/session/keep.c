#include "session/keep.h"

#include "notes/placement.h"
#include "notes/storage.h"
#include "notes/version1.h"
#include "session/search.h"

#include <glib/gi18n.h>

enum { VIEW_DELAY_SECONDS = 2 };

typedef struct {
    TlTrace *trace;
    TlNotes *changes; /* NULL to read only */
    gboolean restore_view;
    gboolean stored, found_version1;
    TlNotes *result;
    GError *error;
} Exchange;

typedef struct {
    TlTrace *trace;
    char *path;
    TlForeignNotesHandler on_foreign;
    gpointer data;
    TlImport *result;
    GError *error;
} Import;

static void put_present_view(const TlSession *session, TlNotes *notes)
{
    gint64 start = session->trace->start, cursor = session->focus.time;
    tl_notes_put_view(notes, &(TlLastView){
                                 .visible = tl_range_moved(session->visible, -start),
                                 .selection = tl_range_moved(session->selection, -start),
                                 .cursor = cursor == TL_UNKNOWN ? cursor : cursor - start,
                                 .thread = session->focus.thread,
                                 .filter = session->search.text,
                             });
}

TlNotes *tl_session_copy_notes(const TlSession *session)
{
    TlNotes *notes = tl_notes_copy(session->notes.all);
    put_present_view(session, notes);
    return notes;
}

static void show_last_view(TlSession *session, const TlLastView *view)
{
    const TlTrace *trace = session->trace;
    if (tl_range_length(view->visible) == 0)
        return;
    TlFocus focus = TL_NO_FOCUS;
    if (view->cursor >= 0 && view->cursor <= trace->end - trace->start)
        focus.time = trace->start + view->cursor;
    if (view->thread < trace->threads->len)
        focus.thread = view->thread;
    tl_session_focus(session, focus);
    tl_session_show(session, tl_range_moved(view->visible, trace->start));
    tl_session_select(session, tl_range_moved(view->selection, trace->start));
    if (view->filter)
        tl_session_search(session, view->filter);
}

static void run_exchange(gpointer data, GCancellable *cancellable)
{
    Exchange *exchange = data;
    exchange->stored =
        exchange->changes && tl_notes_store(exchange->trace, exchange->changes, &exchange->error);
    exchange->result = tl_notes_load(exchange->trace, exchange->error ? NULL : &exchange->error);
}

static void empty_notes(TlNotes **notes)
{
    tl_notes_free(*notes);
    *notes = tl_notes_new();
}

static void finish_exchange(gpointer owner, gpointer data)
{
    TlSession *session = owner;
    Exchange *exchange = data;
    gboolean failed_before = session->notes.failed;
    session->notes.loaded = TRUE;
    if (exchange->error && !failed_before)
        tl_session_warn(session,
                        exchange->changes && !exchange->stored ? _("Marks cannot be stored. %s")
                                                               : _("Marks cannot be read. %s"),
                        exchange->error->message);
    if (exchange->error || exchange->stored)
        session->notes.failed = exchange->error != NULL;
    if (exchange->stored)
        empty_notes(&session->notes.unsaved);
    tl_notes_free(session->notes.all);
    session->notes.all = g_steal_pointer(&exchange->result);
    tl_notes_apply(session->notes.all, session->notes.unsaved);
    /* A user who has already moved, while the trace was loading, stays where they are. */
    if (exchange->restore_view && session->history.back->len == 0)
        show_last_view(session, &session->notes.all->view);
    tl_session_announce(session, TL_CHANGED_NOTES);
}

static void clear_exchange(gpointer data)
{
    Exchange *exchange = data;
    tl_trace_unref(exchange->trace);
    g_clear_pointer(&exchange->changes, tl_notes_free);
    g_clear_pointer(&exchange->result, tl_notes_free);
    g_clear_error(&exchange->error);
}

static void start_exchange(TlSession *session, gboolean store, gboolean restore_view)
{
    static const TlJobClass class = {run_exchange, finish_exchange, clear_exchange, TL_QUEUE_NOTES};
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){.trace = tl_trace_ref(session->trace),
                           .changes = store ? tl_notes_copy(session->notes.unsaved) : NULL,
                           .restore_view = restore_view};
    tl_job_start(&session->notes.job, &class, session, exchange);
}

void tl_session_reload_notes(TlSession *session)
{
    if (tl_session_is_complete(session) && !tl_job_is_running(&session->notes.job))
        start_exchange(session, FALSE, FALSE);
}

static void run_recovery(gpointer data, GCancellable *cancellable)
{
    Exchange *exchange = data;
    exchange->found_version1 = tl_version1_search(exchange->trace, cancellable);
}

static void finish_recovery(gpointer owner, gpointer data)
{
    TlSession *session = owner;
    const Exchange *exchange = data;
    if (exchange->found_version1)
        start_exchange(session, TRUE,
                       exchange->restore_view && !tl_notes_has_view(session->notes.all));
}

void tl_session_load_notes(TlSession *session, gboolean restore_view)
{
    static const TlJobClass class = {run_recovery, finish_recovery, clear_exchange};
    start_exchange(session, FALSE, restore_view);
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){.trace = tl_trace_ref(session->trace), .restore_view = restore_view};
    tl_job_start(&session->notes.recovery, &class, session, exchange);
}

void tl_session_change_notes(TlSession *session, const TlNotes *changes)
{
    tl_notes_apply(session->notes.all, changes);
    tl_notes_add_changes(session->notes.unsaved, changes);
    start_exchange(session, TRUE, FALSE);
    tl_session_announce(session, TL_CHANGED_NOTES);
}

void tl_session_change_mark(TlSession *session, const TlMark *mark)
{
    g_autoptr(TlNotes) changes = tl_notes_new();
    tl_notes_put_mark(changes, mark);
    tl_session_change_notes(session, changes);
}

void tl_session_add_imported(TlSession *session, const TlNotes *notes, guint outside)
{
    guint count = notes->marks->len;
    tl_session_change_notes(session, notes);
    show_last_view(session, &notes->view);
    if (outside)
        tl_session_warn(session, _("Loaded %u of %u marks. The rest lie outside this trace."),
                        count, count + outside);
    else
        tl_session_tell(session, ngettext("Loaded %u mark", "Loaded %u marks", count), count);
}

static void run_import(gpointer data, GCancellable *cancellable)
{
    Import *import = data;
    import->result = tl_notes_import(import->path, import->trace, cancellable, &import->error);
}

static void finish_import(gpointer owner, gpointer data)
{
    Import *import = data;
    const TlImport *result = import->result;
    if (!result) {
        tl_session_warn(owner, "%s", import->error->message);
        return;
    }
    if (!result->foreign || result->own->marks->len + result->own->filters->len > 0)
        tl_session_add_imported(owner, result->own, result->own_outside);
    if (result->foreign)
        import->on_foreign(owner, import->data, g_steal_pointer(&import->result));
}

static void clear_import(gpointer data)
{
    Import *import = data;
    tl_trace_unref(import->trace);
    g_free(import->path);
    g_clear_pointer(&import->result, tl_import_free);
    g_clear_error(&import->error);
}

void tl_session_import_notes(TlSession *session, const char *path, TlForeignNotesHandler on_foreign,
                             gpointer data)
{
    static const TlJobClass class = {run_import, finish_import, clear_import};
    Import *import = g_new(Import, 1);
    *import = (Import){.trace = tl_trace_ref(session->trace),
                       .path = g_strdup(path),
                       .on_foreign = on_foreign,
                       .data = data};
    tl_job_start(&session->notes.import, &class, session, import);
}

static gboolean store_view(gpointer data)
{
    TlSession *session = data;
    session->notes.view_timer = 0;
    put_present_view(session, session->notes.unsaved);
    start_exchange(session, TRUE, FALSE);
    return G_SOURCE_REMOVE;
}

static void on_view_changed(gpointer data, TlChanges changes)
{
    TlSession *session = data;
    g_clear_handle_id(&session->notes.view_timer, g_source_remove);
    if (session->notes.loaded)
        session->notes.view_timer = g_timeout_add_seconds(VIEW_DELAY_SECONDS, store_view, session);
}

void tl_session_start_keeping(TlSession *session)
{
    tl_session_watch(session,
                     TL_CHANGED_VISIBLE | TL_CHANGED_SELECTION | TL_CHANGED_FOCUS | TL_CHANGED_HITS,
                     on_view_changed, session);
}

void tl_session_stop_keeping(TlSession *session)
{
    if (session->notes.view_timer) {
        g_source_remove(session->notes.view_timer);
        store_view(session);
    }
    tl_job_cancel(&session->notes.job);
    tl_job_cancel(&session->notes.import);
    tl_job_cancel(&session->notes.recovery);
    session->notes.loaded = session->notes.failed = FALSE;
    empty_notes(&session->notes.all);
    empty_notes(&session->notes.unsaved);
}
