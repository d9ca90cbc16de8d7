#include "reader/unpack.h"

#include "base/error.h"
#include "base/finding.h"
#include "base/io.h"
#include "base/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

/* What an entry costs at least, so that millions of empty files reach the limit too. */
enum { ENTRY_BYTES = 64 << 10, BLOCK_BYTES = 256 << 10 };

typedef struct {
    Archive *archive;
    const char *path;
    gint64 limit, used;
    GCancellable *cancellable;
    gboolean damaged;
} Unpacking;

static Archive *open_archive(const char *path)
{
    g_autoptr(Archive) archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_raw(archive); /* one compressed file */
    if (archive_read_open_filename(archive, path, BLOCK_BYTES) != ARCHIVE_OK)
        return NULL;
    return g_steal_pointer(&archive);
}

gboolean tl_is_archive(const char *path)
{
    g_autoptr(Archive) archive = open_archive(path);
    struct archive_entry *entry;
    if (!archive)
        return FALSE;
    int status = archive_read_next_header(archive, &entry);
    return (status == ARCHIVE_OK || status == ARCHIVE_WARN) &&
           (archive_format(archive) != ARCHIVE_FORMAT_RAW ||
            archive_filter_code(archive, 0) != ARCHIVE_FILTER_NONE);
}

static gboolean charge(Unpacking *unpacking, gint64 bytes, GError **error)
{
    if (bytes > unpacking->limit - unpacking->used) {
        return tl_fail(error, TL_ERROR_INPUT,
                       "%s: unpacks to more than %" G_GINT64_FORMAT
                       " MB; unpack it yourself and open the folder",
                       unpacking->path, unpacking->limit / 1000000);
    }
    unpacking->used += bytes;
    return !g_cancellable_set_error_if_cancelled(unpacking->cancellable, error);
}

static gboolean write_entry(Unpacking *unpacking, const char *target, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(target);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    g_mkdir_with_parents(parent, 0700);
    int fd = open(target, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0)
        return tl_fail_errno(error, TL_ERROR_OUTPUT, target);
    gboolean ok = TRUE;
    la_ssize_t got = 0;
    for (guint64 at = 0;
         ok && (got = archive_read_data(unpacking->archive, block, BLOCK_BYTES)) > 0; at += got)
        ok = charge(unpacking, got, error) &&
             (tl_write_at(fd, block, got, at) || tl_fail_errno(error, TL_ERROR_OUTPUT, target));
    unpacking->damaged = got < 0;
    close(fd);
    return ok;
}

gboolean tl_unpack(const char *path, const char *folder, gint64 limit, GArray *findings,
                   GCancellable *cancellable, GError **error)
{
    g_autoptr(Archive) archive = open_archive(path);
    if (!archive)
        return tl_fail(error, TL_ERROR_INPUT, "%s: cannot open the archive", path);
    /* The store needs room too. */
    struct statvfs disk;
    if (statvfs(folder, &disk) == 0)
        limit = MIN(limit, (gint64)(disk.f_bavail * disk.f_frsize / 2));
    Unpacking unpacking = {archive, path, limit, .cancellable = cancellable};
    g_autofree char *inside = g_strconcat(folder, "/", NULL);

    while (!unpacking.damaged) {
        struct archive_entry *entry;
        int status = archive_read_next_header(archive, &entry);
        if (status == ARCHIVE_EOF)
            return TRUE;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        if (!charge(&unpacking, ENTRY_BYTES, error))
            return FALSE;
        const char *name = archive_entry_pathname(entry);
        if (!name || archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
            continue;
        /* Refuse on the declared size, without writing up to the limit first. */
        if (archive_entry_size(entry) > limit - unpacking.used)
            return charge(&unpacking, archive_entry_size(entry), error);
        g_autofree char *target = g_canonicalize_filename(name + strspn(name, "/"), folder);
        if (g_str_has_prefix(target, inside) && !write_entry(&unpacking, target, error))
            return FALSE;
    }
    const char *cause = archive_error_string(archive);
    tl_findings_add(findings, TL_FINDING_DAMAGE,
                    "%s: the archive is damaged (%s); the files after that point were skipped.",
                    path, cause ? cause : "unreadable");
    return TRUE;
}

static gboolean fits_any(const char *name, const char *const *patterns)
{
    while (*patterns && !g_pattern_match_simple(*patterns, name))
        patterns++;
    return *patterns != NULL;
}

void tl_archive_visit(const char *path, const char *const *patterns,
                      void (*visit)(const char *path, GBytes *bytes, gpointer data), gpointer data)
{
    g_autoptr(Archive) archive = open_archive(path);
    struct archive_entry *entry;
    for (int status; archive &&
                     (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF &&
                     status >= ARCHIVE_WARN;) {
        const char *name = archive_entry_pathname(entry);
        gint64 size = archive_entry_size(entry);
        if (!name || !fits_any(name, patterns) || archive_entry_filetype(entry) != AE_IFREG ||
            size <= 0 || size > TL_MAX_METADATA_BYTES)
            continue;
        char *text = g_malloc(size);
        la_ssize_t got = archive_read_data(archive, text, size);
        g_autoptr(GBytes) bytes = g_bytes_new_take(text, MAX(got, 0));
        g_autofree char *inside = g_canonicalize_filename(name, "/");
        g_autofree char *shown = g_strconcat(path, inside, NULL);
        visit(shown, bytes, data);
    }
}
