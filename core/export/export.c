#include "export/export.h"

#include "base/error.h"
#include "base/text.h"
#include "export/sorter.h"
#include "export/writer.h"

#include <glib/gi18n.h>

enum { RANKED_ROWS_FOR_PEOPLE = 10000, FLUSH_BYTES = 64 << 10 };
/* How much of a table is sorted in memory, and how many such parts are merged at once. */
enum { SORTED_BYTES = 32 << 20, MERGED_PARTS = 256 };

static const TlTableWriter *const writers[] = {
    [TL_EXPORT_TABLE] = &tl_writer_text, [TL_EXPORT_CSV] = &tl_writer_csv,
    [TL_EXPORT_TSV] = &tl_writer_tsv,    [TL_EXPORT_JSON] = &tl_writer_json,
    [TL_EXPORT_HTML] = &tl_writer_html,
};

typedef struct {
    FILE *file; /* or NULL to keep all in the sheet */
    const TlTableWriter *writer;
    TlOrder order;
    TlSheet sheet;
    gboolean begun;
    TlSorter *sorter; /* once the rows to sort have outgrown memory */
} Export;

void tl_append_plain_number(GString *out, TlColumnType type, gint64 number)
{
    if (type == TL_COLUMN_PERCENT)
        g_string_append_printf(out, "%d.%04d", (int)(number / 10000), (int)(number % 10000));
    else
        tl_append_integer(out, number, TRUE, type == TL_COLUMN_ADDRESS);
}

gboolean tl_export_format_named(const char *name, TlExportFormat *format)
{
    const char *dot = strrchr(name, '.');
    if (dot)
        name = !g_ascii_strcasecmp(dot, ".txt")   ? "table"
               : !g_ascii_strcasecmp(dot, ".htm") ? "html"
                                                  : dot + 1;
    for (guint i = 0; i < G_N_ELEMENTS(writers); i++)
        if (g_ascii_strcasecmp(name, writers[i]->name) == 0) {
            *format = i;
            return TRUE;
        }
    return FALSE;
}

static void flush(Export *export)
{
    if (export->file) {
        fwrite(export->sheet.out->str, 1, export->sheet.out->len, export->file);
        g_string_truncate(export->sheet.out, 0);
    }
}

static void write_part(Export *export, const TlTable *part)
{
    TlSheet *sheet = &export->sheet;
    if (!export->begun)
        export->writer->begin(sheet, part);
    export->begun = TRUE;
    for (guint row = 0; row < part->rows->len && sheet->rows_written < export->order.limit; row++) {
        export->writer->row(sheet, part, row);
        sheet->rows_written++;
        if (sheet->out->len > FLUSH_BYTES)
            flush(export);
    }
}

static void write_last_part(Export *export, const TlTable *part)
{
    write_part(export, part);
    if (export->writer->end)
        export->writer->end(&export->sheet, part);
    flush(export);
}

static void clear_export(Export *export)
{
    g_string_free(export->sheet.out, TRUE);
    g_free(export->sheet.widths);
    g_clear_pointer(&export->sorter, tl_sorter_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Export, clear_export)

static Export export_to(FILE *file, TlExportFormat format, const char *title)
{
    return (Export){
        file, writers[format], {.limit = G_MAXUINT64}, {g_string_new(NULL), title ? title : ""}};
}

void tl_export_table(FILE *out, TlExportFormat format, const TlTable *table, const char *title)
{
    g_auto(Export) export = export_to(out, format, title);
    write_last_part(&export, table);
}

char *tl_export_table_text(TlExportFormat format, const TlTable *table, const char *title)
{
    g_auto(Export) export = export_to(NULL, format, title);
    write_last_part(&export, table);
    return g_strdup(export.sheet.out->str);
}

static void put_in_order(TlTable *table, TlOrder order)
{
    if (!order.column) {
        g_array_set_size(table->rows, MIN(table->rows->len, order.limit));
        return;
    }
    g_autoptr(GArray) rows =
        tl_table_sorted_rows(table, tl_table_find_column(table, order.column), order.descending);
    tl_table_keep(table, (const guint32 *)(void *)rows->data, MIN(rows->len, order.limit));
}

static gboolean drain_to_file(TlTable *table, gpointer data)
{
    Export *export = data;
    put_in_order(table, (TlOrder){.limit = export->order.limit});
    write_part(export, table);
    tl_table_keep(table, NULL, 0);
    return export->sheet.rows_written < export->order.limit && !ferror(export->file);
}

static gboolean drain_to_sorter(TlTable *table, gpointer data)
{
    Export *export = data;
    TlOrder order = export->order;
    if (table->rows->len / 2 > order.limit)
        put_in_order(table, order);
    if (tl_table_bytes(table) < SORTED_BYTES)
        return TRUE;
    if (!export->sorter)
        export->sorter = tl_sorter_new(table, tl_table_find_column(table, order.column),
                                       order.descending, MERGED_PARTS);
    /* The sorter repeats a failure when it is given the last rows. */
    return tl_sorter_take(export->sorter, table, order.limit, NULL);
}

/* Writes the sorter's rows and those of @table in order, but for the last few, left in @table. */
static gboolean merge_sorted(Export *export, TlTable *table, GCancellable *cancellable,
                             GError **error)
{
    table->drain = drain_to_file;
    export->sheet.begins_alike = TRUE;
    return tl_sorter_take(export->sorter, table, export->order.limit, error) &&
           tl_sorter_merge(export->sorter, table, cancellable, error);
}

gboolean tl_export_report(FILE *out, TlExportFormat format, const TlReport *report,
                          const TlTrace *trace, const TlQuery *query, TlOrder order, char **warning,
                          GCancellable *cancellable, GError **error)
{
    g_auto(Export) export = export_to(out, format, _(report->summary));
    g_autoptr(TlTable) table = tl_report_new_table(report);
    if (order.column && tl_table_find_column(table, order.column) < 0)
        return tl_fail(error, TL_ERROR_USAGE, "%s has no column “%s”", report->name, order.column);
    TlQuery limited = *query;
    if (!order.column && order.limit != G_MAXUINT64)
        limited.most_rows = order.limit;
    else if (!order.column && format == TL_EXPORT_TABLE && !report->is_tree)
        limited.most_rows = RANKED_ROWS_FOR_PEOPLE;
    export.order = order;
    table->drain = order.column ? drain_to_sorter : drain_to_file;
    table->drain_data = &export;
    if (!tl_report_fill(report, &(TlReportRun){trace, &limited, cancellable, table, error})) {
        if (export.begun && error && g_error_matches(*error, TL_ERROR, TL_ERROR_STORE))
            (*error)->code = TL_ERROR_CUT_SHORT;
        return FALSE;
    }
    if (!export.sorter)
        put_in_order(table, order);
    else if (!merge_sorted(&export, table, cancellable, error))
        return FALSE;
    write_last_part(&export, table);
    if (warning)
        *warning = table->note_warns ? g_strdup(table->note) : NULL;
    return TRUE;
}
