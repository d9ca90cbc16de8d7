#include "reader/tracepoint/addresses.h"

#include "base/array.h"
#include "base/kallsyms.h"

enum { MAX_LINE_BYTES = 4096 };

/* Lines that each start with an address. */
typedef struct {
    char *text;
    /* Given the rest of a line, returns what it says, in place; or NULL. */
    char *(*parse)(char *rest);
    GArray *entries; /* of TlKernelText by address, once parsed */
} Listing;

struct TlKernelAddresses {
    Listing symbols, strings;
};

/* Absolute symbols are no addresses, and Arm's "$x" and the like only mark where code starts. */
static char *parse_symbol(char *rest)
{
    char type, *name = tl_kallsyms_take_name(rest, &type);
    return name && g_ascii_tolower(type) != 'a' && *name != '$' ? name : NULL;
}

/* ` : "TEXT"`, in which the kernel escapes newlines, tabs and quotes, but not backslashes. */
static char *parse_string(char *rest)
{
    char *open = strchr(rest, '"'), *close = strrchr(rest, '"'), *to = rest;
    if (open == close)
        return NULL;
    for (const char *from = open + 1; from < close; from++) {
        const char *escape = *from == '\\' && from + 1 < close ? strchr("nt\"", from[1]) : NULL;
        from += escape != NULL;
        *to++ = (char)(!escape || *from == '"' ? *from : *from == 'n' ? '\n' : '\t');
    }
    *to = '\0';
    return rest;
}

static int compare_addresses(gconstpointer a, gconstpointer b, gpointer unused)
{
    return TL_COMPARE(((const TlKernelText *)a)->address, ((const TlKernelText *)b)->address);
}

static GArray *parse_listing(const Listing *listing)
{
    GArray *entries = TL_ARRAY_NEW(TlKernelText);
    guint64 last = 0;
    for (char *lines = listing->text, *line; (line = strsep(&lines, "\n"));) {
        char *rest = line;
        guint64 address = tl_take_address(&rest);
        /* Of several names for an address, the kernel prints the first. */
        if (!address || address == last || strnlen(rest, MAX_LINE_BYTES) == MAX_LINE_BYTES)
            continue;
        const char *text = listing->parse(rest);
        if (text) {
            TL_APPEND(entries, TlKernelText, .address = address, .text = text);
            last = address;
        }
    }
    tl_array_sort_if_needed(entries, compare_addresses, NULL);
    return entries;
}

static const GArray *entries_of(Listing *listing)
{
    static GMutex lock;
    GArray *entries = __atomic_load_n(&listing->entries, __ATOMIC_ACQUIRE);
    if (G_LIKELY(entries))
        return entries;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!listing->entries)
        __atomic_store_n(&listing->entries, parse_listing(listing), __ATOMIC_RELEASE);
    return listing->entries;
}

/* The last entry at or before @address, or NULL. */
static const TlKernelText *find_entry(const GArray *entries, guint64 address)
{
    guint first = 0;
    for (guint count = entries->len; count > 1; count -= count / 2)
        if (TL_AT(entries, TlKernelText, first + count / 2)->address <= address)
            first += count / 2;
    const TlKernelText *entry = entries->len ? TL_AT(entries, TlKernelText, first) : NULL;
    return entry && entry->address <= address ? entry : NULL;
}

TlKernelAddresses *tl_kernel_addresses_new(char *kallsyms, char *printk_formats)
{
    TlKernelAddresses *addresses = g_new(TlKernelAddresses, 1);
    *addresses = (TlKernelAddresses){.symbols = {.text = kallsyms, .parse = parse_symbol},
                                     .strings = {.text = printk_formats, .parse = parse_string}};
    return addresses;
}

static void clear_listing(Listing *listing)
{
    g_free(listing->text);
    g_clear_pointer(&listing->entries, g_array_unref);
}

void tl_kernel_addresses_free(TlKernelAddresses *addresses)
{
    clear_listing(&addresses->symbols);
    clear_listing(&addresses->strings);
    g_free(addresses);
}

gboolean tl_kernel_has_symbols(TlKernelAddresses *addresses)
{
    return entries_of(&addresses->symbols)->len > 0;
}

const TlKernelText *tl_kernel_symbol_at(TlKernelAddresses *addresses, guint64 address)
{
    const TlKernelText *symbol = find_entry(entries_of(&addresses->symbols), address);
    return symbol && address - symbol->address < TL_LARGEST_KERNEL_SYMBOL ? symbol : NULL;
}

const char *tl_kernel_string_at(TlKernelAddresses *addresses, guint64 address)
{
    const TlKernelText *string = find_entry(entries_of(&addresses->strings), address);
    return string && string->address == address ? string->text : NULL;
}
