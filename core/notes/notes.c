#include "notes/notes.h"

#include <string.h>

static void clear_mark(gpointer data)
{
    TlMark *mark = data;
    g_free(mark->id);
    g_free(mark->note);
}

static void clear_filter(gpointer data)
{
    TlSavedFilter *filter = data;
    g_free(filter->name);
    g_free(filter->text);
}

TlNotes *tl_notes_new(void)
{
    TlNotes *notes = g_new0(TlNotes, 1);
    notes->marks = TL_ARRAY_NEW(TlMark);
    notes->filters = TL_ARRAY_NEW(TlSavedFilter);
    notes->view.cursor = TL_UNKNOWN;
    g_array_set_clear_func(notes->marks, clear_mark);
    g_array_set_clear_func(notes->filters, clear_filter);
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
    g_free(notes->view.filter);
    g_free(notes);
}

static void drop_mark(TlNotes *notes, const char *id)
{
    for (guint i = notes->marks->len; i-- > 0;)
        if (g_str_equal(TL_AT(notes->marks, TlMark, i)->id, id))
            g_array_remove_index(notes->marks, i);
}

static void drop_filter(TlNotes *notes, const char *name)
{
    for (guint i = notes->filters->len; i-- > 0;)
        if (g_str_equal(TL_AT(notes->filters, TlSavedFilter, i)->name, name))
            g_array_remove_index(notes->filters, i);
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

void tl_notes_put_filter(TlNotes *notes, const char *name, const char *text)
{
    TlSavedFilter copy = {.name = g_strdup(name), .text = g_strdup(text)};
    drop_filter(notes, copy.name);
    guint place = notes->filters->len;
    while (place > 0 &&
           strcmp(TL_AT(notes->filters, TlSavedFilter, place - 1)->name, copy.name) > 0)
        place--;
    g_array_insert_val(notes->filters, place, copy);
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
    TL_FOREACH (TlSavedFilter, filter, later->filters)
        tl_notes_put_filter(changes, filter->name, filter->text);
    if (tl_notes_has_view(later))
        tl_notes_put_view(changes, &later->view);
}

void tl_notes_apply(TlNotes *notes, const TlNotes *changes)
{
    tl_notes_add_changes(notes, changes);
    TL_FOREACH (TlMark, mark, changes->marks)
        if (mark->removed)
            drop_mark(notes, mark->id);
    TL_FOREACH (TlSavedFilter, filter, changes->filters)
        if (!filter->text)
            drop_filter(notes, filter->name);
}

const TlMark *tl_notes_find_mark(const TlNotes *notes, const char *id)
{
    TL_FOREACH (TlMark, mark, notes->marks)
        if (g_str_equal(mark->id, id))
            return mark;
    return NULL;
}

const TlSavedFilter *tl_notes_find_filter(const TlNotes *notes, const char *name)
{
    TL_FOREACH (TlSavedFilter, filter, notes->filters)
        if (g_str_equal(filter->name, name))
            return filter;
    return NULL;
}
