#include "symbols/kernel.h"

#include "base/kallsyms.h"
#include "base/text.h"

typedef struct {
    GArray *symbols;
    char *text;
    GArray *landmarks; /* those that perf names the kernel's place by, which may be aliases */
} Table;

enum { SHORT_LINE_BYTES = 32 };

static GMutex lock;
static GHashTable *by_content, *by_symbols;

/* Each name is left with its module, or nothing, behind its terminator. */
static void add_line(Table *table, char *line)
{
    guint64 address = tl_take_address(&line);
    char type, *name = address ? tl_kallsyms_take_name(line, &type) : NULL;
    if (!name)
        return;
    TlSymbol symbol = {.start = address,
                       .size = 0,
                       .name = name,
                       .rank = type == 'w' || type == 'W' ? 2 : g_ascii_islower(type),
                       .is_code = type == 't' || type == 'T' || type == 'w' || type == 'W'};
    g_array_append_val(table->symbols, symbol);
    if (g_str_equal(name, "_text") || g_str_equal(name, "_stext"))
        g_array_append_val(table->landmarks, symbol);
}

static Table *read_table(GBytes *content)
{
    gsize size;
    const char *bytes = g_bytes_get_data(content, &size);
    Table *table = g_new(Table, 1);
    *table = (Table){.symbols = g_array_sized_new(FALSE, FALSE, sizeof(TlSymbol),
                                                  (guint)MIN(size / SHORT_LINE_BYTES, 1 << 20)),
                     .text = memcpy(g_malloc0(size + 2), bytes, size),
                     .landmarks = TL_ARRAY_NEW(TlSymbol)};
    for (char *line = table->text, *end; line < table->text + size; line = end + 1) {
        end = strchrnul(line, '\n');
        *end = '\0';
        add_line(table, line);
    }
    tl_symbol_table_finish(table->symbols);
    for (guint i = 0; i + 1 < table->symbols->len; i++) {
        TlSymbol *symbol = TL_AT(table->symbols, TlSymbol, i);
        symbol->size = MIN(symbol[1].start - symbol->start, TL_LARGEST_KERNEL_SYMBOL);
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
