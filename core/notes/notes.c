#include "notes/notes.h"

#include <string.h>

static void clear_mark(gpointer data)
{
    TlMark *mark = data;
    g_free(mark->id);
    g_free(mark->note);
}

static void clear_text(gpointer data)
{
    TlSavedText *saved = data;
    g_free(saved->name);
    g_free(saved->text);
}

TlNotes *tl_notes_new(void)
{
    TlNotes *notes = g_new0(TlNotes, 1);
    notes->marks = TL_ARRAY_NEW(TlMark);
    notes->filters = TL_ARRAY_NEW(TlSavedText);
    notes->rules = TL_ARRAY_NEW(TlSavedText);
    notes->view.cursor = TL_UNKNOWN;
    g_array_set_clear_func(notes->marks, clear_mark);
    g_array_set_clear_func(notes->filters, clear_text);
    g_array_set_clear_func(notes->rules, clear_text);
    return notes;
}

TlNotes *tl_notes_copy(const TlNotes *notes)
{
    TlNotes *copy = tl_notes_new();
    tl_notes_add_changes(copy, notes);
    return copy;
}

void tl_notes_free(TlNotes *notes)
{
    g_array_unref(notes->marks);
    g_array_unref(notes->filters);
    g_array_unref(notes->rules);
    g_free(notes->view.filter);
    g_free(notes);
}

static void drop_mark(TlNotes *notes, const char *id)
{
    for (guint i = notes->marks->len; i-- > 0;)
        if (g_str_equal(TL_AT(notes->marks, TlMark, i)->id, id))
            g_array_remove_index(notes->marks, i);
}

static void drop_text(GArray *texts, const char *name)
{
    for (guint i = texts->len; i-- > 0;)
        if (g_str_equal(TL_AT(texts, TlSavedText, i)->name, name))
            g_array_remove_index(texts, i);
}

void tl_notes_put_mark(TlNotes *notes, const TlMark *mark)
{
    TlMark copy = *mark;
    copy.id = mark->id ? g_strdup(mark->id) : g_uuid_string_random();
    copy.note = g_strdup(mark->note ? mark->note : "");
    drop_mark(notes, copy.id);
    guint place = notes->marks->len;
    while (place > 0 && TL_AT(notes->marks, TlMark, place - 1)->when.begin > copy.when.begin)
        place--;
    g_array_insert_val(notes->marks, place, copy);
}

void tl_notes_put_text(TlNotes *notes, TlSavedKind kind, const char *name, const char *text)
{
    GArray *texts = tl_notes_texts(notes, kind);
    TlSavedText copy = {.name = g_strdup(name), .text = g_strdup(text)};
    drop_text(texts, copy.name);
    guint place = texts->len;
    while (place > 0 && strcmp(TL_AT(texts, TlSavedText, place - 1)->name, copy.name) > 0)
        place--;
    g_array_insert_val(texts, place, copy);
}

void tl_notes_put_texts_of(TlNotes *notes, const TlNotes *from)
{
    for (TlSavedKind kind = 0; kind < TL_SAVED_KINDS; kind++)
        TL_FOREACH (TlSavedText, saved, tl_notes_texts(from, kind))
            if (saved->text)
                tl_notes_put_text(notes, kind, saved->name, saved->text);
}

void tl_notes_put_view(TlNotes *notes, const TlLastView *view)
{
    char *filter = g_strdup(view->filter);
    g_free(notes->view.filter);
    notes->view = *view;
    notes->view.filter = filter;
}

void tl_notes_add_changes(TlNotes *changes, const TlNotes *later)
{
    TL_FOREACH (TlMark, mark, later->marks)
        tl_notes_put_mark(changes, mark);
    for (TlSavedKind kind = 0; kind < TL_SAVED_KINDS; kind++)
        TL_FOREACH (TlSavedText, saved, tl_notes_texts(later, kind))
            tl_notes_put_text(changes, kind, saved->name, saved->text);
    if (tl_notes_has_view(later))
        tl_notes_put_view(changes, &later->view);
}

void tl_notes_apply(TlNotes *notes, const TlNotes *changes)
{
    tl_notes_add_changes(notes, changes);
    TL_FOREACH (TlMark, mark, changes->marks)
        if (mark->removed)
            drop_mark(notes, mark->id);
    for (TlSavedKind kind = 0; kind < TL_SAVED_KINDS; kind++)
        TL_FOREACH (TlSavedText, saved, tl_notes_texts(changes, kind))
            if (!saved->text)
                drop_text(tl_notes_texts(notes, kind), saved->name);
}

const TlMark *tl_notes_find_mark(const TlNotes *notes, const char *id)
{
    TL_FOREACH (TlMark, mark, notes->marks)
        if (g_str_equal(mark->id, id))
            return mark;
    return NULL;
}

const TlSavedText *tl_notes_find_text(const TlNotes *notes, TlSavedKind kind, const char *name)
{
    TL_FOREACH (TlSavedText, saved, tl_notes_texts(notes, kind))
        if (g_str_equal(saved->name, name))
            return saved;
    return NULL;
}
