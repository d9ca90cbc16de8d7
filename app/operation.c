#include "operation.h"

#include "toasts.h"

#include <glib/gi18n.h>

enum { TOAST_DELAY_MS = 500 };

typedef struct {
    TlJob job;
    const TlOperationClass *class;
    gpointer data;
    TlSession *session;
    GtkWidget *toasts; /* a weak pointer */
    char *activity;
    GtkWidget *toast; /* a weak pointer; NULL until the work has taken long */
    guint timer;
    char *outcome;
    GError *error;
} Operation;

static void work(gpointer data, GCancellable *cancellable)
{
    Operation *operation = data;
    operation->outcome = operation->class->work(operation->data, cancellable, &operation->error);
}

static void report(gpointer owner, gpointer data)
{
    Operation *operation = data;
    if (operation->toasts && operation->outcome)
        tl_document_tell(operation->session->document, "%s", operation->outcome);
    else if (operation->toasts && operation->error)
        tl_document_warn(operation->session->document, "%s", operation->error->message);
    else if (operation->error)
        g_printerr("threadline: %s\n", operation->error->message);
}

static void clear_operation(gpointer data)
{
    Operation *operation = data;
    if (operation->toast)
        tl_toast_remove(operation->toast);
    g_clear_weak_pointer(&operation->toast);
    g_clear_handle_id(&operation->timer, g_source_remove);
    g_clear_weak_pointer(&operation->toasts);
    if (operation->class->free)
        operation->class->free(operation->data);
    g_free(operation->activity);
    g_free(operation->outcome);
    g_clear_error(&operation->error);
    tl_analysis_monitor_release(operation->session->analyses);
    g_object_unref(operation->session);
    g_application_release(g_application_get_default());
}

static gboolean show_activity(gpointer data)
{
    Operation *operation = data;
    operation->timer = 0;
    if (!operation->toasts)
        return G_SOURCE_REMOVE;
    GtkWidget *cancel = gtk_button_new_with_label(_("Cancel"));
    g_signal_connect_swapped(cancel, "clicked", G_CALLBACK(tl_job_cancel), &operation->job);
    g_set_weak_pointer(&operation->toast,
                       tl_toasts_add(TL_TOASTS(operation->toasts), operation->activity, cancel));
    return G_SOURCE_REMOVE;
}

void tl_operation_start(TlTraceView *view, const TlOperationClass *class, const char *activity,
                        gpointer data)
{
    static const TlJobClass job_class = {.work = work, .done = report, .clear = clear_operation};
    Operation *operation = g_new(Operation, 1);
    *operation = (Operation){
        .class = class,
        .data = data,
        .session = g_object_ref(tl_trace_view_get_session(view)),
        .activity = g_strdup(activity),
        .timer = g_timeout_add(TOAST_DELAY_MS, show_activity, operation),
    };
    g_set_weak_pointer(&operation->toasts,
                       gtk_widget_get_ancestor(GTK_WIDGET(view), TL_TYPE_TOASTS));
    tl_analysis_monitor_hold(operation->session->analyses);
    g_application_hold(g_application_get_default());
    tl_job_start(&operation->job, &job_class, NULL, operation);
}
