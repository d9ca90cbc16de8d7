#include "views/sample-bar.h"

#include "paint/sample-marks.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

struct _TlSampleBar {
    TlView parent_instance;
    GtkLabel *subject, *status;
    TlQuery query;
    const char *event;
    TlCode code;
    GArray *samples; /* NULL until they are found */
    TlJob job;
};

static guint step_signal;

G_DEFINE_FINAL_TYPE(TlSampleBar, tl_sample_bar, TL_TYPE_VIEW)

typedef struct {
    TlTrace *trace;
    TlQuery query;
    const char *event;
    TlCode code;
    gboolean then_steps;
    GArray *samples;
} Search;

/* The index of the selected sample, or -1. */
static gint64 find_selected(TlSampleBar *self)
{
    TlFocus focus = tl_selection_get_focus(tl_view_get_session(self)->selection);
    for (guint i = tl_samples_count_before(self->samples, focus.time);
         i < self->samples->len && TL_AT(self->samples, TlSample, i)->time == focus.time; i++)
        if (TL_AT(self->samples, TlSample, i)->position == focus.event)
            return i;
    return -1;
}

static void show_status(TlSampleBar *self)
{
    if (!self->samples)
        return;
    gint64 selected = find_selected(self);
    g_autofree char *count = tl_count_text(self->samples->len);
    g_autofree char *rank = tl_count_text((guint64)selected + 1);
    g_autofree char *text =
        selected < 0
            ? g_strdup_printf(ngettext("%s sample", "%s samples", self->samples->len), count)
            : g_strdup_printf(_("Sample %s of %s"), rank, count);
    gtk_label_set_text(self->status, text);
}

gboolean tl_sample_bar_step(TlSampleBar *self, int direction)
{
    if (!self->samples || self->samples->len == 0)
        return FALSE;
    gint64 count = self->samples->len, index = find_selected(self);
    gint64 origin = tl_selection_get_origin(tl_view_get_session(self)->selection, direction);
    if (index < 0)
        index = (gint64)tl_samples_count_before(self->samples, origin) - (direction > 0);
    const TlSample *sample = TL_AT(self->samples, TlSample, (index + direction + count) % count);
    gboolean has_thread = sample->thread >= TL_FIRST_TASK;
    TlFocus focus = {.time = sample->time,
                     .thread = has_thread ? sample->thread : TL_NOBODY,
                     .lane = has_thread ? -1 : (gint32)sample->lane,
                     .event = sample->position};
    g_signal_emit(self, step_signal, 0, &focus);
    return TRUE;
}

static void find_samples(gpointer data, GCancellable *cancellable)
{
    Search *search = data;
    search->samples =
        tl_samples_in(search->trace, &search->query, search->event, &search->code, cancellable);
}

static void show_samples(gpointer owner, gpointer data)
{
    TlSampleBar *self = owner;
    Search *search = data;
    self->samples = g_steal_pointer(&search->samples);
    TlOverlay *marks = tl_sample_overlay_new(self->samples);
    tl_overlay_builder_show(tl_view_get_session(self)->overlays, marks);
    tl_overlay_unref(marks);
    show_status(self);
    if (search->then_steps)
        tl_sample_bar_step(self, 1);
}

static void clear_search(gpointer data)
{
    Search *search = data;
    g_clear_pointer(&search->samples, g_array_unref);
    tl_query_clear(&search->query);
    tl_trace_unref(search->trace);
}

static void start_search(TlSampleBar *self, gboolean then_steps)
{
    static const TlJobClass class = {
        .work = find_samples, .done = show_samples, .clear = clear_search};
    g_clear_pointer(&self->samples, g_array_unref);
    gtk_label_set_text(self->status, _("Working…"));
    Search *search = g_new(Search, 1);
    *search = (Search){.trace = tl_trace_ref(tl_view_get_trace(self)),
                       .query = tl_query_copy(&self->query),
                       .event = self->event,
                       .code = self->code,
                       .then_steps = then_steps};
    tl_job_start(&self->job, &class, self, search);
}

static void unmark(TlSampleBar *self)
{
    tl_job_cancel(&self->job);
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    g_clear_pointer(&self->samples, g_array_unref);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
    tl_overlay_builder_hide(tl_view_get_session(self)->overlays, &tl_sample_overlay_class);
}

void tl_sample_bar_set_scope(TlSampleBar *self, const TlQuery *query, const char *event)
{
    tl_query_clear(&self->query);
    self->query = event ? tl_query_copy(query) : (TlQuery){0};
    self->event = event;
    if (!event)
        unmark(self);
    else if (gtk_widget_get_visible(GTK_WIDGET(self)))
        start_search(self, FALSE);
}

static gboolean is_same_code(const TlCode *a, const TlCode *b)
{
    return a->function == b->function && a->object == b->object && a->file == b->file &&
           a->line == b->line && a->within == b->within && a->process == b->process &&
           a->by_line == b->by_line;
}

void tl_sample_bar_mark(TlSampleBar *self, TlCode code)
{
    if (!self->event || (is_same_code(&code, &self->code) && tl_sample_bar_step(self, 1)))
        return;
    self->code = code;
    g_autofree char *name = code.line ? g_path_get_basename(code.file) : NULL;
    g_autofree char *subject =
        name ? g_strdup_printf("%s:%d", name, code.line) : g_strdup(code.function);
    gtk_label_set_text(self->subject, subject);
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    start_search(self, TRUE);
}

static void go_back(TlSampleBar *self)
{
    tl_sample_bar_step(self, -1);
}

static void go_on(TlSampleBar *self)
{
    tl_sample_bar_step(self, 1);
}

static void forget_trace(TlSampleBar *self)
{
    tl_sample_bar_set_scope(self, NULL, NULL);
}

static void constructed(GObject *object)
{
    TlSession *session = tl_view_get_session(object);
    G_OBJECT_CLASS(tl_sample_bar_parent_class)->constructed(object);
    tl_view_follow(object, session->selection, "notify::focus", G_CALLBACK(show_status));
    tl_view_follow(object, session->document, "unloading", G_CALLBACK(forget_trace));
}

static void dispose(GObject *object)
{
    forget_trace(TL_SAMPLE_BAR(object));
    G_OBJECT_CLASS(tl_sample_bar_parent_class)->dispose(object);
}

static void tl_sample_bar_class_init(TlSampleBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->constructed = constructed;
    G_OBJECT_CLASS(class)->dispose = dispose;
    step_signal = tl_signal_new(class, "step", G_TYPE_POINTER);

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("sample-bar"));
    gtk_widget_class_bind_template_child(widget_class, TlSampleBar, subject);
    gtk_widget_class_bind_template_child(widget_class, TlSampleBar, status);
    gtk_widget_class_bind_template_callback(widget_class, go_back);
    gtk_widget_class_bind_template_callback(widget_class, go_on);
    gtk_widget_class_bind_template_callback(widget_class, unmark);
}

static void tl_sample_bar_init(TlSampleBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TlSampleBar *tl_sample_bar_new(TlSession *session)
{
    return g_object_new(TL_TYPE_SAMPLE_BAR, "session", session, NULL);
}
