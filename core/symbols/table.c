#include "symbols/table.h"

#include "base/text.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

static int compare_starts(gconstpointer a, gconstpointer b, gpointer unused)
{
    return TL_COMPARE(((const TlSymbol *)a)->start, ((const TlSymbol *)b)->start);
}

/* This prefers what perf does, so that both show the same names. */
static int compare_aliases(const TlSymbol *a, const TlSymbol *b)
{
    if (a->rank != b->rank)
        return TL_COMPARE(a->rank, b->rank);
    int by_underscores = TL_COMPARE(strspn(a->name, "_"), strspn(b->name, "_"));
    return by_underscores ? by_underscores : TL_COMPARE(strlen(b->name), strlen(a->name));
}

void tl_symbol_table_finish(GArray *symbols)
{
    tl_array_sort_if_needed(symbols, compare_starts, NULL);
    guint kept = 0;
    TL_FOREACH (TlSymbol, symbol, symbols) {
        TlSymbol *last = kept ? TL_AT(symbols, TlSymbol, kept - 1) : NULL;
        if (!last || last->start != symbol->start)
            *TL_AT(symbols, TlSymbol, kept++) = *symbol;
        else if (compare_aliases(symbol, last) < 0)
            *last = *symbol;
    }
    g_array_set_size(symbols, kept);
}

guint tl_symbol_table_count_up_to(const GArray *symbols, guint64 address)
{
    return TL_COUNT_WHILE(i, symbols->len, TL_AT(symbols, TlSymbol, i)->start <= address);
}

const TlSymbol *tl_symbol_table_find(const GArray *symbols, guint64 address)
{
    guint low = tl_symbol_table_count_up_to(symbols, address);
    const TlSymbol *symbol = low ? TL_AT(symbols, TlSymbol, low - 1) : NULL;
    return symbol && (symbol->size ? address - symbol->start < symbol->size : low < symbols->len)
               ? symbol
               : NULL;
}

/* Demangling is slow, and each new selection asks for the same names. */
const char *tl_symbol_name(const TlSymbol *symbol)
{
    static GMutex lock;
    static GHashTable *names;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!names)
        names = g_hash_table_new(g_str_hash, g_str_equal);
    const char *name = g_hash_table_lookup(names, symbol->name);
    if (name)
        return name;
    char *plain = cplus_demangle(symbol->name, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);
    name = tl_intern(plain ? plain : symbol->name, -1);
    free(plain);
    g_hash_table_insert(names, g_strdup(symbol->name), (gpointer)name);
    return name;
}
