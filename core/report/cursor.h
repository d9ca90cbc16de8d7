/* Reads a report a page of rows at a time, so that it may be larger than memory:
 *
 *     g_autoptr(TlCursor) cursor = tl_cursor_new(report, trace, query, cancellable);
 *     TlTable *table = tl_cursor_table(cursor);
 *     while (!tl_cursor_is_at_end(cursor) && tl_cursor_fetch(cursor, &error)) {
 *         use_rows(table);
 *         tl_table_clear(table);
 *     }
 *
 * Unless its rows are taken, the report does no work between two fetches. Use a cursor from one
 * thread at a time. */
#pragma once

#include "report/report.h"

typedef struct TlCursor TlCursor;

/* Copies @query, and holds references to @trace and @cancellable, which may be NULL. */
TlCursor *tl_cursor_new(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                        GCancellable *cancellable);
/* May be called at any row. */
void tl_cursor_free(TlCursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCursor, tl_cursor_free)

/* Where the rows arrive. Between fetches, the caller may remove or reorder them. The table's note
 * is complete only at the end. */
TlTable *tl_cursor_table(const TlCursor *cursor);
/* Adds the next TL_PAGE_ROWS rows to the table, or all that are left. On an error, which includes
 * cancellation, the table is emptied and the cursor is at its end. */
gboolean tl_cursor_fetch(TlCursor *cursor, GError **error);
/* Moves the rows of a fetch that was not the last to another table, which holds until the next
 * call. The report fills the next page meanwhile, so leave the cursor alone but to fetch, skip or
 * free. */
const TlTable *tl_cursor_take_rows(TlCursor *cursor);
/* Goes to the end and empties the table, for a caller that has enough rows but wants the note. */
gboolean tl_cursor_skip_to_end(TlCursor *cursor, GError **error);
gboolean tl_cursor_is_at_end(const TlCursor *cursor);
