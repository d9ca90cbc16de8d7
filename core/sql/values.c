#include "sql/values.h"

#include "base/text.h"
#include "report/cells.h"

enum { MILLIONTHS_IN_PERCENT = 10000 };

/* SQLite takes a column's affinity from "INT", "REAL" or "TEXT" within its type. */
static const char *const type_names[] = {
    [TL_COLUMN_TEXT] = "TEXT",
    [TL_COLUMN_ID] = "INTEGER ID",
    [TL_COLUMN_COUNT] = "INTEGER",
    [TL_COLUMN_DURATION] = "INTEGER DURATION",
    [TL_COLUMN_INSTANT] = "INTEGER INSTANT",
    [TL_COLUMN_ADDRESS] = "INTEGER ADDRESS",
    [TL_COLUMN_PERCENT] = "REAL PERCENT",
    [TL_COLUMN_REAL] = "REAL",
};

const char *tl_sql_type_name(TlColumnType type)
{
    return type_names[type];
}

gboolean tl_sql_type_named(const char *declared, TlColumnType *type)
{
    for (guint i = 0; i < G_N_ELEMENTS(type_names); i++)
        if (g_strcmp0(declared, type_names[i]) == 0) {
            *type = i;
            return TRUE;
        }
    return FALSE;
}

void tl_sql_give_cell(sqlite3_context *context, TlColumnType type, TlCell cell)
{
    if (!tl_cell_is_known(type, cell))
        sqlite3_result_null(context);
    else if (type == TL_COLUMN_TEXT)
        sqlite3_result_text(context, cell.text, -1, SQLITE_TRANSIENT);
    else if (type == TL_COLUMN_REAL)
        sqlite3_result_double(context, cell.real);
    else if (type == TL_COLUMN_PERCENT)
        sqlite3_result_double(context, (double)cell.number / MILLIONTHS_IN_PERCENT);
    else
        sqlite3_result_int64(context, cell.number);
}

gboolean tl_sql_value_fits(sqlite3_value *value, TlColumnType type)
{
    int kind = sqlite3_value_type(value);
    if (kind == SQLITE_NULL || type == TL_COLUMN_TEXT)
        return TRUE;
    if (kind != SQLITE_INTEGER && kind != SQLITE_FLOAT)
        return FALSE;
    double real = sqlite3_value_double(value);
    if (type == TL_COLUMN_PERCENT)
        return real >= 0 && real <= 100;
    return type == TL_COLUMN_REAL || kind == SQLITE_INTEGER;
}

TlCell tl_sql_value_to_cell(sqlite3_value *value, TlColumnType type, TlTable *table)
{
    if (sqlite3_value_type(value) == SQLITE_NULL)
        return type == TL_COLUMN_TEXT ? (TlCell){.text = NULL} : (TlCell){.number = TL_UNKNOWN};
    if (type == TL_COLUMN_TEXT) {
        const char *bytes = (const char *)sqlite3_value_text(value);
        g_autofree char *text = g_utf8_make_valid(bytes ? bytes : "", sqlite3_value_bytes(value));
        return (TlCell){.text = tl_table_text(table, text)};
    }
    if (type == TL_COLUMN_REAL)
        return tl_cell_real(sqlite3_value_double(value));
    if (type == TL_COLUMN_PERCENT)
        return (TlCell){.number = llround(sqlite3_value_double(value) * MILLIONTHS_IN_PERCENT)};
    return (TlCell){.number = sqlite3_value_int64(value)};
}

const char *tl_sql_identifier(const char *prefix, const char *name)
{
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    return tl_intern_string(g_strcanon(whole, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'));
}
