#include "reader/archive.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/scratch.h"
#include "reader/recognize.h"
#include "reader/unpack.h"

#include <glib/gi18n.h>

enum { MAX_DEPTH = 4 };

typedef struct {
    TlInput *input;
    TlUnpacking unpacking;
    GPtrArray *traces; /* TlFound */
    char *cause;       /* the first message that says why a file is no trace */
} Opening;

typedef struct {
    const char *shown;
    const char *folder;
    GPtrArray *files;
    guint depth;
} Unpacked;

static gboolean open_archive(Opening *opening, const char *path, const char *shown, guint depth,
                             GError **error);

static char *show(const Unpacked *unpacked, const char *path)
{
    return g_strconcat(unpacked->shown, path + strlen(unpacked->folder), NULL);
}

static GPtrArray *find(Opening *opening, const Unpacked *unpacked, const char *const *paths)
{
    g_autoptr(GError) fault = NULL;
    GPtrArray *found = tl_find_traces(paths, opening->input->cancellable, &fault);
    g_autofree char *inside = g_strconcat(unpacked->folder, "/", NULL);
    if (fault && !opening->cause && g_str_has_prefix(fault->message, inside))
        opening->cause = show(unpacked, fault->message);
    return found;
}

/* Adds the traces of @found, which it empties, and opens its archives. */
static gboolean take(Opening *opening, const Unpacked *unpacked, GPtrArray *found, GError **error)
{
    gsize count;
    g_autofree TlFound **items = (TlFound **)g_ptr_array_steal(found, &count);
    gboolean ok = TRUE;
    for (gsize i = 0; i < count; i++) {
        TlFound *item = items[i];
        g_free(item->shown);
        item->shown = show(unpacked, item->path);
        if (item->format != TL_FORMAT_ARCHIVE) {
            g_ptr_array_add(opening->traces, item);
            continue;
        }
        ok = ok && open_archive(opening, item->path, item->shown, unpacked->depth + 1, error);
        tl_found_free(item);
    }
    return ok;
}

/* An archive beside a trace may be a copy of it, or something large that is no trace at all. */
static void note_unopened(Opening *opening, const Unpacked *unpacked)
{
    g_autofree char *first = NULL;
    guint count = 0;
    for (guint i = 0; i < unpacked->files->len; i++)
        if (tl_is_archive(unpacked->files->pdata[i]) && count++ == 0)
            first = show(unpacked, unpacked->files->pdata[i]);
    if (count)
        tl_findings_add(opening->input->findings, TL_FINDING_SKIPPED,
                        _("%s: a compressed file or archive beside a trace is not opened (%u in "
                          "all); if it holds a trace, unpack it and open that too."),
                        first, count);
}

/* Looks at each file as if the user had named it, which also finds archives, text with no header,
 * and what lies in hidden folders. NULL if there is nothing. */
static GPtrArray *find_in_each_file(Opening *opening, const Unpacked *unpacked)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < unpacked->files->len; i++) {
        char *path = unpacked->files->pdata[i];
        g_autofree char *parent = g_path_get_dirname(path);
        if (unpacked->files->len == 1 || tl_recognize_file(path, TRUE) != TL_FORMAT_NONE ||
            (g_str_has_suffix(path, "/metadata") && tl_is_ctf_folder(parent)))
            g_ptr_array_add(paths, path);
    }
    if (!paths->len)
        return NULL;
    g_ptr_array_add(paths, NULL);
    return find(opening, unpacked, (const char *const *)paths->pdata);
}

static gboolean open_archive(Opening *opening, const char *path, const char *shown, guint depth,
                             GError **error)
{
    if (depth > MAX_DEPTH)
        return tl_fail(error, TL_ERROR_INPUT, _("%s: archives nest more than %d deep"), shown,
                       MAX_DEPTH);
    char *folder = tl_scratch_new(error);
    if (!folder)
        return FALSE;
    g_ptr_array_add(opening->input->scratch_folders, folder);
    g_autoptr(GPtrArray) files = tl_unpack(&opening->unpacking, path, shown, folder, error);
    if (!files)
        return FALSE;
    Unpacked unpacked = {.shown = shown, .folder = folder, .files = files, .depth = depth};
    g_autoptr(GPtrArray) found = find(opening, &unpacked, (const char *[]){folder, NULL});
    if (found)
        note_unopened(opening, &unpacked);
    else
        found = find_in_each_file(opening, &unpacked);
    return !g_cancellable_set_error_if_cancelled(opening->input->cancellable, error) &&
           (!found || take(opening, &unpacked, found, error));
}

GPtrArray *tl_archive_traces(TlInput *input, const TlFound *archive, GError **error)
{
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func((GDestroyNotify)tl_found_free);
    Opening opening = {.input = input,
                       .unpacking = {.limit = TL_MAX_UNPACKED_BYTES,
                                     .findings = input->findings,
                                     .cancellable = input->cancellable},
                       .traces = traces};
    guint earlier_findings = input->findings->len;
    gboolean ok = open_archive(&opening, archive->path, archive->shown, 1, error);
    g_autofree char *cause = opening.cause;
    if (!ok)
        return NULL;
    if (traces->len)
        return g_steal_pointer(&traces);
    const char *reason = input->findings->len > earlier_findings
                             ? TL_AT(input->findings, TlFinding, earlier_findings)->message
                             : cause;
    if (reason)
        tl_fail(error, TL_ERROR_INPUT, _("%s: the archive holds no trace; %s"), archive->shown,
                reason);
    else
        tl_fail(error, TL_ERROR_INPUT, _("%s: the archive holds no trace"), archive->shown);
    return NULL;
}
