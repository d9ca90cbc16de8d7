#include "record/binaries.h"

#include "base/io.h"
#include "query/query.h"
#include "store/summary.h"
#include "symbols/files.h"

#include <elf.h>
#include <glib/gstdio.h>

typedef struct {
    const char *folder;
    GHashTable *seen;
    guint64 bytes;
    guint left_out;
} Copier;

/* A byte for each process: whether it has events with addresses, or forked one that has. */
static guint8 *processes_with_addresses(const TlTrace *trace)
{
    const guint64 roles = TL_ROLE_BIT(TL_ROLE_SAMPLE) | TL_FUNCTION_ROLES | TL_MUTEX_ROLES;
    guint8 *chosen = g_new0(guint8, trace->processes->len);
    g_autoptr(GArray) counts =
        tl_query_count(&(TlQuery){.range = tl_trace_everything(trace)}, trace, NULL);
    TL_FOREACH (TlCount, count, counts) {
        if (!(TL_ROLE_BIT(tl_trace_class(trace, count->class_id)->role) & roles))
            continue;
        guint32 process =
            tl_trace_thread(trace, tl_trace_actor(trace, count->actor)->thread)->process;
        for (; process && !chosen[process]; process = tl_trace_process(trace, process)->parent)
            chosen[process] = TRUE;
    }
    return chosen;
}

static void copy_binary(Copier *copier, const char *path)
{
    g_autofree char *plain = g_canonicalize_filename(path, "/");
    GStatBuf status;
    if (*path != '/' || !g_hash_table_add(copier->seen, g_strdup(plain)) ||
        g_stat(plain, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    /* A mapped file that is no binary may hold the user's data. */
    char magic[SELFMAG] = "";
    gssize got = tl_read_path_at(plain, magic, sizeof magic, 0);
    if (got >= 0 && memcmp(magic, ELFMAG, SELFMAG) != 0)
        return;
    g_autoptr(GFile) source = g_file_new_for_path(plain);
    g_autoptr(GFile) copy = g_file_new_build_filename(copier->folder, "sysroot", plain, NULL);
    g_autofree char *parent = g_path_get_dirname(g_file_peek_path(copy));
    gboolean copied =
        (copier->bytes + status.st_size) >> 20 < TL_MAX_SAVED_BINARIES_MB &&
        g_mkdir_with_parents(parent, 0777) == 0 &&
        g_file_copy(source, copy, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, NULL);
    copier->bytes += copied ? status.st_size : 0;
    copier->left_out += !copied;
}

guint tl_save_binaries(const TlTrace *trace, const char *folder)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree guint8 *chosen = processes_with_addresses(trace);
    Copier copier = {.folder = folder, .seen = seen};
    TL_FOREACH (TlMapping, mapping, trace->mappings) {
        if (!chosen[tl_trace_thread(trace, mapping->thread)->process])
            continue;
        copy_binary(&copier, mapping->path);
        if (mapping->build_id && strlen(mapping->build_id) > 2) {
            g_autofree char *debug = tl_build_id_path(TL_DEBUG_FOLDER, mapping->build_id, ".debug");
            copy_binary(&copier, debug);
        }
    }
    return copier.left_out;
}
