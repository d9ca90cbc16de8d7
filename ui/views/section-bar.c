#include "views/section-bar.h"

#include "spans/bindings.h"
#include "sync/section-pairs.h"
#include "views/widgets.h"

struct _TlSectionBar {
    TlView parent_instance;
    GtkWidget *begin, *end, *function, *function_box, *span, *span_box, *suggestions;
    gboolean surveyed; /* the present trace has been searched for suggestions */
    TlJob job;
};

static guint done_signal;

G_DEFINE_FINAL_TYPE(TlSectionBar, tl_section_bar, TL_TYPE_VIEW)

static const char *text_of(GtkWidget *entry)
{
    return gtk_editable_get_text(GTK_EDITABLE(entry));
}

static void on_activate(TlSectionBar *self, GtkWidget *entry)
{
    const TlSession *session = tl_view_get_session(self);
    TlCriticalSection *section = session->section;
    if (!tl_document_can_analyse(session->document))
        return;
    /* The entry that Enter was pressed in says which way is meant. */
    if (entry == self->function && *text_of(entry))
        tl_critical_section_set(section, NULL, NULL, text_of(entry));
    else if (entry == self->span && *text_of(entry))
        tl_critical_section_set_span(section, text_of(entry));
    else
        tl_critical_section_set(section, text_of(self->begin), text_of(self->end), NULL);
    gboolean has_begin = tl_critical_section_get_text(section, TL_SECTION_BEGIN) != NULL;
    gboolean has_end = tl_critical_section_get_text(section, TL_SECTION_END) != NULL;
    if (tl_critical_section_get_error(section))
        gtk_widget_grab_focus(tl_critical_section_is_wrong(section, TL_SECTION_BEGIN) ? self->begin
                                                                                      : self->end);
    else if (has_begin != has_end)
        gtk_widget_grab_focus(has_begin ? self->end : self->begin);
    else
        g_signal_emit(self, done_signal, 0);
}

static void show_part(TlCriticalSection *section, TlSectionPart part, GtkWidget *entry)
{
    g_autofree char *text =
        g_utf8_make_valid(tl_critical_section_get_text(section, part) ?: "", -1);
    if (!g_str_equal(text, text_of(entry)))
        gtk_editable_set_text(GTK_EDITABLE(entry), text);
    if (tl_critical_section_is_wrong(section, part))
        gtk_widget_add_css_class(entry, "error");
    else
        gtk_widget_remove_css_class(entry, "error");
}

static void show_section(TlSectionBar *self)
{
    TlCriticalSection *section = tl_view_get_session(self)->section;
    const TlTrace *trace = tl_view_get_trace(self);
    show_part(section, TL_SECTION_BEGIN, self->begin);
    show_part(section, TL_SECTION_END, self->end);
    show_part(section, TL_SECTION_FUNCTION, self->function);
    show_part(section, TL_SECTION_SPAN, self->span);
    gtk_widget_set_visible(self->span_box, trace && tl_trace_may_have_spans(trace));
    gtk_widget_set_visible(self->function_box,
                           tl_critical_section_get_text(section, TL_SECTION_FUNCTION) ||
                               (trace && trace->roles & TL_EXACT_CALL_ROLES));
}

typedef struct {
    TlTrace *trace;
    TlSectionPairs *pairs; /* NULL after an error */
} Survey;

static void find_pairs(gpointer data, GCancellable *cancellable)
{
    Survey *survey = data;
    survey->pairs = tl_section_pairs_get(survey->trace, cancellable, NULL);
}

static void offer_pairs(gpointer owner, gpointer data)
{
    TlSectionBar *self = owner;
    const Survey *survey = data;
    g_autoptr(GMenu) menu = g_menu_new();
    guint count = survey->pairs ? survey->pairs->begins->len : 0;
    for (guint i = 0; i < count; i++) {
        const char *begin = survey->pairs->begins->pdata[i], *end = survey->pairs->ends->pdata[i];
        g_autoptr(GString) label = g_string_new(NULL);
        g_string_printf(label, "%s … %s", begin, strchr(end, '"'));
        /* In a menu, an underscore alone marks a mnemonic. */
        g_string_replace(label, "_", "__", 0);
        g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
        g_menu_item_set_action_and_target(item, "section.use", "(ss)", begin, end);
        g_menu_append_item(menu, item);
    }
    g_object_set(self->suggestions, "menu-model", menu, "visible", count > 0, NULL);
}

static void clear_survey(gpointer data)
{
    Survey *survey = data;
    tl_analysis_unref(survey->pairs);
    tl_trace_unref(survey->trace);
}

static void survey_once_shown(TlSectionBar *self)
{
    static const TlJobClass class = {
        .work = find_pairs, .done = offer_pairs, .clear = clear_survey};
    if (self->surveyed || !tl_document_can_analyse(tl_view_get_session(self)->document) ||
        !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    self->surveyed = TRUE;
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){.trace = tl_trace_ref(tl_view_get_trace(self))};
    tl_job_start(&self->job, &class, self, survey);
}

static void on_trace_changed(TlSectionBar *self)
{
    tl_job_cancel(&self->job);
    self->surveyed = FALSE;
    gtk_widget_set_visible(self->suggestions, FALSE);
    survey_once_shown(self);
}

static void use_pair(GtkWidget *widget, const char *action, GVariant *pair)
{
    const char *begin = NULL, *end = NULL;
    g_variant_get(pair, "(&s&s)", &begin, &end);
    tl_critical_section_set(tl_view_get_session(widget)->section, begin, end, NULL);
    g_signal_emit(widget, done_signal, 0);
}

static void constructed(GObject *object)
{
    TlSectionBar *self = TL_SECTION_BAR(object);
    TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_section_bar_parent_class)->constructed(object);
    tl_view_when_shown(self, G_CALLBACK(survey_once_shown));
    tl_view_follow(self, session->section, "changed", G_CALLBACK(show_section));
    tl_view_follow(self, session->document, "replaced", G_CALLBACK(on_trace_changed));
    tl_view_follow(self, session->analyses, "retry", G_CALLBACK(on_trace_changed));
    show_section(self);
}

static void dispose(GObject *object)
{
    tl_job_cancel(&TL_SECTION_BAR(object)->job);
    G_OBJECT_CLASS(tl_section_bar_parent_class)->dispose(object);
}

static void tl_section_bar_class_init(TlSectionBarClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->dispose = dispose;
    done_signal = tl_signal_new(class, "done", G_TYPE_NONE);
    gtk_widget_class_install_action(widget_class, "section.use", "(ss)", use_pair);

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("section-bar"));
    gtk_widget_class_bind_template_child(widget_class, TlSectionBar, begin);
    gtk_widget_class_bind_template_child(widget_class, TlSectionBar, end);
    gtk_widget_class_bind_template_child(widget_class, TlSectionBar, function);
    gtk_widget_class_bind_template_child(widget_class, TlSectionBar, function_box);
    gtk_widget_class_bind_template_child(widget_class, TlSectionBar, span);
    gtk_widget_class_bind_template_child(widget_class, TlSectionBar, span_box);
    gtk_widget_class_bind_template_child(widget_class, TlSectionBar, suggestions);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
}

static void tl_section_bar_init(TlSectionBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tl_section_bar_new(TlSession *session)
{
    return g_object_new(TL_TYPE_SECTION_BAR, "session", session, NULL);
}
