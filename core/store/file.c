#include "store/file.h"

#include "base/checksum.h"
#include "base/error.h"
#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

struct TlStoreFile {
    int fd;
    gint damaged;
    gboolean spares_page_cache;
    guint64 end, reserved;
    TlStoreFile *main; /* that this one lies beside, or NULL */
};

TlStoreFile *tl_store_file_new(int fd)
{
    TlStoreFile *file = g_atomic_rc_box_new0(TlStoreFile);
    file->fd = fd;
    return file;
}

TlStoreFile *tl_store_file_ref(TlStoreFile *file)
{
    return g_atomic_rc_box_acquire(file);
}

static void close_file(gpointer data)
{
    TlStoreFile *file = data;
    close(file->fd);
    g_clear_pointer(&file->main, tl_store_file_unref);
}

void tl_store_file_unref(TlStoreFile *file)
{
    g_atomic_rc_box_release_full(file, close_file);
}

int tl_store_file_descriptor(const TlStoreFile *file)
{
    return file->fd;
}

guint64 tl_store_file_size(const TlStoreFile *file)
{
    struct stat status;
    return fstat(file->fd, &status) == 0 ? (guint64)status.st_size : 0;
}

guint64 tl_store_file_claim(TlStoreFile *file, guint64 size)
{
    return __atomic_fetch_add(&file->end, size, __ATOMIC_RELAXED);
}

void tl_store_file_spare_page_cache(TlStoreFile *file)
{
    file->spares_page_cache = TRUE;
}

/* A first call sends the bytes to the disk, once few of them are still to be written, and a second
 * drops them, once the disk has had time. */
static void uncache_behind(const TlStoreFile *file, guint64 offset, guint64 size)
{
    static const guint64 lags[] = {32 << 20, 192 << 20};
    for (guint i = 0; i < G_N_ELEMENTS(lags) && offset >= lags[i]; i++)
        tl_uncache(file->fd, offset - lags[i], size);
}

/* A file system finds room for many blocks at once much faster than for each as it is written. If
 * it has none, or cannot do this, the write will tell. */
static void reserve_up_to(TlStoreFile *file, guint64 end)
{
    enum { STEP = 8 << 20 };
    guint64 reserved = __atomic_load_n(&file->reserved, __ATOMIC_RELAXED);
    guint64 wanted = (end / STEP + 1) * STEP;
    if (end <= MAX(reserved, STEP) ||
        !__atomic_compare_exchange_n(&file->reserved, &reserved, wanted, FALSE, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED))
        return;
    fallocate(file->fd, FALLOC_FL_KEEP_SIZE, (off_t)reserved, (off_t)(wanted - reserved));
    if (file->spares_page_cache)
        uncache_behind(file, reserved, wanted - reserved);
}

void tl_store_file_start_saving(const TlStoreFile *file, guint64 offset, guint64 size)
{
    sync_file_range(file->fd, (off_t)offset, (off_t)size, SYNC_FILE_RANGE_WRITE);
}

gboolean tl_store_file_trim(TlStoreFile *file)
{
    struct stat status;
    return fstat(file->fd, &status) == 0 && ftruncate(file->fd, status.st_size) == 0;
}

gboolean tl_store_file_write(TlStoreFile *file, const void *bytes, gsize size, guint64 offset,
                             GError **error)
{
    reserve_up_to(file, offset + size);
    return tl_write_at(file->fd, bytes, size, offset) ||
           tl_fail(error, TL_ERROR_STORE, "%s", g_strerror(errno));
}

TlExtent tl_extent_of(guint64 offset, const void *bytes, gsize size)
{
    return (TlExtent){
        .offset = offset, .size = (guint32)size, .checksum = (guint32)XXH3_64bits(bytes, size)};
}

gboolean tl_extent_holds(TlExtent extent, const void *bytes)
{
    return tl_extent_of(0, bytes, extent.size).checksum == extent.checksum;
}

gboolean tl_store_file_read(TlStoreFile *file, TlExtent extent, void *bytes)
{
    if (tl_read_at(file->fd, bytes, extent.size, extent.offset) == (gssize)extent.size &&
        tl_extent_holds(extent, bytes))
        return TRUE;
    tl_store_file_set_damaged(file);
    return FALSE;
}

gboolean tl_store_file_read_among(TlStoreFile *file, TlExtent extent, void *bytes)
{
    enum { NEIGHBOURHOOD_BYTES = 64 << 10 };
    ssize_t got = preadv2(file->fd, &(struct iovec){.iov_base = bytes, .iov_len = extent.size}, 1,
                          (off_t)extent.offset, RWF_NOWAIT);
    if (got == (ssize_t)extent.size && tl_extent_holds(extent, bytes))
        return TRUE;
    /* A file system in memory refuses to be asked. */
    if (got >= 0 || errno == EAGAIN)
        tl_store_file_prefetch(file,
                               (extent.offset + (guint64)MAX(got, 0)) / NEIGHBOURHOOD_BYTES *
                                   NEIGHBOURHOOD_BYTES,
                               NEIGHBOURHOOD_BYTES);
    return tl_store_file_read(file, extent, bytes);
}

gboolean tl_store_file_is_only_on_disk(const TlStoreFile *file, guint64 offset)
{
    guint8 byte;
    return preadv2(file->fd, &(struct iovec){.iov_base = &byte, .iov_len = 1}, 1, (off_t)offset,
                   RWF_NOWAIT) < 0 &&
           errno == EAGAIN;
}

void tl_store_file_prefetch(const TlStoreFile *file, guint64 offset, guint64 size)
{
    if (size) /* 0 would mean all the rest */
        posix_fadvise(file->fd, (off_t)offset, (off_t)size, POSIX_FADV_WILLNEED);
}

void tl_store_file_set_damaged(TlStoreFile *file)
{
    g_atomic_int_set(&file->damaged, TRUE);
    if (file->main)
        tl_store_file_set_damaged(file->main);
}

void tl_store_file_report_damage_to(TlStoreFile *file, TlStoreFile *main)
{
    file->main = tl_store_file_ref(main);
}

gboolean tl_store_file_is_damaged(const TlStoreFile *file)
{
    return g_atomic_int_get(&file->damaged);
}
