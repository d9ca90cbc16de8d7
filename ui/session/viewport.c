#include "session/viewport.h"

enum { MAX_HISTORY = 200, SLIDE_PAUSE_US = 600000, LIVE_SECONDS = 10 };

struct _TlViewport {
    GObject parent_instance;
    TlDocument *document;
    TlRange range;
    TlRange whole; /* of the last snapshot */
    TlRange extra_room;
    GArray *back, *forward; /* TlRange */
    gint64 last_slide;
    double pointer;
};

G_DEFINE_FINAL_TYPE(TlViewport, tl_viewport, G_TYPE_OBJECT)

enum { PROP_RANGE = 1, PROP_CAN_GO_BACK, PROP_CAN_GO_FORWARD, N_PROPS };
static GParamSpec *properties[N_PROPS];

enum { MOVED, N_SIGNALS };
static guint signals[N_SIGNALS];

TlRange tl_viewport_get_range(TlViewport *self)
{
    return self->range;
}

double tl_viewport_get_pointer(TlViewport *self)
{
    return self->pointer;
}

void tl_viewport_set_pointer(TlViewport *self, double pointer)
{
    self->pointer = pointer;
}

static void set_range(TlViewport *self, TlRange range)
{
    self->range = range;
    for (guint id = PROP_RANGE; id < N_PROPS; id++)
        g_object_notify_by_pspec(G_OBJECT(self), properties[id]);
}

static TlRange fit_into(TlRange whole, TlRange range)
{
    gint64 length = MAX(MIN(tl_range_length(range), tl_range_length(whole)), TL_MIN_VISIBLE_NS);
    gint64 begin = MAX(MIN(range.begin, whole.end - length), whole.begin);
    return (TlRange){.begin = begin, .end = begin + length};
}

static TlRange bounds_of(const TlViewport *self)
{
    if (tl_range_length(self->extra_room) == 0)
        return self->whole;
    return (TlRange){MIN(self->whole.begin, self->extra_room.begin),
                     MAX(self->whole.end, self->extra_room.end)};
}

static void move_to(TlViewport *self, TlRange range, gboolean new_step)
{
    range = fit_into(bounds_of(self), range);
    if (range.begin == self->range.begin && range.end == self->range.end)
        return;
    if (new_step) {
        if (self->back->len == MAX_HISTORY)
            g_array_remove_index(self->back, 0);
        g_array_append_val(self->back, self->range);
        g_array_set_size(self->forward, 0);
    }
    set_range(self, range);
    g_signal_emit(self, signals[MOVED], 0);
}

void tl_viewport_show(TlViewport *self, TlRange range)
{
    self->last_slide = 0;
    move_to(self, range, TRUE);
}

void tl_viewport_show_all(TlViewport *self)
{
    tl_viewport_show(self, bounds_of(self));
}

void tl_viewport_set_extra_room(TlViewport *self, TlRange room)
{
    self->extra_room = room;
    move_to(self, self->range, FALSE);
}

void tl_viewport_slide(TlViewport *self, TlRange range)
{
    gint64 now = g_get_monotonic_time();
    move_to(self, range, now - self->last_slide > SLIDE_PAUSE_US);
    self->last_slide = now;
}

gboolean tl_viewport_can_travel(TlViewport *self, int direction)
{
    return (direction < 0 ? self->back : self->forward)->len > 0;
}

void tl_viewport_travel(TlViewport *self, int direction)
{
    GArray *from = direction < 0 ? self->back : self->forward;
    GArray *to = direction < 0 ? self->forward : self->back;
    if (from->len == 0)
        return;
    g_array_append_val(to, self->range);
    TlRange range = *TL_AT(from, TlRange, from->len - 1);
    g_array_set_size(from, from->len - 1);
    self->last_slide = 0;
    set_range(self, range);
    g_signal_emit(self, signals[MOVED], 0);
}

/* A view of the whole trace grows with it. One that reaches the end of a live session stays there.
 */
static void follow_trace(TlViewport *self)
{
    const TlTrace *trace = tl_document_get_trace(self->document);
    gboolean showed_all = tl_range_length(self->range) >= tl_range_length(self->whole);
    gboolean showed_end = self->range.end >= self->whole.end;
    self->whole = trace ? tl_trace_everything(trace) : (TlRange){0};
    if (!trace) {
        self->extra_room = (TlRange){0};
        g_array_set_size(self->back, 0);
        g_array_set_size(self->forward, 0);
        set_range(self, self->whole);
    } else if (trace->is_live && showed_end && (!showed_all || self->back->len == 0)) {
        gint64 length = showed_all ? LIVE_SECONDS * TL_SECOND : tl_range_length(self->range);
        set_range(self,
                  fit_into(self->whole, (TlRange){self->whole.end - length, self->whole.end}));
    } else if (showed_all) {
        set_range(self, fit_into(self->whole, self->whole));
    }
}

static void on_loaded(TlViewport *self, gboolean directed)
{
    const TlOptions *options = tl_document_get_options(self->document);
    if (directed && (options->from || options->to))
        tl_viewport_show(self, tl_document_get_scope(self->document)->range);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
    TlViewport *self = TL_VIEWPORT(object);
    switch (id) {
    case PROP_RANGE:
        g_value_set_boxed(value, &self->range);
        break;
    case PROP_CAN_GO_BACK:
        g_value_set_boolean(value, tl_viewport_can_travel(self, -1));
        break;
    case PROP_CAN_GO_FORWARD:
        g_value_set_boolean(value, tl_viewport_can_travel(self, 1));
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
    }
}

static void finalize(GObject *object)
{
    TlViewport *self = TL_VIEWPORT(object);
    g_array_unref(self->back);
    g_array_unref(self->forward);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tl_viewport_parent_class)->finalize(object);
}

static void tl_viewport_class_init(TlViewportClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->finalize = finalize;
    object_class->get_property = get_property;
    properties[PROP_RANGE] =
        g_param_spec_boxed("range", NULL, NULL, TL_TYPE_RANGE, TL_PARAM_READ_ONLY);
    properties[PROP_CAN_GO_BACK] =
        g_param_spec_boolean("can-go-back", NULL, NULL, FALSE, TL_PARAM_READ_ONLY);
    properties[PROP_CAN_GO_FORWARD] =
        g_param_spec_boolean("can-go-forward", NULL, NULL, FALSE, TL_PARAM_READ_ONLY);
    g_object_class_install_properties(object_class, N_PROPS, properties);
    signals[MOVED] = g_signal_new("moved", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void tl_viewport_init(TlViewport *self)
{
    self->back = TL_ARRAY_NEW(TlRange);
    self->forward = TL_ARRAY_NEW(TlRange);
    self->pointer = -1;
}

TlViewport *tl_viewport_new(TlDocument *document)
{
    TlViewport *self = g_object_new(TL_TYPE_VIEWPORT, NULL);
    self->document = g_object_ref(document);
    tl_document_add_follower(document, self, G_CALLBACK(follow_trace));
    g_signal_connect_object(document, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
    follow_trace(self);
    return self;
}
