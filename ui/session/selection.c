#include "session/selection.h"

#include "paint/scene.h"

#define NO_MOMENT ((TlRange){.begin = TL_UNKNOWN, .end = TL_UNKNOWN})

struct _TlSelection {
    GObject parent_instance;
    TlDocument *document;
    TlViewport *viewport;
    TlRange range, moment;
    TlFocus focus;
    gint64 anchor;
    GArray *involved;
};

static TlFocus *copy_focus(const TlFocus *focus)
{
    return g_memdup2(focus, sizeof *focus);
}

G_DEFINE_BOXED_TYPE(TlFocus, tl_focus, copy_focus, g_free)
G_DEFINE_FINAL_TYPE(TlSelection, tl_selection, G_TYPE_OBJECT)

enum { PROP_RANGE = 1, PROP_FOCUS, PROP_MOMENT, PROP_INVOLVED, N_PROPS };
static GParamSpec *properties[N_PROPS];

TlRange tl_selection_get_range(TlSelection *self)
{
    return self->range;
}

void tl_selection_set_range(TlSelection *self, TlRange range)
{
    if (tl_range_length(range) > 0)
        range = tl_range_clip(range, tl_trace_everything(tl_document_get_trace(self->document)));
    if (tl_range_length(range) == 0)
        range = (TlRange){0};
    if (range.begin == self->range.begin && range.end == self->range.end)
        return;
    self->range = range;
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_RANGE]);
}

TlQuery tl_selection_query(TlSelection *self)
{
    TlQuery query = tl_document_query(self->document);
    if (tl_range_length(self->range) > 0)
        query.range = self->range;
    return query;
}

TlFocus tl_selection_get_focus(TlSelection *self)
{
    return self->focus;
}

void tl_selection_set_focus(TlSelection *self, TlFocus focus)
{
    self->focus = focus;
    TlRange visible = tl_viewport_get_range(self->viewport);
    if (focus.time != TL_UNKNOWN && !tl_range_contains(visible, focus.time)) {
        gint64 length = tl_range_length(visible), begin = focus.time - length / 2;
        tl_viewport_slide(self->viewport, (TlRange){.begin = begin, .end = begin + length});
    }
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_FOCUS]);
}

gint64 tl_selection_get_origin(TlSelection *self, int direction)
{
    if (self->focus.time != TL_UNKNOWN)
        return self->focus.time;
    TlRange visible = tl_viewport_get_range(self->viewport);
    return direction > 0 ? visible.begin : visible.end;
}

gint64 tl_selection_get_anchor(TlSelection *self)
{
    return self->anchor;
}

void tl_selection_set_anchor(TlSelection *self, gint64 time)
{
    self->anchor = time;
}

TlRange tl_selection_get_moment(TlSelection *self)
{
    return self->moment;
}

void tl_selection_set_moment(TlSelection *self, TlRange moment)
{
    self->moment = moment;
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_MOMENT]);
}

GArray *tl_selection_get_involved(TlSelection *self)
{
    return self->involved;
}

void tl_selection_set_involved(TlSelection *self, const guint32 *threads, guint n_threads)
{
    g_autoptr(GArray) earlier = self->involved;
    self->involved = TL_ARRAY_NEW(guint32);
    for (guint i = 0; i < n_threads && self->involved->len < TL_MAX_INVOLVED; i++)
        if (threads[i] >= TL_FIRST_TASK)
            g_array_append_val(self->involved, threads[i]);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_INVOLVED]);
}

void tl_selection_clear_finding(TlSelection *self)
{
    tl_selection_set_involved(self, NULL, 0);
    tl_selection_set_moment(self, NO_MOMENT);
}

static void follow_trace(TlSelection *self)
{
    if (tl_document_get_trace(self->document))
        return;
    self->anchor = TL_UNKNOWN;
    tl_selection_set_range(self, (TlRange){0});
    tl_selection_set_focus(self, TL_NO_FOCUS);
    tl_selection_clear_finding(self);
}

static void focus_first_in_scope(TlSelection *self)
{
    const TlTrace *trace = tl_document_get_trace(self->document);
    g_autofree guint8 *chosen = tl_query_threads(tl_document_get_scope(self->document), trace);
    for (guint32 thread = TL_FIRST_TASK; thread < trace->threads->len; thread++)
        if (chosen[thread]) {
            tl_selection_set_focus(self, tl_focus_on_thread(thread, TL_UNKNOWN));
            return;
        }
}

static void on_loaded(TlSelection *self, gboolean directed)
{
    const TlOptions *options = tl_document_get_options(self->document);
    if (directed && (options->from || options->to))
        tl_selection_set_range(self, tl_document_get_scope(self->document)->range);
    if (directed && (options->pids || options->tids))
        focus_first_in_scope(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    TlSelection *self = TL_SELECTION(object);
    switch (id) {
    case PROP_RANGE:
        g_value_set_boxed(value, &self->range);
        break;
    case PROP_FOCUS:
        g_value_set_boxed(value, &self->focus);
        break;
    case PROP_MOMENT:
        g_value_set_boxed(value, &self->moment);
        break;
    case PROP_INVOLVED:
        g_value_set_boxed(value, self->involved);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    }
}

static void finalize(GObject *object)
{
    TlSelection *self = TL_SELECTION(object);
    g_array_unref(self->involved);
    g_object_unref(self->viewport);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tl_selection_parent_class)->finalize(object);
}

static void tl_selection_class_init(TlSelectionClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->finalize = finalize;
    object_class->get_property = get_property;
    properties[PROP_RANGE] =
        g_param_spec_boxed("range", NULL, NULL, TL_TYPE_RANGE, TL_PARAM_READ_ONLY);
    properties[PROP_FOCUS] =
        g_param_spec_boxed("focus", NULL, NULL, TL_TYPE_FOCUS, TL_PARAM_READ_ONLY);
    properties[PROP_MOMENT] =
        g_param_spec_boxed("moment", NULL, NULL, TL_TYPE_RANGE, TL_PARAM_READ_ONLY);
    properties[PROP_INVOLVED] =
        g_param_spec_boxed("involved", NULL, NULL, G_TYPE_ARRAY, TL_PARAM_READ_ONLY);
    g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void tl_selection_init(TlSelection *self)
{
    self->focus = TL_NO_FOCUS;
    self->moment = NO_MOMENT;
    self->anchor = TL_UNKNOWN;
    self->involved = TL_ARRAY_NEW(guint32);
}

TlSelection *tl_selection_new(TlDocument *document, TlViewport *viewport)
{
    TlSelection *self = g_object_new(TL_TYPE_SELECTION, NULL);
    self->document = g_object_ref(document);
    self->viewport = g_object_ref(viewport);
    tl_document_add_follower(document, self, G_CALLBACK(follow_trace));
    g_signal_connect_object(document, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
    return self;
}
