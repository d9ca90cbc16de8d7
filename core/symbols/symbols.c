#include "symbols/symbols.h"

#include "base/text.h"
#include "symbols/files.h"
#include "symbols/jit.h"
#include "symbols/kernel.h"
#include "symbols/modules.h"

#include <glib/gi18n.h>

/* A user-space recording lies five folders below its session's. */
enum { SYSROOT_REACH = 8 };

typedef struct {
    TlBinary *binary, *debug;
} Found;

typedef struct {
    gboolean searched;
    const GArray *symbols;
    guint64 start, shift;
    GArray *modules;
} Kernel;

struct TlSymbols {
    const TlTrace *trace;
    TlSymbolPaths paths;
    TlMaps *maps;
    GPtrArray *roots;
    GHashTable *found; /* by "BUILD_ID PATH" */
    Found **found_by_mapping;
    GHashTable *linked; /* the TlBinary whose shared debug file was looked for */
    Kernel *kernels;    /* by host */
    GArray *findings;
    GHashTable *jit_lists;  /* by "HOST PATH"; NULL for one that is missing */
    guint8 *lacks_jit_list; /* by process, once that is known */
};

static void free_jit_list(gpointer list)
{
    if (list)
        tl_jit_list_free(list);
}

static void add_roots_beside(GPtrArray *roots, const TlRecording *recording)
{
    g_autoptr(GPtrArray) paths = tl_paths_beside(recording, "sysroot", SYSROOT_REACH);
    for (guint i = 0; i < paths->len; i++)
        if (!g_ptr_array_find_with_equal_func(roots, paths->pdata[i], g_str_equal, NULL) &&
            tl_may_be_folder(paths->pdata[i]))
            g_ptr_array_add(roots, g_strdup(paths->pdata[i]));
}

TlSymbols *tl_symbols_new(const TlTrace *trace, TlSymbolPaths paths)
{
    TlSymbols *symbols = g_new(TlSymbols, 1);
    *symbols = (TlSymbols){
        .trace = trace,
        .paths = paths,
        .maps = tl_maps_new(trace),
        .roots = g_ptr_array_new_with_free_func(g_free),
        .found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .found_by_mapping = g_new0(Found *, trace->mappings->len),
        .linked = g_hash_table_new(NULL, NULL),
        .kernels = g_new0(Kernel, trace->catalog->hosts->len + 1),
        .findings = TL_ARRAY_NEW(TlFinding),
        .jit_lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_jit_list),
        .lacks_jit_list = g_new0(guint8, trace->processes->len)};
    if (paths.sysroot)
        g_ptr_array_add(symbols->roots, g_strdup(paths.sysroot));
    else if (trace->mappings->len)
        TL_FOREACH (TlRecording, recording, trace->catalog->recordings)
            add_roots_beside(symbols->roots, recording);
    return symbols;
}

void tl_symbols_free(TlSymbols *symbols)
{
    tl_maps_free(symbols->maps);
    g_ptr_array_unref(symbols->roots);
    g_hash_table_unref(symbols->found);
    g_free(symbols->found_by_mapping);
    g_hash_table_unref(symbols->linked);
    for (guint host = 0; host <= symbols->trace->catalog->hosts->len; host++)
        g_clear_pointer(&symbols->kernels[host].modules, g_array_unref);
    g_free(symbols->kernels);
    g_hash_table_unref(symbols->jit_lists);
    g_free(symbols->lacks_jit_list);
    g_array_unref(symbols->findings);
    g_free(symbols);
}

/* Older perfs pad every id to 20 bytes. */
static gboolean has_id(const TlBinary *binary, const char *wanted)
{
    const char *own = tl_binary_build_id(binary);
    return own && g_str_has_prefix(wanted, own) &&
           !wanted[strlen(own) + strspn(wanted + strlen(own), "0")];
}

/* Frees @path. */
static TlBinary *open_with_id(char *path, const char *build_id, char **refused)
{
    TlBinary *binary = tl_binary_of(tl_file_content(path));
    gboolean wrong = binary && build_id && !has_id(binary, build_id);
    if (wrong && refused && !*refused)
        *refused = g_strdup(path);
    g_free(path);
    return wrong ? NULL : binary;
}

static TlBinary *find_debug_under(const char *root, const char *path, TlBinary *binary)
{
    const char *id = tl_binary_build_id(binary), *link = tl_binary_debug_link(binary);
    g_autofree char *system = g_build_filename(root, TL_DEBUG_FOLDER, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    TlBinary *debug = id ? open_with_id(tl_build_id_path(system, id, ".debug"), id, NULL) : NULL;
    const char *const places[][2] = {{root, ""}, {root, ".debug"}, {system, ""}};
    for (guint i = 0; link && !debug && i < G_N_ELEMENTS(places); i++)
        debug = open_with_id(g_build_filename(places[i][0], folder, places[i][1], link, NULL), id,
                             NULL);
    return debug;
}

static TlBinary *find_debug(const TlSymbols *symbols, const char *path, TlBinary *binary)
{
    const char *id = tl_binary_build_id(binary);
    TlBinary *debug = NULL;
    for (guint i = 0; !debug && i < symbols->roots->len; i++)
        debug = find_debug_under(symbols->roots->pdata[i], path, binary);
    if (!debug && (id || !symbols->roots->len))
        debug = find_debug_under("/", path, binary);
    return debug || !id ? debug : open_with_id(tl_perf_cache_path(id, "/debug"), id, NULL);
}

static gboolean is_this_machine(const TlSymbols *symbols, guint32 host)
{
    return g_str_equal(tl_catalog_host(symbols->trace->catalog, host)->name, g_get_host_name());
}

static Found search(TlSymbols *symbols, const TlMapping *mapping)
{
    const char *id = mapping->build_id;
    g_autofree char *path = g_canonicalize_filename(mapping->path, "/");
    g_autofree char *refused = NULL;
    gboolean is_file = mapping->path[0] == '/', is_local = is_this_machine(symbols, mapping->host);
    TlBinary *binary = NULL;
    for (guint i = 0; is_file && !binary && i < symbols->roots->len; i++)
        binary = open_with_id(g_build_filename(symbols->roots->pdata[i], path, NULL), id, &refused);
    if (!binary && id)
        binary = open_with_id(tl_perf_cache_path(id, is_file ? "/elf" : "/vdso"), id, NULL);
    /* With no id to check, our own file of that name will do only on the traced machine. That
     * another machine's libraries differ from ours is no news. */
    if (!binary && is_file && (id || (is_local && !symbols->paths.sysroot)))
        binary = open_with_id(g_strdup(path), id, is_local ? &refused : NULL);
    if (!binary && refused)
        tl_findings_add(symbols->findings, TL_FINDING_SYMBOLS,
                        _("%s is not the binary that was traced (its build id is not %s), and was "
                          "refused. Give the right one with --sysroot."),
                        refused, id);
    return (Found){.binary = binary, .debug = binary ? find_debug(symbols, path, binary) : NULL};
}

static const Found *find(TlSymbols *symbols, const TlMapping *mapping)
{
    Found **found =
        &symbols->found_by_mapping[mapping - TL_AT(symbols->trace->mappings, TlMapping, 0)];
    if (*found)
        return *found;
    g_autofree char *key =
        g_strconcat(mapping->build_id ? mapping->build_id : "", " ", mapping->path, NULL);
    if (!(*found = g_hash_table_lookup(symbols->found, key))) {
        Found result = search(symbols, mapping);
        g_hash_table_insert(symbols->found, g_steal_pointer(&key),
                            *found = g_memdup2(&result, sizeof result));
    }
    return *found;
}

static void name_place(TlPlace *place, const Found *found)
{
    place->binary = found->binary;
    place->debug = found->debug;
    place->symbol = place->debug ? tl_binary_symbol(place->debug, place->address) : NULL;
    place->symbol = place->symbol ? place->symbol : tl_binary_symbol(place->binary, place->address);
}

/* The first file named @name in the @reach folders that hold a recording of @host. */
static GBytes *find_beside(const TlSymbols *symbols, guint32 host, const char *name, guint reach)
{
    GBytes *content = NULL;
    TL_FOREACH (TlRecording, recording, symbols->trace->catalog->recordings) {
        g_autoptr(GPtrArray) paths =
            tl_paths_beside(recording, name, recording->host == host ? reach : 0);
        for (guint i = 0; !content && i < paths->len; i++)
            content = tl_file_content(paths->pdata[i]);
    }
    return content;
}

static const TlJitList *find_jit_list(TlSymbols *symbols, guint32 host, const char *path)
{
    g_autofree char *key = g_strdup_printf("%u %s", host, path);
    gpointer list;
    if (g_hash_table_lookup_extended(symbols->jit_lists, key, NULL, &list))
        return list;
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *own = g_build_filename("/tmp", name, NULL);
    GBytes *content = NULL;
    for (guint i = 0; !content && i < symbols->roots->len; i++) {
        g_autofree char *rooted = g_build_filename(symbols->roots->pdata[i], own, NULL);
        content = tl_file_content(rooted);
    }
    if (!content)
        content = find_beside(symbols, host, name, 1);
    if (!content && !symbols->paths.sysroot && is_this_machine(symbols, host))
        content = tl_file_content(own);
    list = content ? tl_jit_list_new(content) : NULL;
    g_hash_table_insert(symbols->jit_lists, g_steal_pointer(&key), list);
    return list;
}

static gboolean name_from_jit_list(TlSymbols *symbols, guint32 host, const char *path,
                                   TlPlace *place)
{
    const TlJitList *list = find_jit_list(symbols, host, path);
    place->symbol = list ? tl_jit_list_find(list, place->address) : NULL;
    if (place->symbol)
        place->path = tl_intern(path, -1);
    return place->symbol != NULL;
}

/* A forked child may keep a list of its own, or else runs what its parent compiled. */
static gboolean name_jit_code(TlSymbols *symbols, guint32 program, const TlMapping *mapping,
                              TlPlace *place)
{
    const TlTrace *trace = symbols->trace;
    if (mapping && tl_jit_is_list(mapping->path))
        return name_from_jit_list(symbols, mapping->host, mapping->path, place);
    const guint32 owners[] = {tl_trace_program(trace, program)->process,
                              mapping ? tl_trace_thread(trace, mapping->thread)->process
                                      : TL_NOBODY};
    for (guint i = 0; i < G_N_ELEMENTS(owners); i++) {
        if (symbols->lacks_jit_list[owners[i]])
            continue;
        const TlProcess *process = tl_trace_process(trace, owners[i]);
        g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", process->pid);
        if (process->pid <= 0 || !find_jit_list(symbols, process->host, path))
            symbols->lacks_jit_list[owners[i]] = TRUE;
        else if (name_from_jit_list(symbols, process->host, path, place))
            return TRUE;
    }
    return FALSE;
}

TlPlace tl_symbols_user_place(TlSymbols *symbols, guint32 program, guint64 address, gint64 time)
{
    TlPlace place = {.address = address};
    const TlMapping *mapping = tl_maps_find(symbols->maps, program, address, time, &place.valid);
    gboolean is_jit_code = (!mapping || tl_jit_may_use(mapping->path)) &&
                           name_jit_code(symbols, program, mapping, &place);
    if (is_jit_code || !mapping)
        return place;
    const Found *found = find(symbols, mapping);
    place.path = mapping->path;
    if (mapping->kind != TL_MAPPING_ABSOLUTE)
        place.address = address - mapping->start + mapping->offset;
    if (found->binary &&
        (mapping->kind != TL_MAPPING_FILE ||
         tl_binary_address_of_offset(found->binary, place.address, &place.address)))
        name_place(&place, found);
    return place;
}

/* A binary's variables follow its code, and are shifted as far. */
TlPlace tl_symbols_variable_place(TlSymbols *symbols, guint32 program, guint64 address, gint64 time)
{
    guint64 code = tl_maps_last_before(symbols->maps, program, address);
    TlPlace place = tl_symbols_user_place(symbols, program, code, time);
    place.address += address - code;
    place.symbol = NULL;
    if (place.binary)
        name_place(&place, &(Found){.binary = place.binary, .debug = place.debug});
    return place;
}

static GBytes *find_kallsyms(const TlSymbols *symbols, guint32 host, const char *build_id)
{
    if (symbols->paths.kallsyms)
        return tl_file_content(symbols->paths.kallsyms);
    GBytes *content = find_beside(symbols, host, "kallsyms", TL_KALLSYMS_REACH);
    g_autofree char *cached =
        !content && build_id ? tl_perf_cache_path(build_id, "/kallsyms") : NULL;
    return cached ? tl_file_content(cached) : content;
}

static void search_kernel(TlSymbols *symbols, guint32 host, Kernel *kernel)
{
    const TlMapping *image = NULL;
    TL_FOREACH (TlMapping, mapping, symbols->trace->mappings)
        if (mapping->host == host && g_str_has_prefix(mapping->path, TL_KERNEL_MAPPING))
            image = mapping;
    GBytes *content = find_kallsyms(symbols, host, image ? image->build_id : NULL);
    *kernel = (Kernel){.searched = TRUE,
                       .symbols = content ? tl_kernel_symbols(content) : NULL,
                       .start = image ? image->start : 0,
                       .modules = tl_kernel_modules(symbols->trace, host)};
    if (content && !kernel->symbols->len)
        tl_findings_add(symbols->findings, TL_FINDING_SYMBOLS,
                        _("The kallsyms file has no addresses. Copy /proc/kallsyms as root."));
    /* The kernel lies elsewhere in each boot, and perf notes where one symbol was. */
    if (content && image)
        kernel->shift = tl_kernel_shift(kernel->symbols, image->path + strlen(TL_KERNEL_MAPPING),
                                        image->offset);
}

TlPlace tl_symbols_kernel_place(TlSymbols *symbols, guint32 host, guint64 address)
{
    Kernel *kernel = &symbols->kernels[host];
    if (!kernel->searched)
        search_kernel(symbols, host, kernel);
    TlPlace place = {.path = tl_intern_string("[kernel]"),
                     .address = address >= kernel->start ? address - kernel->start : address,
                     .valid = {-TL_MAX_TIME, TL_MAX_TIME}};
    place.symbol =
        kernel->symbols ? tl_symbol_table_find(kernel->symbols, address + kernel->shift) : NULL;
    const char *module = place.symbol ? tl_kernel_symbol_module(place.symbol) : NULL;
    /* Modules move on their own, so another boot's list cannot name them. */
    if (module && kernel->shift)
        place.symbol = NULL;
    else if (module)
        place.path = module;
    const TlSymbol *loaded = tl_symbol_table_find(kernel->modules, address);
    if (loaded && !(module && place.symbol)) {
        place.symbol = loaded->is_code ? loaded : NULL;
        place.path = loaded->is_code ? place.path : loaded->name;
        place.address = loaded->is_code ? address : address - loaded->start;
    } else if (place.symbol) {
        place.address = address + kernel->shift;
    }
    return place;
}

/* Debian's debug packages keep the names of inlined functions in such a file. */
static void link_shared_debug(const TlSymbols *symbols, TlBinary *debug, const char *binary_path)
{
    const char *id, *link = tl_binary_shared_debug_link(debug, &id);
    if (!link)
        return;
    g_autofree char *beside = g_canonicalize_filename(binary_path, "/");
    g_autofree char *folder = g_path_get_dirname(beside);
    g_autofree char *path = g_canonicalize_filename(link, folder);
    TlBinary *shared = NULL;
    for (guint i = 0; !shared && i <= symbols->roots->len; i++) {
        const char *root = i < symbols->roots->len ? symbols->roots->pdata[i] : "/";
        g_autofree char *system = g_build_filename(root, TL_DEBUG_FOLDER, NULL);
        shared = open_with_id(g_build_filename(root, path, NULL), id, NULL);
        if (!shared)
            shared = open_with_id(tl_build_id_path(system, id, ".debug"), id, NULL);
    }
    if (shared)
        tl_binary_set_shared_debug(debug, shared);
}

void tl_symbols_lines(TlSymbols *symbols, const TlPlace *place, GArray *lines)
{
    TlBinary *debug = place->debug ? place->debug : place->binary;
    if (!debug) {
        TL_APPEND(lines, TlSourceLine, 0);
        return;
    }
    if (g_hash_table_add(symbols->linked, debug))
        link_shared_debug(symbols, debug, place->path);
    tl_binary_lines(debug, place->address, lines);
}

const GPtrArray *tl_symbols_roots(const TlSymbols *symbols)
{
    return symbols->roots;
}

void tl_symbols_check_all(TlSymbols *symbols)
{
    TL_FOREACH (TlMapping, mapping, symbols->trace->mappings)
        if (mapping->build_id && (mapping->thread || mapping->kind != TL_MAPPING_FILE))
            find(symbols, mapping);
}

const GArray *tl_symbols_findings(const TlSymbols *symbols)
{
    return symbols->findings;
}
