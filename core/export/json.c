/* An array of objects, written row by row, since it may not fit in memory. */
#include "export/writer.h"

#include <json.h>

void tl_append_json_string(GString *out, const char *text)
{
    json_object *string = json_object_new_string(text);
    g_string_append(out, json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(string);
}

static void begin(TlSheet *sheet, const TlTable *table)
{
    g_string_append_c(sheet->out, '[');
}

static void write_row(TlSheet *sheet, const TlTable *table, guint row)
{
    GString *out = g_string_append(sheet->out, sheet->rows_written ? ",\n{" : "\n{");
    const TlCell *cells = tl_table_cells(table, row);
    if (table->is_tree)
        g_string_append_printf(out, "\"depth\":%u,", tl_table_row(table, row)->depth);
    for (guint i = 0; i < table->n_columns; i++) {
        TlColumnType type = table->columns[i].type;
        const char *quote = type == TL_COLUMN_ADDRESS ? "\"" : "";
        g_string_append(
            g_string_append(g_string_append(out, i ? ",\"" : "\""), table->columns[i].name), "\":");
        if (!tl_cell_is_known(type, cells[i])) {
            g_string_append(out, "null");
        } else if (type == TL_COLUMN_TEXT) {
            tl_append_json_string(out, cells[i].text);
        } else {
            tl_append_plain_number(g_string_append(out, quote), type, cells[i].number);
            g_string_append(out, quote);
        }
    }
    g_string_append_c(out, '}');
}

static void end(TlSheet *sheet, const TlTable *table)
{
    g_string_append(sheet->out, sheet->rows_written ? "\n]\n" : "]\n");
}

const TlTableWriter tl_writer_json = {.name = "json", .begin = begin, .row = write_row, .end = end};
