#include "reader/babeltrace/stage.h"

#include "base/error.h"
#include "base/io.h"
#include "base/text.h"
#include "reader/babeltrace/graph.h"
#include "reader/ctf/metadata.h"
#include "reader/ctf/origin.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAGIC_BYTES = 4 };

static gboolean is_magic(const char *bytes)
{
    return !memcmp(bytes, "\xc1\x1f\xfc\xc1", MAGIC_BYTES) ||
           !memcmp(bytes, "\xc1\xfc\x1f\xc1", MAGIC_BYTES);
}

static gboolean has_magic(const char *path)
{
    char head[MAGIC_BYTES] = "";
    tl_read_path_at(path, head, sizeof head, 0);
    return is_magic(head);
}

static char *path_in(const char *folder, const char *path)
{
    return g_build_filename(folder, strrchr(path, '/'), NULL);
}

static gboolean link_into(const char *folder, const char *path, GError **error)
{
    g_autofree char *link = path_in(folder, path);
    return symlink(path, link) == 0 || tl_fail_errno(error, TL_ERROR_OUTPUT, link);
}

static char *folder_with_metadata(TlInput *input, const TlFound *trace, GError **error)
{
    char *folder = tl_scratch_new(error);
    g_autofree char *metadata = g_build_filename(trace->path, "metadata", NULL);
    if (folder)
        g_ptr_array_add(input->scratch_folders, folder);
    return folder && link_into(folder, metadata, error) ? folder : NULL;
}

static gboolean opens(char *folder, const TlFound *trace, GError **error)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, folder);
    g_autoptr(TlBabeltraceGraph) graph = tl_babeltrace_graph_new(alone, trace->shown, error);
    return graph != NULL;
}

/* Puts at @copy all but the last packet of @path. */
static gboolean trim(const char *path, const char *copy)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file || g_mapped_file_get_length(file) < MAGIC_BYTES)
        return FALSE;
    const char *bytes = g_mapped_file_get_contents(file);
    gsize size = g_mapped_file_get_length(file) - MAGIC_BYTES;
    while (size > 0 && !is_magic(bytes + size))
        size--;
    return size > 0 && g_file_set_contents_full(copy, bytes, (gssize)size,
                                                G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

/* Tries a stream alone in @trial, and mends or removes it in @folder. */
static void mend(TlInput *input, const TlFound *trace, const char *path, char *trial,
                 const char *folder)
{
    g_autofree char *tried = path_in(trial, path);
    g_autofree char *staged = path_in(folder, path);
    if (access(staged, F_OK) == 0 && link_into(trial, path, NULL) && !opens(trial, trace, NULL)) {
        gboolean mended =
            trim(path, tried) && opens(trial, trace, NULL) && rename(tried, staged) == 0;
        if (!mended)
            unlink(staged);
        tl_findings_add(input->findings, TL_FINDING_DAMAGE, "%s%s: %s.", trace->shown,
                        strrchr(path, '/'),
                        mended ? _("the file is cut short; skipped its last packet")
                               : _("libbabeltrace2 cannot read it; skipped the file"));
    }
    unlink(tried);
}

static gboolean link_streams(TlInput *input, const TlFound *trace, const char *folder,
                             guint64 *bytes, GError **error)
{
    gboolean any_magic = FALSE;
    for (guint i = 0; i < trace->files->len && !any_magic; i++)
        any_magic = has_magic(trace->files->pdata[i]);
    for (guint i = 0; i < trace->files->len; i++) {
        const char *path = trace->files->pdata[i];
        struct stat status;
        if (stat(path, &status) != 0 || status.st_size == 0)
            continue;
        if (any_magic && !has_magic(path)) {
            tl_ctf_report_unread_file(input,
                                      tl_intern_printf("%s%s", trace->shown, strrchr(path, '/')),
                                      _("no packet begins there"), TRUE);
            continue;
        }
        *bytes += status.st_size;
        if (!link_into(folder, path, error))
            return FALSE;
    }
    return TRUE;
}

/* CTF lets a clock leave out its frequency, but libbabeltrace2 then divides by zero. */
static gboolean check_clocks(const TlFound *trace, GError **error)
{
    g_autofree char *path = g_build_filename(trace->path, "metadata", NULL);
    g_autoptr(GBytes) text = tl_ctf_metadata_load(path, NULL);
    g_autoptr(TlCtfLayout) layout =
        text ? tl_ctf_metadata_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), NULL)
             : NULL;
    for (guint i = 0; layout && i < layout->clocks->len; i++)
        if (TL_AT(layout->clocks, TlCtfClock, i)->frequency_is_implied)
            return tl_fail(error, TL_ERROR_INPUT,
                           _("%s: libbabeltrace2 cannot read it: a clock has no frequency"),
                           trace->shown);
    return TRUE;
}

char *tl_babeltrace_stage(TlInput *input, const TlFound *trace, guint64 *bytes, GError **error)
{
    if (!check_clocks(trace, error))
        return NULL;
    char *folder = folder_with_metadata(input, trace, error);
    if (!folder || !link_streams(input, trace, folder, bytes, error))
        return NULL;
    if (opens(folder, trace, NULL))
        return folder;
    char *trial = folder_with_metadata(input, trace, error);
    if (!trial || !opens(trial, trace, error))
        return NULL;
    for (guint i = 0; i < trace->files->len; i++)
        mend(input, trace, trace->files->pdata[i], trial, folder);
    return opens(folder, trace, error) ? folder : NULL;
}
