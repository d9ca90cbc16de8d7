#include "report/table.h"

#include "base/text.h"

#include <math.h>

enum { TEXT_CHUNK = 64 << 10 };

TlTable *tl_table_new(const TlColumn *columns, guint n_columns, gboolean is_tree)
{
    TlTable *table = g_new(TlTable, 1);
    *table = (TlTable){.columns = columns,
                       .n_columns = n_columns,
                       .is_tree = is_tree,
                       .rows = g_array_new(FALSE, FALSE, sizeof(TlRow)),
                       .cells = g_array_new(FALSE, FALSE, sizeof(TlCell)),
                       .texts = g_string_chunk_new(TEXT_CHUNK)};
    return table;
}

void tl_table_free(TlTable *table)
{
    g_array_unref(table->rows);
    g_array_unref(table->cells);
    g_string_chunk_free(table->texts);
    g_free(table->preface);
    g_free(table->note);
    g_free(table);
}

TlCell *tl_table_add(TlTable *table, TlRow **row)
{
    if (table->page_handler && table->rows_in_page++ == TL_PAGE_ROWS) {
        table->page_handler(table->page_data);
        table->rows_in_page = 1;
    }
    guint index = table->rows->len;
    TL_APPEND(table->rows, TlRow, .lane = -1, .when = {TL_UNKNOWN, TL_UNKNOWN}, .key = index);
    g_array_set_size(table->cells, table->cells->len + table->n_columns);
    TlCell *cells = tl_table_cells(table, index);
    for (guint i = 0; i < table->n_columns; i++)
        cells[i] = table->columns[i].type == TL_COLUMN_TEXT ? (TlCell){.text = NULL}
                                                            : (TlCell){TL_UNKNOWN};
    if (row)
        *row = tl_table_row(table, index);
    return cells;
}

const char *tl_table_text(TlTable *table, const char *text)
{
    if (!text)
        return NULL;
    gsize length = strlen(text);
    table->text_bytes += length + 1;
    return g_string_chunk_insert_len(table->texts, text, (gssize)length);
}

TlRow *tl_table_add_copy(TlTable *table, const TlCell *cells)
{
    TlRow *row;
    TlCell *copies = tl_table_add(table, &row);
    for (guint i = 0; i < table->n_columns; i++)
        copies[i] = table->columns[i].type == TL_COLUMN_TEXT
                        ? (TlCell){.text = tl_table_text(table, cells[i].text)}
                        : cells[i];
    return row;
}

void tl_table_clear(TlTable *table)
{
    g_array_set_size(table->rows, 0);
    g_array_set_size(table->cells, 0);
    g_string_chunk_clear(table->texts);
    table->text_bytes = 0;
}

void tl_table_set_page_handler(TlTable *table, void (*handler)(gpointer data), gpointer data)
{
    table->page_handler = handler;
    table->page_data = data;
}

gsize tl_table_bytes(const TlTable *table)
{
    return table->rows->len * sizeof(TlRow) + table->cells->len * sizeof(TlCell) +
           table->text_bytes;
}

void tl_table_add_note(TlTable *table, gboolean warns, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *old = table->note;
    table->note = old ? g_strconcat(old, " ", sentence, NULL) : g_steal_pointer(&sentence);
    table->note_warns |= warns;
}

int tl_table_find_column(const TlTable *table, const char *name)
{
    for (guint i = 0; i < table->n_columns; i++)
        if (g_str_equal(table->columns[i].name, name))
            return (int)i;
    return -1;
}

int tl_table_tree_column(const TlTable *table)
{
    for (guint i = 0; table->is_tree && i < table->n_columns; i++)
        if (table->columns[i].type == TL_COLUMN_TEXT)
            return (int)i;
    return -1;
}

typedef struct {
    const TlTable *table;
    guint column;
    gboolean descending;
} Sorting;

int tl_cells_compare(TlColumnType type, TlCell a, TlCell b, gboolean descending)
{
    gboolean has_a = tl_cell_is_known(type, a), has_b = tl_cell_is_known(type, b);
    if (!has_a || !has_b)
        return has_b - has_a;
    int order = type == TL_COLUMN_TEXT      ? strverscmp(a.text, b.text)
                : type == TL_COLUMN_REAL    ? TL_COMPARE(a.real, b.real)
                : type == TL_COLUMN_ADDRESS ? TL_COMPARE((guint64)a.number, (guint64)b.number)
                                            : TL_COMPARE(a.number, b.number);
    return descending ? -order : order;
}

static int compare_rows(gconstpointer first, gconstpointer second, gpointer data)
{
    const Sorting *sorting = data;
    return tl_cells_compare(
        sorting->table->columns[sorting->column].type,
        tl_table_cells(sorting->table, *(const guint32 *)first)[sorting->column],
        tl_table_cells(sorting->table, *(const guint32 *)second)[sorting->column],
        sorting->descending);
}

/* Reorders @sorted so that each row follows its parent. Trees may be too deep for recursion. */
static void keep_families_together(const TlTable *table, GArray *sorted)
{
    guint count = table->rows->len;
    /* Rows are numbered from 1 here, and 0 is the root. */
    g_autofree guint32 *parent = g_new0(guint32, count + 1);
    g_autofree guint32 *first = g_new0(guint32, count + 1);
    g_autofree guint32 *next = g_new0(guint32, count + 1);
    for (guint32 row = 1; row <= count; row++) {
        guint32 above = row - 1, depth = tl_table_row(table, row - 1)->depth;
        while (above && tl_table_row(table, above - 1)->depth >= depth)
            above = parent[above];
        parent[row] = above;
    }
    for (guint i = count; i-- > 0;) {
        guint32 row = *TL_AT(sorted, guint32, i) + 1;
        next[row] = first[parent[row]];
        first[parent[row]] = row;
    }
    guint32 row = first[0];
    TL_FOREACH (guint32, place, sorted) {
        *place = row - 1;
        if (first[row]) {
            row = first[row];
            continue;
        }
        while (row && !next[row])
            row = parent[row];
        row = next[row];
    }
}

GArray *tl_table_sorted_rows(const TlTable *table, guint column, gboolean descending)
{
    GArray *sorted = g_array_set_size(TL_ARRAY_NEW(guint32), table->rows->len);
    for (guint32 row = 0; row < sorted->len; row++)
        *TL_AT(sorted, guint32, row) = row;
    g_array_sort_with_data(sorted, compare_rows,
                           &(Sorting){.table = table, .column = column, .descending = descending});
    if (table->is_tree)
        keep_families_together(table, sorted);
    return sorted;
}

TlTable *tl_table_select(const TlTable *table, const guint32 *rows, guint n_rows)
{
    TlTable *copy = tl_table_new(table->columns, table->n_columns, table->is_tree);
    copy->preface = g_strdup(table->preface);
    copy->note = g_strdup(table->note);
    copy->note_warns = table->note_warns;
    copy->has_several_hosts = table->has_several_hosts;
    for (guint i = 0; i < n_rows; i++)
        *tl_table_add_copy(copy, tl_table_cells(table, rows[i])) = *tl_table_row(table, rows[i]);
    return copy;
}

void tl_table_swap_rows(TlTable *a, TlTable *b)
{
    TlTable old = *a;
    a->rows = b->rows;
    a->cells = b->cells;
    a->texts = b->texts;
    a->text_bytes = b->text_bytes;
    b->rows = old.rows;
    b->cells = old.cells;
    b->texts = old.texts;
    b->text_bytes = old.text_bytes;
}

void tl_table_keep(TlTable *table, const guint32 *rows, guint n_rows)
{
    g_autoptr(TlTable) kept = tl_table_select(table, rows, n_rows);
    tl_table_swap_rows(table, kept);
}

static void append_grouped(GString *out, gint64 number)
{
    gsize first_digit = out->len + (number < 0);
    tl_append_integer(out, number, TRUE, FALSE);
    for (gsize at = out->len; at > first_digit + 3; at -= 3)
        g_string_insert_c(out, (gssize)at - 3, ',');
}

/* Whole numbers in full, and others with at least four significant digits. */
static void append_rounded(GString *out, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabs(number) < 1e18 && (fabs(number) >= 1000 || number == round(number)))
        append_grouped(out, llround(number));
    else
        g_string_append(out, g_ascii_formatd(text, sizeof text, "%.4g", number));
}

void tl_append_cell(GString *out, TlColumnType type, TlCell cell)
{
    if (!tl_cell_is_known(type, cell))
        return;
    switch (type) {
    case TL_COLUMN_TEXT:
        tl_append_printable(out, cell.text, strlen(cell.text), FALSE);
        break;
    case TL_COLUMN_COUNT:
        append_grouped(out, cell.number);
        break;
    case TL_COLUMN_DURATION:
        g_string_append(out, tl_duration_text(cell.number).text);
        break;
    case TL_COLUMN_INSTANT:
        g_string_append(g_string_append(out, tl_seconds_text(cell.number).text), " s");
        break;
    case TL_COLUMN_REAL:
        append_rounded(out, cell.real);
        break;
    case TL_COLUMN_PERCENT:
        g_string_append_printf(out, "%.2f %%", (double)cell.number / 10000);
        break;
    default:
        tl_append_integer(out, cell.number, TRUE, type == TL_COLUMN_ADDRESS);
    }
}
