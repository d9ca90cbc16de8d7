#include "reader/unpack.h"

#include "base/error.h"
#include "base/finding.h"
#include "base/io.h"
#include "base/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <inttypes.h>
#include <locale.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LEADS_NOWHERE _("it is a link to no file in the archive")

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

/* What an entry costs at least, so that millions of empty files reach the limit too. */
enum { ENTRY_BYTES = 64 << 10, BLOCK_BYTES = 256 << 10 };

typedef struct {
    const char *name; /* NULL if it cannot be decoded */
    const char *hard_link, *symbolic_link;
    gboolean is_file, is_encrypted;
    gint64 size;
} Member;

/* One archive on its way into a folder. */
typedef struct {
    TlUnpacking *unpacking;
    Archive *archive;
    const char *shown, *folder;
    GHashTable *origins; /* by each file written: the name that it has in the archive */
    GHashTable *links;   /* by each symbolic link to be made: the path that it leads to */
    guint skipped;
    char *first_skipped; /* its name and the cause */
    gboolean damaged;
} Extraction;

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

/* libarchive converts names to the locale's encoding, and loses those that do not fit it. */
static int next_member(Archive *archive, Member *member)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    struct archive_entry *entry;
    int status = archive_read_next_header(archive, &entry);
    if (status == ARCHIVE_WARN)
        status = ARCHIVE_OK;
    if (status == ARCHIVE_OK)
        *member = (Member){.name = archive_entry_pathname(entry),
                           .hard_link = archive_entry_hardlink(entry),
                           .symbolic_link = archive_entry_symlink(entry),
                           .is_file = archive_entry_filetype(entry) == AE_IFREG,
                           .is_encrypted = archive_entry_is_encrypted(entry),
                           .size = archive_entry_size(entry)};
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return status;
}

gboolean tl_is_archive(const char *path)
{
    g_autoptr(Archive) archive = open_archive(path);
    Member member;
    return archive && next_member(archive, &member) == ARCHIVE_OK &&
           (archive_format(archive) != ARCHIVE_FORMAT_RAW ||
            archive_filter_code(archive, 0) != ARCHIVE_FILTER_NONE);
}

/* @name under @root. Like tar and unzip, it drops a leading "/" and each ".." that leads out. */
static char *place_under(const char *root, const char *name)
{
    g_autofree char *inside = g_canonicalize_filename(name + strspn(name, "/"), "/");
    return g_strconcat(root, inside, NULL);
}

static gboolean charge(Extraction *extraction, gint64 bytes, GError **error)
{
    TlUnpacking *unpacking = extraction->unpacking;
    if (bytes > unpacking->limit - unpacking->used) {
        return tl_fail(
            error, TL_ERROR_INPUT,
            _("%s: unpacks to more than %" PRId64 " MB; unpack it yourself and open the folder"),
            extraction->shown, unpacking->limit / 1000000);
    }
    unpacking->used += bytes;
    return !g_cancellable_set_error_if_cancelled(unpacking->cancellable, error);
}

static void skip(Extraction *extraction, const char *name, const char *cause)
{
    if (extraction->skipped++ == 0)
        extraction->first_skipped = g_strdup_printf("“%s”: %s", name, cause);
}

static void make_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
}

static gboolean fail_to_write(const Extraction *extraction, const char *name, GError **error)
{
    return tl_fail(error, TL_ERROR_OUTPUT, _("%s: cannot unpack “%s” under %s: %s"),
                   extraction->shown, name, tl_scratch_root(), g_strerror(errno));
}

static gboolean write_content(Extraction *extraction, const Member *member, const char *target,
                              GError **error)
{
    /* Refuse on the declared size, without writing up to the limit first. */
    if (member->size > extraction->unpacking->limit - extraction->unpacking->used)
        return charge(extraction, member->size, error);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    int fd = open(target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_to_write(extraction, member->name, error);
    gboolean ok = TRUE;
    la_ssize_t got = 0;
    guint64 at = 0;
    for (; ok && (got = archive_read_data(extraction->archive, block, BLOCK_BYTES)) > 0; at += got)
        ok = charge(extraction, got, error) &&
             (tl_write_at(fd, block, got, at) || fail_to_write(extraction, member->name, error));
    extraction->damaged = got < 0;
    close(fd);
    /* A reader would blame an empty file on the tracer. */
    if (extraction->damaged && at == 0) {
        unlink(target);
        g_hash_table_remove(extraction->origins, target);
    }
    return ok;
}

/* A copy, because not every file system has hard links. */
static gboolean copy_file(Extraction *extraction, const char *source, const char *target,
                          GError **error)
{
    int fd = open(source, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return tl_fail_errno(error, TL_ERROR_OUTPUT, source);
    struct stat status = {0};
    fstat(fd, &status);
    gboolean ok =
        charge(extraction, status.st_size, error) && tl_copy_descriptor(fd, target, error);
    close(fd);
    return ok;
}

static gboolean extract_file(Extraction *extraction, const Member *member, GError **error)
{
    g_autofree char *target = place_under(extraction->folder, member->name);
    g_autofree char *source =
        member->hard_link ? place_under(extraction->folder, member->hard_link) : NULL;
    /* Of two members with one name the later counts, but "../a" is not "a". */
    g_autofree char *origin = g_canonicalize_filename(member->name, extraction->folder);
    const char *earlier = g_hash_table_lookup(extraction->origins, target);
    if (earlier && !g_str_equal(earlier, origin)) {
        skip(extraction, member->name, _("another file has that name inside the archive"));
        return TRUE;
    }
    if (source && !g_hash_table_contains(extraction->origins, source)) {
        skip(extraction, member->name, LEADS_NOWHERE);
        return TRUE;
    }
    if (source && g_str_equal(source, target))
        return TRUE;
    make_parent(target);
    unlink(target);
    g_hash_table_insert(extraction->origins, g_strdup(target), g_steal_pointer(&origin));
    return source ? copy_file(extraction, source, target, error)
                  : write_content(extraction, member, target, error);
}

static void plan_link(Extraction *extraction, const Member *member)
{
    char *link = place_under(extraction->folder, member->name);
    g_autofree char *parent = g_path_get_dirname(link);
    g_hash_table_insert(extraction->links, link,
                        g_path_is_absolute(member->symbolic_link)
                            ? place_under(extraction->folder, member->symbolic_link)
                            : g_canonicalize_filename(member->symbolic_link, parent));
}

static gboolean extract(Extraction *extraction, const Member *member, GError **error)
{
    if (!charge(extraction, ENTRY_BYTES, error))
        return FALSE;
    if (member->is_encrypted)
        return tl_fail(error, TL_ERROR_INPUT,
                       _("%s: the archive is encrypted; unpack it yourself and open the folder"),
                       extraction->shown);
    if (!member->name)
        skip(extraction, "?", _("its name is not in the encoding that the archive declares"));
    else if (member->hard_link || member->is_file)
        return extract_file(extraction, member, error);
    else if (member->symbolic_link)
        plan_link(extraction, member);
    return TRUE;
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strverscmp(a, b);
}

static GList *sorted_keys(GHashTable *table)
{
    return g_list_sort(g_hash_table_get_keys(table), compare_paths);
}

/* Links come last, so that nothing is written through one. Each gets a whole path in the folder,
 * with no "..", so that no chain of them leads out. */
static void make_links(Extraction *extraction)
{
    g_autofree char *inside = g_strconcat(extraction->folder, "/", NULL);
    g_autoptr(GList) links = sorted_keys(extraction->links);
    for (const GList *link = links; link; link = link->next) {
        const char *target = g_hash_table_lookup(extraction->links, link->data);
        make_parent(link->data);
        if ((!g_str_has_prefix(target, inside) && !g_str_equal(target, extraction->folder)) ||
            symlink(target, link->data) != 0)
            g_hash_table_insert(extraction->links, g_strdup(link->data), NULL);
    }
    for (const GList *link = links; link; link = link->next)
        if (!g_hash_table_lookup(extraction->links, link->data) || access(link->data, F_OK) != 0)
            skip(extraction, (const char *)link->data + strlen(inside), LEADS_NOWHERE);
}

static void clear_extraction(Extraction *extraction)
{
    g_hash_table_unref(extraction->origins);
    g_hash_table_unref(extraction->links);
    g_free(extraction->first_skipped);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extraction, clear_extraction)

GPtrArray *tl_unpack(TlUnpacking *unpacking, const char *path, const char *shown,
                     const char *folder, GError **error)
{
    g_autoptr(Archive) archive = open_archive(path);
    if (!archive) {
        tl_fail(error, TL_ERROR_INPUT, _("%s: cannot open the archive"), shown);
        return NULL;
    }
    /* The store needs room too. */
    struct statvfs disk;
    if (!unpacking->used && statvfs(folder, &disk) == 0)
        unpacking->limit = MIN(unpacking->limit, (gint64)(disk.f_bavail * disk.f_frsize / 2));
    g_auto(Extraction) extraction = {
        .unpacking = unpacking,
        .archive = archive,
        .shown = shown,
        .folder = folder,
        .origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    Member member;
    int status = ARCHIVE_OK;
    while (!extraction.damaged && (status = next_member(archive, &member)) == ARCHIVE_OK)
        if (!extract(&extraction, &member, error))
            return NULL;
    make_links(&extraction);

    const char *cause = archive_error_string(archive);
    if (status != ARCHIVE_EOF)
        tl_findings_add(
            unpacking->findings, TL_FINDING_DAMAGE,
            _("%s: the archive is damaged (%s); the files after that point were skipped."), shown,
            cause ? cause : "unreadable");
    if (extraction.skipped)
        tl_findings_add(unpacking->findings, TL_FINDING_SKIPPED,
                        _("%s: skipped %u of the archive's entries, such as %s."), shown,
                        extraction.skipped, extraction.first_skipped);
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) paths = sorted_keys(extraction.origins);
    for (const GList *file = paths; file; file = file->next)
        g_ptr_array_add(files, g_strdup(file->data));
    return files;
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
    Member member;
    while (archive && next_member(archive, &member) == ARCHIVE_OK) {
        if (!member.name || !fits_any(member.name, patterns) || !member.is_file ||
            member.size <= 0 || member.size > TL_MAX_METADATA_BYTES)
            continue;
        g_autofree char *shown = place_under(path, member.name);
        char *text = g_malloc(member.size);
        la_ssize_t got = archive_read_data(archive, text, member.size);
        g_autoptr(GBytes) bytes = g_bytes_new_take(text, MAX(got, 0));
        visit(shown, bytes, data);
    }
}
