#include "views/section-bar.h"

#include "sync/section-pairs.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { BEGIN, END, FUNCTION, N_ENTRIES };

typedef struct {
    TlSession *session;
    GtkWidget *widget, *entries[N_ENTRIES], *function_box, *suggestions, *next;
    gboolean surveyed;
    TlJob job;
} Bar;

typedef struct {
    TlTrace *trace;
    TlSectionPairs *pairs; /* NULL after an error */
} Survey;

static const char *text_of(const Bar *bar, guint entry)
{
    return gtk_editable_get_text(GTK_EDITABLE(bar->entries[entry]));
}

static void on_activate(Bar *bar, GtkWidget *entry)
{
    TlSession *session = bar->session;
    if (!tl_document_is_complete(session->document))
        return;
    /* The entry that Enter was pressed in says which of the two ways is meant. */
    if (entry == bar->entries[FUNCTION] && *text_of(bar, FUNCTION))
        tl_critical_section_set(session->section, NULL, NULL, text_of(bar, FUNCTION));
    else
        tl_critical_section_set(session->section, text_of(bar, BEGIN), text_of(bar, END), NULL);
    TlCriticalSection *section = session->section;
    gboolean has_begin = tl_critical_section_get_text(section, TL_SECTION_BEGIN) != NULL;
    gboolean has_end = tl_critical_section_get_text(section, TL_SECTION_END) != NULL;
    if (tl_critical_section_get_error(section))
        gtk_widget_grab_focus(
            bar->entries[tl_critical_section_is_wrong(section, TL_SECTION_BEGIN) ? BEGIN : END]);
    else if (has_begin != has_end)
        gtk_widget_grab_focus(bar->entries[has_begin ? END : BEGIN]);
    else
        gtk_widget_grab_focus(bar->next);
}

static void show_section(Bar *bar)
{
    const TlSession *session = bar->session;
    for (guint i = 0; i < N_ENTRIES; i++) {
        g_autofree char *text =
            g_utf8_make_valid(tl_critical_section_get_text(session->section, i) ?: "", -1);
        if (!g_str_equal(text, text_of(bar, i)))
            gtk_editable_set_text(GTK_EDITABLE(bar->entries[i]), text);
        (tl_critical_section_is_wrong(session->section, i)
             ? gtk_widget_add_css_class
             : gtk_widget_remove_css_class)(bar->entries[i], "error");
    }
    gtk_widget_set_visible(bar->function_box,
                           tl_critical_section_get_text(session->section, TL_SECTION_FUNCTION) ||
                               tl_session_get_trace(session)->roles & TL_FUNCTION_ROLES);
}

static void find_pairs(gpointer data, GCancellable *cancellable)
{
    Survey *survey = data;
    survey->pairs = tl_section_pairs_get(survey->trace, cancellable, NULL);
}

static void offer_pairs(gpointer owner, gpointer data)
{
    const Bar *bar = owner;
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
    g_object_set(bar->suggestions, "menu-model", menu, "visible", count > 0, NULL);
}

static void clear_survey(gpointer data)
{
    Survey *survey = data;
    tl_analysis_unref(survey->pairs);
    tl_trace_unref(survey->trace);
}

static void survey_once_shown(Bar *bar)
{
    static const TlJobClass class = {find_pairs, offer_pairs, clear_survey};
    if (bar->surveyed || !tl_document_is_complete(bar->session->document) ||
        !gtk_widget_get_mapped(bar->widget))
        return;
    bar->surveyed = TRUE;
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){tl_trace_ref(tl_session_get_trace(bar->session))};
    tl_job_start(&bar->job, &class, bar, survey);
}

static void on_trace_changed(Bar *bar)
{
    tl_job_cancel(&bar->job);
    bar->surveyed = FALSE;
    gtk_widget_hide(bar->suggestions);
    survey_once_shown(bar);
}

static void use_pair(GSimpleAction *action, GVariant *pair, gpointer data)
{
    const Bar *bar = data;
    const char *begin = NULL, *end = NULL;
    g_variant_get(pair, "(&s&s)", &begin, &end);
    tl_critical_section_set(bar->session->section, begin, end, NULL);
    gtk_widget_grab_focus(bar->next);
}

static GtkWidget *suggestions_new(Bar *bar)
{
    static const GActionEntry use = {"use", use_pair, "(ss)"};
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), &use, 1, bar);
    GtkWidget *button = tl_text_menu_button_new(_("Suggestions"), NULL);
    g_object_set(button, "has-frame", TRUE, "visible", FALSE, NULL);
    gtk_widget_insert_action_group(button, "section", G_ACTION_GROUP(actions));
    return button;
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

static void clear_bar(gpointer data)
{
    tl_job_cancel(&((Bar *)data)->job);
}

GtkWidget *tl_section_bar_new(TlSession *session, GtkWidget *next)
{
    Bar *bar = g_malloc0(sizeof *bar);
    *bar = (Bar){session, .suggestions = suggestions_new(bar), .next = next};
    bar->function_box =
        field_new(bar, FUNCTION, "section-function", _("or Function"), _("Its name"));
    bar->widget = tl_box_new(
        GTK_ORIENTATION_HORIZONTAL, 8, "tab-bar",
        field_new(bar, BEGIN, "section-begin", _("Begin"), _("The event that enters the section")),
        field_new(bar, END, "section-end", _("End"), _("The event that leaves it")),
        bar->function_box, bar->suggestions, NULL);
    g_signal_connect_data(bar->widget, "map", G_CALLBACK(survey_once_shown), bar, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    tl_widget_own(bar->widget, session, bar, clear_bar);
    tl_widget_follow(bar->widget, session->section, "changed", G_CALLBACK(show_section), bar);
    tl_widget_follow(bar->widget, session->document, "notify::trace", G_CALLBACK(on_trace_changed),
                     bar);
    tl_widget_follow(bar->widget, session->analyses, "retry", G_CALLBACK(on_trace_changed), bar);
    return bar->widget;
}
