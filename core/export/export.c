#include "export/export.h"

#include "base/error.h"
#include "base/text.h"
#include "export/sorter.h"
#include "export/writer.h"
#include "report/cursor.h"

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
} Export;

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
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Export, clear_export)

static Export export_to(FILE *file, TlExportFormat format, const char *title)
{
    return (Export){.file = file,
                    .writer = writers[format],
                    .order = {.limit = G_MAXUINT64},
                    .sheet = {.out = g_string_new(NULL), .title = title ? title : ""}};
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

/* Returns whether more rows are wanted. */
static gboolean write_page(Export *export, const TlTable *table)
{
    write_part(export, table);
    return export->sheet.rows_written < export->order.limit && !ferror(export->file);
}

/* Each of the three ways to export leaves the last rows in the cursor's table, in order. */

static gboolean export_page_by_page(Export *export, TlCursor *cursor, GError **error)
{
    TlTable *table = tl_cursor_table(cursor);
    while (tl_cursor_fetch(cursor, error)) {
        put_in_order(table, export->order);
        if (tl_cursor_is_at_end(cursor))
            return TRUE;
        gboolean is_last = export->sheet.rows_written + table->rows->len >= export->order.limit;
        if (!write_page(export, is_last ? table : tl_cursor_take_rows(cursor)))
            return tl_cursor_skip_to_end(cursor, error);
    }
    return FALSE;
}

/* Sorting a tree, or aligning its columns, takes all of its rows. */
static gboolean export_tree(Export *export, TlCursor *cursor, GError **error)
{
    while (!tl_cursor_is_at_end(cursor))
        if (!tl_cursor_fetch(cursor, error))
            return FALSE;
    put_in_order(tl_cursor_table(cursor), export->order);
    return TRUE;
}

static gboolean export_from_sorter(Export *export, TlSorter *sorter, TlTable *table,
                                   GCancellable *cancellable, GError **error)
{
    export->sheet.is_sorted = TRUE;
    while (tl_sorter_fetch(sorter, table, cancellable, error)) {
        if (tl_sorter_is_at_end(sorter))
            return TRUE;
        gboolean wants_more = write_page(export, table);
        tl_table_clear(table);
        if (!wants_more)
            return TRUE;
    }
    return FALSE;
}

/* Sorts in memory if the rows fit, and else through a scratch file. */
static gboolean export_sorted(Export *export, TlCursor *cursor, GCancellable *cancellable,
                              GError **error)
{
    TlTable *table = tl_cursor_table(cursor);
    TlOrder order = export->order;
    g_autoptr(TlSorter) sorter = NULL;
    for (;;) {
        if (!tl_cursor_fetch(cursor, error))
            return FALSE;
        if (tl_cursor_is_at_end(cursor))
            break;
        if (table->rows->len / 2 > order.limit)
            put_in_order(table, order);
        if (tl_table_bytes(table) < SORTED_BYTES)
            continue;
        if (!sorter)
            sorter = tl_sorter_new(table, tl_table_find_column(table, order.column),
                                   order.descending, MERGED_PARTS);
        if (!tl_sorter_take(sorter, table, order.limit, error))
            return FALSE;
    }
    if (sorter)
        return tl_sorter_take(sorter, table, order.limit, error) &&
               export_from_sorter(export, sorter, table, cancellable, error);
    put_in_order(table, order);
    return TRUE;
}

static gboolean export_rows(Export *export, TlCursor *cursor, GCancellable *cancellable,
                            GError **error)
{
    if (tl_cursor_table(cursor)->is_tree)
        return export_tree(export, cursor, error);
    if (export->order.column)
        return export_sorted(export, cursor, cancellable, error);
    return export_page_by_page(export, cursor, error);
}

gboolean tl_export_report(FILE *out, TlExportFormat format, const TlReport *report,
                          const TlTrace *trace, const TlQuery *query, TlOrder order, char **warning,
                          GCancellable *cancellable, GError **error)
{
    TlQuery limited = *query;
    if (!order.column && order.limit != G_MAXUINT64)
        limited.most_rows = order.limit;
    else if (!order.column && format == TL_EXPORT_TABLE && !report->is_tree)
        limited.most_rows = RANKED_ROWS_FOR_PEOPLE;
    g_autoptr(TlCursor) cursor = tl_cursor_new(report, trace, &limited, cancellable);
    const TlTable *table = tl_cursor_table(cursor);
    if (order.column && tl_table_find_column(table, order.column) < 0)
        return tl_fail(error, TL_ERROR_USAGE, _("%s has no column “%s”"), report->name,
                       order.column);
    g_auto(Export) export = export_to(out, format, _(report->summary));
    export.order = order;
    if (!export_rows(&export, cursor, cancellable, error)) {
        if (export.begun && error && g_error_matches(*error, TL_ERROR, TL_ERROR_STORE))
            (*error)->code = TL_ERROR_CUT_SHORT;
        return FALSE;
    }
    write_last_part(&export, table);
    if (warning)
        *warning = table->note_warns ? g_strdup(table->note) : NULL;
    return TRUE;
}
