/* Whole reads and writes at an offset, and the contents of folders. */
#pragma once

#include "base/scratch.h"

#include <glib.h>

/* The number of bytes read, which is less than @size only at the end of the file; -1 on error. */
gssize tl_read_at(int fd, void *buffer, gsize size, guint64 offset);
/* Like tl_read_at(), but holds no descriptor afterwards. */
gssize tl_read_path_at(const char *path, void *buffer, gsize size, guint64 offset);
gboolean tl_write_at(int fd, const void *buffer, gsize size, guint64 offset);
/* Has the page cache give up these bytes. Those that are not yet on the disk are sent there, and
 * stay until the next call. */
void tl_uncache(int fd, guint64 offset, guint64 size);
void tl_uncache_path(const char *path, guint64 offset, guint64 size);
/* Maps memory that is about to be filled all at once, and not by a fault for each page. */
void tl_populate(void *memory, gsize size);
/* Writes what is left to read from @fd to a new file. */
gboolean tl_copy_descriptor(int fd, const char *path, GError **error);

/* The names in a folder as paths, sorted so that "x_2" precedes "x_10"; NULL on error. */
GPtrArray *tl_list_folder(const char *path, GError **error);
