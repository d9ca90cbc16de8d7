#include "record-dialog.h"

#include "record-form.h"
#include "record/recorder.h"

#include <glib/gi18n.h>

enum { POLL_MS = 100, STARTING = -1 };

typedef struct {
    TlRecordChoice choice;
    GCancellable *stop;
    gint stage; /* atomic: STARTING, or a TlRecordStage */
    GString *warnings;
    GError *error;
} Recording;

G_DECLARE_FINAL_TYPE(TlRecordDialog, tl_record_dialog, TL, RECORD_DIALOG, AdwWindow)

struct _TlRecordDialog {
    AdwWindow parent_instance;
    TlTraceView *view; /* of the window that this is destroyed with */
    TlRecordForm *form;
    GtkWidget *record, *stop, *spinner;
    GtkLabel *status;
    TlJob job;
    Recording *recording; /* while the job runs */
    guint timer;
};

G_DEFINE_FINAL_TYPE(TlRecordDialog, tl_record_dialog, ADW_TYPE_WINDOW)

static void say(const TlRecordDialog *self, const char *text, gboolean is_error)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gtk_label_set_text(self->status, valid);
    gtk_widget_set_css_classes(GTK_WIDGET(self->status),
                               (const char *[]){is_error ? "error" : NULL, NULL});
}

static void set_busy(TlRecordDialog *self, Recording *recording)
{
    self->recording = recording;
    g_clear_handle_id(&self->timer, g_source_remove);
    gtk_widget_set_visible(self->record, !recording);
    gtk_widget_set_visible(self->stop, recording != NULL);
    /* An entry must lose the focus before it becomes insensitive. */
    gtk_widget_grab_focus(recording ? self->stop : self->record);
    gtk_widget_set_sensitive(GTK_WIDGET(self->form), !recording);
    g_object_set(self->spinner, "visible", recording != NULL, "spinning", recording != NULL, NULL);
}

static void note_stage(TlRecordStage stage, gpointer recording)
{
    g_atomic_int_set(&((Recording *)recording)->stage, stage);
}

static void note_warning(const char *message, gpointer recording)
{
    g_string_append_printf(((Recording *)recording)->warnings, "%s ", message);
}

static void record(gpointer data, GCancellable *cancellable)
{
    Recording *recording = data;
    TlRecordObserver observer = {
        .stop = recording->stop, .on_stage = note_stage, .on_warning = note_warning, .data = data};
    g_autoptr(TlTrace) cached = tl_record(&recording->choice.settings, &recording->choice.target,
                                          &observer, &recording->error);
}

static void open_result(gpointer owner, gpointer data)
{
    TlRecordDialog *self = owner;
    const Recording *recording = data;
    set_busy(self, NULL);
    if (recording->error) {
        say(self, recording->error->message, TRUE);
        return;
    }
    TlDocument *document = tl_trace_view_get_session(self->view)->document;
    tl_document_open(document, (const char *[]){recording->choice.settings.folder, NULL}, NULL);
    if (recording->warnings->len)
        tl_document_warn(document, "%s", recording->warnings->str);
    gtk_window_close(GTK_WINDOW(self));
}

static void clear_recording(gpointer data)
{
    Recording *recording = data;
    tl_record_choice_clear(&recording->choice);
    g_object_unref(recording->stop);
    g_string_free(recording->warnings, TRUE);
    g_clear_error(&recording->error);
}

static gboolean show_stage(gpointer data)
{
    const TlRecordDialog *self = data;
    int stage = g_atomic_int_get(&self->recording->stage);
    say(self,
        stage == STARTING            ? _("Starting the tracer…")
        : stage == TL_RECORD_RUNNING ? _("Recording…")
                                     : _("Saving the trace and its symbols…"),
        FALSE);
    return G_SOURCE_CONTINUE;
}

static gboolean read_form(const TlRecordDialog *self, TlRecordChoice *choice)
{
    g_autoptr(GError) error = NULL;
    if (!tl_record_form_read(self->form, choice, &error))
        say(self, error->message, TRUE);
    return !error;
}

static void start(TlRecordDialog *self)
{
    static const TlJobClass class = {
        .work = record, .done = open_result, .clear = clear_recording, .queue = TL_QUEUE_WAITING};
    g_auto(TlRecordChoice) choice = {0};
    if (self->recording || !read_form(self, &choice))
        return;
    Recording *recording = g_new(Recording, 1);
    *recording = (Recording){.choice = choice,
                             .stop = g_cancellable_new(),
                             .stage = STARTING,
                             .warnings = g_string_new(NULL)};
    choice = (TlRecordChoice){0};
    set_busy(self, recording);
    show_stage(self);
    self->timer = g_timeout_add(POLL_MS, show_stage, self);
    tl_job_start(&self->job, &class, self, recording);
}

static void stop_recording(const TlRecordDialog *self)
{
    if (self->recording)
        g_cancellable_cancel(self->recording->stop);
}

static void copy_commands(TlRecordDialog *self)
{
    g_auto(TlRecordChoice) choice = {0};
    if (!read_form(self, &choice))
        return;
    g_autofree char *script = tl_plan_script(&choice.settings, &choice.target);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), script);
    say(self, _("Copied. Run them as root on a machine that has no Threadline."), FALSE);
}

/* The recording ends with the dialog, and stays in its folder. */
static void unmap(GtkWidget *widget)
{
    TlRecordDialog *self = TL_RECORD_DIALOG(widget);
    stop_recording(self);
    tl_job_cancel(&self->job);
    self->recording = NULL;
    g_clear_handle_id(&self->timer, g_source_remove);
    GTK_WIDGET_CLASS(tl_record_dialog_parent_class)->unmap(widget);
}

static void tl_record_dialog_class_init(TlRecordDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->unmap = unmap;
    g_type_ensure(TL_TYPE_RECORD_FORM);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/app/record-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, form);
    gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, record);
    gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, stop);
    gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, spinner);
    gtk_widget_class_bind_template_child(widget_class, TlRecordDialog, status);
    gtk_widget_class_bind_template_callback(widget_class, start);
    gtk_widget_class_bind_template_callback(widget_class, stop_recording);
    gtk_widget_class_bind_template_callback(widget_class, copy_commands);
}

static void tl_record_dialog_init(TlRecordDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void tl_ask_to_record(TlTraceView *view, int unused)
{
    TlRecordDialog *self = g_object_new(tl_record_dialog_get_type(), "transient-for",
                                        gtk_widget_get_root(GTK_WIDGET(view)), NULL);
    self->view = view;
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->form));
}
