#include "notes/exchange.h"

#include "notes/placement.h"
#include "notes/version1.h"

char *tl_notes_export(const TlNotes *notes, const TlTrace *trace)
{
    g_autoptr(TlNotesFile) file = tl_notes_file_new();
    TL_FOREACH (TlMark, shown, notes->marks) {
        TlMark mark = *shown;
        if (!mark.recording)
            tl_mark_attach(&mark, trace, TL_ANY_HOST);
        if (mark.recording)
            tl_notes_file_put_mark(file, trace, &mark);
    }
    tl_notes_put_texts_of(file->notes, notes);
    if (tl_notes_has_view(notes))
        tl_notes_file_put_view(file, trace, &notes->view);
    return tl_notes_file_to_text(file);
}

void tl_import_free(TlImport *import)
{
    tl_notes_free(import->own);
    g_clear_pointer(&import->foreign, tl_notes_free);
    g_free(import);
}

static gboolean is_foreign(const TlTrace *trace, const char *recording)
{
    return tl_recording_with_identity(trace, recording) < 0;
}

/* What to add to a reading of the first recording's clock to count from the start of the trace. */
static gint64 from_own_clock(const TlTrace *trace)
{
    return -(trace->catalog->recordings->len ? tl_clock_reading(trace, 0, trace->start)
                                             : trace->start);
}

/* A converted or trimmed copy has another identity, but the same clock. */
static gboolean fits_by_clock(const TlNotesFile *file, const TlTrace *trace)
{
    guint inside = 0, outside = 0;
    TL_FOREACH (TlMark, mark, file->notes->marks) {
        if (mark->removed || !is_foreign(trace, mark->recording))
            continue;
        if (tl_trace_overlaps(trace, tl_range_moved(mark->when, from_own_clock(trace))))
            inside++;
        else
            outside++;
    }
    return file->version > 1 && inside > 0 && inside >= outside;
}

static gint64 foreign_distance(const TlImport *import, const TlNotesFile *file,
                               const TlTrace *trace, const char *recording)
{
    if (import->by_clock)
        return from_own_clock(trace);
    return file->version == 1 ? 0 : -tl_notes_file_start(file, recording)->time;
}

static TlNotes *foreign_notes(TlImport *import)
{
    if (!import->foreign)
        import->foreign = tl_notes_new();
    return import->foreign;
}

static void place_mark(TlImport *import, const TlNotesFile *file, const TlTrace *trace,
                       const TlMark *stored)
{
    TlMark mark = *stored;
    if (!is_foreign(trace, stored->recording)) {
        if (tl_stored_mark_place(stored, trace, &mark))
            tl_notes_put_mark(import->own, &mark);
        else
            import->own_outside++;
        return;
    }
    TlNotes *notes = foreign_notes(import);
    mark.when = tl_range_moved(mark.when, foreign_distance(import, file, trace, mark.recording));
    tl_mark_attach(&mark, trace, TL_ANY_HOST);
    if (tl_trace_overlaps(trace, mark.when))
        tl_notes_put_mark(notes, &mark);
    else
        import->foreign_outside++;
}

static void place_notes(TlImport *import, const TlNotesFile *file, const TlTrace *trace)
{
    import->by_clock = fits_by_clock(file, trace);
    TL_FOREACH (TlMark, mark, file->notes->marks)
        if (!mark->removed)
            place_mark(import, file, trace, mark);

    gboolean any_own = file->version > 1 && file->starts->len == 0;
    TL_FOREACH (TlRecordingStart, start, file->starts)
        any_own |= !is_foreign(trace, start->recording);
    TlNotes *rest = any_own ? import->own : foreign_notes(import);
    tl_notes_put_texts_of(rest, file->notes);

    TlLastView view;
    if (tl_stored_view_place(file, trace, &view)) {
        tl_notes_put_view(import->own, &view);
    } else if (tl_notes_has_view(file->notes) && !any_own) {
        view = tl_view_moved(&file->notes->view,
                             foreign_distance(import, file, trace, file->view_recording));
        view.thread = TL_NOBODY;
        if (tl_trace_overlaps(trace, view.visible))
            tl_notes_put_view(rest, &view);
    }
}

TlImport *tl_notes_import(const char *path, const TlTrace *trace, GCancellable *cancellable,
                          GError **error)
{
    g_autoptr(TlNotesFile) file = tl_notes_file_read(path, error);
    if (!file)
        return NULL;
    TlImport *import = g_new(TlImport, 1);
    *import = (TlImport){.own = tl_notes_new()};
    g_autoptr(GArray) old = tl_old_identities_new();
    TL_APPEND(old, TlOldIdentity, .identity = file->old_identity, .thorough = TRUE);
    if (file->version == 1)
        tl_old_identities_find(old, trace, TL_LONG_SEARCH, cancellable);
    const GArray *firsts = TL_AT(old, TlOldIdentity, 0)->firsts;
    if (firsts)
        tl_version1_place(file, firsts, trace, import->own);
    else
        place_notes(import, file, trace);
    return import;
}
