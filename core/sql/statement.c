#include "sql/statement.h"

#include "base/error.h"
#include "sql/event-tables.h"
#include "sql/functions.h"
#include "sql/report-table.h"
#include "sql/result.h"
#include "sql/schema.h"

#include <glib/gi18n.h>
#include <stdio.h>

/* The memory is that of all queries together. Sorting and grouping go on in temporary files. */
enum { MAX_MEMORY_MB = 1024, MAX_VALUE_BYTES = 1 << 20, SORT_CACHE_KB = 64 << 10 };
enum { STEPS_BETWEEN_CHECKS = 10000 };

struct TlStatement {
    TlReport report;
    sqlite3 *database;
    sqlite3_stmt *prepared;
    TlSqlSource source;
    GPtrArray *event_tables;
};

/* A statement that writes is refused once it is prepared. These would act before that, or from
 * within a SELECT. */
static int authorize(void *unused, int action, const char *first, const char *second,
                     const char *database, const char *view)
{
    static const char *const unsafe[] = {"load_extension", "fts3_tokenizer", NULL};
    if (action == SQLITE_FUNCTION)
        return g_strv_contains(unsafe, second) ? SQLITE_DENY : SQLITE_OK;
    return action == SQLITE_PRAGMA || action == SQLITE_ATTACH ? SQLITE_DENY : SQLITE_OK;
}

static int is_cancelled(void *statement)
{
    return g_cancellable_is_cancelled(((TlStatement *)statement)->source.cancellable);
}

static gboolean open_database(TlStatement *statement, GError **error)
{
    sqlite3_hard_heap_limit64((sqlite3_int64)MAX_MEMORY_MB << 20);
    if (sqlite3_open_v2(":memory:", &statement->database,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return tl_fail(error, TL_ERROR_OUTPUT, "SQLite: %s", sqlite3_errmsg(statement->database));
    sqlite3 *database = statement->database;
    g_autofree char *settings = g_strdup_printf(
        "PRAGMA temp_store = FILE; PRAGMA cache_size = -%d; PRAGMA threads = 2", SORT_CACHE_KB);
    sqlite3_exec(database, settings, NULL, NULL, NULL);
    sqlite3_drop_modules(database, (const char *[]){"json_each", "json_tree", NULL});
    sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    sqlite3_set_authorizer(database, authorize, NULL);
    sqlite3_progress_handler(database, STEPS_BETWEEN_CHECKS, is_cancelled, statement);
    tl_sql_add_functions(database);
    g_autoptr(GPtrArray) tables = tl_schema_list_tables(statement->event_tables);
    for (guint i = 0; i < tables->len; i++)
        tl_sql_add_table(database, tables->pdata[i], &statement->source);
    return TRUE;
}

/* @at may be NULL. */
static gboolean fail_at(const char *text, const char *at, const char *message, int *place,
                        GError **error)
{
    if (!at)
        return tl_fail(error, TL_ERROR_USAGE, "%s", message);
    int line = 1;
    const char *line_start = text;
    for (const char *end; (end = memchr(line_start, '\n', at - line_start)); line++)
        line_start = end + 1;
    if (place)
        *place = (int)g_utf8_pointer_to_offset(text, at);
    return tl_fail(error, TL_ERROR_USAGE, _("line %d, column %d: %s"), line,
                   (int)g_utf8_pointer_to_offset(line_start, at) + 1, message);
}

#define ONLY_READS N_("a query can only read: it begins with SELECT or WITH")

static gboolean fail_to_prepare(sqlite3 *database, const char *text, int *place, GError **error)
{
    const char *message = sqlite3_errmsg(database), *name = strstr(message, ": ");
    int offset = sqlite3_error_offset(database);
    const char *at = offset >= 0 && offset <= (int)strlen(text) ? text + offset : NULL;
    if (sqlite3_errcode(database) == SQLITE_AUTH || strstr(message, "may not be modified"))
        message = _(ONLY_READS);
    else if (!at && g_str_has_prefix(message, "no such"))
        at = name ? strstr(text, name + 2) : NULL;
    else if (!at && g_str_equal(message, "incomplete input"))
        at = text + strlen(text);
    return fail_at(text, at, message, place, error);
}

static gboolean prepare(TlStatement *statement, const char *text, int *place, GError **error)
{
    const char *rest;
    if (!g_utf8_validate(text, -1, &rest))
        return fail_at(text, rest, _("this is not UTF-8"), place, error);
    if (sqlite3_prepare_v2(statement->database, text, -1, &statement->prepared, &rest) != SQLITE_OK)
        return fail_to_prepare(statement->database, text, place, error);
    if (!statement->prepared)
        return tl_fail(error, TL_ERROR_USAGE, _("the query is empty"));
    if (!sqlite3_stmt_readonly(statement->prepared) || !sqlite3_column_count(statement->prepared))
        return tl_fail(error, TL_ERROR_USAGE, "%s", _(ONLY_READS));
    sqlite3_stmt *second = NULL;
    gboolean is_alone =
        sqlite3_prepare_v2(statement->database, rest, -1, &second, NULL) == SQLITE_OK && !second;
    sqlite3_finalize(second);
    return is_alone || fail_at(text, rest + strspn(rest, " \t\r\n"),
                               _("only one statement can run at a time"), place, error);
}

static void fill(const TlReportRun *run)
{
    TlStatement *statement = (TlStatement *)run->report;
    TlSqlSource *source = &statement->source;
    TlQuery scope = *run->query;
    scope.most_rows = 0;
    source->scope = &scope;
    source->cancellable = run->cancellable;
    g_ptr_array_set_size(source->warnings, 0);
    int status = tl_sql_result_fill(statement->prepared, run);
    if (source->error)
        g_propagate_error(run->error, g_steal_pointer(&source->error));
    else if (status == SQLITE_NOMEM)
        tl_fail(run->error, TL_ERROR_OUTPUT, _("the query needs more than %d MB of memory"),
                MAX_MEMORY_MB);
    else if (status != SQLITE_DONE && status != SQLITE_INTERRUPT)
        tl_fail(run->error,
                status == SQLITE_FULL || status == SQLITE_IOERR ? TL_ERROR_OUTPUT : TL_ERROR_USAGE,
                "%s", sqlite3_errmsg(statement->database));
    sqlite3_reset(statement->prepared);
    source->scope = NULL;
    source->cancellable = NULL;
    for (guint i = 0; i < source->warnings->len; i++)
        tl_table_add_note(run->table, TRUE, "%s", (const char *)source->warnings->pdata[i]);
}

TlStatement *tl_statement_new(const TlTrace *trace, const char *text, int *place, GError **error)
{
    g_autoptr(TlStatement) statement = g_new(TlStatement, 1);
    *statement =
        (TlStatement){.report = {.name = "sql",
                                 .summary = N_("The result of a query"),
                                 .fill = fill,
                                 .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD},
                                 .has_own_caveats = TRUE},
                      .source = {.trace = tl_trace_ref(trace), .warnings = g_ptr_array_new()},
                      .event_tables = tl_event_tables_new(trace)};
    if (place)
        *place = -1;
    if (!open_database(statement, error) || !prepare(statement, text, place, error))
        return NULL;
    statement->report.columns = tl_sql_result_columns(statement->prepared);
    statement->report.n_columns = (guint)sqlite3_column_count(statement->prepared);
    return g_steal_pointer(&statement);
}

void tl_statement_free(TlStatement *statement)
{
    sqlite3_finalize(statement->prepared);
    sqlite3_close(statement->database);
    g_ptr_array_unref(statement->event_tables);
    g_ptr_array_unref(statement->source.warnings);
    tl_trace_unref((TlTrace *)statement->source.trace);
    g_free(statement);
}

const TlReport *tl_statement_report(const TlStatement *statement)
{
    return &statement->report;
}

char *tl_sql_read_file(const char *path, GError **error)
{
    FILE *file = fopen(path, "rb");
    g_autofree char *text = g_malloc0(MAX_VALUE_BYTES + 1);
    gsize size = file ? fread(text, 1, MAX_VALUE_BYTES, file) : 0;
    gboolean is_read = (file && !ferror(file)) || tl_fail_errno(error, TL_ERROR_INPUT, path);
    if (file)
        fclose(file);
    if (is_read && size == MAX_VALUE_BYTES)
        is_read = tl_fail(error, TL_ERROR_INPUT, _("%s: a query must be under 1 MB"), path);
    if (is_read && !g_utf8_validate(text, (gssize)size, NULL))
        is_read = tl_fail(error, TL_ERROR_INPUT, _("%s: this is not UTF-8"), path);
    return is_read ? g_steal_pointer(&text) : NULL;
}
