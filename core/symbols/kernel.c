#include "symbols/kernel.h"

#include "base/text.h"

typedef struct {
    GArray *symbols;
    char *text;
    GArray *landmarks; /* those that perf names the kernel's place by, which may be aliases */
} Table;

static GMutex lock;
static GHashTable *by_content, *by_symbols;

/* "ADDRESS TYPE NAME", and perhaps a tab and "[MODULE]". Each name is left with its module, or
 * nothing, behind its terminator. */
static void add_line(Table *table, char *line, char *end)
{
    char *rest;
    guint64 address = g_ascii_strtoull(line, &rest, 16);
    if (!address || end - rest < 4 || rest[0] != ' ' || rest[2] != ' ')
        return;
    char *name = rest + 3;
    name[strcspn(name, " \t\r")] = '\0';
    TlSymbol symbol = {.start = address,
                       .size = 0,
                       .name = name,
                       .rank = g_ascii_tolower(rest[1]) == 'w' ? 2 : g_ascii_islower(rest[1]),
                       .is_code = strchr("tTwW", rest[1]) != NULL};
    g_array_append_val(table->symbols, symbol);
    if (g_str_equal(name, "_text") || g_str_equal(name, "_stext"))
        g_array_append_val(table->landmarks, symbol);
}

static Table *read_table(GBytes *content)
{
    gsize size;
    const char *bytes = g_bytes_get_data(content, &size);
    Table *table = g_new(Table, 1);
    *table = (Table){.symbols = TL_ARRAY_NEW(TlSymbol),
                     .text = memcpy(g_malloc0(size + 2), bytes, size),
                     .landmarks = TL_ARRAY_NEW(TlSymbol)};
    for (char *line = table->text, *end; line < table->text + size; line = end + 1) {
        end = strchrnul(line, '\n');
        *end = '\0';
        add_line(table, line, end);
    }
    tl_symbol_table_finish(table->symbols);
    /* Between the kernel and its modules lies much that has no name. */
    enum { LARGEST_SYMBOL = 1 << 20 };
    for (guint i = 0; i + 1 < table->symbols->len; i++) {
        TlSymbol *symbol = TL_AT(table->symbols, TlSymbol, i);
        symbol->size = MIN(symbol[1].start - symbol->start, LARGEST_SYMBOL);
    }
    return table;
}

const GArray *tl_kernel_symbols(GBytes *content)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!by_content) {
        by_content = g_hash_table_new(NULL, NULL);
        by_symbols = g_hash_table_new(NULL, NULL);
    }
    Table *table = g_hash_table_lookup(by_content, content);
    if (!table) {
        g_hash_table_insert(by_content, content, table = read_table(content));
        g_hash_table_insert(by_symbols, table->symbols, table);
    }
    return table->symbols;
}

const char *tl_kernel_symbol_module(const TlSymbol *symbol)
{
    const char *module = symbol->name + strlen(symbol->name) + 1;
    module += strspn(module, " \t");
    return *module == '[' ? tl_intern(module, (gssize)strcspn(module, " \t\r")) : NULL;
}

guint64 tl_kernel_shift(const GArray *symbols, const char *name, guint64 address)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const Table *table = g_hash_table_lookup(by_symbols, symbols);
    TL_FOREACH (TlSymbol, landmark, table->landmarks)
        if (address && g_str_equal(landmark->name, name))
            return landmark->start - address;
    return 0;
}
