/* The file that holds a trace's event log and tracks. Safe to read from any thread. */
#pragma once

#include <glib.h>

typedef struct TlStoreFile TlStoreFile;

/* A run of bytes in the file. */
typedef struct {
    guint64 offset;
    guint32 size, checksum;
} TlExtent;

/* Whether @next begins so soon after @extent that one request for both is cheaper than two. */
static inline gboolean tl_extent_follows(TlExtent extent, TlExtent next)
{
    enum { CHEAP_GAP_BYTES = 16 << 10 };
    return next.offset - extent.offset - extent.size <= CHEAP_GAP_BYTES;
}

/* Takes @fd. */
TlStoreFile *tl_store_file_new(int fd);
TlStoreFile *tl_store_file_ref(TlStoreFile *file);
void tl_store_file_unref(TlStoreFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlStoreFile, tl_store_file_unref)
int tl_store_file_descriptor(const TlStoreFile *file);
guint64 tl_store_file_size(const TlStoreFile *file);

/* Claims @size bytes at the end, and returns their offset. */
guint64 tl_store_file_claim(TlStoreFile *file, guint64 size);
gboolean tl_store_file_write(TlStoreFile *file, const void *bytes, gsize size, guint64 offset,
                             GError **error);
/* From now on, only what was written last stays in the page cache. Call it before @file is shared.
 */
void tl_store_file_spare_page_cache(TlStoreFile *file);
/* Starts to send written bytes to the disk. */
void tl_store_file_start_saving(const TlStoreFile *file, guint64 offset, guint64 size);
/* Gives back the room that writes set aside past the end. */
gboolean tl_store_file_trim(TlStoreFile *file);
TlExtent tl_extent_of(guint64 offset, const void *bytes, gsize size);

/* Whether @bytes, which were read by other means, are those written. */
gboolean tl_extent_holds(TlExtent extent, const void *bytes);

/* FALSE if the bytes are not those written; the file then counts as damaged. */
gboolean tl_store_file_read(TlStoreFile *file, TlExtent extent, void *bytes);
/* The same, for a small extent whose neighbours are likely to be wanted next: a read that has to
 * wait for the disk fetches them too. */
gboolean tl_store_file_read_among(TlStoreFile *file, TlExtent extent, void *bytes);
/* Whether reading the byte at @offset would have to wait for the disk. */
gboolean tl_store_file_is_only_on_disk(const TlStoreFile *file, guint64 offset);
/* Starts to fetch bytes from the disk, so that many reads can be under way at once. */
void tl_store_file_prefetch(const TlStoreFile *file, guint64 offset, guint64 size);
void tl_store_file_set_damaged(TlStoreFile *file);
/* From now on, damage to @file counts as damage to @main too. Call it before @file is shared. */
void tl_store_file_report_damage_to(TlStoreFile *file, TlStoreFile *main);
gboolean tl_store_file_is_damaged(const TlStoreFile *file);
