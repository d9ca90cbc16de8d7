/* The stored form of notes, which docs/marks.md describes. */
#pragma once

#include "notes/notes.h"

enum { TL_NOTES_VERSION = 2 };

/* When a trace began, on the clock of one of its recordings. */
typedef struct {
    const char *recording; /* its identity, interned */
    gint64 time;
} TlRecordingStart;

typedef struct {
    guint version;
    /* Each instant is on the clock of its recording. In version 1 there are no recordings, instants
     * count from the start of the trace, and the view's thread is an index. */
    TlNotes *notes;
    GArray *starts; /* TlRecordingStart, for each recording that the notes name */
    const char *view_recording;
    struct {
        gint64 id;    /* on the host of @view_recording; 0 if none is selected */
        gint64 birth; /* or TL_UNKNOWN */
    } thread;
    guint64 old_identity; /* only in version 1 */
} TlNotesFile;

TlNotesFile *tl_notes_file_new(void);
void tl_notes_file_free(TlNotesFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlNotesFile, tl_notes_file_free)

/* A damaged or newer file is an error that names it. */
TlNotesFile *tl_notes_file_read(const char *path, GError **error);
/* Only the present version can be written. */
char *tl_notes_file_to_text(const TlNotesFile *file);
/* NULL if the file does not name @recording. */
const TlRecordingStart *tl_notes_file_start(const TlNotesFile *file, const char *recording);

/* A path in the user's data folder. Without a @name, that of @folder itself. */
char *tl_notes_path(const char *folder, const char *name);
/* Replaces the file atomically, and makes its folder if need be. */
gboolean tl_notes_write_text(const char *path, const char *text, GError **error);
