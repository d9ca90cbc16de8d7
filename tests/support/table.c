#include "support/table.h"

static Table *table_new(char **columns)
{
    Table *table = free_after_case(g_new0(Table, 1), g_free);
    table->columns = columns;
    table->rows = free_after_case(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    return table;
}

static char *parse_cell(const char **csv)
{
    GString *value = g_string_new(NULL);
    const char *at = *csv;
    if (*at == '"') {
        for (at++; *at && (*at != '"' || *++at == '"'); at++)
            g_string_append_c(value, *at);
    } else {
        for (; *at && *at != ',' && *at != '\r' && *at != '\n'; at++)
            g_string_append_c(value, *at);
    }
    *csv = at;
    return g_string_free(value, FALSE);
}

static char **parse_row(const char **csv)
{
    GPtrArray *cells = g_ptr_array_new();
    g_ptr_array_add(cells, parse_cell(csv));
    while (**csv == ',') {
        ++*csv;
        g_ptr_array_add(cells, parse_cell(csv));
    }
    *csv += **csv == '\r';
    *csv += **csv == '\n';
    g_ptr_array_add(cells, NULL);
    return free_after_case(g_ptr_array_free(cells, FALSE), (GDestroyNotify)g_strfreev);
}

const Table *table_parse(const char *csv)
{
    Table *table = table_new(parse_row(&csv));
    while (*csv) {
        char **row = parse_row(&csv);
        if (g_strv_length(row) == g_strv_length(table->columns))
            g_ptr_array_add(table->rows, row);
        else
            fail("the row that begins \"%s\" does not have the header's columns", row[0]);
    }
    return table;
}

const Table *report(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    g_autofree char *arguments = g_strdup_vprintf(format, list);
    va_end(list);
    return table_parse(shell("threadline-cli %s --format csv", arguments));
}

const char *cell(const Table *table, guint row, const char *column)
{
    for (guint i = 0; row < table->rows->len && table->columns[i]; i++)
        if (g_str_equal(table->columns[i], column))
            return ((char **)table->rows->pdata[row])[i];
    fail("a table of %u rows has no %s in row %u", table->rows->len, column, row);
    return "";
}

gint64 number(const Table *table, guint row, const char *column)
{
    const char *value = cell(table, row, column);
    gint64 parsed = 0;
    if (*value && !g_ascii_string_to_signed(value, 10, G_MININT64, G_MAXINT64, &parsed, NULL))
        fail("%s is \"%s\", which is no integer", column, value);
    return parsed;
}

gint64 sum(const Table *table, const char *column)
{
    gint64 total = 0;
    for (guint row = 0; row < table->rows->len; row++)
        total += number(table, row, column);
    return total;
}

const Table *where(const Table *table, const char *column, const char *value)
{
    Table *chosen = table_new(table->columns);
    for (guint row = 0; row < table->rows->len; row++)
        if (g_str_equal(cell(table, row, column), value))
            g_ptr_array_add(chosen->rows, table->rows->pdata[row]);
    return chosen;
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static const char *lines_of(const Table *table, char **columns, gboolean ordered)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint row = 0; row < table->rows->len; row++) {
        GString *line = g_string_new(NULL);
        for (char **column = columns; *column; column++)
            g_string_append_printf(line, "%s=%s ", *column, cell(table, row, *column));
        g_ptr_array_add(lines, g_string_free(g_string_append_c(line, '\n'), FALSE));
    }
    if (!ordered)
        g_ptr_array_sort(lines, compare_lines);
    g_ptr_array_add(lines, NULL);
    return free_after_case(g_strjoinv("", (char **)lines->pdata), g_free);
}

static void compare(const char *what, const Table *table, const char *csv, gboolean ordered)
{
    const Table *expected = table_parse(csv);
    assert_same_text(what, lines_of(table, expected->columns, ordered),
                     lines_of(expected, expected->columns, ordered));
}

void assert_table(const Table *table, const char *expected)
{
    compare("the table", table, expected, FALSE);
}

void assert_report(const char *arguments, const char *expected)
{
    compare(arguments, report("%s", arguments), expected, strstr(arguments, "--sort") != NULL);
}
