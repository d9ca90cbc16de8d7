/* Traces in tar and zip archives. */
#pragma once

#include <gio/gio.h>

gboolean tl_is_archive(const char *path);

/* What an archive shares with the archives inside it. */
typedef struct {
    gint64 limit, used; /* bytes */
    GArray *findings;   /* gets what is damaged or skipped */
    GCancellable *cancellable;
} TlUnpacking;

/* Writes the archive's files under @folder, which is absolute, and nowhere else; no link leads out
 * of it. Returns the paths of the regular files in order, or NULL past the limit. If the archive is
 * damaged, keeps what came before. Messages call the archive @shown. */
GPtrArray *tl_unpack(TlUnpacking *unpacking, const char *path, const char *shown,
                     const char *folder, GError **error);

/* Calls @visit with each small file whose name fits one of the glob @patterns, as the path
 * "ARCHIVE/NAME". */
void tl_archive_visit(const char *path, const char *const *patterns,
                      void (*visit)(const char *path, GBytes *bytes, gpointer data), gpointer data);
