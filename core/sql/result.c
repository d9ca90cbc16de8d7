#include "sql/result.h"

#include "base/error.h"
#include "base/text.h"
#include "io/ids.h"
#include "report/cells.h"
#include "sql/values.h"

/* Tables borrow their columns, and outlive the statement. Equal ones are kept once. */
static const TlColumn *keep_columns(const TlColumn *columns, guint count)
{
    static GMutex lock;
    static GHashTable *kept;
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(key, "%p %d ", (const void *)columns[i].name, columns[i].type);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!kept)
        kept = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(kept, key->str))
        g_hash_table_insert(kept, g_strdup(key->str), g_memdup2(columns, count * sizeof *columns));
    return g_hash_table_lookup(kept, key->str);
}

static TlColumnType type_for_name(const char *name)
{
    if (g_strv_contains((const char *[]){"time_ns", "begin_ns", "end_ns", NULL}, name))
        return TL_COLUMN_INSTANT;
    if (g_strv_contains((const char *[]){"tid", "pid", "cpu", NULL}, name))
        return TL_COLUMN_ID;
    return g_str_has_suffix(name, "_ns") ? TL_COLUMN_DURATION : TL_COLUMN_COUNT;
}

const TlColumn *tl_sql_result_columns(sqlite3_stmt *statement)
{
    int count = sqlite3_column_count(statement);
    g_autofree TlColumn *columns = g_new0(TlColumn, count);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < count; i++) {
        const char *given = sqlite3_column_name(statement, i);
        const char *stem = tl_intern(given && *given ? given : "column", -1), *name = stem;
        for (int copy = 2; !g_hash_table_add(names, (gpointer)name); copy++)
            name = tl_intern_printf("%s_%d", stem, copy);
        columns[i] = (TlColumn){.name = name, .title = name, .type = type_for_name(stem)};
        tl_sql_type_named(sqlite3_column_decltype(statement, i), &columns[i].type);
    }
    return keep_columns(columns, (guint)count);
}

TlResultShape tl_result_shape(const TlTable *table)
{
    TlResultShape shape = {
        .time = -1, .end = -1, .duration = -1, .tid = -1, .label = -1, .value = -1};
    for (int i = 0; i < (int)table->n_columns; i++) {
        const TlColumn *column = &table->columns[i];
        int *role = &shape.value;
        if (column->type == TL_COLUMN_TEXT)
            role = &shape.label;
        else if (column->type == TL_COLUMN_INSTANT)
            role =
                shape.time >= 0 && g_str_equal(column->name, "end_ns") ? &shape.end : &shape.time;
        else if (column->type == TL_COLUMN_DURATION && (g_str_equal(column->name, "duration_ns") ||
                                                        g_str_equal(column->name, "latency_ns")))
            role = &shape.duration;
        else if (column->type == TL_COLUMN_ID && g_str_equal(column->name, "tid"))
            role = &shape.tid;
        else if (g_str_equal(column->name, "pid") || g_str_equal(column->name, "cpu"))
            continue;
        if (*role < 0 ||
            (role == &shape.value && !g_str_equal(table->columns[*role].name, "value")))
            *role = i;
    }
    return shape;
}

typedef struct {
    const TlReportRun *run;
    TlResultShape shape;
    TlIds *ids; /* only with a tid */
    guint64 n_rows;
} Result;

static gint64 instant_at(const TlTrace *trace, const TlCell *cells, int column)
{
    gint64 ns = column < 0 ? TL_UNKNOWN : cells[column].number;
    return ns == TL_UNKNOWN ? ns : trace->start + CLAMP(ns, 0, trace->end - trace->start);
}

static void place_row(const Result *result, TlRow *row, const TlCell *cells)
{
    const TlTrace *trace = result->run->trace;
    TlResultShape shape = result->shape;
    gint64 begin = instant_at(trace, cells, shape.time), end = instant_at(trace, cells, shape.end);
    if (begin != TL_UNKNOWN && shape.duration >= 0 && end == TL_UNKNOWN)
        end = begin + CLAMP(cells[shape.duration].number, 0, trace->end - begin);
    if (begin != TL_UNKNOWN)
        row->when = (TlRange){begin, MAX(begin, end)};
    gint64 tid = result->ids ? cells[shape.tid].number : TL_UNKNOWN;
    /* Which host a tid is of, the row does not say. */
    if (tid > 0 && tid <= G_MAXINT32 && trace->catalog->hosts->len == 1)
        tl_row_place(row, trace,
                     tl_ids_thread(result->ids, 0, tid, begin == TL_UNKNOWN ? trace->end : begin),
                     row->when);
}

/* Returns whether more are wanted. */
static gboolean add_row(Result *result, sqlite3_value **values)
{
    const TlReportRun *run = result->run;
    TlTable *table = run->table;
    if (result->n_rows++ == run->query->most_rows && run->query->most_rows) {
        tl_table_add_note(table, FALSE, _("These are the first %llu rows."),
                          (unsigned long long)run->query->most_rows);
        return FALSE;
    }
    for (guint i = 0; i < table->n_columns; i++)
        if (!tl_sql_value_fits(values[i], table->columns[i].type))
            return tl_fail(run->error, TL_ERROR_USAGE,
                           _("the column “%s” changes its type in row %llu; use CAST"),
                           table->columns[i].name, (unsigned long long)result->n_rows);
    TlRow *row;
    TlCell *cells = tl_table_add(table, &row);
    for (guint i = 0; i < table->n_columns; i++)
        cells[i] = tl_sql_value_to_cell(values[i], table->columns[i].type, table);
    place_row(result, row, cells);
    return tl_run_goes_on(run);
}

/* Widens each column until it holds all of @values, which are rows end to end. */
static void settle_types(TlTable *table, const GPtrArray *values)
{
    g_autofree TlColumn *columns = g_memdup2(table->columns, table->n_columns * sizeof *columns);
    for (guint i = 0; i < values->len; i++) {
        TlColumnType *type = &columns[i % table->n_columns].type;
        if (!tl_sql_value_fits(values->pdata[i], *type))
            *type = tl_sql_value_fits(values->pdata[i], TL_COLUMN_REAL) ? TL_COLUMN_REAL
                                                                        : TL_COLUMN_TEXT;
    }
    table->columns = keep_columns(columns, table->n_columns);
}

/* FALSE if memory ran out. */
static gboolean copy_row(sqlite3_stmt *statement, GPtrArray *values)
{
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        sqlite3_value *value = sqlite3_value_dup(sqlite3_column_value(statement, i));
        if (!value)
            return FALSE;
        g_ptr_array_add(values, value);
    }
    return TRUE;
}

int tl_sql_result_fill(sqlite3_stmt *statement, const TlReportRun *run)
{
    TlTable *table = run->table;
    g_autoptr(GPtrArray) first = g_ptr_array_new_with_free_func((GDestroyNotify)sqlite3_value_free);
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW &&
           first->len < TL_PAGE_ROWS * table->n_columns)
        if (!copy_row(statement, first))
            return SQLITE_NOMEM;
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        return status;
    settle_types(table, first);
    TlResultShape shape = tl_result_shape(table);
    Result result = {
        .run = run, .shape = shape, .ids = shape.tid >= 0 ? tl_ids_new(run->trace) : NULL};
    gboolean goes_on = TRUE;
    for (guint i = 0; goes_on && i < first->len; i += table->n_columns)
        goes_on = add_row(&result, (sqlite3_value **)&first->pdata[i]);
    g_autofree sqlite3_value **values = g_new0(sqlite3_value *, table->n_columns);
    while (goes_on && status == SQLITE_ROW) {
        for (guint i = 0; i < table->n_columns; i++)
            values[i] = sqlite3_column_value(statement, (int)i);
        goes_on = add_row(&result, values);
        status = goes_on ? sqlite3_step(statement) : status;
    }
    g_clear_pointer(&result.ids, tl_ids_free);
    return goes_on ? status : SQLITE_DONE;
}
