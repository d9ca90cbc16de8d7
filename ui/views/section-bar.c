#include "views/section-bar.h"

#include "session/overlays.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { BEGIN, END, FUNCTION, N_ENTRIES };

typedef struct {
    TlSession *session;
    GtkWidget *entries[N_ENTRIES], *function_box, *next;
} Bar;

static const char *text_of(const Bar *bar, guint entry)
{
    return gtk_editable_get_text(GTK_EDITABLE(bar->entries[entry]));
}

static void on_activate(Bar *bar, GtkWidget *entry)
{
    TlSession *session = bar->session;
    if (!tl_session_is_complete(session))
        return;
    /* The entry that Enter was pressed in says which of the two ways is meant. */
    if (entry == bar->entries[FUNCTION] && *text_of(bar, FUNCTION))
        tl_session_set_section(session, NULL, NULL, text_of(bar, FUNCTION));
    else
        tl_session_set_section(session, text_of(bar, BEGIN), text_of(bar, END), NULL);
    if (session->section.error)
        gtk_widget_grab_focus(
            bar->entries[session->load.options.begin && !session->section.begin ? BEGIN : END]);
    else if (!session->section.begin != !session->section.end)
        gtk_widget_grab_focus(bar->entries[session->section.begin ? END : BEGIN]);
    else
        gtk_widget_grab_focus(bar->next);
}

static void show_section(gpointer data, TlChanges changes)
{
    Bar *bar = data;
    const TlSession *session = bar->session;
    const TlOptions *options = &session->load.options;
    const char *const texts[] = {options->begin, options->end, options->function};
    const gboolean wrong[N_ENTRIES] = {options->begin && !session->section.begin,
                                       options->end && !session->section.end};
    for (guint i = 0; i < N_ENTRIES; i++) {
        g_autofree char *text = g_utf8_make_valid(texts[i] ? texts[i] : "", -1);
        if (!g_str_equal(text, text_of(bar, i)))
            gtk_editable_set_text(GTK_EDITABLE(bar->entries[i]), text);
        (wrong[i] ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(bar->entries[i],
                                                                            "error");
    }
    gtk_widget_set_visible(bar->function_box,
                           options->function || session->trace->roles & TL_FUNCTION_ROLES);
}

static GtkWidget *field_new(Bar *bar, guint index, const char *id, const char *title,
                            const char *hint)
{
    GtkWidget *entry = bar->entries[index] =
        g_object_new(GTK_TYPE_ENTRY, "name", id, "placeholder-text", hint, "hexpand", TRUE,
                     "width-chars", 8, NULL);
    tl_widget_set_name(entry, title);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(on_activate), bar);
    return tl_box_new(GTK_ORIENTATION_HORIZONTAL, 6, NULL, gtk_label_new(title), entry, NULL);
}

GtkWidget *tl_section_bar_new(TlSession *session, GtkWidget *next)
{
    Bar *bar = tl_session_new_part(session, sizeof *bar, NULL);
    *bar = (Bar){session, .next = next};
    bar->function_box =
        field_new(bar, FUNCTION, "section-function", _("or Function"), _("Its name"));
    tl_session_watch(session, TL_CHANGED_SECTION, show_section, bar);
    return tl_box_new(
        GTK_ORIENTATION_HORIZONTAL, 8, "tab-bar",
        field_new(bar, BEGIN, "section-begin", _("Begin"), _("The event that enters the section")),
        field_new(bar, END, "section-end", _("End"), _("The event that leaves it")),
        bar->function_box, NULL);
}
