#include "sql/rows.h"

#include "base/text.h"
#include "report/cursor.h"

enum { MAX_KEPT_BYTES = 32 << 20 };

struct TlSqlRows {
    TlCursor *cursor;
    TlTable *table;
    gboolean keeps, has_warned;
    GArray *sorted; /* the kept rows by @sorted_column, or NULL */
    guint sorted_column;
    guint next, end; /* positions in the table or, with an end, in @sorted */
    gboolean looks_up;
    int current; /* in the table, or -1 */
};

TlSqlRows *tl_sql_rows_new(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                           GCancellable *cancellable, gboolean keeps)
{
    TlSqlRows *rows = g_new(TlSqlRows, 1);
    TlCursor *cursor = tl_cursor_new(report, trace, query, cancellable);
    *rows = (TlSqlRows){
        .cursor = cursor, .table = tl_cursor_table(cursor), .keeps = keeps, .current = -1};
    return rows;
}

void tl_sql_rows_free(TlSqlRows *rows)
{
    g_clear_pointer(&rows->sorted, g_array_unref);
    tl_cursor_free(rows->cursor);
    g_free(rows);
}

static gboolean fetch(TlSqlRows *rows, GError **error)
{
    rows->keeps = rows->keeps && tl_table_bytes(rows->table) < MAX_KEPT_BYTES;
    if (!rows->keeps) {
        tl_table_clear(rows->table);
        rows->next = 0;
    }
    return tl_cursor_fetch(rows->cursor, error);
}

gboolean tl_sql_rows_rewind(TlSqlRows *rows, GError **error)
{
    while (rows->keeps && !tl_cursor_is_at_end(rows->cursor))
        if (!fetch(rows, error))
            return FALSE;
    rows->next = 0;
    rows->looks_up = FALSE;
    return rows->keeps;
}

/* The first position in @sorted whose cell compares to @wanted as at least @order. */
static guint search(const TlSqlRows *rows, TlCell wanted, int order)
{
    const guint32 *sorted = (const guint32 *)(void *)rows->sorted->data;
    guint column = rows->sorted_column;
    return TL_COUNT_WHILE(i, rows->sorted->len,
                          tl_cells_compare(rows->table->columns[column].type,
                                           tl_table_cells(rows->table, sorted[i])[column], wanted,
                                           FALSE) < order);
}

void tl_sql_rows_prefer(TlSqlRows *rows, guint column, sqlite3_value *value)
{
    TlColumnType type = rows->table->columns[column].type;
    gboolean is_text = type == TL_COLUMN_TEXT;
    if (!rows->keeps || !tl_cursor_is_at_end(rows->cursor) || rows->table->is_tree ||
        type == TL_COLUMN_REAL || type == TL_COLUMN_PERCENT ||
        sqlite3_value_type(value) != (is_text ? SQLITE_TEXT : SQLITE_INTEGER))
        return;
    if (!rows->sorted || rows->sorted_column != column) {
        g_clear_pointer(&rows->sorted, g_array_unref);
        rows->sorted = tl_table_sorted_rows(rows->table, column, FALSE);
        rows->sorted_column = column;
    }
    TlCell wanted = is_text ? (TlCell){.text = (const char *)sqlite3_value_text(value)}
                            : (TlCell){.number = sqlite3_value_int64(value)};
    rows->next = search(rows, wanted, 0);
    rows->end = search(rows, wanted, 1);
    rows->looks_up = TRUE;
}

void tl_sql_rows_next(TlSqlRows *rows, GError **error)
{
    rows->current = -1;
    if (rows->looks_up) {
        if (rows->next < rows->end)
            rows->current = (int)*TL_AT(rows->sorted, guint32, rows->next++);
        return;
    }
    while (rows->next >= rows->table->rows->len)
        if (tl_cursor_is_at_end(rows->cursor) || !fetch(rows, error))
            return;
    rows->current = (int)rows->next++;
}

const TlCell *tl_sql_rows_cells(const TlSqlRows *rows)
{
    return rows->current < 0 ? NULL : tl_table_cells(rows->table, (guint)rows->current);
}

guint32 tl_sql_rows_depth(const TlSqlRows *rows)
{
    return tl_table_row(rows->table, (guint)rows->current)->depth;
}

const char *tl_sql_rows_take_warning(TlSqlRows *rows)
{
    if (rows->has_warned || !tl_cursor_is_at_end(rows->cursor))
        return NULL;
    rows->has_warned = TRUE;
    return rows->table->note_warns ? tl_intern_string(rows->table->note) : NULL;
}
