#include "symbols/jit.h"

struct TlJitList {
    GArray *symbols;
    char *text;
};

/* "START SIZE NAME", with numbers in hex; the name may have spaces. */
static void add_line(GArray *symbols, char *line)
{
    char *rest;
    guint64 start = g_ascii_strtoull(line, &rest, 16), size = g_ascii_strtoull(rest, &rest, 16);
    if (size && g_ascii_isspace(*rest) && *g_strstrip(rest))
        TL_APPEND(symbols, TlSymbol, .start = start, .size = size, .name = rest,
                  .rank = G_MAXUINT32 - symbols->len, .is_code = TRUE);
}

TlJitList *tl_jit_list_new(GBytes *content)
{
    gsize size;
    const char *bytes = g_bytes_get_data(content, &size);
    TlJitList *list = g_new(TlJitList, 1);
    *list = (TlJitList){.symbols = TL_ARRAY_NEW(TlSymbol),
                        .text = memcpy(g_malloc0(size + 1), bytes, size)};
    for (char *line = list->text, *end; line < list->text + size; line = end + 1) {
        end = strchrnul(line, '\n');
        *end = '\0';
        add_line(list->symbols, line);
    }
    tl_symbol_table_finish(list->symbols);
    return list;
}

void tl_jit_list_free(TlJitList *list)
{
    g_array_unref(list->symbols);
    g_free(list->text);
    g_free(list);
}

const TlSymbol *tl_jit_list_find(const TlJitList *list, guint64 address)
{
    /* How many older functions may begin inside the one that replaced them. */
    enum { REACH = 256 };
    const TlSymbol *newest = NULL;
    guint end = tl_symbol_table_count_up_to(list->symbols, address);
    for (guint i = end - MIN(end, REACH); i < end; i++) {
        const TlSymbol *symbol = TL_AT(list->symbols, TlSymbol, i);
        if (address - symbol->start < symbol->size && (!newest || symbol->rank < newest->rank))
            newest = symbol;
    }
    return newest;
}

gboolean tl_jit_is_list(const char *mapping)
{
    return g_str_has_prefix(mapping, "/tmp/perf-") && g_str_has_suffix(mapping, ".map");
}

gboolean tl_jit_may_use(const char *mapping)
{
    static const char *const prefixes[] = {"//anon",  "[anon", "/anon_hugepage", "/dev/zero",
                                           "/memfd:", "/SYSV", "[heap]",         "[stack"};
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(mapping, prefixes[i]))
            return TRUE;
    return tl_jit_is_list(mapping);
}
