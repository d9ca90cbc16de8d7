#include "notes/version1.h"

#include "base/io.h"
#include "base/text.h"
#include "notes/placement.h"

enum { NAME_DIGITS = 16 };

/* Where the start of the file's trace lies now, with the present offsets or without any. */
static gint64 old_start(const GArray *firsts, const TlTrace *trace, gboolean with_offsets)
{
    gint64 start = TL_MAX_TIME;
    TL_FOREACH (TlRecordingStart, first, firsts) {
        guint recording = tl_recording_with_identity(trace, first->recording);
        gint64 time = tl_instant_of_reading(trace, recording, first->time);
        if (!with_offsets)
            time = tl_recording_own_time(tl_catalog_recording(trace->catalog, recording), time);
        start = MIN(start, time);
    }
    return start;
}

/* TL_ANY_HOST if the recordings are of several. */
static int only_host(const GArray *firsts, const TlTrace *trace)
{
    int host = TL_ANY_HOST;
    TL_FOREACH (TlRecordingStart, first, firsts) {
        guint recording = tl_recording_with_identity(trace, first->recording);
        int its = (int)tl_catalog_recording(trace->catalog, recording)->host;
        if (host != TL_ANY_HOST && host != its)
            return TL_ANY_HOST;
        host = its;
    }
    return host;
}

/* A mark that falls exactly on an event, with the present offsets or without any, was made on that
 * event. Its instants count from the start of the file's trace before, and of @trace after. */
static gboolean attach_to_event(TlMark *mark, const GArray *firsts, const TlTrace *trace,
                                gboolean with_offsets)
{
    gint64 start = old_start(firsts, trace, with_offsets);
    TL_FOREACH (TlRecordingStart, first, firsts) {
        int index = tl_recording_with_identity(trace, first->recording);
        const TlRecording *recording = tl_catalog_recording(trace->catalog, index);
        TlRange when = tl_range_moved(mark->when, start);
        if (!with_offsets)
            when = (TlRange){tl_recording_shown_time(recording, when.begin),
                             tl_recording_shown_time(recording, when.end)};
        /* The first event is there under any offset, so it proves nothing. */
        if (mark->when.begin > 0 &&
            tl_recording_of_event(trace, when.begin, (int)recording->host) == index) {
            mark->when = tl_range_moved(when, -trace->start);
            mark->recording = recording->identity;
            return TRUE;
        }
    }
    return FALSE;
}

void tl_version1_place(const TlNotesFile *file, const GArray *firsts, const TlTrace *trace,
                       TlNotes *notes)
{
    gint64 by = tl_instant_add(old_start(firsts, trace, TRUE), -trace->start);
    int host = only_host(firsts, trace);
    TL_FOREACH (TlMark, stored, file->notes->marks) {
        TlMark mark = *stored;
        if (host != TL_ANY_HOST || !(attach_to_event(&mark, firsts, trace, TRUE) ||
                                     attach_to_event(&mark, firsts, trace, FALSE)))
            mark.when = tl_range_moved(stored->when, by);
        if (firsts->len == 1)
            mark.recording = TL_AT(firsts, TlRecordingStart, 0)->recording;
        else if (host != TL_ANY_HOST)
            tl_mark_attach(&mark, trace, host);
        tl_notes_put_mark(notes, &mark);
    }
    TL_FOREACH (TlSavedText, filter, file->notes->filters)
        tl_notes_put_filter(notes, filter->name, filter->text);

    /* The view, and above all its thread's index, holds only for the same recordings. */
    guint with_events = 0;
    for (guint i = 0; i < trace->catalog->recordings->len; i++) {
        TlRange span = tl_recording_span(trace, i);
        with_events += span.begin <= span.end;
    }
    if (tl_notes_has_view(file->notes) && firsts->len == with_events) {
        TlLastView view = tl_view_moved(&file->notes->view, by);
        tl_notes_put_view(notes, &view);
    }
}

static TlNotesFile *read_stored(guint64 identity, GError **error)
{
    g_autofree char *name = g_strdup_printf("%016" G_GINT64_MODIFIER "x.marks", identity);
    g_autofree char *path = tl_notes_path("marks", name);
    TlNotesFile *file = tl_notes_file_read(path, error);
    if (file && file->version != 1)
        g_clear_pointer(&file, tl_notes_file_free);
    return file;
}

/* The results of long searches are a key file, with a group for each identity. Its keys are the
 * recordings that were found, with their first times. A reader that gives other events deserves
 * another search, so their number is part of the name. */
static char *results_path(const TlTrace *trace)
{
    g_autofree char *name =
        g_strdup_printf("%s-%" G_GUINT64_FORMAT, trace->identity, trace->n_events);
    return tl_notes_path("searches", name);
}

static const char *result_group(guint64 identity)
{
    return tl_intern_printf("%016" G_GINT64_MODIFIER "x", identity);
}

static GArray *recorded_firsts(GKeyFile *results, const char *group, const TlTrace *trace)
{
    g_autoptr(GArray) firsts = TL_ARRAY_NEW(TlRecordingStart);
    TL_FOREACH (TlRecording, recording, trace->catalog->recordings)
        if (g_key_file_has_key(results, group, recording->identity, NULL))
            TL_APPEND(firsts, TlRecordingStart, .recording = recording->identity,
                      .time = g_key_file_get_int64(results, group, recording->identity, NULL));
    return firsts->len ? g_steal_pointer(&firsts) : NULL;
}

/* The stored files, less those that a long search has found to be of other traces. */
static GArray *list_candidates(const TlTrace *trace, GKeyFile *results)
{
    g_autofree char *searched = results_path(trace);
    g_key_file_load_from_file(results, searched, G_KEY_FILE_NONE, NULL);
    g_autofree char *folder = tl_notes_path("marks", NULL);
    g_autoptr(GPtrArray) paths = tl_list_folder(folder, NULL);
    GArray *candidates = tl_old_identities_new();
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *name = strrchr(paths->pdata[i], '/') + 1;
        if (strspn(name, "0123456789abcdef") != NAME_DIGITS ||
            !g_str_equal(name + NAME_DIGITS, ".marks"))
            continue;
        guint64 identity = g_ascii_strtoull(name, NULL, 16);
        GArray *firsts = recorded_firsts(results, result_group(identity), trace);
        if (firsts || !g_key_file_has_group(results, result_group(identity)))
            TL_APPEND(candidates, TlOldIdentity, .identity = identity, .firsts = firsts);
    }
    return candidates;
}

/* Every trace that was ever opened has a file, but most hold only a view. */
static void choose_thorough(GArray *candidates)
{
    TL_FOREACH (TlOldIdentity, candidate, candidates) {
        g_autoptr(TlNotesFile) file = read_stored(candidate->identity, NULL);
        candidate->thorough = file && file->notes->marks->len + file->notes->filters->len > 0;
    }
}

TlNotes *tl_version1_load(const TlTrace *trace, GError **warning)
{
    g_autoptr(GKeyFile) results = g_key_file_new();
    g_autoptr(GArray) candidates = list_candidates(trace, results);
    choose_thorough(candidates);
    tl_old_identities_find(candidates, trace, TL_QUICK_SEARCH, NULL);
    TlNotes *notes = tl_notes_new();
    TL_FOREACH (TlOldIdentity, candidate, candidates) {
        g_autoptr(TlNotesFile) file =
            candidate->firsts
                ? read_stored(candidate->identity, warning && !*warning ? warning : NULL)
                : NULL;
        if (file)
            tl_version1_place(file, candidate->firsts, trace, notes);
    }
    return notes;
}

gboolean tl_version1_search(const TlTrace *trace, GCancellable *cancellable)
{
    g_autoptr(GKeyFile) results = g_key_file_new();
    g_autoptr(GArray) candidates = list_candidates(trace, results);
    for (guint i = candidates->len; i-- > 0;)
        if (TL_AT(candidates, TlOldIdentity, i)->firsts)
            g_array_remove_index(candidates, i);
    choose_thorough(candidates);
    tl_old_identities_find(candidates, trace, TL_LONG_SEARCH, cancellable);
    if (candidates->len == 0 || g_cancellable_is_cancelled(cancellable))
        return FALSE;

    gboolean any = FALSE;
    TL_FOREACH (TlOldIdentity, candidate, candidates) {
        const char *group = result_group(candidate->identity);
        g_key_file_set_boolean(results, group, "found", candidate->firsts != NULL);
        if (!candidate->firsts)
            continue;
        any = TRUE;
        TL_FOREACH (TlRecordingStart, first, candidate->firsts)
            g_key_file_set_int64(results, group, first->recording, first->time);
    }
    g_autofree char *path = results_path(trace);
    g_autofree char *text = g_key_file_to_data(results, NULL, NULL);
    return tl_notes_write_text(path, text, NULL) && any;
}
