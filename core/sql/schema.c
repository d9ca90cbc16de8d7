#include "sql/schema.h"

#include "report/cells.h"
#include "report/list.h"
#include "sql/event-tables.h"
#include "sql/narrowing.h"
#include "sql/values.h"

enum { TABLE, COLUMN, TYPE, DESCRIPTION };

static const TlColumn columns[] = {
    {.name = "table_name", .title = N_("Table"), .type = TL_COLUMN_TEXT},
    {.name = "column_name", .title = N_("Column"), .type = TL_COLUMN_TEXT},
    {.name = "type", .title = N_("Type"), .type = TL_COLUMN_TEXT},
    {.name = "description", .title = N_("A Row for Each"), .type = TL_COLUMN_TEXT},
};

GPtrArray *tl_schema_list_tables(GPtrArray *event_tables)
{
    GPtrArray *tables = g_ptr_array_new();
    for (const TlReport *const *report = tl_reports; *report; report++)
        g_ptr_array_add(tables, (gpointer)*report);
    g_ptr_array_add(tables, (gpointer)&tl_report_schema);
    g_ptr_array_extend(tables, event_tables, NULL, NULL);
    return tables;
}

static void add_column(TlTable *table, const TlReport *report, const char *name, const char *type)
{
    TlCell *cells = tl_table_add(table, NULL);
    cells[TABLE].text = tl_sql_identifier("", report->name);
    cells[COLUMN].text = name;
    cells[TYPE].text = type;
    cells[DESCRIPTION].text = report->summary;
}

static void fill(const TlReportRun *run)
{
    g_autoptr(GPtrArray) event_tables = tl_event_tables_new(run->trace);
    g_autoptr(GPtrArray) tables = tl_schema_list_tables(event_tables);
    for (guint i = 0; i < tables->len; i++) {
        const TlReport *report = tables->pdata[i];
        if (report->is_tree)
            add_column(run->table, report, "depth", tl_sql_type_name(TL_COLUMN_COUNT));
        for (guint k = 0; k < report->n_columns; k++)
            add_column(run->table, report, report->columns[k].name,
                       tl_sql_type_name(report->columns[k].type));
        for (guint k = 0; k < tl_sql_count_options(report); k++)
            add_column(run->table, report, tl_sql_option_name(report, k), "HIDDEN");
    }
}

const TlReport tl_report_schema = {
    .name = "schema",
    .summary = N_("Each column of each table"),
    TL_COLUMNS(columns),
    .fill = fill,
    .ignores_range = TRUE,
    .lists_gaps = TRUE,
};
