/* Aligned columns with units, for a terminal. The first part sets the widths. */
#include "export/writer.h"

#include <glib/gi18n.h>

enum { MAX_WIDTH = 100, MAX_LIST_WIDTH = 32, MAX_INDENT = 100 };

static guint width_of(const char *text)
{
    guint width = 0;
    for (; *text && (guchar)*text < 0x80; text++)
        width++;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += c < 0x300 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

static void append_spaces(GString *out, gsize count)
{
    gsize length = out->len;
    if (count)
        memset(g_string_set_size(out, length + count)->str + length, ' ', count);
}

static void show_cell(GString *text, const TlTable *table, guint row, guint column)
{
    guint indent = (int)column == tl_table_tree_column(table) ? tl_table_row(table, row)->depth : 0;
    append_spaces(g_string_truncate(text, 0), 2 * (gsize)MIN(indent, MAX_INDENT));
    tl_append_cell(text, tl_table_shown_type(table, row, column),
                   tl_table_cells(table, row)[column]);
    const char *cut = table->columns[column].is_list && text->len > MAX_LIST_WIDTH
                          ? memrchr(text->str, ' ', MAX_LIST_WIDTH)
                          : NULL;
    if (cut)
        g_string_append(g_string_truncate(text, cut - text->str), " …");
}

static void append_padded(TlSheet *sheet, const TlTable *table, guint column, const char *text)
{
    int padding = MAX((int)sheet->widths[column] - (int)width_of(text), 0);
    gboolean left = table->columns[column].type == TL_COLUMN_TEXT;
    append_spaces(sheet->out, left ? 0 : padding);
    append_spaces(g_string_append(sheet->out, text), 2 + (left ? padding : 0));
}

static void end_line(GString *out)
{
    gsize length = out->len;
    while (length && out->str[length - 1] == ' ')
        length--;
    g_string_append_c(g_string_truncate(out, length), '\n');
}

/* A column is left out if it is empty. A minor one is also left out if all its values are equal. */
static void begin(TlSheet *sheet, const TlTable *table)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) first = g_string_new(NULL);
    g_auto(GStrv) preface = g_strsplit(table->preface ? table->preface : "", "\n", -1);
    for (char **line = preface; *line; line++) {
        tl_append_cell(sheet->out, TL_COLUMN_TEXT, (TlCell){.text = *line});
        g_string_append(sheet->out, line[1] ? "\n" : "\n\n");
    }
    sheet->widths = g_new0(guint, table->n_columns);
    for (guint column = 0; column < table->n_columns; column++) {
        gboolean minor = tl_table_column_is_minor(table, column) && !sheet->is_sorted;
        /* A column that is empty in a full page may have values in later ones. */
        gboolean needed = !minor && (!table->rows->len || table->rows->len >= TL_PAGE_ROWS);
        guint width = width_of(_(table->columns[column].title));
        for (guint row = 0; row < table->rows->len; row++) {
            show_cell(row ? text : first, table, row, column);
            needed |= row ? !g_string_equal(text, first)
                          : (table->rows->len == 1 || !minor) && first->len;
            width = MAX(width, MIN(width_of(row ? text->str : first->str),
                                   table->is_tree ? G_MAXUINT : MAX_WIDTH));
        }
        sheet->widths[column] = needed && !table->columns[column].is_prose ? width : 0;
        if (sheet->widths[column])
            append_padded(sheet, table, column, _(table->columns[column].title));
    }
    end_line(sheet->out);
}

static void write_row(TlSheet *sheet, const TlTable *table, guint row)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint column = 0; column < table->n_columns; column++) {
        if (!sheet->widths[column])
            continue;
        show_cell(text, table, row, column);
        append_padded(sheet, table, column, text->str);
    }
    end_line(sheet->out);
    for (guint column = 0; column < table->n_columns; column++) {
        if (!table->columns[column].is_prose || !tl_table_cells(table, row)[column].text)
            continue;
        show_cell(text, table, row, column);
        g_string_append_printf(sheet->out, "    %s\n", text->str);
    }
}

static void end(TlSheet *sheet, const TlTable *table)
{
    if (table->note && !table->note_warns)
        g_string_append_printf(sheet->out, "\n%s\n", table->note);
}

const TlTableWriter tl_writer_text = {
    .name = "table", .begin = begin, .row = write_row, .end = end};
