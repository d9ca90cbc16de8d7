/* The file that holds a trace's event log and tracks. Safe to read from any thread. */
#pragma once

#include <glib.h>

typedef struct TlStoreFile TlStoreFile;

/* A run of bytes in the file. */
typedef struct {
    guint64 offset;
    guint32 size, checksum;
} TlExtent;

/* Takes @fd. */
TlStoreFile *tl_store_file_new(int fd);
TlStoreFile *tl_store_file_ref(TlStoreFile *file);
void tl_store_file_unref(TlStoreFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlStoreFile, tl_store_file_unref)
int tl_store_file_descriptor(const TlStoreFile *file);
guint64 tl_store_file_size(const TlStoreFile *file);

/* Claims @size bytes at the end, and returns their offset. */
guint64 tl_store_file_claim(TlStoreFile *file, gsize size);
gboolean tl_store_file_write(TlStoreFile *file, const void *bytes, gsize size, guint64 offset,
                             GError **error);
TlExtent tl_extent_of(guint64 offset, const void *bytes, gsize size);

/* FALSE if the bytes are not those written; the file then counts as damaged. */
gboolean tl_store_file_read(TlStoreFile *file, TlExtent extent, void *bytes);
/* Whether a read would wait; and starts one, so that many can be under way at once. */
gboolean tl_store_file_needs_disk(const TlStoreFile *file, TlExtent extent);
void tl_store_file_prefetch(const TlStoreFile *file, TlExtent extent);
void tl_store_file_set_damaged(TlStoreFile *file);
gboolean tl_store_file_is_damaged(const TlStoreFile *file);
