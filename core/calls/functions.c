#include "calls/functions.h"

#include "base/text.h"

enum { RECENT_BITS = 15 };

typedef struct {
    guint64 address;
    TlRange valid;
    guint32 space; /* a program, or the complement of a host */
    guint32 function;
} Recent;

typedef struct {
    const char *path;
    TlBinary *binary;
    guint64 address;
    guint32 function;
} Key;

struct TlFunctions {
    TlSymbols *symbols;
    GArray *list;
    GHashTable *known; /* of Key */
    gboolean by_line;
    GThreadPool *preparer; /* of the source of each function that is met, or NULL */
    GSList *queued;        /* its jobs: a pool that is stopped may drop one without freeing it */
    Recent recent[1 << RECENT_BITS];
};

static guint hash_key(gconstpointer data)
{
    const Key *key = data;
    return g_direct_hash(key->path) * 31 + g_int64_hash(&key->address);
}

static gboolean keys_equal(gconstpointer first, gconstpointer second)
{
    const Key *a = first, *b = second;
    return a->path == b->path && a->binary == b->binary && a->address == b->address;
}

TlFunctions *tl_functions_new(const TlTrace *trace, TlSymbolPaths paths)
{
    TlFunctions *functions = g_new0(TlFunctions, 1);
    functions->symbols = tl_symbols_new(trace, paths);
    functions->list = TL_ARRAY_NEW(TlFunction);
    functions->known = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
    return functions;
}

static void clear_function(gpointer function)
{
    g_free(((TlFunction *)function)->source_lines);
}

TlFunctions *tl_functions_new_by_line(const TlTrace *trace, TlSymbolPaths paths)
{
    TlFunctions *functions = tl_functions_new(trace, paths);
    functions->by_line = TRUE;
    g_array_set_clear_func(functions->list, clear_function);
    return functions;
}

/* libdw keeps what it has read, so the same question is quick when it comes again. */
static void prepare_source(gpointer function, gpointer unused)
{
    int line;
    tl_binary_open_dwarf(((TlFunction *)function)->lines); /* outside the lock of all binaries */
    tl_function_source(function, &line);
}

void tl_functions_prepare_sources(TlFunctions *functions)
{
    functions->preparer = g_thread_pool_new(prepare_source, NULL, 1, TRUE, NULL);
}

static void queue_newest_source(TlFunctions *functions)
{
    const TlFunction *newest = TL_AT(functions->list, TlFunction, functions->list->len - 1);
    TlFunction *copy = g_memdup2(newest, sizeof *newest);
    functions->queued = g_slist_prepend(functions->queued, copy);
    g_thread_pool_push(functions->preparer, copy, NULL);
}

void tl_functions_free(TlFunctions *functions)
{
    if (functions->preparer)
        g_thread_pool_free(functions->preparer, TRUE, TRUE);
    g_slist_free_full(functions->queued, g_free);
    tl_symbols_free(functions->symbols);
    g_array_unref(functions->list);
    g_hash_table_unref(functions->known);
    g_free(functions);
}

/* Gives the newest function the lines of @place. */
static void add_lines(TlFunctions *functions, const TlPlace *place)
{
    TlFunction *function = TL_AT(functions->list, TlFunction, functions->list->len - 1);
    GArray *lines = TL_ARRAY_NEW(TlSourceLine);
    tl_symbols_lines(functions->symbols, place, lines);
    /* DWARF has only the bare name of a C++ function that is private to its file. */
    TlSourceLine *outermost = TL_AT(lines, TlSourceLine, lines->len - 1);
    if (!outermost->function ||
        (function->has_symbol && strchr(function->name, '(') && !strchr(outermost->function, '(')))
        outermost->function = function->name;
    TL_FOREACH (TlSourceLine, line, lines)
        if (!line->function)
            line->function = tl_intern_string("[inlined]");
    function->n_lines = lines->len;
    function->source_lines = (TlSourceLine *)(void *)g_array_free(lines, FALSE);
}

static guint32 function_at(TlFunctions *functions, const TlPlace *place, gboolean is_kernel)
{
    guint64 start = place->symbol ? place->symbol->start : place->address;
    Key key = {.path = place->path,
               .binary = place->binary,
               .address = functions->by_line && place->binary ? place->address : start,
               .function = functions->list->len};
    const Key *known = g_hash_table_lookup(functions->known, &key);
    if (known)
        return known->function;
    const char *slash = place->path ? strrchr(place->path, '/') : NULL,
               *object = slash ? tl_intern_string(slash + 1) : place->path;
    const char *name = place->symbol
                           ? tl_symbol_name(place->symbol)
                           : tl_intern_printf("%s%s0x%" G_GINT64_MODIFIER "x", object ? object : "",
                                              object ? "+" : "", start);
    TL_APPEND(functions->list, TlFunction, .name = name, .object = object, .path = place->path,
              .lines = place->debug ? place->debug : place->binary, .address = start,
              .is_kernel = is_kernel, .has_symbol = place->symbol != NULL);
    if (functions->by_line)
        add_lines(functions, place);
    else if (functions->preparer && place->debug)
        queue_newest_source(functions);
    g_hash_table_add(functions->known, g_memdup2(&key, sizeof key));
    return key.function;
}

static Recent *recent_for(TlFunctions *functions, guint32 space, guint64 address)
{
    return &functions->recent[(address + ((guint64)space << 40)) *
                                  G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >>
                              (64 - RECENT_BITS)];
}

guint32 tl_functions_in_program(TlFunctions *functions, guint32 program, guint64 address,
                                gint64 time)
{
    Recent *recent = recent_for(functions, program, address);
    if (recent->address != address || recent->space != program ||
        !tl_range_contains(recent->valid, time)) {
        TlPlace place = tl_symbols_user_place(functions->symbols, program, address, time);
        *recent = (Recent){.address = address,
                           .valid = place.valid,
                           .space = program,
                           .function = function_at(functions, &place, FALSE)};
    }
    return recent->function;
}

guint32 tl_functions_in_kernel(TlFunctions *functions, guint32 host, guint64 address)
{
    Recent *recent = recent_for(functions, ~host, address);
    if (recent->address != address || recent->space != ~host) {
        TlPlace place = tl_symbols_kernel_place(functions->symbols, host, address);
        *recent = (Recent){.address = address,
                           .valid = place.valid,
                           .space = ~host,
                           .function = function_at(functions, &place, TRUE)};
    }
    return recent->function;
}

guint32 tl_functions_named(TlFunctions *functions, const char *name, gboolean is_kernel)
{
    /* No code lies at the last two addresses, so these keys are no binary's. */
    Key key = {.path = name, .address = G_MAXUINT64 - is_kernel, .function = functions->list->len};
    const Key *known = g_hash_table_lookup(functions->known, &key);
    if (known)
        return known->function;
    TL_APPEND(functions->list, TlFunction, .name = name,
              .object = is_kernel ? tl_intern_string("[kernel]") : NULL, .is_kernel = is_kernel,
              .has_symbol = TRUE);
    if (functions->by_line)
        add_lines(functions, &(TlPlace){0});
    g_hash_table_add(functions->known, g_memdup2(&key, sizeof key));
    return key.function;
}

guint32 tl_functions_printed(TlFunctions *functions, guint32 host, const char *name)
{
    guint64 address = g_str_has_prefix(name, "0x") ? g_ascii_strtoull(name, NULL, 16) : 0;
    return address ? tl_functions_in_kernel(functions, host, address)
                   : tl_functions_named(functions, name, TRUE);
}

GArray *tl_functions_list(const TlFunctions *functions)
{
    return functions->list;
}

TlSymbols *tl_functions_symbols(const TlFunctions *functions)
{
    return functions->symbols;
}

const char *tl_function_source(const TlFunction *function, int *line)
{
    return function->lines ? tl_binary_source(function->lines, function->address, line) : NULL;
}

guint tl_function_count_lines_within(const TlFunction *function, const char *name)
{
    guint count = function->n_lines;
    if (!name || g_str_equal(function->name, name))
        return count;
    while (count > 0 && !g_str_equal(function->source_lines[count - 1].function, name))
        count--;
    return count;
}
