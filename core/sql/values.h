/* Cells of tables as SQL values, and back. */
#pragma once

#include "report/table.h"

#include <sqlite3.h>

/* The type that a table's column is declared with, which a result then keeps. */
const char *tl_sql_type_name(TlColumnType type);
/* FALSE if @declared, which may be NULL, is no such name. */
gboolean tl_sql_type_named(const char *declared, TlColumnType *type);

void tl_sql_give_cell(sqlite3_context *context, TlColumnType type, TlCell cell);

/* Whether a column of @type can hold @value. */
gboolean tl_sql_value_fits(sqlite3_value *value, TlColumnType type);
/* @value must fit. Text is copied into @table, as valid UTF-8. */
TlCell tl_sql_value_to_cell(sqlite3_value *value, TlColumnType type, TlTable *table);

/* @name with "_" in place of whatever would need quotes. Interned. */
const char *tl_sql_identifier(const char *prefix, const char *name);
