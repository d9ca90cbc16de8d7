#include "notes/storage.h"

#include "base/error.h"
#include "notes/placement.h"
#include "notes/version1.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct {
    char *path;
    TlNotesFile *content; /* empty if there is a @fault */
    GError *fault;
    gboolean changed;
} StoredFile;

static void clear_stored(gpointer data)
{
    StoredFile *file = data;
    g_free(file->path);
    tl_notes_file_free(file->content);
    g_clear_error(&file->fault);
}

static void read_file(GArray *files, const char *folder, const char *identity)
{
    g_autofree char *name = g_strconcat(identity, ".marks", NULL);
    StoredFile file = {.path = tl_notes_path(folder, name)};
    if (access(file.path, F_OK) == 0 || errno != ENOENT)
        file.content = tl_notes_file_read(file.path, &file.fault);
    if (file.content && file.content->version != TL_NOTES_VERSION) {
        g_clear_pointer(&file.content, tl_notes_file_free);
        tl_fail(&file.fault, TL_ERROR_INPUT, _("%s: of an older version; add it with Load Marks"),
                file.path);
    }
    if (!file.content)
        file.content = tl_notes_file_new();
    g_array_append_val(files, file);
}

/* One for each recording, in their order, and then the view's. */
static GArray *read_files(const TlTrace *trace)
{
    GArray *files = TL_ARRAY_NEW(StoredFile);
    g_array_set_clear_func(files, clear_stored);
    TL_FOREACH (TlRecording, recording, trace->catalog->recordings)
        read_file(files, "marks", recording->identity);
    read_file(files, "views", trace->identity);
    return files;
}

static StoredFile *view_file(const GArray *files)
{
    return TL_AT(files, StoredFile, files->len - 1);
}

/* What version 1 has and @files do not. They remember what was removed, so it does not return. */
static TlNotes *only_in_version1(const TlTrace *trace, const GArray *files, GError **warning)
{
    TlNotes *notes = tl_version1_load(trace, warning);
    g_autoptr(TlNotes) known = tl_notes_new();
    TL_FOREACH (StoredFile, file, files) {
        TL_FOREACH (TlMark, mark, file->content->notes->marks)
            if (tl_notes_find_mark(notes, mark->id))
                tl_notes_put_mark(known, &(TlMark){.id = mark->id, .removed = TRUE});
        TL_FOREACH (TlSavedText, filter, file->content->notes->filters)
            tl_notes_put_filter(known, filter->name, NULL);
    }
    tl_notes_apply(notes, known);
    if (tl_notes_has_view(view_file(files)->content->notes))
        tl_notes_put_view(notes, &(TlLastView){.cursor = TL_UNKNOWN});
    return notes;
}

TlNotes *tl_notes_load(const TlTrace *trace, GError **error)
{
    g_autoptr(GArray) files = read_files(trace);
    g_autoptr(GError) fault = NULL;
    TlNotes *notes = only_in_version1(trace, files, &fault);
    TL_FOREACH (StoredFile, file, files) {
        TlMark mark;
        TL_FOREACH (TlMark, stored, file->content->notes->marks)
            if (!stored->removed && tl_stored_mark_place(stored, trace, &mark))
                tl_notes_put_mark(notes, &mark);
        tl_notes_put_texts_of(notes, file->content->notes);
        if (!fault)
            fault = g_steal_pointer(&file->fault);
    }
    TlLastView view;
    if (tl_stored_view_place(view_file(files)->content, trace, &view))
        tl_notes_put_view(notes, &view);
    if (fault)
        g_propagate_error(error, g_steal_pointer(&fault));
    return notes;
}

TlNotes *tl_notes_search_and_load(const TlTrace *trace, GError **error)
{
    tl_version1_search(trace, NULL);
    return tl_notes_load(trace, error);
}

static void change_mark(GArray *files, const TlTrace *trace, const TlMark *changed)
{
    TlMark mark = *changed;
    if (tl_recording_with_identity(trace, mark.recording) < 0)
        tl_mark_attach(&mark, trace, TL_ANY_HOST);
    int owner = tl_recording_with_identity(trace, mark.recording);
    for (int i = 0; i < (int)trace->catalog->recordings->len; i++) {
        StoredFile *file = TL_AT(files, StoredFile, i);
        if (i == owner)
            tl_notes_file_put_mark(file->content, trace, &mark);
        else if (tl_notes_find_mark(file->content->notes, mark.id))
            tl_notes_put_mark(file->content->notes, &(TlMark){.id = mark.id, .removed = TRUE});
        else
            continue;
        file->changed = TRUE;
    }
}

/* A filter or rule goes to each host's first recording, and wherever else it already is. */
static void change_text(GArray *files, const TlTrace *trace, TlSavedKind kind,
                        const TlSavedText *saved)
{
    g_autofree gboolean *host_has_it = g_new0(gboolean, trace->catalog->hosts->len);
    for (guint i = 0; i < trace->catalog->recordings->len; i++) {
        StoredFile *file = TL_AT(files, StoredFile, i);
        guint32 host = tl_catalog_recording(trace->catalog, i)->host;
        if (host_has_it[host] && !tl_notes_find_text(file->content->notes, kind, saved->name))
            continue;
        tl_notes_put_text(file->content->notes, kind, saved->name, saved->text);
        host_has_it[host] = file->changed = TRUE;
    }
}

static gboolean write_files(const GArray *files, GError **error)
{
    g_autoptr(GError) fault = NULL;
    TL_FOREACH (StoredFile, file, files) {
        if (file->changed && !file->fault) {
            g_autofree char *text = tl_notes_file_to_text(file->content);
            tl_notes_write_text(file->path, text, &file->fault);
        }
        if (file->changed && !fault)
            fault = g_steal_pointer(&file->fault);
    }
    if (!fault)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}

static gboolean store_locked(const TlTrace *trace, const TlNotes *changes, GError **error)
{
    g_autoptr(GArray) files = read_files(trace);
    g_autoptr(TlNotes) all = only_in_version1(trace, files, NULL);
    /* A mark whose place is in doubt is not fixed there until the user edits it. */
    for (guint i = all->marks->len; i-- > 0;)
        if (!TL_AT(all->marks, TlMark, i)->recording)
            g_array_remove_index(all->marks, i);
    tl_notes_add_changes(all, changes);
    TL_FOREACH (TlMark, mark, all->marks)
        change_mark(files, trace, mark);
    for (TlSavedKind kind = 0; kind < TL_SAVED_KINDS; kind++)
        TL_FOREACH (TlSavedText, saved, tl_notes_texts(all, kind))
            change_text(files, trace, kind, saved);
    if (tl_notes_has_view(all)) {
        tl_notes_file_put_view(view_file(files)->content, trace, &all->view);
        view_file(files)->changed = TRUE;
    }
    return write_files(files, error);
}

gboolean tl_notes_store(const TlTrace *trace, const TlNotes *changes, GError **error)
{
    g_autofree char *folder = tl_notes_path("marks", NULL);
    /* A file is replaced on each write, so the lock is on the folder. */
    int lock = g_mkdir_with_parents(folder, 0700) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return tl_fail_errno(error, TL_ERROR_OUTPUT, folder);
    while (flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    gboolean stored = store_locked(trace, changes, error);
    close(lock);
    return stored;
}
