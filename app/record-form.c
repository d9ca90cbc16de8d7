#include "record-form.h"

#include "base/error.h"
#include "base/io.h"
#include "record/machine.h"

#include <glib/gi18n.h>

enum { PROGRAM, PROCESS, SYSTEM };

struct _TlRecordForm {
    AdwBin parent_instance;
    GtkDropDown *subject, *process, *tracer;
    GtkEditable *command, *folder;
    GtkWidget *topics;
    GtkSpinButton *buffer;
};

G_DEFINE_FINAL_TYPE(TlRecordForm, tl_record_form, ADW_TYPE_BIN)

void tl_record_choice_clear(TlRecordChoice *choice)
{
    g_free((char *)choice->settings.folder);
    g_strfreev((char **)choice->target.program);
}

static gboolean read_target(const TlRecordForm *self, TlRecordTarget *target, GError **error)
{
    GtkStringObject *process = gtk_drop_down_get_selected_item(self->process);
    const char *command = gtk_editable_get_text(self->command);
    switch (gtk_drop_down_get_selected(self->subject)) {
    case PROGRAM:
        /* This only splits at spaces outside quotes. No shell runs, and nothing is expanded. */
        return command[strspn(command, " ")]
                   ? g_shell_parse_argv(command, NULL, (char ***)&target->program, error)
                   : tl_fail(error, TL_ERROR_USAGE, _("Name the program to run."));
    case PROCESS:
        target->pid =
            process ? (GPid)g_ascii_strtoll(strrchr(gtk_string_object_get_string(process), '(') + 1,
                                            NULL, 10)
                    : 0;
        return process || tl_fail(error, TL_ERROR_USAGE, _("Choose a process."));
    default:
        return TRUE;
    }
}

gboolean tl_record_form_read(TlRecordForm *self, TlRecordChoice *choice, GError **error)
{
    TlRecordSettings *settings = &choice->settings;
    const char *folder = gtk_editable_get_text(self->folder);
    *settings = (TlRecordSettings){.folder = g_canonicalize_filename(folder, g_get_home_dir()),
                                   .buffer_mb = gtk_spin_button_get_value_as_int(self->buffer)};
    /* The check boxes are in the order of the topics' bits. */
    guint bit = 1;
    for (GtkWidget *box = gtk_widget_get_first_child(self->topics); box;
         box = gtk_widget_get_next_sibling(box), bit <<= 1)
        settings->topics |= gtk_check_button_get_active(GTK_CHECK_BUTTON(box)) ? bit : 0;
    if (!settings->topics)
        return tl_fail(error, TL_ERROR_USAGE, _("Choose something to find out."));
    guint tracer = gtk_drop_down_get_selected(self->tracer);
    if (tracer > 0)
        settings->tracer = tracer - 1;
    else
        tl_choose_tracer(settings);
    const char *obstacle = tl_plan_obstacle(settings);
    return obstacle ? tl_fail(error, TL_ERROR_USAGE, "%s", obstacle)
                    : read_target(self, &choice->target, error);
}

/* The newest first. Kernel threads have no command line, and are left out. */
static void list_processes(const TlRecordForm *self)
{
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    g_autoptr(GPtrArray) folders = tl_list_folder("/proc", NULL);
    for (guint i = folders ? folders->len : 0; i-- > 0;) {
        const char *folder = folders->pdata[i], *pid = strrchr(folder, '/') + 1;
        g_autofree char *path = g_build_filename(folder, "cmdline", NULL);
        char program[256] = "";
        if (!g_ascii_isdigit(*pid) || tl_read_path_at(path, program, sizeof program - 1, 0) <= 0)
            continue;
        g_autofree char *name = g_filename_display_basename(program);
        gtk_string_list_take(names, g_strdup_printf("%s (%s)", name, pid));
    }
    gtk_drop_down_set_model(self->process, G_LIST_MODEL(names));
}

static void on_subject_changed(const TlRecordForm *self)
{
    guint subject = gtk_drop_down_get_selected(self->subject);
    gtk_widget_set_visible(GTK_WIDGET(self->command), subject == PROGRAM);
    gtk_widget_set_visible(GTK_WIDGET(self->process), subject == PROCESS);
    if (subject == PROCESS)
        list_processes(self);
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(TL_RECORD_FORM(widget)->command));
}

static void tl_record_form_class_init(TlRecordFormClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/threadline/Threadline/app/record-form.ui");
    gtk_widget_class_bind_template_child(widget_class, TlRecordForm, subject);
    gtk_widget_class_bind_template_child(widget_class, TlRecordForm, command);
    gtk_widget_class_bind_template_child(widget_class, TlRecordForm, process);
    gtk_widget_class_bind_template_child(widget_class, TlRecordForm, topics);
    gtk_widget_class_bind_template_child(widget_class, TlRecordForm, tracer);
    gtk_widget_class_bind_template_child(widget_class, TlRecordForm, buffer);
    gtk_widget_class_bind_template_child(widget_class, TlRecordForm, folder);
    gtk_widget_class_bind_template_callback(widget_class, on_subject_changed);
}

static void tl_record_form_init(TlRecordForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *name = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    g_autofree char *folder = g_build_filename(g_get_home_dir(), "traces", name, NULL);
    g_autofree char *shown = g_filename_display_name(folder);
    gtk_editable_set_text(self->folder, shown);
    gtk_spin_button_set_range(self->buffer, 1, TL_MAX_BUFFER_MB);
    gtk_spin_button_set_increments(self->buffer, 1, TL_DEFAULT_BUFFER_MB);
    gtk_spin_button_set_value(self->buffer, TL_DEFAULT_BUFFER_MB);
}
