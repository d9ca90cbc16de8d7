#include "symbols/modules.h"

#include "base/text.h"

/* From "/lib/modules/…/snd-pcm.ko.xz", or "[snd_pcm]" where perf found no file; else NULL. */
static const char *module_name(const char *path)
{
    if (*path == '[')
        return path;
    g_autofree char *name = g_path_get_basename(path);
    char *ending = strstr(name, ".ko");
    if (!ending || (ending[3] && ending[3] != '.'))
        return NULL;
    *ending = '\0';
    return tl_intern_printf("[%s]", g_strdelimit(name, "-", '_'));
}

GArray *tl_kernel_modules(const TlTrace *trace, guint32 host)
{
    GArray *modules = TL_ARRAY_NEW(TlSymbol);
    TL_FOREACH (TlMapping, mapping, trace->mappings) {
        if (mapping->host != host || mapping->thread != TL_NOBODY ||
            mapping->kind != TL_MAPPING_FILE || mapping->end == mapping->start ||
            g_str_has_prefix(mapping->path, TL_KERNEL_MAPPING))
            continue;
        const char *module = module_name(mapping->path);
        if (module || (*mapping->path && *mapping->path != '/'))
            TL_APPEND(modules, TlSymbol, .start = mapping->start,
                      .size = mapping->end - mapping->start,
                      .name = module ? module : mapping->path, .rank = G_MAXUINT32 - modules->len,
                      .is_code = !module);
    }
    tl_symbol_table_finish(modules);
    return modules;
}
