/* A report is a plain function that adds rows in a loop. To pause it after each page, the cursor
 * runs it on a thread of its own. That thread and the caller take turns with the table, so it
 * needs no lock. */
#include "report/cursor.h"

typedef enum { TURN_OF_CALLER, TURN_OF_REPORT } Turn;

struct TlCursor {
    const TlReport *report;
    TlTrace *trace;
    TlQuery query;
    TlTable *table;
    TlTable *taken;       /* or NULL */
    gboolean works_ahead; /* the report has the turn, though the caller is not waiting */

    GCancellable *cancellable; /* cancelled by the caller's, and when the cursor is freed */
    GCancellable *callers_cancellable;
    gulong cancel_handler;

    GThread *thread; /* NULL before the first fetch */
    GMutex lock;
    GCond turn_changed;
    Turn turn;
    gboolean at_end;
    GError *error;
};

static void give_turn(TlCursor *cursor, Turn turn)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cursor->lock);
    cursor->turn = turn;
    g_cond_signal(&cursor->turn_changed);
}

static void wait_for_turn(TlCursor *cursor, Turn turn)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cursor->lock);
    while (cursor->turn != turn)
        g_cond_wait(&cursor->turn_changed, &cursor->lock);
}

/* On the report's thread. Once the rows are unwanted or untrustworthy, the report runs on to its
 * end with no pause, and its error is found there. */
static void on_page_full(gpointer data)
{
    TlCursor *cursor = data;
    TlTable *table = cursor->table;
    if (g_cancellable_is_cancelled(cursor->cancellable) || !tl_trace_check(cursor->trace, NULL))
        table->stopped = TRUE;
    if (table->stopped) {
        tl_table_clear(table);
        return;
    }
    give_turn(cursor, TURN_OF_CALLER);
    wait_for_turn(cursor, TURN_OF_REPORT);
}

static gpointer run_report(gpointer data)
{
    TlCursor *cursor = data;
    TlReportRun run = {
        .trace = cursor->trace,
        .query = &cursor->query,
        .cancellable = cursor->cancellable,
        .table = cursor->table,
        .error = &cursor->error,
    };
    if (!tl_report_fill(cursor->report, &run) || cursor->table->stopped)
        tl_table_clear(cursor->table);
    cursor->at_end = TRUE;
    give_turn(cursor, TURN_OF_CALLER);
    return NULL;
}

static void pass_on_cancellation(GCancellable *callers, gpointer own)
{
    g_cancellable_cancel(own);
}

TlCursor *tl_cursor_new(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                        GCancellable *cancellable)
{
    TlCursor *cursor = g_new(TlCursor, 1);
    *cursor = (TlCursor){
        .report = report,
        .trace = tl_trace_ref(trace),
        .query = tl_query_copy(query),
        .table = tl_report_new_table(report),
        .cancellable = g_cancellable_new(),
    };
    g_mutex_init(&cursor->lock);
    g_cond_init(&cursor->turn_changed);
    tl_table_set_page_handler(cursor->table, on_page_full, cursor);
    if (cancellable) {
        cursor->callers_cancellable = g_object_ref(cancellable);
        cursor->cancel_handler = g_cancellable_connect(
            cancellable, G_CALLBACK(pass_on_cancellation), cursor->cancellable, NULL);
    }
    return cursor;
}

void tl_cursor_free(TlCursor *cursor)
{
    g_cancellable_disconnect(cursor->callers_cancellable, cursor->cancel_handler);
    g_cancellable_cancel(cursor->cancellable);
    if (cursor->thread) {
        tl_cursor_skip_to_end(cursor, NULL);
        g_thread_join(cursor->thread);
    }
    g_clear_object(&cursor->callers_cancellable);
    g_object_unref(cursor->cancellable);
    g_clear_error(&cursor->error);
    g_cond_clear(&cursor->turn_changed);
    g_mutex_clear(&cursor->lock);
    tl_table_free(cursor->table);
    g_clear_pointer(&cursor->taken, tl_table_free);
    tl_query_clear(&cursor->query);
    tl_trace_unref(cursor->trace);
    g_free(cursor);
}

TlTable *tl_cursor_table(const TlCursor *cursor)
{
    return cursor->table;
}

static void let_report_run(TlCursor *cursor)
{
    if (!cursor->works_ahead)
        give_turn(cursor, TURN_OF_REPORT);
    cursor->works_ahead = FALSE;
    if (!cursor->thread)
        cursor->thread = g_thread_try_new("report", run_report, cursor, &cursor->error);
    if (cursor->thread)
        wait_for_turn(cursor, TURN_OF_CALLER);
    else
        cursor->at_end = TRUE;
    /* Rows that the caller adds to the finished table are not the report's. */
    if (cursor->at_end)
        tl_table_set_page_handler(cursor->table, NULL, NULL);
}

gboolean tl_cursor_fetch(TlCursor *cursor, GError **error)
{
    if (cursor->works_ahead || !cursor->at_end)
        let_report_run(cursor);
    if (cursor->error)
        g_propagate_error(error, g_error_copy(cursor->error));
    return !cursor->error;
}

const TlTable *tl_cursor_take_rows(TlCursor *cursor)
{
    cursor->taken = cursor->taken ?: tl_table_select(cursor->table, NULL, 0);
    tl_table_swap_rows(cursor->table, cursor->taken);
    tl_table_clear(cursor->table);
    cursor->works_ahead = TRUE;
    give_turn(cursor, TURN_OF_REPORT);
    return cursor->taken;
}

gboolean tl_cursor_skip_to_end(TlCursor *cursor, GError **error)
{
    if (cursor->works_ahead)
        let_report_run(cursor);
    cursor->table->stopped = TRUE;
    tl_table_clear(cursor->table);
    return tl_cursor_fetch(cursor, error);
}

gboolean tl_cursor_is_at_end(const TlCursor *cursor)
{
    return cursor->at_end;
}
