/* libdwfl is left out on purpose: it holds a descriptor for each binary, and asks debuginfod
 * servers for what is missing. */
#include "symbols/binary.h"

#include "base/text.h"
#include "symbols/compressed.h"
#include "symbols/inlines.h"
#include "symbols/source-path.h"
#include "symbols/units.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <stdlib.h>

struct TlBinary {
    Elf *elf;
    GBytes *content;
    const char *build_id;
    GArray *segments; /* GElf_Phdr: those that are loaded */
    /* Read when first needed. */
    GArray *symbols;
    Dwarf *dwarf;
    TlUnits *units;
    Dwarf_CFI *frames;
    GHashTable *inlines; /* TlInlines by Dwarf_CU */
    gboolean has_read_dwarf;
    /* Guards @elf and the opening of @dwarf, which are too slow for the lock of all binaries. */
    GMutex elf_lock;
    GPtrArray *inflated; /* NULL until then */
};

/* libdw is not thread-safe. */
static GMutex lock;

static TlBinary *read_binary(GBytes *content)
{
    gsize size, n_segments = 0;
    char *bytes = (char *)g_bytes_get_data(content, &size);
    elf_version(EV_CURRENT);
    Elf *elf =
        size > SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0 ? elf_memory(bytes, size) : NULL;
    if (!elf)
        return NULL;
    TlBinary *binary = g_new(TlBinary, 1);
    const void *id;
    gssize id_size = dwelf_elf_gnu_build_id(elf, &id);
    *binary = (TlBinary){.elf = elf,
                         .content = content,
                         .build_id = id_size > 0 ? tl_intern_hex(id, id_size) : NULL,
                         .segments = TL_ARRAY_NEW(GElf_Phdr)};
    g_mutex_init(&binary->elf_lock);
    elf_getphdrnum(elf, &n_segments);
    GElf_Phdr segment;
    for (gsize i = 0; i < n_segments && gelf_getphdr(elf, (int)i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            g_array_append_val(binary->segments, segment);
    return binary;
}

TlBinary *tl_binary_of(GBytes *content)
{
    static GMutex table_lock;
    static GHashTable *binaries;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&table_lock);
    if (!binaries)
        binaries = g_hash_table_new(NULL, NULL);
    if (content && !g_hash_table_contains(binaries, content))
        g_hash_table_insert(binaries, content, read_binary(content));
    return g_hash_table_lookup(binaries, content);
}

const char *tl_binary_build_id(const TlBinary *binary)
{
    return binary->build_id;
}

const char *tl_binary_debug_link(TlBinary *binary)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&binary->elf_lock);
    GElf_Word checksum;
    return dwelf_elf_gnu_debuglink(binary->elf, &checksum);
}

gboolean tl_binary_address_of_offset(TlBinary *binary, guint64 offset, guint64 *address)
{
    TL_FOREACH (GElf_Phdr, segment, binary->segments)
        if (offset - segment->p_offset < segment->p_filesz) {
            *address = offset - segment->p_offset + segment->p_vaddr;
            return TRUE;
        }
    return FALSE;
}

const guint8 *tl_binary_bytes(TlBinary *binary, guint64 address, gsize size)
{
    gsize file_size;
    const guint8 *bytes = g_bytes_get_data(binary->content, &file_size);
    TL_FOREACH (GElf_Phdr, segment, binary->segments) {
        guint64 within = address - segment->p_vaddr, offset = segment->p_offset + within;
        if (within < segment->p_filesz && offset < file_size && size <= file_size - offset)
            return bytes + offset;
    }
    return NULL;
}

static void add_symbols(GArray *symbols, const TlBinary *binary, Elf_Scn *section,
                        const GElf_Shdr *header)
{
    GElf_Ehdr file;
    gboolean marks_thumb = gelf_getehdr(binary->elf, &file) && file.e_machine == EM_ARM;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info), binding = GELF_ST_BIND(symbol.st_info);
        const char *name = elf_strptr(binary->elf, header->sh_link, symbol.st_name);
        /* One with no size would claim all the code of a stripped neighbour. */
        if (name && *name && symbol.st_shndx != SHN_UNDEF &&
            (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT))
            TL_APPEND(symbols, TlSymbol,
                      .start = symbol.st_value & ~(guint64)(marks_thumb && type == STT_FUNC),
                      .size = MAX(symbol.st_size, 1), .name = name,
                      .rank = (symbol.st_size ? 0 : 3) +
                              (binding == STB_WEAK ? 2 : binding != STB_GLOBAL),
                      .is_code = type != STT_OBJECT);
    }
}

static const GArray *read_symbols(TlBinary *binary)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&binary->elf_lock);
    if (binary->symbols)
        return binary->symbols;
    GArray *symbols = TL_ARRAY_NEW(TlSymbol);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));)
        if (gelf_getshdr(section, &header) &&
            (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
            add_symbols(symbols, binary, section, &header);
    tl_symbol_table_finish(symbols);
    __atomic_store_n(&binary->symbols, symbols, __ATOMIC_RELEASE);
    return symbols;
}

/* It takes no lock once the symbols are read, and so does not wait for source lines. */
const TlSymbol *tl_binary_symbol(TlBinary *binary, guint64 address)
{
    const GArray *symbols = __atomic_load_n(&binary->symbols, __ATOMIC_ACQUIRE);
    return tl_symbol_table_find(symbols ?: read_symbols(binary), address);
}

void tl_binary_open_dwarf(TlBinary *binary)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&binary->elf_lock);
    if (binary->inflated)
        return;
    binary->inflated = tl_inflate_dwarf(binary->elf);
    binary->dwarf = dwarf_begin_elf(binary->elf, DWARF_C_READ, NULL);
    binary->frames = dwarf_getcfi_elf(binary->elf);
}

static void read_dwarf(TlBinary *binary)
{
    if (binary->has_read_dwarf)
        return;
    binary->has_read_dwarf = TRUE;
    tl_binary_open_dwarf(binary);
    binary->inlines = g_hash_table_new(NULL, NULL);
}

static gboolean find_unit(TlBinary *binary, guint64 address, Dwarf_Die *unit)
{
    if (!binary->units && binary->dwarf)
        binary->units = tl_units_new(binary->dwarf);
    return binary->units && tl_units_find(binary->units, address, unit);
}

static const char *find_line(Dwarf_Die *unit, guint64 address, int *line)
{
    Dwarf_Line *place = dwarf_getsrc_die(unit, address);
    return place && dwarf_lineno(place, line) == 0 ? dwarf_linesrc(place, NULL, NULL) : NULL;
}

const char *tl_binary_source(TlBinary *binary, guint64 address, int *line)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    read_dwarf(binary);
    Dwarf_Die unit;
    const char *file = find_unit(binary, address, &unit) ? find_line(&unit, address, line) : NULL;
    return file ? tl_intern(file, -1) : NULL;
}

static const TlInlines *inlines_of(TlBinary *binary, Dwarf_Die *unit)
{
    TlInlines *inlines = g_hash_table_lookup(binary->inlines, unit->cu);
    if (inlines)
        return inlines;
    /* With -gsplit-dwarf, a unit has its functions in a .dwo file. */
    guint8 type;
    Dwarf_Die split = {0};
    gboolean is_split = dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
                        type == DW_UT_skeleton && split.cu;
    inlines = tl_inlines_new(is_split ? &split : unit);
    g_hash_table_insert(binary->inlines, unit->cu, inlines);
    return inlines;
}

static const char *find_call(Dwarf_Die *unit, Dwarf_Die *inlined, int *line)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, number = 0;
    Dwarf_Files *files;
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &number);
    *line = (int)MIN(number, G_MAXINT);
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return NULL;
    return dwarf_filesrc(files, file, NULL, NULL);
}

void tl_binary_lines(TlBinary *binary, guint64 address, GArray *lines)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    read_dwarf(binary);
    Dwarf_Die unit;
    if (!find_unit(binary, address, &unit)) {
        TL_APPEND(lines, TlSourceLine, 0);
        return;
    }
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
    const TlInlines *inlines = inlines_of(binary, &unit);
    int line = 0;
    const char *file = find_line(&unit, address, &line);
    TlCodeScope *scope = tl_inlines_find(inlines, address);
    do {
        TL_APPEND(lines, TlSourceLine, .file = file ? tl_source_path(folder, file) : NULL,
                  .line = file ? MAX(line, 0) : 0,
                  .function = scope ? tl_code_scope_name(scope) : NULL);
        TlCodeScope *caller = scope ? tl_inlines_caller(inlines, scope) : NULL;
        if (caller)
            file = find_call(&unit, &scope->entry, &line);
        scope = caller;
    } while (scope);
}

const char *tl_binary_shared_debug_link(TlBinary *binary, const char **build_id)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    read_dwarf(binary);
    const char *path;
    const void *id;
    gssize size = binary->dwarf ? dwelf_dwarf_gnu_debugaltlink(binary->dwarf, &path, &id) : 0;
    if (size <= 0)
        return NULL;
    *build_id = tl_intern_hex(id, size);
    return path;
}

void tl_binary_set_shared_debug(TlBinary *binary, TlBinary *shared)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    read_dwarf(binary);
    read_dwarf(shared);
    if (binary->dwarf && shared->dwarf && shared != binary)
        dwarf_setalt(binary->dwarf, shared->dwarf);
}

gboolean tl_binary_use_frame(TlBinary *binary, guint64 address,
                             gboolean (*use)(Dwarf_Frame *frame, gpointer data), gpointer data)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    read_dwarf(binary);
    Dwarf_Frame *frame = NULL;
    if (dwarf_cfi_addrframe(binary->frames, address, &frame) != 0 &&
        dwarf_cfi_addrframe(dwarf_getcfi(binary->dwarf), address, &frame) != 0)
        return FALSE;
    gboolean used = use(frame, data);
    free(frame);
    return used;
}
