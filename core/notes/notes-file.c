/* The stored form of notes, which docs/marks.md describes. */
#include "notes/notes.h"

#include "base/error.h"
#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, MAX_FILE_BYTES = 16 << 20 };
#define HEADER "Threadline Marks"
#define MARK_PREFIX "Mark "
#define FILTER_PREFIX "Filter "
#define VIEW "View"
/* Without a last group, a file that was cut short would pass for one with fewer marks. */
#define TRAILER "End"

static void write_range(GKeyFile *file, const char *group, const char *begin, const char *end,
                        TlRange range)
{
    g_key_file_set_int64(file, group, begin, range.begin);
    g_key_file_set_int64(file, group, end, range.end);
}

static void write_view(GKeyFile *file, const TlLastView *view)
{
    write_range(file, VIEW, "begin_ns", "end_ns", view->visible);
    if (tl_range_length(view->selection) > 0)
        write_range(file, VIEW, "selection_begin_ns", "selection_end_ns", view->selection);
    if (view->cursor != TL_UNKNOWN)
        g_key_file_set_int64(file, VIEW, "cursor_ns", view->cursor);
    if (view->thread)
        g_key_file_set_int64(file, VIEW, "thread", view->thread);
    if (view->filter)
        g_key_file_set_string(file, VIEW, "filter", view->filter);
}

char *tl_notes_to_text(const TlNotes *notes, const char *identity)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_integer(file, HEADER, "version", FORMAT_VERSION);
    g_key_file_set_string(file, HEADER, "trace", identity);
    TL_FOREACH (TlMark, mark, notes->marks) {
        g_autofree char *group = g_strconcat(MARK_PREFIX, mark->id, NULL);
        write_range(file, group, "begin_ns", "end_ns", mark->when);
        g_key_file_set_string(file, group, "note", mark->note);
    }
    for (guint i = 0; i < notes->filters->len; i++) {
        const TlSavedFilter *filter = TL_AT(notes->filters, TlSavedFilter, i);
        g_autofree char *group = g_strdup_printf(FILTER_PREFIX "%u", i + 1);
        g_key_file_set_string(file, group, "name", filter->name);
        g_key_file_set_string(file, group, "text", filter->text);
    }
    if (tl_range_length(notes->view.visible) > 0)
        write_view(file, &notes->view);
    g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
    return g_strconcat(text, "\n[" TRAILER "]\n", NULL);
}

static gboolean read_number(GKeyFile *file, const char *group, const char *key, gint64 *number)
{
    g_autofree char *text = g_key_file_get_value(file, group, key, NULL);
    return text && g_ascii_string_to_signed(g_strstrip(text), 10, -TL_MAX_TIME / 2, TL_MAX_TIME / 2,
                                            number, NULL);
}

/* GLib 2.74 returns a text in spite of a bad escape, and complains on the terminal of two. */
static char *read_text(GKeyFile *file, const char *group, const char *key)
{
    g_autofree char *raw = g_key_file_get_value(file, group, key, NULL);
    for (const char *at = raw; at && (at = strchr(at, '\\')); at += 2)
        if (!at[1] || !strchr("nrst\\", at[1]))
            return NULL;
    return g_key_file_get_string(file, group, key, NULL);
}

static gboolean read_optional(GKeyFile *file, const char *key, gint64 *number)
{
    return !g_key_file_has_key(file, VIEW, key, NULL) || read_number(file, VIEW, key, number);
}

static gboolean read_range(GKeyFile *file, const char *group, TlRange *range)
{
    return read_number(file, group, "begin_ns", &range->begin) &&
           read_number(file, group, "end_ns", &range->end) && range->begin <= range->end;
}

static gboolean read_view(GKeyFile *file, TlLastView *view)
{
    gint64 thread = 0;
    gboolean valid = read_range(file, VIEW, &view->visible) &&
                     read_optional(file, "selection_begin_ns", &view->selection.begin) &&
                     read_optional(file, "selection_end_ns", &view->selection.end) &&
                     read_optional(file, "cursor_ns", &view->cursor) &&
                     read_optional(file, "thread", &thread);
    view->thread = (guint32)thread;
    g_free(view->filter);
    view->filter = read_text(file, VIEW, "filter");
    return valid && (view->filter || !g_key_file_has_key(file, VIEW, "filter", NULL));
}

static gboolean read_group(GKeyFile *file, char *group, TlNotes *notes)
{
    if (g_str_has_prefix(group, MARK_PREFIX)) {
        g_autofree char *note = read_text(file, group, "note");
        TlMark mark = {group + strlen(MARK_PREFIX), note};
        if (!note || !g_utf8_validate(group, -1, NULL) || !read_range(file, group, &mark.when))
            return FALSE;
        tl_notes_put_mark(notes, &mark);
        return TRUE;
    }
    if (g_str_has_prefix(group, FILTER_PREFIX)) {
        g_autofree char *name = read_text(file, group, "name");
        g_autofree char *text = read_text(file, group, "text");
        if (!name || !text)
            return FALSE;
        tl_notes_put_filter(notes, name, text);
        return TRUE;
    }
    if (g_str_equal(group, VIEW))
        return read_view(file, &notes->view);
    return g_str_equal(group, HEADER) || g_str_equal(group, TRAILER);
}

static gboolean read_into(TlNotes *notes, const char *path, const char *identity, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return tl_fail_errno(error, TL_ERROR_INPUT, path);
    g_autoptr(GKeyFile) file = g_key_file_new();
    gint64 version = 0;
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_FILE_BYTES ||
        !g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL) ||
        !read_number(file, HEADER, "version", &version) || version < 1)
        return tl_fail(error, TL_ERROR_INPUT, "%s: damaged, or not a file of marks", path);
    if (version > FORMAT_VERSION)
        return tl_fail(error, TL_ERROR_INPUT, "%s: written by a newer version of Threadline", path);
    if (!g_key_file_has_group(file, TRAILER))
        return tl_fail(error, TL_ERROR_INPUT, "%s: damaged: its end is missing", path);
    g_autofree char *trace = read_text(file, HEADER, "trace");
    if (g_strcmp0(trace, identity) != 0)
        return tl_fail(error, TL_ERROR_INPUT, "%s: these marks belong to another trace", path);

    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++)
        if (!read_group(file, *group, notes))
            return tl_fail(error, TL_ERROR_INPUT, "%s: damaged in [%s]", path, *group);
    return TRUE;
}

TlNotes *tl_notes_read(const char *path, const char *identity, GError **error)
{
    g_autoptr(TlNotes) notes = tl_notes_new();
    return read_into(notes, path, identity, error) ? g_steal_pointer(&notes) : NULL;
}

static char *notes_path(const char *identity)
{
    g_autofree char *name = g_strconcat(identity, ".marks", NULL);
    return g_build_filename(g_get_user_data_dir(), "threadline", "marks", name, NULL);
}

TlNotes *tl_notes_load(const char *identity, GError **error)
{
    g_autofree char *path = notes_path(identity);
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return tl_notes_new();
    return tl_notes_read(path, identity, error);
}

static TlNotes *store_locked(const char *path, const char *identity, const TlNotes *changes,
                             GError **error)
{
    g_autoptr(TlNotes) notes = tl_notes_load(identity, error);
    if (!notes)
        return NULL;
    tl_notes_apply(notes, changes);
    g_autofree char *text = tl_notes_to_text(notes, identity);
    if (!g_file_set_contents_full(path, text, -1,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  0600, error))
        return NULL;
    return g_steal_pointer(&notes);
}

TlNotes *tl_notes_store(const char *identity, const TlNotes *changes, GError **error)
{
    g_autofree char *path = notes_path(identity);
    g_autofree char *folder = g_path_get_dirname(path);
    /* The file is replaced on each write, so the lock is on its folder. */
    int lock = g_mkdir_with_parents(folder, 0700) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0) {
        tl_fail_errno(error, TL_ERROR_OUTPUT, folder);
        return NULL;
    }
    while (flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    TlNotes *notes = store_locked(path, identity, changes, error);
    close(lock);
    return notes;
}
