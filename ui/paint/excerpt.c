#include "paint/excerpt.h"

#include "report/cursor.h"

#include <glib/gi18n.h>

static gboolean is_empty(const TlTable *table, guint row)
{
    gboolean has_amounts = FALSE;
    for (guint i = 0; i < table->n_columns; i++) {
        TlColumnType type = table->columns[i].type;
        TlCell cell = tl_table_cells(table, row)[i];
        if (!tl_column_is_amount(type) || !tl_cell_is_known(type, cell))
            continue;
        if (cell.number != 0)
            return FALSE;
        has_amounts = TRUE;
    }
    return has_amounts;
}

/* As guint32. An empty row stays for the sake of its descendants. */
static GArray *rows_with_content(const TlTable *table)
{
    g_autofree guint8 *stays = g_new(guint8, table->rows->len);
    guint32 depth_below = 0; /* of the next row that stays */
    for (guint row = table->rows->len; row-- > 0;) {
        guint32 depth = tl_table_row(table, row)->depth;
        stays[row] = depth < depth_below || !is_empty(table, row);
        if (stays[row])
            depth_below = depth;
    }
    GArray *rows = TL_ARRAY_NEW(guint32);
    for (guint32 row = 0; row < table->rows->len; row++)
        if (stays[row])
            g_array_append_val(rows, row);
    return rows;
}

static TlTable *cut(const TlTable *table, guint most, gboolean is_whole)
{
    g_autoptr(GArray) rows = rows_with_content(table);
    guint n_shown = MIN(rows->len, most), n_empty = table->rows->len - rows->len;
    TlTable *excerpt = tl_table_select(table, TL_AT(rows, guint32, 0), n_shown);
    if (!is_whole)
        tl_table_add_note(excerpt, FALSE, _("These are the first %u of many rows."), n_shown);
    else if (n_shown < rows->len)
        tl_table_add_note(excerpt, FALSE, _("These are the first %u of %u rows."), n_shown,
                          rows->len);
    if (is_whole && n_empty > 0)
        tl_table_add_note(excerpt, FALSE,
                          ngettext("%u row with nothing but zeros is left out.",
                                   "%u rows with nothing but zeros are left out.", n_empty),
                          n_empty);
    return excerpt;
}

TlTable *tl_table_excerpt(const TlTable *table, guint most)
{
    return cut(table, most, TRUE);
}

TlTable *tl_report_excerpt(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                           TlOrder order, GCancellable *cancellable, GError **error)
{
    /* Bounds the memory if a list of all events is sorted. */
    enum { MOST_ROWS_KEPT = 1 << 17 };
    g_autoptr(TlCursor) cursor = tl_cursor_new(report, trace, query, cancellable);
    TlTable *table = tl_cursor_table(cursor);
    int column = order.column ? tl_table_find_column(table, order.column) : -1;
    gboolean is_whole = TRUE;
    do {
        if (!tl_cursor_fetch(cursor, error))
            return NULL;
        gboolean is_full = !table->is_tree && table->rows->len > MOST_ROWS_KEPT;
        if (column >= 0 && (is_full || tl_cursor_is_at_end(cursor))) {
            g_autoptr(GArray) rows = tl_table_sorted_rows(table, (guint)column, order.descending);
            tl_table_keep(table, TL_AT(rows, guint32, 0), is_full ? TL_PAGE_ROWS : rows->len);
            is_whole &= !is_full;
        }
    } while (column >= 0 && !tl_cursor_is_at_end(cursor));
    return cut(table, (guint)MIN(order.limit, TL_PAGE_ROWS),
               is_whole && tl_cursor_is_at_end(cursor));
}
