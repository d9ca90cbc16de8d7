/* Names by address. */
#pragma once

#include "base/array.h"

typedef struct {
    guint64 start, size; /* a size of 0 reaches to the next symbol */
    const char *name;    /* as the linker has it */
    guint32 rank;        /* of several names for one address, the lowest is shown */
    gboolean is_code;
} TlSymbol;

/* Puts an array of TlSymbol in order, and drops all but the best name of each address. */
void tl_symbol_table_finish(GArray *symbols);
/* How many symbols start at or before @address. */
guint tl_symbol_table_count_up_to(const GArray *symbols, guint64 address);
const TlSymbol *tl_symbol_table_find(const GArray *symbols, guint64 address);
/* For people: demangled, and interned. */
const char *tl_symbol_name(const TlSymbol *symbol);
