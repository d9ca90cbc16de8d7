#include "session/session.h"

G_DEFINE_FINAL_TYPE(TlSession, tl_session, G_TYPE_OBJECT)

static void finalize(GObject *object)
{
    TlSession *self = TL_SESSION(object);
    g_object_unref(self->gatherer);
    g_object_unref(self->overlays);
    g_object_unref(self->section);
    g_object_unref(self->rows);
    g_object_unref(self->view_saver);
    g_object_unref(self->marks);
    g_object_unref(self->seeker);
    g_object_unref(self->search);
    g_object_unref(self->selection);
    g_object_unref(self->viewport);
    g_object_unref(self->look);
    g_object_unref(self->analyses);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tl_session_parent_class)->finalize(object);
}

static void tl_session_class_init(TlSessionClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->finalize = finalize;
}

static void tl_session_init(TlSession *self)
{
    TlDocument *document = self->document = tl_document_new();
    self->analyses = tl_analysis_monitor_new(document);
    self->viewport = tl_viewport_new(document);
    self->selection = tl_selection_new(document, self->viewport);
    self->search = tl_search_new(document);
    self->seeker = tl_seeker_new(document, self->selection, self->search);
    self->marks = tl_marks_new(document);
    self->view_saver =
        tl_view_saver_new(document, self->viewport, self->selection, self->search, self->marks);
    self->rows = tl_row_settings_new(document);
    self->section = tl_critical_section_new(document);
    self->overlays =
        tl_overlay_builder_new(document, self->analyses, self->marks, self->rows, self->section);
    self->gatherer = tl_gatherer_new(document, self->analyses);
}

TlSession *tl_session_new(TlLook *look)
{
    TlSession *self = g_object_new(TL_TYPE_SESSION, NULL);
    self->look = g_object_ref(look);
    return self;
}
