/* What a user adds to a trace: marks, saved filters and rules, and the last view. Instants count
 * from the start of the trace. The same type holds a set of changes, so that two windows can each
 * store theirs without losing the other's. */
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

/* A filter; or a rule, which is the options that make the user's own spans or counter, as
 * tl_arguments_to_text() gives them. */
typedef struct {
    char *name;
    char *text; /* in a set of changes, NULL removes it */
} TlSavedText;

typedef enum { TL_SAVED_FILTER, TL_SAVED_RULE, TL_SAVED_KINDS } TlSavedKind;

typedef struct {
    TlRange visible;   /* empty if there is no last view */
    TlRange selection; /* empty if there is none */
    gint64 cursor;     /* or TL_UNKNOWN */
    guint32 thread;    /* an index into TlTrace.threads */
    char *filter;      /* or NULL */
} TlLastView;

typedef struct {
    GArray *marks;   /* TlMark, by time */
    GArray *filters; /* TlSavedText, by name */
    GArray *rules;   /* the same */
    TlLastView view;
} TlNotes;

TlNotes *tl_notes_new(void);
TlNotes *tl_notes_copy(const TlNotes *notes);
void tl_notes_free(TlNotes *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlNotes, tl_notes_free)

/* These copy their arguments, and replace what has the same id or name. A NULL id is a new one. */
void tl_notes_put_mark(TlNotes *notes, const TlMark *mark);
void tl_notes_put_text(TlNotes *notes, TlSavedKind kind, const char *name, const char *text);
/* Puts the filters and rules that @from has not removed. */
void tl_notes_put_texts_of(TlNotes *notes, const TlNotes *from);
void tl_notes_put_view(TlNotes *notes, const TlLastView *view);
/* The first keeps removals as changes; the second carries them out. */
void tl_notes_add_changes(TlNotes *changes, const TlNotes *later);
void tl_notes_apply(TlNotes *notes, const TlNotes *changes);

/* NULL if there is none. */
const TlMark *tl_notes_find_mark(const TlNotes *notes, const char *id);
const TlSavedText *tl_notes_find_text(const TlNotes *notes, TlSavedKind kind, const char *name);

static inline GArray *tl_notes_texts(const TlNotes *notes, TlSavedKind kind)
{
    return kind == TL_SAVED_FILTER ? notes->filters : notes->rules;
}

static inline void tl_notes_put_filter(TlNotes *notes, const char *name, const char *text)
{
    tl_notes_put_text(notes, TL_SAVED_FILTER, name, text);
}

static inline gboolean tl_notes_has_view(const TlNotes *notes)
{
    return tl_range_length(notes->view.visible) > 0;
}
