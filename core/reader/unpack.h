/* Traces in tar and zip archives. */
#pragma once

#include <gio/gio.h>

gboolean tl_is_archive(const char *path);

/* Writes the archive's regular files under @folder and nowhere else: no links, no "..". Fails past
 * @limit bytes. If the archive is damaged, keeps what came before and adds to @findings. */
gboolean tl_unpack(const char *path, const char *folder, gint64 limit, GArray *findings,
                   GCancellable *cancellable, GError **error);

/* Calls @visit with each small file whose name fits one of the glob @patterns, as the path
 * "ARCHIVE/NAME". */
void tl_archive_visit(const char *path, const char *const *patterns,
                      void (*visit)(const char *path, GBytes *bytes, gpointer data), gpointer data);
