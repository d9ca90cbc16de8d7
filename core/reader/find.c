#include "reader/find.h"

#include "base/error.h"
#include "base/io.h"
#include "base/limits.h"
#include "reader/recognize.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    GPtrArray *found;
    GHashTable *visited; /* real paths, so that a link neither loops nor counts a trace twice */
    GCancellable *cancellable;
    guint hits; /* with repeats */
    GError *unreadable;
    GPtrArray *loose_files; /* in the folders searched, outside any CTF trace */
} Search;

void tl_found_free(TlFound *found)
{
    g_free(found->path);
    g_free(found->shown);
    g_clear_pointer(&found->scratch, tl_scratch_free);
    g_ptr_array_unref(found->files);
    g_free(found);
}

static TlFound *add_found(Search *search, TlFormat format, const char *path)
{
    TlFound *found = g_new0(TlFound, 1);
    *found = (TlFound){.format = format,
                       .path = g_strdup(path),
                       .shown = g_strdup(path),
                       .files = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(search->found, found);
    search->hits++;
    return found;
}

static gboolean first_visit(Search *search, const char *path)
{
    char *real = realpath(path, NULL);
    if (real && !g_hash_table_add(search->visited, real)) {
        search->hits++;
        return FALSE;
    }
    return TRUE;
}

/* Another program's file named "metadata" makes no trace. */
gboolean tl_is_ctf_folder(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "metadata", NULL);
    char head[512] = "";
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FALSE;
    /* An empty or unreadable one is for the reader to explain. */
    return tl_read_path_at(path, head, sizeof head - 1, 0) <= 0 || head[0] == '\x1e' ||
           memcmp(head, "\x57\x1d\xd1\x75", 4) == 0 || memcmp(head, "\x75\xd1\x1d\x57", 4) == 0 ||
           strstr(head, "CTF") || strstr(head, "typealias") || strstr(head, "trace {");
}

static void search_folder(Search *search, const char *folder, guint depth)
{
    if (depth > TL_MAX_NESTING || g_cancellable_is_cancelled(search->cancellable) ||
        !first_visit(search, folder))
        return;
    g_autoptr(GPtrArray) paths = tl_list_folder(folder, &search->unreadable);
    if (!paths)
        return;
    TlFound *trace = tl_is_ctf_folder(folder) ? add_found(search, TL_FORMAT_CTF, folder) : NULL;
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i], *name = strrchr(path, '/') + 1;
        struct stat status;
        if (name[0] == '.' || stat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            search_folder(search, path, depth + 1);
        else if (trace && S_ISREG(status.st_mode) && !g_str_equal(name, "metadata"))
            g_ptr_array_add(trace->files, g_strdup(path));
        else if (!trace && S_ISREG(status.st_mode))
            g_ptr_array_add(search->loose_files, g_strdup(path));
    }
}

/* "perf record --threads" writes a folder: the header in "data", and events in "data.N". */
static void add_perf_parts(TlFound *found)
{
    for (guint i = 0; g_str_has_suffix(found->path, "/data"); i++) {
        g_autofree char *part = g_strdup_printf("%s.%u", found->path, i);
        if (!g_file_test(part, G_FILE_TEST_IS_REGULAR))
            break;
        g_ptr_array_add(found->files, g_steal_pointer(&part));
    }
}

static void add_file(Search *search, TlFormat format, const char *path)
{
    if (!first_visit(search, path))
        return;
    TlFound *found = add_found(search, format, path);
    g_ptr_array_add(found->files, g_strdup(path));
    if (format == TL_FORMAT_PERF)
        add_perf_parts(found);
}

static gboolean search_file(Search *search, const char *path, const char *shown, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    char first;
    if (tl_read_path_at(path, &first, 1, 0) < 0)
        return tl_fail_errno(error, TL_ERROR_INPUT, shown);
    TlFormat format = tl_recognize_file(path, TRUE);
    if (format != TL_FORMAT_NONE)
        add_file(search, format, path);
    else if (tl_is_ctf_folder(folder))
        search_folder(search, folder, 0);
    else
        return tl_fail(error, TL_ERROR_INPUT, "%s: %s", shown, tl_recognize_refusal(path));
    return TRUE;
}

/* The readers seek, so they get a copy. */
static gboolean search_standard_input(Search *search, GError **error)
{
    char *folder = tl_scratch_new(error);
    if (!folder)
        return FALSE;
    g_autofree char *path = g_build_filename(folder, "input", NULL);
    if (!tl_copy_descriptor(STDIN_FILENO, path, error) ||
        !search_file(search, path, _("standard input"), error)) {
        tl_scratch_free(folder);
        return FALSE;
    }
    TlFound *found = search->found->pdata[search->found->len - 1];
    g_free(found->shown);
    found->shown = g_strdup("-");
    found->scratch = folder;
    return TRUE;
}

/* JSON beside another recording is likely to have been converted from it. */
static void add_loose_files(Search *search)
{
    guint before = search->hits;
    g_autoptr(GPtrArray) json = g_ptr_array_new();
    for (guint i = 0; i < search->loose_files->len; i++) {
        char *path = search->loose_files->pdata[i];
        TlFormat format = tl_recognize_file(path, FALSE);
        if (format == TL_FORMAT_JSON)
            g_ptr_array_add(json, path);
        else if (format != TL_FORMAT_NONE)
            add_file(search, format, path);
    }
    for (guint i = 0, count = search->hits == before ? json->len : 0; i < count; i++)
        add_file(search, TL_FORMAT_JSON, json->pdata[i]);
}

static gboolean search_path(Search *search, const char *given, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(given, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    struct stat status;
    if (stat(path, &status) != 0)
        return tl_fail_errno(error, TL_ERROR_INPUT, given);
    if (S_ISREG(status.st_mode))
        return search_file(search, path, path, error);
    if (!S_ISDIR(status.st_mode))
        return tl_fail(error, TL_ERROR_INPUT, _("%s: neither a file nor a folder"), given);

    guint before = search->hits;
    g_ptr_array_set_size(search->loose_files, 0);
    search_folder(search, path, 0);
    /* A perf.data that lies beside an LTTng recording is on another clock, and no part of it. */
    if (search->hits == before)
        add_loose_files(search);
    if (search->hits == before && tl_is_ctf_folder(parent))
        search_folder(search, parent, 0); /* the user picked the trace's index folder */
    if (g_cancellable_set_error_if_cancelled(search->cancellable, error))
        return FALSE;
    if (search->hits > before && search->found->len)
        return TRUE;
    if (search->unreadable)
        return tl_fail(error, TL_ERROR_INPUT, "%s", search->unreadable->message);
    for (guint i = 0; i < search->loose_files->len; i++) {
        const char *file = search->loose_files->pdata[i], *advice = tl_recognize_foreign(file);
        if (advice)
            return tl_fail(error, TL_ERROR_INPUT, "%s: %s", file, advice);
    }
    return tl_fail(error, TL_ERROR_INPUT,
                   _("%s: no trace in or under this folder (a CTF trace has a “metadata” file)"),
                   given);
}

GPtrArray *tl_find_traces(const char *const *paths, GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)tl_found_free);
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    g_autoptr(GPtrArray) loose_files = g_ptr_array_new_with_free_func(g_free);
    Search search = {
        .found = found, .visited = visited, .cancellable = cancellable, .loose_files = loose_files};
    gboolean ok = TRUE;
    for (; ok && *paths; paths++)
        ok = g_str_equal(*paths, "-") ? search_standard_input(&search, error)
                                      : search_path(&search, *paths, error);
    g_clear_error(&search.unreadable);
    return ok ? g_steal_pointer(&found) : NULL;
}
