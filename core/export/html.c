#include "export/html.h"

#include "export/writer.h"

#include <glib/gi18n.h>
#include <string.h>

#define PAGE_HEAD                                                                                  \
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"                              \
    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"                           \
    ":root{color-scheme:light dark}body{font:14px system-ui,sans-serif;margin:2em}\n"              \
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}img{max-width:100%}\n"       \
    "th,td{padding:.2em .7em;text-align:right;white-space:pre;border-bottom:1px solid #8884}\n"    \
    "th{position:sticky;top:0;background:Canvas}.t{text-align:left}.root{font-weight:600}\n"       \
    "</style>\n"
#define PAGE_END "</html>\n"

static void append_escaped(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append(out, escaped);
}

void tl_html_element(GString *out, const char *tag, const char *text)
{
    g_string_append_printf(out, "<%s>", tag);
    append_escaped(out, text);
    g_string_append_printf(out, "</%s>\n", tag);
}

/* @hidden is a byte for each column, or NULL. */
static void begin_table(GString *out, const TlTable *table, const guint8 *hidden)
{
    if (table->preface)
        tl_html_element(out, "p", table->preface);
    g_string_append(out, "<table>\n<tr>");
    for (const TlColumn *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        if (hidden && hidden[column - table->columns])
            continue;
        g_string_append_printf(out, "<th%s title=\"",
                               column->type == TL_COLUMN_TEXT ? " class=t" : "");
        append_escaped(out, column->name);
        append_escaped(g_string_append(out, "\">"), _(column->title));
        g_string_append(out, "</th>");
    }
    g_string_append(out, "</tr>\n");
}

/* The whole list goes into an attribute of the open tag. */
static void shorten_list(GString *tag, GString *list)
{
    enum { MAX_LIST_WIDTH = 32 };
    const char *cut = list->len > MAX_LIST_WIDTH ? memrchr(list->str, ' ', MAX_LIST_WIDTH) : NULL;
    if (!cut)
        return;
    append_escaped(g_string_append(tag, " title=\""), list->str);
    g_string_append_c(tag, '"');
    g_string_append(g_string_truncate(list, cut - list->str), " …");
}

/* With @hidden, the row is for a reader of a report and not an export of the table. */
static void append_row(GString *out, const TlTable *table, guint row, const guint8 *hidden)
{
    guint depth = tl_table_row(table, row)->depth;
    g_string_append(out, table->is_tree && !depth ? "<tr class=root>" : "<tr>");
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < table->n_columns; i++) {
        if (hidden && hidden[i])
            continue;
        TlColumnType type = tl_table_shown_type(table, row, i);
        TlCell cell = tl_table_cells(table, row)[i];
        g_string_append(out, type == TL_COLUMN_TEXT ? "<td class=t" : "<td");
        if (depth && (int)i == tl_table_tree_column(table))
            g_string_append_printf(out, " style=\"padding-left:%uem\"", depth + 1);
        if (type == TL_COLUMN_DURATION && tl_cell_is_known(type, cell))
            g_string_append_printf(out, " title=\"%" G_GINT64_FORMAT " ns\"", cell.number);
        tl_append_cell(g_string_truncate(text, 0), type, cell);
        if (hidden && table->columns[i].is_list)
            shorten_list(out, text);
        append_escaped(g_string_append_c(out, '>'), text->str);
        g_string_append(out, "</td>");
    }
    g_string_append(out, "</tr>\n");
}

static void write_row(TlSheet *sheet, const TlTable *table, guint row)
{
    append_row(sheet->out, table, row, NULL);
}

static void end_table(GString *out, const TlTable *table)
{
    g_string_append(out, "</table>\n");
    if (table->note)
        tl_html_element(out, "p", table->note);
}

static void begin(TlSheet *sheet, const TlTable *table)
{
    tl_html_element(g_string_append(sheet->out, PAGE_HEAD), "title", sheet->title);
    tl_html_element(sheet->out, "h1", sheet->title);
    begin_table(sheet->out, table, NULL);
}

static void end(TlSheet *sheet, const TlTable *table)
{
    end_table(sheet->out, table);
    g_string_append(sheet->out, PAGE_END);
}

const TlTableWriter tl_writer_html = {.name = "html", .begin = begin, .row = write_row, .end = end};

void tl_html_begin_page(GString *page, const char *title, const char *style)
{
    g_string_append_printf(page, "%s<style>\n%s</style>\n", PAGE_HEAD, style);
    tl_html_element(page, "title", title);
    tl_html_element(page, "h1", title);
}

void tl_html_end_page(GString *page)
{
    g_string_append(page, PAGE_END);
}

void tl_html_image(GString *page, const GByteArray *png, const char *description)
{
    g_autofree char *data = g_base64_encode(png->data, png->len);
    append_escaped(g_string_append(page, "<img alt=\""), description);
    g_string_append_printf(page, "\" src=\"data:image/png;base64,%s\">\n", data);
}

void tl_html_table(GString *page, const TlTable *table, gboolean all_columns)
{
    g_autofree guint8 *hidden = g_new(guint8, table->n_columns);
    for (guint i = 0; i < table->n_columns; i++) {
        gboolean is_empty = TRUE;
        for (guint row = 0; row < table->rows->len && is_empty; row++)
            is_empty = !tl_cell_is_known(table->columns[i].type, tl_table_cells(table, row)[i]);
        hidden[i] = is_empty || (!all_columns && tl_table_column_is_minor(table, i));
    }
    begin_table(g_string_append(page, "<div class=table>\n"), table, hidden);
    for (guint row = 0; row < table->rows->len; row++)
        append_row(page, table, row, hidden);
    end_table(page, table);
    g_string_append(page, "</div>\n");
}
