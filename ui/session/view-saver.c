#include "session/view-saver.h"

#include "notes/placement.h"

enum { DELAY_SECONDS = 2 };

struct _TlViewSaver {
    GObject parent_instance;
    TlDocument *document;
    TlViewport *viewport;
    TlSelection *selection;
    TlSearch *search;
    TlMarks *marks;
    guint timer; /* runs while the present view is not stored */
};

G_DEFINE_FINAL_TYPE(TlViewSaver, tl_view_saver, G_TYPE_OBJECT)

static TlLastView present_view(TlViewSaver *self)
{
    gint64 start = tl_document_get_trace(self->document)->start;
    TlFocus focus = tl_selection_get_focus(self->selection);
    return (TlLastView){
        .visible = tl_range_moved(tl_viewport_get_range(self->viewport), -start),
        .selection = tl_range_moved(tl_selection_get_range(self->selection), -start),
        .cursor = focus.time == TL_UNKNOWN ? TL_UNKNOWN : focus.time - start,
        .thread = focus.thread,
        .filter = (char *)tl_search_get_text(self->search),
    };
}

TlNotes *tl_view_saver_copy_notes(TlViewSaver *self)
{
    TlNotes *notes = tl_notes_copy(tl_marks_get_notes(self->marks));
    TlLastView view = present_view(self);
    tl_notes_put_view(notes, &view);
    return notes;
}

static void show_view(TlViewSaver *self, const TlLastView *view, gboolean imported)
{
    const TlTrace *trace = tl_document_get_trace(self->document);
    /* A user who has already moved, while the trace was loading, stays where they are. */
    if (tl_range_length(view->visible) == 0 ||
        (!imported && tl_viewport_can_travel(self->viewport, -1)))
        return;
    TlFocus focus = TL_NO_FOCUS;
    if (view->cursor >= 0 && view->cursor <= trace->end - trace->start)
        focus.time = trace->start + view->cursor;
    if (view->thread < trace->threads->len)
        focus.thread = view->thread;
    tl_selection_set_focus(self->selection, focus);
    tl_viewport_show(self->viewport, tl_range_moved(view->visible, trace->start));
    tl_selection_set_range(self->selection, tl_range_moved(view->selection, trace->start));
    if (view->filter)
        tl_search_set_text(self->search, view->filter);
}

static void store_if_changed(TlViewSaver *self)
{
    if (!self->timer)
        return;
    g_clear_handle_id(&self->timer, g_source_remove);
    TlLastView view = present_view(self);
    tl_marks_store_view(self->marks, &view);
}

static gboolean on_timer(gpointer self)
{
    store_if_changed(self);
    return G_SOURCE_REMOVE;
}

static void store_soon(TlViewSaver *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    if (tl_marks_is_loaded(self->marks))
        self->timer = g_timeout_add_seconds(DELAY_SECONDS, on_timer, self);
}

void tl_view_saver_stop(TlViewSaver *self)
{
    gpointer sources[] = {self->viewport, self->selection, self->search, self->marks};
    for (guint i = 0; i < G_N_ELEMENTS(sources); i++)
        g_signal_handlers_disconnect_by_data(sources[i], self);
}

static void dispose(GObject *object)
{
    TlViewSaver *self = TL_VIEW_SAVER(object);
    store_if_changed(self);
    g_clear_object(&self->marks);
    g_clear_object(&self->search);
    g_clear_object(&self->selection);
    g_clear_object(&self->viewport);
    g_clear_object(&self->document);
    G_OBJECT_CLASS(tl_view_saver_parent_class)->dispose(object);
}

static void tl_view_saver_class_init(TlViewSaverClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->dispose = dispose;
}

static void tl_view_saver_init(TlViewSaver *self)
{
}

TlViewSaver *tl_view_saver_new(TlDocument *document, TlViewport *viewport, TlSelection *selection,
                               TlSearch *search, TlMarks *marks)
{
    TlViewSaver *self = g_object_new(TL_TYPE_VIEW_SAVER, NULL);
    self->document = g_object_ref(document);
    self->viewport = g_object_ref(viewport);
    self->selection = g_object_ref(selection);
    self->search = g_object_ref(search);
    self->marks = g_object_ref(marks);
    g_signal_connect_object(viewport, "moved", G_CALLBACK(store_soon), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(selection, "notify::range", G_CALLBACK(store_soon), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(selection, "notify::focus", G_CALLBACK(store_soon), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(search, "notify::hits", G_CALLBACK(store_soon), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(document, "unloading", G_CALLBACK(store_if_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(marks, "view-found", G_CALLBACK(show_view), self, G_CONNECT_SWAPPED);
    return self;
}
