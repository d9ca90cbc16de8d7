#include "views/finding-list.h"

#include "findings/diagnosis.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

/* The analyses behind the findings read the whole trace several times. Past this, that takes more
 * time and memory than the user may want to give unasked. */
enum { MOST_EVENTS_UNASKED = 20000000 };

struct _TlFindingList {
    TlView parent_instance;
    GtkListBox *list;
    GtkWidget *status, *look_button;
    TlDiagnosis *diagnosis; /* or NULL */
    TlJob job;
};

enum { PROP_COUNT = 1, N_PROPERTIES };
static GParamSpec *properties[N_PROPERTIES];
static guint evidence_wanted_signal;

G_DEFINE_FINAL_TYPE(TlFindingList, tl_finding_list, TL_TYPE_VIEW)

guint tl_finding_list_get_count(TlFindingList *self)
{
    return self->diagnosis ? self->diagnosis->findings->len : 0;
}

static void say(TlFindingList *self, const char *text, gboolean offers_to_look)
{
    gtk_label_set_text(GTK_LABEL(self->status), text ?: "");
    gtk_widget_set_visible(self->status, text != NULL);
    gtk_widget_set_visible(self->look_button, offers_to_look);
}

static void empty(TlFindingList *self)
{
    tl_job_cancel(&self->job);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    g_clear_pointer(&self->diagnosis, tl_diagnosis_free);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_COUNT]);
}

static GtkWidget *row_new(const TlRankedFinding *finding)
{
    static const char *const icons[] = {[TL_SEVERITY_INFO] = "dialog-information-symbolic",
                                        [TL_SEVERITY_WARNING] = "dialog-warning-symbolic",
                                        [TL_SEVERITY_ERROR] = "dialog-error-symbolic"};
    GtkWidget *icon = gtk_image_new_from_icon_name(icons[finding->severity]);
    gtk_widget_add_css_class(icon, tl_severity_name(finding->severity));
    g_autoptr(GString) message = g_string_new(NULL);
    tl_append_cell(message, TL_COLUMN_TEXT, (TlCell){.text = finding->message});
    GtkWidget *box = tl_box_new(GTK_ORIENTATION_VERTICAL, 2, NULL,
                                tl_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL, icon,
                                           tl_label_new(_(finding->title), "heading"), NULL),
                                tl_paragraph_new(message->str, NULL), NULL);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    g_autofree char *reading = g_strdup_printf(_("%s: %s"), _(finding->title), message->str);
    tl_widget_set_name(row, reading);
    return row;
}

typedef struct {
    TlTrace *trace;
    TlQuery query;
    TlDiagnosis *diagnosis;
    GError *error;
} Examination;

static void examine(gpointer data, GCancellable *cancellable)
{
    Examination *examination = data;
    examination->diagnosis =
        tl_diagnose(examination->trace, &examination->query, cancellable, &examination->error);
}

static void show_diagnosis(gpointer owner, gpointer data)
{
    TlFindingList *self = owner;
    Examination *examination = data;
    self->diagnosis = g_steal_pointer(&examination->diagnosis);
    if (!self->diagnosis) {
        say(self,
            g_error_matches(examination->error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
                ? _("The search for findings was cancelled.")
                : examination->error->message,
            TRUE);
        tl_document_check_store(tl_view_get_session(self)->document);
        return;
    }
    TL_FOREACH (TlRankedFinding, finding, self->diagnosis->findings)
        gtk_list_box_append(self->list, row_new(finding));
    say(self,
        self->diagnosis->note ? self->diagnosis->note
        : self->diagnosis->findings->len
            ? _("Click a finding to see its evidence.")
            : _("Nothing stands out in the events that were recorded."),
        FALSE);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_COUNT]);
}

static void clear_examination(gpointer data)
{
    Examination *examination = data;
    g_clear_pointer(&examination->diagnosis, tl_diagnosis_free);
    g_clear_error(&examination->error);
    tl_query_clear(&examination->query);
    tl_trace_unref(examination->trace);
}

static void start_looking(TlFindingList *self)
{
    static const TlJobClass class = {
        .work = examine, .done = show_diagnosis, .clear = clear_examination};
    empty(self);
    say(self, _("Looking…"), FALSE);
    Examination *examination = g_new(Examination, 1);
    *examination = (Examination){.trace = tl_trace_ref(tl_view_get_trace(self)),
                                 .query = tl_document_query(tl_view_get_session(self)->document)};
    tl_job_start(&self->job, &class, self, examination);
}

static void refresh(TlFindingList *self)
{
    empty(self);
    if (!tl_document_is_complete(tl_view_get_session(self)->document))
        say(self, _("Findings appear when the whole trace has loaded."), FALSE);
    else if (tl_view_get_trace(self)->n_events > MOST_EVENTS_UNASKED)
        say(self, _("In a trace this large, looking can take longer than loading."), TRUE);
    else
        start_looking(self);
}

static void on_retry(TlFindingList *self)
{
    if (!self->diagnosis && !tl_job_is_running(&self->job))
        refresh(self);
}

/* Findings refer to the trace that goes. */
static void on_replaced(TlFindingList *self)
{
    if (!tl_document_is_complete(tl_view_get_session(self)->document))
        refresh(self);
}

static void on_row_activated(TlFindingList *self, GtkListBoxRow *row)
{
    const TlRankedFinding *finding =
        TL_AT(self->diagnosis->findings, TlRankedFinding, gtk_list_box_row_get_index(row));
    g_signal_emit(self, evidence_wanted_signal, 0, &finding->evidence);
}

/* On the press: GTK 4.8's list now and then misses the release of a quick click. */
static void on_press(TlFindingList *self, int n_press, double x, double y)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_y(self->list, (int)y);
    if (!row || n_press > 1)
        return;
    gtk_list_box_select_row(self->list, row);
    on_row_activated(self, row);
}

static gboolean grab_focus(GtkWidget *widget)
{
    TlFindingList *self = TL_FINDING_LIST(widget);
    GtkListBoxRow *row =
        gtk_list_box_get_selected_row(self->list) ?: gtk_list_box_get_row_at_index(self->list, 0);
    GtkWidget *target = row ? GTK_WIDGET(row) : self->look_button;
    /* A hidden widget would take the keyboard, and swallow every key. */
    return gtk_widget_get_visible(target) && gtk_widget_grab_focus(target);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_uint(value, tl_finding_list_get_count(TL_FINDING_LIST(object)));
}

static void constructed(GObject *object)
{
    TlFindingList *self = TL_FINDING_LIST(object);
    const TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_finding_list_parent_class)->constructed(object);
    tl_view_follow(self, session->document, "replaced", G_CALLBACK(on_replaced));
    tl_view_follow(self, session->document, "scope-changed", G_CALLBACK(refresh));
    tl_view_follow(self, session->analyses, "retry", G_CALLBACK(on_retry));
    refresh(self);
}

static void dispose(GObject *object)
{
    TlFindingList *self = TL_FINDING_LIST(object);
    tl_job_cancel(&self->job);
    g_clear_pointer(&self->diagnosis, tl_diagnosis_free);
    G_OBJECT_CLASS(tl_finding_list_parent_class)->dispose(object);
}

static void tl_finding_list_class_init(TlFindingListClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->dispose = dispose;
    object_class->get_property = get_property;
    widget_class->grab_focus = grab_focus;

    properties[PROP_COUNT] =
        g_param_spec_uint("count", NULL, NULL, 0, G_MAXUINT, 0, TL_PARAM_READ_ONLY);
    g_object_class_install_properties(object_class, N_PROPERTIES, properties);
    evidence_wanted_signal = tl_signal_new(class, "evidence-wanted", G_TYPE_POINTER);

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("finding-list"));
    gtk_widget_class_bind_template_child(widget_class, TlFindingList, list);
    gtk_widget_class_bind_template_child(widget_class, TlFindingList, status);
    gtk_widget_class_bind_template_child(widget_class, TlFindingList, look_button);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, start_looking);
    gtk_widget_class_bind_template_callback(widget_class, on_press);
}

static void tl_finding_list_init(TlFindingList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tl_label_wrap_anywhere(self->status);
}

TlFindingList *tl_finding_list_new(TlSession *session)
{
    return g_object_new(TL_TYPE_FINDING_LIST, "session", session, NULL);
}
