#include "chore.h"

#include "toasts.h"

#include <glib/gi18n.h>

enum { PATIENCE_MS = 500 };

typedef struct {
    TlJob job;
    const TlChoreClass *class;
    gpointer data;
    TlWindow *window;
    GtkWindow *alive; /* a weak pointer to the window's widget */
    char *activity;
    GtkWidget *toast; /* a weak pointer; NULL until the work has taken long */
    guint timer;
    char *outcome;
    GError *error;
} Chore;

static void work(gpointer data, GCancellable *cancellable)
{
    Chore *chore = data;
    chore->outcome = chore->class->work(chore->data, cancellable, &chore->error);
}

static void report(gpointer owner, gpointer data)
{
    Chore *chore = data;
    if (chore->alive && chore->outcome)
        tl_document_tell(chore->window->session->document, "%s", chore->outcome);
    else if (chore->alive && chore->error)
        tl_document_warn(chore->window->session->document, "%s", chore->error->message);
    else if (chore->error)
        g_printerr("threadline: %s\n", chore->error->message);
}

static void clear_chore(gpointer data)
{
    Chore *chore = data;
    if (chore->alive && chore->toast)
        tl_toast_remove(chore->toast);
    g_clear_weak_pointer(&chore->toast);
    g_clear_handle_id(&chore->timer, g_source_remove);
    g_clear_weak_pointer(&chore->alive);
    if (chore->class->free)
        chore->class->free(chore->data);
    g_free(chore->activity);
    g_free(chore->outcome);
    g_clear_error(&chore->error);
    g_application_release(g_application_get_default());
}

static gboolean show_activity(gpointer data)
{
    Chore *chore = data;
    chore->timer = 0;
    if (!chore->alive)
        return G_SOURCE_REMOVE;
    GtkWidget *cancel = gtk_button_new_with_label(_("Cancel"));
    g_signal_connect_swapped(cancel, "clicked", G_CALLBACK(tl_job_cancel), &chore->job);
    g_set_weak_pointer(&chore->toast,
                       tl_toasts_add(chore->window->toasts, chore->activity, cancel));
    return G_SOURCE_REMOVE;
}

void tl_chore_start(TlWindow *window, const TlChoreClass *class, const char *activity,
                    gpointer data)
{
    static const TlJobClass job_class = {work, report, clear_chore};
    Chore *chore = g_new(Chore, 1);
    *chore = (Chore){
        .class = class,
        .data = data,
        .window = window,
        .activity = g_strdup(activity),
        .timer = g_timeout_add(PATIENCE_MS, show_activity, chore),
    };
    g_set_weak_pointer(&chore->alive, window->widget);
    g_application_hold(g_application_get_default());
    tl_job_start(&chore->job, &job_class, NULL, chore);
}
