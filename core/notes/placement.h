/* Ties notes to recordings, and converts between a recording's own clock, which files use, and the
 * time since the start of an open trace. Recordings are indexes into the catalog, or -1. */
#pragma once

#include "notes/notes-file.h"
#include "store/trace.h"

enum { TL_ANY_HOST = -1 };

TlRange tl_range_moved(TlRange range, gint64 by);
/* Its instants are all moved; the filter is shared with @view. */
TlLastView tl_view_moved(const TlLastView *view, gint64 by);

int tl_recording_with_identity(const TlTrace *trace, const char *identity);
/* What a recording's own clock read at an instant of the trace, and the reverse. */
gint64 tl_clock_reading(const TlTrace *trace, guint recording, gint64 instant);
gint64 tl_instant_of_reading(const TlTrace *trace, guint recording, gint64 reading);
/* From its first event to its last. It ends before it begins if there are none. */
TlRange tl_recording_span(const TlTrace *trace, guint recording);
/* The recording that has an event at exactly that instant of the trace, or -1. */
int tl_recording_of_event(const TlTrace *trace, gint64 instant, int host);
/* The recording that a mark at that instant is about: that of the event there, or else the nearest,
 * where the kernel's goes before others. */
int tl_recording_at(const TlTrace *trace, gint64 instant, int host);
/* Whether any of @when, which counts from the start of the trace, lies within the trace. */
gboolean tl_trace_overlaps(const TlTrace *trace, TlRange when);

/* Gives the mark the recording that tl_recording_at() chooses. */
void tl_mark_attach(TlMark *mark, const TlTrace *trace, int host);

/* These put what is shown on @trace into a file. A mark must be of one of the trace's recordings.
 */
void tl_notes_file_put_mark(TlNotesFile *file, const TlTrace *trace, const TlMark *mark);
void tl_notes_file_put_view(TlNotesFile *file, const TlTrace *trace, const TlLastView *view);
/* These give what is in a file as it is shown on @trace, with the text shared. They return FALSE if
 * it is of another recording, or of a part of the recording that is not open. */
gboolean tl_stored_mark_place(const TlMark *stored, const TlTrace *trace, TlMark *mark);
gboolean tl_stored_view_place(const TlNotesFile *file, const TlTrace *trace, TlLastView *view);
