#include "symbols/compressed.h"

#include "base/io.h"

#include <gelf.h>
#include <libdeflate.h>

/* Deflate cannot do better. */
enum { MOST_COMPRESSION = 1032 };
/* A size beyond this may be damaged, and is given memory only as it proves true. */
enum { USUAL_COMPRESSION = 8 };

static gboolean inflate_section(Elf *elf, Elf_Scn *section, GPtrArray *memory)
{
    GElf_Chdr header;
    Elf_Data *data = gelf_getchdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    gsize header_size = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (!data || header.ch_type != ELFCOMPRESS_ZLIB ||
        header.ch_size / MOST_COMPRESSION > data->d_size || header.ch_size > G_MAXSSIZE)
        return FALSE;
    g_autofree guint8 *bytes = g_try_malloc(header.ch_size);
    if (bytes)
        tl_populate(bytes,
                    MIN(header.ch_size / USUAL_COMPRESSION, data->d_size) * USUAL_COMPRESSION);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    gboolean inflated = bytes && inflater &&
                        libdeflate_zlib_decompress(inflater, (guint8 *)data->d_buf + header_size,
                                                   data->d_size - header_size, bytes,
                                                   header.ch_size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    if (!inflated)
        return FALSE;
    data->d_buf = bytes;
    data->d_size = header.ch_size;
    data->d_type = ELF_T_BYTE;
    g_ptr_array_add(memory, g_steal_pointer(&bytes));
    return TRUE;
}

GPtrArray *tl_inflate_dwarf(Elf *elf)
{
    static const char *const unused[] = {".debug_loc", ".debug_loclists", ".debug_macinfo",
                                         ".debug_macro", NULL};
    GPtrArray *memory = g_ptr_array_new_with_free_func(g_free);
    size_t names = SHN_UNDEF;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) && header.sh_flags & SHF_COMPRESSED
                               ? elf_strptr(elf, names, header.sh_name)
                               : NULL;
        if (!name || !g_str_has_prefix(name, ".debug_"))
            continue;
        if (g_strv_contains(unused, name))
            header.sh_type = SHT_NOBITS;
        else if (inflate_section(elf, section, memory))
            header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
        gelf_update_shdr(section, &header);
    }
    return memory;
}
