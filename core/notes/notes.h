/* What a user adds to a trace: marks, saved filters and the last view. Instants count from the
 * start of the trace. The same type holds a set of changes, so that two windows can each store
 * theirs without losing the other's. */
#pragma once

#include "base/array.h"
#include "base/time.h"

typedef struct {
    char *id; /* unique everywhere, so that a colleague's marks can be added twice without harm */
    char *note;
    TlRange when;          /* an instant if it is empty */
    gboolean removed;      /* only in a set of changes */
    const char *recording; /* the identity of the one that it belongs to; interned */
} TlMark;

typedef struct {
    char *name;
    char *text; /* in a set of changes, NULL removes the filter */
} TlSavedFilter;

typedef struct {
    TlRange visible;   /* empty if there is no last view */
    TlRange selection; /* empty if there is none */
    gint64 cursor;     /* or TL_UNKNOWN */
    guint32 thread;    /* an index into TlTrace.threads */
    char *filter;      /* or NULL */
} TlLastView;

typedef struct {
    GArray *marks;   /* TlMark, by time */
    GArray *filters; /* TlSavedFilter, by name */
    TlLastView view;
} TlNotes;

TlNotes *tl_notes_new(void);
TlNotes *tl_notes_copy(const TlNotes *notes);
void tl_notes_free(TlNotes *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlNotes, tl_notes_free)

/* These copy their arguments, and replace what has the same id or name. A NULL id is a new one. */
void tl_notes_put_mark(TlNotes *notes, const TlMark *mark);
void tl_notes_put_filter(TlNotes *notes, const char *name, const char *text);
void tl_notes_put_view(TlNotes *notes, const TlLastView *view);
/* The first keeps removals as changes; the second carries them out. */
void tl_notes_add_changes(TlNotes *changes, const TlNotes *later);
void tl_notes_apply(TlNotes *notes, const TlNotes *changes);

/* NULL if there is none. */
const TlMark *tl_notes_find_mark(const TlNotes *notes, const char *id);
const TlSavedFilter *tl_notes_find_filter(const TlNotes *notes, const char *name);

static inline gboolean tl_notes_has_view(const TlNotes *notes)
{
    return tl_range_length(notes->view.visible) > 0;
}
