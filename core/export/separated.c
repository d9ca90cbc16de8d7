/* CSV by RFC 4180, and TSV. */
#include "base/text.h"
#include "export/writer.h"

/* Whether a spreadsheet would run @text as a formula. Some trim leading spaces first. */
static gboolean is_formula(const char *text)
{
    const char *first = text + strspn(text, " ");
    return *first && strchr("=+-@\t\r\n", *first);
}

static void append_csv_text(GString *out, const char *text)
{
    gsize plain = strcspn(text, ",\";\t\r\n");
    gboolean quoted = text[plain] != '\0';
    if (!quoted && g_ascii_isalnum(*text)) {
        tl_append_bytes(out, text, plain);
        return;
    }
    g_string_append(out, quoted ? "\"" : "");
    g_string_append(out, is_formula(text) ? "'" : "");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        g_string_append(g_string_append_len(out, text, quote - text), "\"\"");
    g_string_append(g_string_append(out, text), quoted ? "\"" : "");
}

/* TSV has no quoting, but spreadsheets strip the quotes of a field that begins with one. */
static void append_tsv_text(GString *out, const char *text)
{
    g_string_append(out, is_formula(text) || *text == '"' ? "'" : "");
    for (const char *c; (c = strpbrk(text, "\t\r\n")); text = c + 1)
        g_string_append(g_string_append_len(out, text, c - text), *c == '\t'   ? "\\t"
                                                                  : *c == '\r' ? "\\r"
                                                                               : "\\n");
    g_string_append(out, text);
}

/* Replaces the last separator with the end of a line. */
static void end_line(GString *out, char separator)
{
    out->str[out->len - 1] = separator == ',' ? '\r' : '\n';
    if (separator == ',')
        g_string_append_c(out, '\n');
}

static void append_value(GString *out, TlColumnType type, TlCell cell, char separator)
{
    if (type != TL_COLUMN_TEXT)
        tl_append_plain_number(out, type, cell.number);
    else if (separator == ',')
        append_csv_text(out, cell.text);
    else
        append_tsv_text(out, cell.text);
}

/* A column may be named after a field of the trace. */
static void append_header(GString *out, const TlTable *table, char separator)
{
    if (table->is_tree)
        g_string_append_c(g_string_append(out, "depth"), separator);
    for (guint i = 0; i < table->n_columns; i++) {
        append_value(out, TL_COLUMN_TEXT, (TlCell){.text = table->columns[i].name}, separator);
        g_string_append_c(out, separator);
    }
    end_line(out, separator);
}

static void append_row(GString *out, const TlTable *table, guint row, char separator)
{
    const TlCell *cells = tl_table_cells(table, row);
    if (table->is_tree) {
        tl_append_integer(out, tl_table_row(table, row)->depth, FALSE, FALSE);
        g_string_append_c(out, separator);
    }
    for (guint i = 0; i < table->n_columns; i++) {
        TlColumnType type = table->columns[i].type;
        if (tl_cell_is_known(type, cells[i]))
            append_value(out, type, cells[i], separator);
        g_string_append_c(out, separator);
    }
    end_line(out, separator);
}

static void begin_csv(TlSheet *sheet, const TlTable *table)
{
    append_header(sheet->out, table, ',');
}

static void begin_tsv(TlSheet *sheet, const TlTable *table)
{
    append_header(sheet->out, table, '\t');
}

static void write_csv_row(TlSheet *sheet, const TlTable *table, guint row)
{
    append_row(sheet->out, table, row, ',');
}

static void write_tsv_row(TlSheet *sheet, const TlTable *table, guint row)
{
    append_row(sheet->out, table, row, '\t');
}

const TlTableWriter tl_writer_csv = {.name = "csv", .begin = begin_csv, .row = write_csv_row};
const TlTableWriter tl_writer_tsv = {.name = "tsv", .begin = begin_tsv, .row = write_tsv_row};
