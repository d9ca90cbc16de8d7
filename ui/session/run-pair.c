#include "session/run-pair.h"

#include "notes/placement.h"

#include <glib/gi18n.h>

struct _TlRunPair {
    GObject parent_instance;
    TlSession *sessions[TL_SIDES];
    TlAlignment alignment;
    gint64 origins[TL_SIDES]; /* the two instants that are level */
    gboolean is_moving;
};

G_DEFINE_FINAL_TYPE(TlRunPair, tl_run_pair, G_TYPE_OBJECT)

enum { PROP_ALIGNMENT = 1 };
static guint changed_signal;

TlSession *tl_run_pair_get_session(TlRunPair *self, guint side)
{
    return self->sessions[side];
}

gboolean tl_run_pair_is_loaded(TlRunPair *self)
{
    return tl_document_is_complete(self->sessions[TL_BEFORE]->document) &&
           tl_document_is_complete(self->sessions[TL_AFTER]->document);
}

static TlRange seen_from_other_side(const TlRunPair *self, guint side, TlRange range)
{
    return tl_range_moved(range, self->origins[!side] - self->origins[side]);
}

static void follow(TlRunPair *self, guint leader)
{
    if (self->is_moving || self->alignment == TL_ALIGN_NOT || !tl_run_pair_is_loaded(self))
        return;
    self->is_moving = TRUE;
    tl_viewport_slide(self->sessions[!leader]->viewport,
                      seen_from_other_side(
                          self, leader, tl_viewport_get_range(self->sessions[leader]->viewport)));
    self->is_moving = FALSE;
}

static void on_moved(TlRunPair *self, const TlViewport *viewport)
{
    follow(self, viewport == self->sessions[TL_AFTER]->viewport);
}

static const TlMark *find_mark(const TlRunPair *self, guint side)
{
    const GArray *own = tl_marks_get_notes(self->sessions[side]->marks)->marks;
    TL_FOREACH (TlMark, later, tl_marks_get_notes(self->sessions[TL_AFTER]->marks)->marks)
        TL_FOREACH (TlMark, earlier, tl_marks_get_notes(self->sessions[TL_BEFORE]->marks)->marks)
            if (later->note && *later->note && g_strcmp0(later->note, earlier->note) == 0)
                return side == TL_AFTER ? later : earlier;
    return own->len ? TL_AT(own, TlMark, 0) : NULL;
}

/* TL_UNKNOWN if the side has nothing to align by. */
static gint64 find_origin(const TlRunPair *self, guint side)
{
    const TlSession *session = self->sessions[side];
    const TlTrace *trace = tl_session_get_trace(session);
    if (self->alignment == TL_ALIGN_MARK) {
        const TlMark *mark = find_mark(self, side);
        return mark ? trace->start + mark->when.begin : TL_UNKNOWN;
    }
    if (self->alignment == TL_ALIGN_SELECTION) {
        TlRange range = tl_selection_get_range(session->selection);
        return tl_range_length(range) > 0 ? range.begin : TL_UNKNOWN;
    }
    if (self->alignment != TL_ALIGN_PROCESS)
        return trace->start;
    guint32 thread = tl_selection_get_focus(session->selection).thread;
    gint64 birth = tl_trace_process(trace, tl_trace_thread(trace, thread)->process)->birth;
    return thread >= TL_FIRST_TASK ? MAX(birth, trace->start) : TL_UNKNOWN;
}

/* Each view may go wherever the other trace has something, so that both keep one scale. */
static void set_origins(TlRunPair *self, const gint64 origins[TL_SIDES])
{
    memcpy(self->origins, origins, sizeof self->origins);
    self->is_moving = TRUE;
    for (guint side = 0; side < TL_SIDES; side++) {
        TlRange other = tl_trace_everything(tl_session_get_trace(self->sessions[!side]));
        tl_viewport_set_extra_room(self->sessions[side]->viewport,
                                   self->alignment == TL_ALIGN_NOT
                                       ? (TlRange){0}
                                       : seen_from_other_side(self, !side, other));
    }
    self->is_moving = FALSE;
}

static gboolean align(TlRunPair *self)
{
    gint64 origins[] = {find_origin(self, TL_BEFORE), find_origin(self, TL_AFTER)};
    if (origins[TL_BEFORE] == TL_UNKNOWN || origins[TL_AFTER] == TL_UNKNOWN)
        return FALSE;
    set_origins(self, origins);
    follow(self, TL_AFTER);
    return TRUE;
}

static void set_alignment(TlRunPair *self, TlAlignment alignment)
{
    static const char *const needs[TL_ALIGN_NOT] = {
        [TL_ALIGN_PROCESS] = N_("Select a process in each timeline, or a row of the table."),
        [TL_ALIGN_MARK] = N_("Press M to put a mark in each timeline."),
        [TL_ALIGN_SELECTION] = N_("Drag over a range in each timeline."),
    };
    self->alignment = alignment;
    if (tl_run_pair_is_loaded(self) && !align(self))
        tl_document_tell(self->sessions[TL_AFTER]->document, "%s", _(needs[alignment]));
}

void tl_run_pair_go_to(TlRunPair *self, const guint32 threads[TL_SIDES],
                       const TlRange when[TL_SIDES])
{
    TlRange shown = {.begin = TL_MAX_TIME, .end = -TL_MAX_TIME}; /* in the later run's time */
    for (guint side = 0; side < TL_SIDES; side++)
        tl_selection_set_focus(self->sessions[side]->selection,
                               tl_focus_on_thread(threads[side], TL_UNKNOWN));
    if (self->alignment == TL_ALIGN_PROCESS)
        align(self);
    for (guint side = 0; side < TL_SIDES; side++) {
        if (when[side].begin == TL_UNKNOWN)
            continue;
        gint64 margin = MAX(tl_range_length(when[side]) / 10, TL_MIN_VISIBLE_NS);
        TlRange own = {when[side].begin - margin, when[side].end + margin};
        if (self->alignment == TL_ALIGN_NOT)
            tl_viewport_show(self->sessions[side]->viewport, own);
        own = side == TL_AFTER ? own : seen_from_other_side(self, side, own);
        shown = (TlRange){MIN(shown.begin, own.begin), MAX(shown.end, own.end)};
    }
    if (self->alignment != TL_ALIGN_NOT && shown.begin < shown.end)
        tl_viewport_show(self->sessions[TL_AFTER]->viewport, shown);
}

static void on_trace_changed(TlRunPair *self)
{
    if (tl_run_pair_is_loaded(self)) {
        set_origins(self, (gint64[]){tl_session_get_trace(self->sessions[TL_BEFORE])->start,
                                     tl_session_get_trace(self->sessions[TL_AFTER])->start});
        tl_viewport_show_all(self->sessions[TL_AFTER]->viewport);
        align(self);
    }
    g_signal_emit(self, changed_signal, 0);
}

static void on_marks_changed(TlRunPair *self)
{
    if (self->alignment == TL_ALIGN_MARK && tl_run_pair_is_loaded(self))
        align(self);
}

static void on_range_changed(TlRunPair *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_uint(value, TL_RUN_PAIR(object)->alignment);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    set_alignment(TL_RUN_PAIR(object), g_value_get_uint(value));
}

static void finalize(GObject *object)
{
    for (guint side = 0; side < TL_SIDES; side++)
        g_object_unref(TL_RUN_PAIR(object)->sessions[side]);
    G_OBJECT_CLASS(tl_run_pair_parent_class)->finalize(object);
}

static void tl_run_pair_class_init(TlRunPairClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->finalize = finalize;
    g_object_class_install_property(object_class, PROP_ALIGNMENT,
                                    g_param_spec_uint("alignment", NULL, NULL, 0, TL_ALIGN_NOT, 0,
                                                      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
    changed_signal = g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void tl_run_pair_init(TlRunPair *self)
{
}

static void watch(TlRunPair *self, gpointer source, const char *signal, GCallback callback)
{
    g_signal_connect_object(source, signal, callback, self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

TlRunPair *tl_run_pair_new(TlSession *before, TlSession *after)
{
    TlRunPair *self = g_object_new(TL_TYPE_RUN_PAIR, NULL);
    self->sessions[TL_BEFORE] = g_object_ref(before);
    self->sessions[TL_AFTER] = g_object_ref(after);
    for (guint side = 0; side < TL_SIDES; side++) {
        const TlSession *session = self->sessions[side];
        watch(self, session->document, "notify::trace", G_CALLBACK(on_trace_changed));
        watch(self, session->viewport, "moved", G_CALLBACK(on_moved));
        watch(self, session->marks, "notify::notes", G_CALLBACK(on_marks_changed));
        watch(self, session->selection, "notify::range", G_CALLBACK(on_range_changed));
        watch(self, session->analyses, "retry", G_CALLBACK(on_range_changed));
    }
    return self;
}
