#include "export/html.h"

#include "export/writer.h"

#include <glib/gi18n.h>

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

static void append_element(GString *out, const char *tag, const char *text)
{
    g_string_append_printf(out, "<%s>", tag);
    append_escaped(out, text);
    g_string_append_printf(out, "</%s>\n", tag);
}

static void begin_table(GString *out, const TlTable *table)
{
    if (table->preface)
        append_element(out, "p", table->preface);
    g_string_append(out, "<table>\n<tr>");
    for (const TlColumn *column = table->columns; column < table->columns + table->n_columns;
         column++) {
        g_string_append_printf(out, "<th%s title=\"%s\">",
                               column->type == TL_COLUMN_TEXT ? " class=t" : "", column->name);
        append_escaped(out, _(column->title));
        g_string_append(out, "</th>");
    }
    g_string_append(out, "</tr>\n");
}

static void write_row(TlSheet *sheet, const TlTable *table, guint row)
{
    guint depth = tl_table_row(table, row)->depth;
    GString *out =
        g_string_append(sheet->out, table->is_tree && !depth ? "<tr class=root>" : "<tr>");
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < table->n_columns; i++) {
        TlColumnType type = tl_table_shown_type(table, row, i);
        TlCell cell = tl_table_cells(table, row)[i];
        g_string_append(out, type == TL_COLUMN_TEXT ? "<td class=t" : "<td");
        if (depth && (int)i == tl_table_tree_column(table))
            g_string_append_printf(out, " style=\"padding-left:%uem\"", depth + 1);
        if (type == TL_COLUMN_DURATION && tl_cell_is_known(type, cell))
            g_string_append_printf(out, " title=\"%" G_GINT64_FORMAT " ns\"", cell.number);
        tl_append_cell(g_string_truncate(text, 0), type, cell);
        append_escaped(g_string_append_c(out, '>'), text->str);
        g_string_append(out, "</td>");
    }
    g_string_append(out, "</tr>\n");
}

static void end_table(GString *out, const TlTable *table)
{
    g_string_append(out, "</table>\n");
    if (table->note)
        append_element(out, "p", table->note);
}

static void begin_page(GString *out, const char *title)
{
    append_element(g_string_append(out, PAGE_HEAD), "title", title);
    append_element(out, "h1", title);
}

static void begin(TlSheet *sheet, const TlTable *table)
{
    begin_page(sheet->out, sheet->title);
    begin_table(sheet->out, table);
}

static void end(TlSheet *sheet, const TlTable *table)
{
    end_table(sheet->out, table);
    g_string_append(sheet->out, PAGE_END);
}

const TlTableWriter tl_writer_html = {.name = "html", .begin = begin, .row = write_row, .end = end};

void tl_html_begin_page(FILE *out, const char *title)
{
    g_autoptr(GString) html = g_string_new(NULL);
    begin_page(html, title);
    fputs(html->str, out);
}

void tl_html_element(FILE *out, const char *tag, const char *text)
{
    g_autoptr(GString) html = g_string_new(NULL);
    append_element(html, tag, text);
    fputs(html->str, out);
}

void tl_html_table(FILE *out, const TlTable *table)
{
    g_autoptr(GString) html = g_string_new(NULL);
    begin_table(html, table);
    for (guint row = 0; row < table->rows->len; row++) {
        write_row(&(TlSheet){.out = html}, table, row);
        fputs(html->str, out);
        g_string_truncate(html, 0);
    }
    end_table(html, table);
    fputs(html->str, out);
}

void tl_html_end_page(FILE *out)
{
    fputs(PAGE_END, out);
}
