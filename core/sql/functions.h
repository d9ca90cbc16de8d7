/* The functions that SQLite lacks: percentile(X, P), median(X) and overlap(B1, E1, B2, E2). */
#pragma once

#include <sqlite3.h>

void tl_sql_add_functions(sqlite3 *database);
