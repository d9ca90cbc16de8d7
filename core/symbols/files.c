#include "symbols/files.h"

#include "reader/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

static GMutex lock;
static GHashTable *contents; /* GBytes by a file's identity, with "/NAME" for one in an archive */

static char *identity_of(const struct stat *status)
{
    return g_strdup_printf("%ju:%ju:%jd:%jd.%ld", (uintmax_t)status->st_dev,
                           (uintmax_t)status->st_ino, (intmax_t)status->st_size,
                           (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

typedef struct {
    const char *identity;
    gsize path_length;
} Archive;

static void keep_member(const char *path, GBytes *bytes, gpointer data)
{
    const Archive *archive = data;
    g_hash_table_insert(contents, g_strconcat(archive->identity, path + archive->path_length, NULL),
                        g_bytes_ref(bytes));
}

static GBytes *content_in_archive(const char *path)
{
    g_autofree char *file = g_strdup(path);
    struct stat status;
    for (char *slash; stat(file, &status) != 0; *slash = '\0')
        if (!(slash = strrchr(file, '/')))
            return NULL;
    if (!S_ISREG(status.st_mode))
        return NULL;
    g_autofree char *identity = identity_of(&status);
    g_autofree char *key = g_strconcat(identity, path + strlen(file), NULL);
    if (g_hash_table_add(contents, g_strconcat(identity, "/", NULL)))
        tl_archive_visit(file, (const char *[]){"*sysroot/*", "*kallsyms", "*perf-*.map", NULL},
                         keep_member,
                         &(Archive){.identity = identity, .path_length = strlen(file)});
    return g_str_has_suffix(key, "/") ? NULL : g_hash_table_lookup(contents, key);
}

GBytes *tl_file_content(const char *path)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!contents)
        contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOTDIR ? content_in_archive(path) : NULL;
    g_autofree char *identity = identity_of(&status);
    GBytes *bytes = g_hash_table_lookup(contents, identity);
    int fd =
        !bytes && S_ISREG(status.st_mode) && status.st_size ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return bytes;
    /* Private and writable, because libelf unpacks compressed sections in place. */
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(fd, TRUE, NULL);
    close(fd);
    if (mapped)
        g_hash_table_insert(contents, g_steal_pointer(&identity),
                            bytes = g_mapped_file_get_bytes(mapped));
    return bytes;
}

gboolean tl_may_be_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? S_ISDIR(status.st_mode) : errno == ENOTDIR;
}

GPtrArray *tl_paths_beside(const TlRecording *recording, const char *name, guint most)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_strdup(recording->path);
    for (char *slash; paths->len < most && (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = '\0';
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    return paths;
}

char *tl_build_id_path(const char *root, const char *build_id, const char *ending)
{
    return g_strdup_printf("%s/.build-id/%.2s/%s%s", root, build_id,
                           build_id + MIN(strlen(build_id), 2), ending);
}

char *tl_perf_cache_path(const char *build_id, const char *ending)
{
    g_autofree char *root = g_build_filename(g_get_home_dir(), ".debug", NULL);
    return tl_build_id_path(root, build_id, ending);
}
