#include "load/cache.h"

#include "base/error.h"
#include "base/io.h"
#include "base/language.h"
#include "reader/find.h"
#include "store/index.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SUFFIX ".store"

/* The file's last bytes. */
typedef struct {
    guint64 index_offset, index_checksum; /* the index reaches to here */
    /* We set the file's time to this. Any later write changes it, which tells of damage without
     * reading gigabytes; what escapes that fails a block's checksum when it is read. */
    gint64 stamp;
} Footer;

/* A digest of the core's sources, so that no change to a reader or the model meets an old store. */
extern const char tl_source_digest[];

char *tl_cache_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "threadline", NULL);
}

static char *path_of(const char *key)
{
    g_autofree char *folder = tl_cache_folder();
    return g_strconcat(folder, "/", key, SUFFIX, NULL);
}

static void digest_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void digest_file(GChecksum *digest, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    const gint64 identity[] = {(gint64)status.st_dev,  (gint64)status.st_ino,
                               status.st_size,         status.st_mtim.tv_sec,
                               status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                               status.st_ctim.tv_nsec, access(path, R_OK)};
    digest_text(digest, path);
    g_checksum_update(digest, (const guchar *)identity, sizeof identity);
}

char *tl_cache_key(GPtrArray *found, const TlReadOptions *options)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *build = g_strdup_printf(
        "%s %s %zu %d %d %u %d", TL_VERSION_TEXT, tl_source_digest, sizeof(void *), G_BYTE_ORDER,
        options->force_babeltrace, options->architecture, options->clocks != NULL);
    digest_text(digest, build);
    /* A store holds its findings as translated text. */
    g_autofree char *language = tl_language_identity();
    digest_text(digest, language);
    for (guint i = 0; options->offsets && i < options->offsets->len; i++) {
        const TlOffset *offset = TL_AT(options->offsets, TlOffset, i);
        g_autofree char *as_path = g_canonicalize_filename(offset->name, NULL);
        digest_text(digest, as_path);
        g_checksum_update(digest, (const guchar *)&offset->ns, sizeof offset->ns);
    }
    for (guint i = 0; i < found->len; i++) {
        const TlFound *trace = found->pdata[i];
        g_autofree char *metadata = g_build_filename(trace->path, "metadata", NULL);
        digest_file(digest, metadata);
        for (guint k = 0; k < trace->files->len; k++)
            digest_file(digest, trace->files->pdata[k]);
    }
    return g_strndup(g_checksum_get_string(digest), 32);
}

/* The access time orders the stores for removal. */
static void set_times(int fd, struct timespec modified)
{
    futimens(fd, (struct timespec[]){{.tv_nsec = UTIME_NOW}, modified});
}

enum { STREAM_BYTES = 128 << 10 };

/* @buffer has STREAM_BYTES, and must outlive the stream. */
static FILE *stream_at(const TlStoreFile *file, guint64 offset, const char *mode, char *buffer)
{
    int fd = fcntl(tl_store_file_descriptor(file), F_DUPFD_CLOEXEC, 0);
    FILE *stream = fd >= 0 && lseek(fd, (off_t)offset, SEEK_SET) >= 0 ? fdopen(fd, mode) : NULL;
    if (!stream && fd >= 0)
        close(fd);
    if (stream)
        setvbuf(stream, buffer, _IOFBF, STREAM_BYTES);
    return stream;
}

/* NULL unless the file has a footer, and was not written to since. */
static TlStoreFile *open_published(const char *key, Footer *footer, guint64 *index_size)
{
    g_autofree char *path = path_of(key);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    g_autoptr(TlStoreFile) file = tl_store_file_new(fd);
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size < (off_t)sizeof *footer)
        return NULL;
    guint64 end = status.st_size - sizeof *footer;
    if (tl_read_at(fd, footer, sizeof *footer, end) != sizeof *footer ||
        footer->stamp != status.st_mtime || footer->index_offset > end)
        return NULL;
    *index_size = end - footer->index_offset;
    set_times(fd, (struct timespec){.tv_nsec = UTIME_OMIT});
    return g_steal_pointer(&file);
}

TlTrace *tl_cache_open(const char *key)
{
    Footer footer;
    guint64 index_size, checksum;
    g_autoptr(TlStoreFile) file = open_published(key, &footer, &index_size);
    g_autofree char *buffer = g_malloc(STREAM_BYTES);
    FILE *stream = file ? stream_at(file, footer.index_offset, "r", buffer) : NULL;
    if (!stream)
        return NULL;
    g_autoptr(TlTrace) trace = tl_index_read(stream, index_size, file, &checksum);
    fclose(stream);
    if (!trace || checksum != footer.index_checksum)
        return NULL;
    trace->cache_key = g_strdup(key);
    return g_steal_pointer(&trace);
}

TlStoreFile *tl_cache_open_beside(const TlTrace *trace, const char *name, TlExtent *contents)
{
    if (!trace->cache_key)
        return NULL;
    g_autofree char *key = g_strconcat(trace->cache_key, "-", name, NULL);
    Footer footer;
    guint64 size;
    TlStoreFile *file = open_published(key, &footer, &size);
    if (file)
        *contents = (TlExtent){.offset = footer.index_offset,
                               .size = (guint32)size,
                               .checksum = (guint32)footer.index_checksum};
    return file;
}

TlStoreFile *tl_cache_new_file(gboolean in_cache_folder, GError **error)
{
    g_autofree char *folder = tl_cache_folder();
    int fd = -1;
    if (g_mkdir_with_parents(in_cache_folder ? folder : tl_scratch_root(), 0700) == 0)
        fd = in_cache_folder ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)
                             : tl_scratch_open();
    if (fd >= 0)
        return tl_store_file_new(fd);
    tl_fail(error, TL_ERROR_STORE, "%s", g_strerror(errno));
    return NULL;
}

typedef struct {
    char *path;
    guint64 size;
    gint64 used;
} Store;

static void clear_store(gpointer store)
{
    g_free(((Store *)store)->path);
}

static int compare_use(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Store *)b)->used, ((const Store *)a)->used);
}

/* The most recently used first. */
static GArray *list_stores(void)
{
    g_autofree char *folder = tl_cache_folder();
    g_autoptr(GPtrArray) paths = tl_list_folder(folder, NULL);
    GArray *stores = TL_ARRAY_NEW(Store);
    g_array_set_clear_func(stores, clear_store);
    for (guint i = 0; paths && i < paths->len; i++) {
        struct stat status;
        if (g_str_has_suffix(paths->pdata[i], SUFFIX) && lstat(paths->pdata[i], &status) == 0)
            TL_APPEND(stores, Store, .path = g_strdup(paths->pdata[i]), .size = status.st_size,
                      .used = status.st_atim.tv_sec * TL_SECOND + status.st_atim.tv_nsec);
    }
    g_array_sort(stores, compare_use);
    return stores;
}

/* Unless it is set, half of the room that the disk would have without the cache. @file is about to
 * join it. */
static guint64 size_limit(const TlStoreFile *file)
{
    guint64 megabytes;
    if (g_ascii_string_to_unsigned(g_getenv("THREADLINE_CACHE_LIMIT_MB") ?: "", 10, 0, G_MAXUINT32,
                                   &megabytes, NULL))
        return megabytes << 20;
    struct statvfs disk = {0};
    fstatvfs(tl_store_file_descriptor(file), &disk);
    return ((guint64)disk.f_bavail * disk.f_frsize + tl_cache_size() + tl_store_file_size(file)) /
           2;
}

static void shrink_to(guint64 room)
{
    g_autoptr(GArray) stores = list_stores();
    guint64 used = 0;
    TL_FOREACH (Store, store, stores) {
        used += store->size;
        if (used > room)
            unlink(store->path);
    }
}

/* Ends the file, so nothing can be added afterwards. */
static gboolean write_index(const TlTrace *trace, Footer *footer)
{
    footer->index_offset = tl_store_file_claim(trace->file, 0);
    g_autofree char *buffer = g_malloc(STREAM_BYTES);
    FILE *stream = stream_at(trace->file, footer->index_offset, "w", buffer);
    if (!stream)
        return FALSE;
    gboolean written = tl_index_write(trace, stream, &footer->index_checksum) &&
                       fwrite(footer, sizeof *footer, 1, stream) == 1;
    return fclose(stream) == 0 && written;
}

/* In the past, so that any later write gives the file another time. Some file systems keep only
 * even seconds. */
static gint64 new_stamp(void)
{
    return g_get_real_time() / G_USEC_PER_SEC / 2 * 2 - 2;
}

/* Removes the store of @key, and the files beside it. */
static void remove_stores(const char *key)
{
    g_autoptr(GArray) stores = list_stores();
    TL_FOREACH (Store, store, stores)
        if (g_str_has_prefix(strrchr(store->path, '/') + 1, key))
            unlink(store->path);
}

static gboolean give_name(TlStoreFile *file, const char *key, gint64 stamp, guint64 limit,
                          GError **error)
{
    shrink_to(limit - tl_store_file_size(file));
    int fd = tl_store_file_descriptor(file);
    g_autofree char *path = path_of(key);
    g_autofree char *unnamed = g_strdup_printf("/proc/self/fd/%d", fd);
    if (!tl_store_file_trim(file))
        return tl_fail(error, TL_ERROR_STORE, "%s", g_strerror(errno));
    set_times(fd, (struct timespec){.tv_sec = stamp});
    /* If another program was quicker, its store is as good. */
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 || errno == EEXIST ||
           tl_fail(error, TL_ERROR_STORE, "%s", g_strerror(errno));
}

gboolean tl_cache_publish(const TlTrace *trace, const char *key, GError **error)
{
    remove_stores(key);
    Footer footer = {.stamp = new_stamp()};
    if (!write_index(trace, &footer))
        return tl_fail(error, TL_ERROR_STORE, "%s", g_strerror(errno));
    guint64 size = tl_store_file_size(trace->file), limit = size_limit(trace->file);
    if (size > limit) {
        shrink_to(limit);
        return tl_fail(error, TL_ERROR_STORE,
                       _("the trace needs %" PRIu64 " MB, over the limit of %" PRIu64
                         " MB (THREADLINE_CACHE_LIMIT_MB)"),
                       (size >> 20) + 1, limit >> 20);
    }
    return give_name(trace->file, key, footer.stamp, limit, error);
}

void tl_cache_publish_beside(const TlTrace *trace, const char *name, TlStoreFile *file,
                             TlExtent contents)
{
    g_autofree char *key = g_strconcat(trace->cache_key, "-", name, NULL);
    Footer footer = {
        .index_offset = contents.offset, .index_checksum = contents.checksum, .stamp = new_stamp()};
    remove_stores(key);
    guint64 limit = size_limit(file);
    if (!tl_store_file_write(file, &footer, sizeof footer, tl_store_file_claim(file, sizeof footer),
                             NULL) ||
        tl_store_file_size(file) + tl_store_file_size(trace->file) > limit)
        return;
    /* Other traces' stores make room first. */
    set_times(tl_store_file_descriptor(trace->file), (struct timespec){.tv_nsec = UTIME_OMIT});
    give_name(file, key, footer.stamp, limit, NULL);
}

guint64 tl_cache_size(void)
{
    g_autoptr(GArray) stores = list_stores();
    guint64 size = 0;
    TL_FOREACH (Store, store, stores)
        size += store->size;
    return size;
}

gboolean tl_cache_clear(GError **error)
{
    g_autoptr(GArray) stores = list_stores();
    TL_FOREACH (Store, store, stores)
        if (unlink(store->path) != 0 && errno != ENOENT)
            return tl_fail_errno(error, TL_ERROR_OUTPUT, store->path);
    return TRUE;
}
