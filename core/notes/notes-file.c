#include "notes/notes-file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 16 << 20 };
#define HEADER "Threadline Marks"
#define RECORDING_PREFIX "Recording "
#define MARK_PREFIX "Mark "
#define VIEW "View"
/* Without a last group, a file that was cut short would pass for one with fewer marks. */
#define TRAILER "End"

static const char *const text_prefixes[] = {
    [TL_SAVED_FILTER] = "Filter ", [TL_SAVED_RULE] = "Rule "};

TlNotesFile *tl_notes_file_new(void)
{
    TlNotesFile *file = g_new(TlNotesFile, 1);
    *file = (TlNotesFile){.version = TL_NOTES_VERSION,
                          .notes = tl_notes_new(),
                          .starts = TL_ARRAY_NEW(TlRecordingStart),
                          .thread.birth = TL_UNKNOWN};
    return file;
}

void tl_notes_file_free(TlNotesFile *file)
{
    tl_notes_free(file->notes);
    g_array_unref(file->starts);
    g_free(file);
}

const TlRecordingStart *tl_notes_file_start(const TlNotesFile *file, const char *recording)
{
    TL_FOREACH (TlRecordingStart, start, file->starts)
        if (start->recording == recording)
            return start;
    return NULL;
}

static void write_range(GKeyFile *keys, const char *group, const char *begin, const char *end,
                        TlRange range)
{
    g_key_file_set_int64(keys, group, begin, range.begin);
    g_key_file_set_int64(keys, group, end, range.end);
}

static void write_mark(GKeyFile *keys, const TlMark *mark)
{
    g_autofree char *group = g_strconcat(MARK_PREFIX, mark->id, NULL);
    if (mark->removed) {
        g_key_file_set_boolean(keys, group, "removed", TRUE);
        return;
    }
    g_key_file_set_string(keys, group, "recording", mark->recording);
    write_range(keys, group, "begin_ns", "end_ns", mark->when);
    g_key_file_set_string(keys, group, "note", mark->note);
}

static void write_texts(GKeyFile *keys, const TlNotes *notes, TlSavedKind kind)
{
    guint number = 0;
    TL_FOREACH (TlSavedText, saved, tl_notes_texts(notes, kind)) {
        g_autofree char *group = g_strdup_printf("%s%u", text_prefixes[kind], ++number);
        g_key_file_set_string(keys, group, "name", saved->name);
        if (saved->text)
            g_key_file_set_string(keys, group, "text", saved->text);
        else
            g_key_file_set_boolean(keys, group, "removed", TRUE);
    }
}

static void write_view(GKeyFile *keys, const TlNotesFile *file)
{
    const TlLastView *view = &file->notes->view;
    g_key_file_set_string(keys, VIEW, "recording", file->view_recording);
    write_range(keys, VIEW, "begin_ns", "end_ns", view->visible);
    if (tl_range_length(view->selection) > 0)
        write_range(keys, VIEW, "selection_begin_ns", "selection_end_ns", view->selection);
    if (view->cursor != TL_UNKNOWN)
        g_key_file_set_int64(keys, VIEW, "cursor_ns", view->cursor);
    if (file->thread.id > 0)
        g_key_file_set_int64(keys, VIEW, "thread_id", file->thread.id);
    if (file->thread.id > 0 && file->thread.birth != TL_UNKNOWN)
        g_key_file_set_int64(keys, VIEW, "thread_birth_ns", file->thread.birth);
    if (view->filter)
        g_key_file_set_string(keys, VIEW, "filter", view->filter);
}

char *tl_notes_file_to_text(const TlNotesFile *file)
{
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_integer(keys, HEADER, "version", TL_NOTES_VERSION);
    TL_FOREACH (TlRecordingStart, start, file->starts) {
        g_autofree char *group = g_strconcat(RECORDING_PREFIX, start->recording, NULL);
        g_key_file_set_int64(keys, group, "start_ns", start->time);
    }
    TL_FOREACH (TlMark, mark, file->notes->marks)
        write_mark(keys, mark);
    for (TlSavedKind kind = 0; kind < TL_SAVED_KINDS; kind++)
        write_texts(keys, file->notes, kind);
    if (tl_notes_has_view(file->notes))
        write_view(keys, file);
    g_autofree char *text = g_key_file_to_data(keys, NULL, NULL);
    return g_strconcat(text, "\n[" TRAILER "]\n", NULL);
}

static gboolean read_number(GKeyFile *keys, const char *group, const char *key, gint64 *number)
{
    g_autofree char *text = g_key_file_get_value(keys, group, key, NULL);
    return text &&
           g_ascii_string_to_signed(g_strstrip(text), 10, -TL_MAX_TIME, TL_MAX_TIME, number, NULL);
}

/* GLib 2.74 returns a text in spite of a bad escape, and complains on the terminal of two. */
static char *read_text(GKeyFile *keys, const char *group, const char *key)
{
    g_autofree char *raw = g_key_file_get_value(keys, group, key, NULL);
    for (const char *at = raw; at && (at = strchr(at, '\\')); at += 2)
        if (!at[1] || !strchr("nrst\\", at[1]))
            return NULL;
    return g_key_file_get_string(keys, group, key, NULL);
}

static gboolean read_optional(GKeyFile *keys, const char *key, gint64 *number)
{
    return !g_key_file_has_key(keys, VIEW, key, NULL) || read_number(keys, VIEW, key, number);
}

static gboolean read_range(GKeyFile *keys, const char *group, TlRange *range)
{
    return read_number(keys, group, "begin_ns", &range->begin) &&
           read_number(keys, group, "end_ns", &range->end) && range->begin <= range->end;
}

/* It must be one that the file describes. */
static gboolean read_recording(GKeyFile *keys, const char *group, const TlNotesFile *file,
                               const char **recording)
{
    g_autofree char *identity = read_text(keys, group, "recording");
    *recording = identity && file->version > 1 ? tl_intern(identity, -1) : NULL;
    return file->version == 1 || tl_notes_file_start(file, *recording);
}

static gboolean is_removed(GKeyFile *keys, const char *group, const TlNotesFile *file)
{
    return file->version > 1 && g_key_file_get_boolean(keys, group, "removed", NULL);
}

static gboolean read_view(GKeyFile *keys, TlNotesFile *file)
{
    TlLastView *view = &file->notes->view;
    gint64 index = 0;
    gboolean valid = read_recording(keys, VIEW, file, &file->view_recording) &&
                     read_range(keys, VIEW, &view->visible) &&
                     read_optional(keys, "selection_begin_ns", &view->selection.begin) &&
                     read_optional(keys, "selection_end_ns", &view->selection.end) &&
                     read_optional(keys, "cursor_ns", &view->cursor) &&
                     read_optional(keys, "thread", &index) &&
                     read_optional(keys, "thread_id", &file->thread.id) &&
                     read_optional(keys, "thread_birth_ns", &file->thread.birth);
    view->thread = file->version == 1 ? (guint32)index : 0;
    g_free(view->filter);
    view->filter = read_text(keys, VIEW, "filter");
    return valid && (view->filter || !g_key_file_has_key(keys, VIEW, "filter", NULL));
}

static gboolean read_mark(GKeyFile *keys, char *group, TlNotesFile *file)
{
    g_autofree char *note = read_text(keys, group, "note");
    TlMark mark = {
        .id = group + strlen(MARK_PREFIX), .note = note, .removed = is_removed(keys, group, file)};
    if (!mark.removed && !(note && read_recording(keys, group, file, &mark.recording) &&
                           read_range(keys, group, &mark.when)))
        return FALSE;
    tl_notes_put_mark(file->notes, &mark);
    return TRUE;
}

static gboolean read_saved(GKeyFile *keys, const char *group, TlSavedKind kind, TlNotesFile *file)
{
    g_autofree char *name = read_text(keys, group, "name");
    g_autofree char *text = read_text(keys, group, "text");
    if (!name || !(text || is_removed(keys, group, file)))
        return FALSE;
    tl_notes_put_text(file->notes, kind, name, text);
    return TRUE;
}

static gboolean read_start(GKeyFile *keys, const char *group, TlNotesFile *file)
{
    TlRecordingStart start = {.recording = tl_intern(group + strlen(RECORDING_PREFIX), -1)};
    if (!read_number(keys, group, "start_ns", &start.time))
        return FALSE;
    g_array_append_val(file->starts, start);
    return TRUE;
}

static gboolean read_group(GKeyFile *keys, char *group, TlNotesFile *file)
{
    if (!g_utf8_validate(group, -1, NULL))
        return FALSE;
    if (g_str_has_prefix(group, RECORDING_PREFIX))
        return file->version > 1 && read_start(keys, group, file);
    if (g_str_has_prefix(group, MARK_PREFIX))
        return read_mark(keys, group, file);
    for (TlSavedKind kind = 0; kind < TL_SAVED_KINDS; kind++)
        if (g_str_has_prefix(group, text_prefixes[kind]))
            return read_saved(keys, group, kind, file);
    if (g_str_equal(group, VIEW))
        return read_view(keys, file);
    return g_str_equal(group, HEADER) || g_str_equal(group, TRAILER);
}

static gboolean read_into(TlNotesFile *file, const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return tl_fail_errno(error, TL_ERROR_INPUT, path);
    g_autoptr(GKeyFile) keys = g_key_file_new();
    gint64 version = 0;
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_FILE_BYTES ||
        !g_key_file_load_from_file(keys, path, G_KEY_FILE_NONE, NULL) ||
        !read_number(keys, HEADER, "version", &version) || version < 1)
        return tl_fail(error, TL_ERROR_INPUT, _("%s: damaged, or not a file of marks"), path);
    if (version > TL_NOTES_VERSION)
        return tl_fail(error, TL_ERROR_INPUT, _("%s: written by a newer version of Threadline"),
                       path);
    if (!g_key_file_has_group(keys, TRAILER))
        return tl_fail(error, TL_ERROR_INPUT, _("%s: damaged: its end is missing"), path);
    file->version = (guint)version;
    g_autofree char *old_identity = read_text(keys, HEADER, "trace");
    if (old_identity)
        g_ascii_string_to_unsigned(old_identity, 16, 0, G_MAXUINT64, &file->old_identity, NULL);

    g_auto(GStrv) groups = g_key_file_get_groups(keys, NULL);
    for (char **group = groups; *group; group++)
        if (!read_group(keys, *group, file))
            return tl_fail(error, TL_ERROR_INPUT, _("%s: damaged in [%s]"), path, *group);
    return TRUE;
}

TlNotesFile *tl_notes_file_read(const char *path, GError **error)
{
    g_autoptr(TlNotesFile) file = tl_notes_file_new();
    return read_into(file, path, error) ? g_steal_pointer(&file) : NULL;
}

char *tl_notes_path(const char *folder, const char *name)
{
    return g_build_filename(g_get_user_data_dir(), "threadline", folder, name, NULL);
}

gboolean tl_notes_write_text(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return tl_fail_errno(error, TL_ERROR_OUTPUT, folder);
    return g_file_set_contents_full(
        path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}
