/* Reports as a script sees them: the CSV that threadline-cli prints. */
#pragma once

#include "support/harness.h"

typedef struct {
    char **columns;
    GPtrArray *rows; /* of string arrays */
} Table;

const Table *table_parse(const char *csv);
/* Runs threadline-cli with these arguments, which must succeed. */
const Table *report(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A missing row or column fails the case. */
const char *cell(const Table *table, guint row, const char *column);
/* An empty cell counts as 0. */
gint64 number(const Table *table, guint row, const char *column);
gint64 sum(const Table *table, const char *column);
const Table *where(const Table *table, const char *column, const char *value);

/* @expected is CSV whose header chooses the columns to compare. Rows may come in any order. */
void assert_table(const Table *table, const char *expected);
/* The same for a report; the order counts if @arguments have --sort. */
void assert_report(const char *arguments, const char *expected);
