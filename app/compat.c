#include "compat.h"

#include <glib/gi18n.h>

void tl_choose_renderer(void)
{
    /* The timeline is already pixels when GTK gets it. OpenGL would only copy them, and its drivers
     * cost more time and memory than a large trace does. */
    if (g_getenv("GSK_RENDERER"))
        return;
    g_setenv("GSK_RENDERER", "cairo", TRUE);
    if (gtk_get_minor_version() < 16)
        g_setenv("GDK_DEBUG", "gl-disable", FALSE);
    else
        g_setenv("GDK_DISABLE", "gl,vulkan", FALSE);
}

/* GTK 4.8 leaves the focus in a menu that closes on a submenu's page, and keys then stop working.
 */
static gboolean reclaim_focus(gpointer window)
{
    GtkWidget *focus = gtk_root_get_focus(window);
    if (focus && !gtk_widget_get_mapped(focus) && gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER))
        gtk_root_set_focus(window, NULL);
    return G_SOURCE_REMOVE;
}

static gboolean close_if_menu(GSignalInvocationHint *hint, guint n_values, const GValue *values,
                              gpointer unused)
{
    gpointer widget = g_value_get_object(&values[0]);
    if (!GTK_IS_POPOVER(widget))
        return TRUE;
    gtk_widget_hide(widget);
    GtkRoot *window = gtk_widget_get_root(widget);
    if (window)
        g_idle_add_full(G_PRIORITY_DEFAULT, reclaim_focus, g_object_ref(window), g_object_unref);
    return TRUE;
}

void tl_close_menus_with_their_widgets(void)
{
    /* In GTK 4.8 an open menu keeps its grab when its widget is removed, as the inspector's labels
     * are at each update. No key or click would then reach any window. */
    g_type_class_ref(GTK_TYPE_WIDGET);
    g_signal_add_emission_hook(g_signal_lookup("unmap", GTK_TYPE_WIDGET), 0, close_if_menu, NULL,
                               NULL);
}

static void on_response(GtkFileChooser *chooser, int response, TlFileQuestion *question)
{
    g_autoptr(GListModel) files =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; files && i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        if (g_file_peek_path(file))
            g_ptr_array_add(paths, g_file_get_path(file));
    }
    gboolean option =
        question->option && g_strcmp0(gtk_file_chooser_get_choice(chooser, "option"), "true") == 0;
    if (paths->len > 0)
        question->chosen(question->owner, (const char *const *)paths->pdata, option,
                         question->data);
}

void tl_ask_for_files(GtkWindow *parent, TlFileQuestion question)
{
    gboolean saving = question.what == TL_CHOOSE_NEW_FILE;
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
        question.title, parent,
        saving                               ? GTK_FILE_CHOOSER_ACTION_SAVE
        : question.what == TL_CHOOSE_FOLDERS ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                             : GTK_FILE_CHOOSER_ACTION_OPEN,
        saving ? _("_Save") : _("_Open"), _("_Cancel"));
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
    if (saving)
        gtk_file_chooser_set_current_name(chooser, question.name);
    else
        gtk_file_chooser_set_select_multiple(chooser, question.what != TL_CHOOSE_FILE);
    if (question.pattern) {
        g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
        gtk_file_filter_set_name(filter, question.pattern);
        gtk_file_filter_add_pattern(filter, question.pattern);
        gtk_file_chooser_add_filter(chooser, filter);
    }
    if (question.option)
        gtk_file_chooser_add_choice(chooser, "option", question.option, NULL, NULL);
    TlFileQuestion *copy = g_memdup2(&question, sizeof question);
    g_object_set_data_full(G_OBJECT(dialog), "question", copy, g_free);
    g_signal_connect(dialog, "response", G_CALLBACK(on_response), copy);
    /* GTK does not keep a native dialog alive. The parent does, until its next one. */
    g_object_set_data_full(G_OBJECT(parent), "file-dialog", dialog, g_object_unref);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

static void activate_default_if_focused(GtkWidget *menu)
{
    if (gtk_root_get_focus(gtk_widget_get_root(menu)))
        g_signal_chain_from_overridden_handler(menu);
}

void tl_guard_menus(void)
{
    static gpointer menu_class;
    if (menu_class)
        return;
    menu_class = g_type_class_ref(GTK_TYPE_POPOVER_MENU);
    g_signal_override_class_handler("activate-default", GTK_TYPE_POPOVER_MENU,
                                    G_CALLBACK(activate_default_if_focused));
}
