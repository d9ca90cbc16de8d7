#include "sql/report-table.h"

#include "sql/narrowing.h"
#include "sql/rows.h"
#include "sql/values.h"

#include <xxhash.h>

/* Its columns are: a tree's depth, the report's own, and the hidden options. */
typedef struct {
    sqlite3_vtab base;
    const TlReport *report;
    TlSqlSource *source;
} Table;

typedef struct {
    sqlite3_vtab_cursor base;
    TlSqlRows *rows;    /* NULL if there can be none */
    char *request;      /* the arguments that they were made with */
    GPtrArray *options; /* sqlite3_value, or NULL */
} Cursor;

/* A plan is a list of "COLUMN:COMPARISON " for the arguments of filter(). Its number is the
 * position, from 1, of an equality whose value changes from one scan to the next, as in a join. */
typedef struct {
    int column, comparison;
} Step;

/* The index among the report's columns; negative for the depth, and past the last for an option. */
static int own_column(const TlReport *report, int column)
{
    return column - report->is_tree;
}

static gboolean is_option(const TlReport *report, int column)
{
    return own_column(report, column) >= (int)report->n_columns;
}

static int connect_table(sqlite3 *database, void *template, int argc, const char *const *argv,
                         sqlite3_vtab **table, char **error)
{
    const TlReport *report = ((Table *)template)->report;
    g_autoptr(GString) schema = g_string_new("CREATE TABLE x(");
    if (report->is_tree)
        g_string_append(schema, "depth INTEGER,");
    for (guint i = 0; i < report->n_columns; i++)
        g_string_append_printf(schema, "\"%s\" %s,", report->columns[i].name,
                               tl_sql_type_name(report->columns[i].type));
    for (guint i = 0; i < tl_sql_count_options(report); i++)
        g_string_append_printf(schema, "%s HIDDEN,", tl_sql_option_name(report, i));
    schema->str[schema->len - 1] = ')';
    int status = sqlite3_declare_vtab(database, schema->str);
    if (status == SQLITE_OK)
        *table = g_memdup2(template, sizeof(Table));
    return status;
}

static int disconnect_table(sqlite3_vtab *table)
{
    g_free(table);
    return SQLITE_OK;
}

static gboolean is_given(const sqlite3_index_info *info, int column)
{
    for (int i = 0; i < info->nConstraint; i++)
        if (info->aConstraint[i].iColumn == column && info->aConstraint[i].usable &&
            info->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ)
            return TRUE;
    return FALSE;
}

static int choose_plan(sqlite3_vtab *table, sqlite3_index_info *info)
{
    const TlReport *report = ((Table *)table)->report;
    g_autoptr(GString) plan = g_string_new(NULL);
    double rows = report->narrows.time ? 1e6 : 1e3;
    int n_steps = 0;
    for (int i = 0; i < info->nConstraint; i++) {
        int column = info->aConstraint[i].iColumn, comparison = info->aConstraint[i].op;
        gboolean equates = comparison == SQLITE_INDEX_CONSTRAINT_EQ;
        if (comparison >= SQLITE_INDEX_CONSTRAINT_LIMIT || own_column(report, column) < 0)
            continue;
        if (is_option(report, column) && equates && !is_given(info, column))
            return SQLITE_CONSTRAINT;
        if (!info->aConstraint[i].usable || !g_str_equal(sqlite3_vtab_collation(info, i), "BINARY"))
            continue;
        sqlite3_value *constant;
        gboolean looks_up = equates && !info->idxNum && !is_option(report, column) &&
                            sqlite3_vtab_rhs_value(info, i, &constant) != SQLITE_OK;
        if (!looks_up &&
            !(is_option(report, column)
                  ? equates
                  : tl_sql_can_narrow(report, &report->columns[own_column(report, column)],
                                      comparison)))
            continue;
        g_string_append_printf(plan, "%d:%d ", column, comparison);
        info->aConstraintUsage[i].argvIndex = ++n_steps;
        info->aConstraintUsage[i].omit = is_option(report, column);
        info->idxNum = looks_up ? n_steps : info->idxNum;
        rows = MAX(rows / (equates ? 100 : 10), 1);
    }
    info->estimatedCost = rows;
    info->estimatedRows = (sqlite3_int64)rows;
    info->idxStr = sqlite3_mprintf("%s", plan->str);
    info->needToFreeIdxStr = TRUE;
    return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static Step take_step(const char **plan)
{
    char *rest;
    int column = (int)strtol(*plan, &rest, 10);
    Step step = {.column = column, .comparison = (int)strtol(rest + 1, &rest, 10)};
    *plan = rest + 1;
    return step;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **result)
{
    Cursor *cursor = g_new0(Cursor, 1);
    cursor->options = g_ptr_array_new_with_free_func((GDestroyNotify)sqlite3_value_free);
    *result = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    Cursor *cursor = (Cursor *)base;
    g_clear_pointer(&cursor->rows, tl_sql_rows_free);
    g_ptr_array_unref(cursor->options);
    g_free(cursor->request);
    g_free(cursor);
    return SQLITE_OK;
}

static int status_after_move(const Cursor *cursor)
{
    TlSqlSource *source = ((Table *)cursor->base.pVtab)->source;
    const char *warning = cursor->rows ? tl_sql_rows_take_warning(cursor->rows) : NULL;
    if (warning && !g_ptr_array_find(source->warnings, warning, NULL))
        g_ptr_array_add(source->warnings, (gpointer)warning);
    return source->error ? SQLITE_ERROR : SQLITE_OK;
}

/* Leaves out step number @skipped. FALSE if no row can meet the conditions, or after an error. */
static gboolean make_query(Cursor *cursor, const char *plan, sqlite3_value **values, int skipped,
                           TlQuery *query)
{
    const Table *table = (Table *)cursor->base.pVtab;
    const TlReport *report = table->report;
    g_ptr_array_set_size(cursor->options, 0);
    g_ptr_array_set_size(cursor->options, (int)tl_sql_count_options(report));
    /* Options first, since a condition must not take the place of one. */
    for (int pass = 0; pass < 2; pass++) {
        const char *rest = plan;
        for (int i = 0; *rest; i++) {
            Step step = take_step(&rest);
            guint own = (guint)own_column(report, step.column), option = own - report->n_columns;
            if (sqlite3_value_type(values[i]) == SQLITE_NULL)
                return FALSE;
            if (pass == 0 && is_option(report, step.column)) {
                sqlite3_value_free(cursor->options->pdata[option]);
                cursor->options->pdata[option] = sqlite3_value_dup(values[i]);
                if (!tl_sql_apply_option(report, option, values[i], table->source->trace, query,
                                         &table->source->error))
                    return FALSE;
            } else if (pass == 1 && !is_option(report, step.column) && i + 1 != skipped &&
                       tl_sql_can_narrow(report, &report->columns[own], step.comparison)) {
                tl_sql_narrow(report, &report->columns[own], step.comparison, values[i],
                              table->source->trace, query);
            }
        }
    }
    return TRUE;
}

static char *describe_request(const char *plan, int lookup, int n_values, sqlite3_value **values)
{
    GString *text = g_string_new(plan);
    for (int i = 0; i < n_values; i++) {
        /* A copy, since to ask a value for its text may change its type. */
        sqlite3_value *value = i + 1 == lookup ? NULL : sqlite3_value_dup(values[i]);
        if (value)
            g_string_append_printf(text, "%d %d %s\n", sqlite3_value_type(values[i]),
                                   sqlite3_value_bytes(value),
                                   (const char *)sqlite3_value_text(value) ?: "");
        sqlite3_value_free(value);
    }
    return g_string_free(text, FALSE);
}

/* A join scans its inner table for each outer row. If only the looked-up value differs, the report
 * runs once and its rows are kept. If they are too many for that, the value narrows each run. */
static int filter(sqlite3_vtab_cursor *base, int lookup, const char *plan, int n_values,
                  sqlite3_value **values)
{
    Cursor *cursor = (Cursor *)base;
    const Table *table = (Table *)base->pVtab;
    TlSqlSource *source = table->source;
    g_autofree char *earlier = cursor->request;
    cursor->request = describe_request(plan, lookup, n_values, values);
    gboolean is_repeated = cursor->rows && g_strcmp0(earlier, cursor->request) == 0;
    if (!is_repeated || !tl_sql_rows_rewind(cursor->rows, &source->error)) {
        g_clear_pointer(&cursor->rows, tl_sql_rows_free);
        g_auto(TlQuery) query = tl_query_copy(source->scope);
        if (source->error || !make_query(cursor, plan, values, earlier ? 0 : lookup, &query))
            return status_after_move(cursor);
        cursor->rows =
            tl_sql_rows_new(table->report, source->trace, &query, source->cancellable, !earlier);
    }
    for (int i = 1; i <= lookup; i++) {
        Step step = take_step(&plan);
        if (i == lookup)
            tl_sql_rows_prefer(cursor->rows, (guint)own_column(table->report, step.column),
                               values[i - 1]);
    }
    tl_sql_rows_next(cursor->rows, &source->error);
    return status_after_move(cursor);
}

static int next(sqlite3_vtab_cursor *base)
{
    Cursor *cursor = (Cursor *)base;
    tl_sql_rows_next(cursor->rows, &((Table *)base->pVtab)->source->error);
    return status_after_move(cursor);
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    const Cursor *cursor = (Cursor *)base;
    return !cursor->rows || !tl_sql_rows_cells(cursor->rows);
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const Cursor *cursor = (Cursor *)base;
    const TlReport *report = ((Table *)base->pVtab)->report;
    int own = own_column(report, column);
    if (own < 0)
        sqlite3_result_int64(context, tl_sql_rows_depth(cursor->rows));
    else if (!is_option(report, column))
        tl_sql_give_cell(context, report->columns[own].type, tl_sql_rows_cells(cursor->rows)[own]);
    else if (cursor->options->pdata[own - report->n_columns])
        sqlite3_result_value(context, cursor->options->pdata[own - report->n_columns]);
    return SQLITE_OK;
}

/* To answer OR, SQLite may scan once for each side and drop the rows that it has seen. So an id
 * must be the same in every run of the report, which only the row's content is. */
static int give_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    const TlReport *report = ((Table *)base->pVtab)->report;
    const TlCell *cells = tl_sql_rows_cells(((Cursor *)base)->rows);
    XXH64_hash_t hash = 0;
    for (guint i = 0; i < report->n_columns; i++)
        hash = report->columns[i].type == TL_COLUMN_TEXT && cells[i].text
                   ? XXH3_64bits_withSeed(cells[i].text, strlen(cells[i].text), hash)
                   : XXH3_64bits_withSeed(&cells[i], sizeof cells[i], hash);
    *id = (sqlite3_int64)hash;
    return SQLITE_OK;
}

void tl_sql_add_table(sqlite3 *database, const TlReport *report, TlSqlSource *source)
{
    /* With no xCreate, the table exists as soon as its module does. */
    static const sqlite3_module module = {.xConnect = connect_table,
                                          .xDisconnect = disconnect_table,
                                          .xBestIndex = choose_plan,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = filter,
                                          .xNext = next,
                                          .xEof = is_at_end,
                                          .xColumn = give_column,
                                          .xRowid = give_row_id};
    Table template = {.report = report, .source = source};
    sqlite3_create_module_v2(database, tl_sql_identifier("", report->name), &module,
                             g_memdup2(&template, sizeof template), g_free);
}
