#include "views/search-bar.h"

#include "views/dialogs.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { TYPING_PAUSE_MS = 250, MAX_WORDS = 6 };

static const char *entry_text(const TlSearchBar *bar)
{
    return gtk_editable_get_text(GTK_EDITABLE(bar->entry));
}

static void search_now(TlSearchBar *bar)
{
    g_clear_handle_id(&bar->timer, g_source_remove);
    tl_search_set_text(bar->session->search, entry_text(bar));
}

static gboolean on_pause(gpointer data)
{
    TlSearchBar *bar = data;
    bar->timer = 0;
    search_now(bar);
    return G_SOURCE_REMOVE;
}

static void complete_with(TlSearchBar *bar, const char *word)
{
    g_autofree char *text = g_strdup_printf("%.*s%s ", (int)bar->word_start, entry_text(bar), word);
    gtk_editable_set_text(GTK_EDITABLE(bar->entry), text);
    gtk_editable_set_position(GTK_EDITABLE(bar->entry), -1);
}

static void on_word_clicked(TlSearchBar *bar, GtkButton *button)
{
    complete_with(bar, gtk_button_get_label(button));
}

static gboolean awaits_word(const char *text)
{
    return g_regex_match_simple("([=<>~(!&|]|\\b(and|or|not|contains))\\s*$", text, 0, 0);
}

/* The words sit in the bar itself: a popover would take the keyboard or cover the overview. */
static void offer_words(TlSearchBar *bar)
{
    const TlTrace *trace = tl_session_get_trace(bar->session);
    g_clear_pointer(&bar->completions, g_ptr_array_unref);
    tl_box_empty(bar->words);
    if (!trace || !*entry_text(bar) || !gtk_widget_get_focus_child(bar->entry))
        return;
    bar->completions = tl_filter_complete(trace, entry_text(bar), &bar->word_start);
    if (!entry_text(bar)[bar->word_start] && !awaits_word(entry_text(bar)))
        return;
    for (guint i = 0; i < MIN(bar->completions->len, MAX_WORDS); i++) {
        GtkWidget *button =
            g_object_new(GTK_TYPE_BUTTON, "label", bar->completions->pdata[i], "focusable", FALSE,
                         "focus-on-click", FALSE, "has-frame", i == 0, "tooltip-text",
                         i ? NULL : _("Tab completes"), NULL);
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_word_clicked), bar);
        gtk_box_append(GTK_BOX(bar->words), button);
    }
}

static void on_typed(TlSearchBar *bar)
{
    g_clear_handle_id(&bar->timer, g_source_remove);
    bar->timer = g_timeout_add(TYPING_PAUSE_MS, on_pause, bar);
    offer_words(bar);
}

static gboolean on_key(TlSearchBar *bar, guint key, guint code, GdkModifierType modifiers)
{
    const char *word =
        bar->completions && bar->completions->len ? bar->completions->pdata[0] : NULL;
    if (key == GDK_KEY_Tab && word && entry_text(bar)[bar->word_start]) {
        complete_with(bar, word);
    } else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) {
        search_now(bar);
        if (tl_session_get_trace(bar->session))
            tl_seeker_go_to_hit(bar->session->seeker, modifiers & GDK_SHIFT_MASK ? -1 : 1);
    } else if (key == GDK_KEY_Down) {
        search_now(bar);
        gtk_widget_grab_focus(bar->resting_focus);
    } else if (key == GDK_KEY_Escape) {
        tl_search_bar_close(bar);
    } else {
        return FALSE;
    }
    return TRUE;
}

static char *status_text(const TlSession *session)
{
    const TlHits *hits = tl_search_get_hits(session->search);
    if (tl_search_get_error(session->search) || !tl_search_get_text(session->search))
        return g_strdup(tl_search_get_error(session->search));
    if (!tl_search_get_filter(session->search))
        return g_strdup(_("Waiting for the trace"));
    g_autofree char *count = tl_count_text(tl_search_get_count(session->search));
    if (!hits || tl_selection_get_focus(session->selection).event == TL_NO_EVENT ||
        !tl_hits_contains(hits, tl_selection_get_focus(session->selection).event))
        return g_strdup_printf(
            ngettext("%s hit", "%s hits", (gulong)tl_search_get_count(session->search)), count);
    g_autofree char *rank =
        tl_count_text(tl_hits_rank(hits, tl_selection_get_focus(session->selection).event) + 1);
    return g_strdup_printf(_("%s of %s"), rank, count);
}

static void underline_error(TlSearchBar *bar)
{
    const char *text = entry_text(bar);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    if (tl_search_get_error(bar->session->search) && *text) {
        glong column = CLAMP((glong)tl_search_get_error_column(bar->session->search), 1,
                             g_utf8_strlen(text, -1));
        const char *at = g_utf8_offset_to_pointer(text, column - 1);
        PangoAttribute *underline = pango_attr_underline_new(PANGO_UNDERLINE_ERROR);
        underline->start_index = (guint)(at - text);
        underline->end_index = underline->start_index + (guint)MAX(strcspn(at, " "), 1);
        pango_attr_list_insert(attributes, underline);
    }
    gtk_entry_set_attributes(GTK_ENTRY(bar->entry), attributes);
}

static void on_search_changed(TlSearchBar *bar)
{
    const TlSession *session = bar->session;
    if (tl_search_get_text(session->search) && !bar->timer &&
        !g_str_equal(tl_search_get_text(session->search), entry_text(bar)))
        gtk_editable_set_text(GTK_EDITABLE(bar->entry), tl_search_get_text(session->search));
    if (tl_search_get_text(session->search))
        gtk_widget_set_visible(bar->widget, TRUE);
    g_autofree char *status = status_text(session);
    gtk_label_set_text(GTK_LABEL(bar->status), status ? status : "");
    gtk_widget_set_tooltip_text(bar->status, tl_search_get_error(session->search));
    gtk_widget_set_css_classes(
        bar->status,
        (const char *[]){tl_search_get_error(session->search) ? "error" : "numeric", NULL});
    gtk_spinner_set_spinning(GTK_SPINNER(bar->spinner), tl_search_is_running(session->search));
    underline_error(bar);
}

static void use_saved(TlSearchBar *bar, GtkWidget *button)
{
    gtk_menu_button_popdown(GTK_MENU_BUTTON(bar->saved_button));
    gtk_editable_set_text(GTK_EDITABLE(bar->entry), gtk_widget_get_tooltip_text(button));
    search_now(bar);
}

static void remove_saved(TlSearchBar *bar, GtkWidget *button)
{
    g_autoptr(TlNotes) changes = tl_notes_new();
    tl_notes_put_filter(
        changes, gtk_button_get_label(GTK_BUTTON(gtk_widget_get_prev_sibling(button))), NULL);
    gtk_menu_button_popdown(GTK_MENU_BUTTON(bar->saved_button));
    tl_marks_change(bar->session->marks, changes);
}

static void save_present(TlSearchBar *bar)
{
    gtk_menu_button_popdown(GTK_MENU_BUTTON(bar->saved_button));
    tl_ask_for_filter_name(bar->session, bar->widget);
}

static void list_saved(GtkMenuButton *menu_button, gpointer data)
{
    TlSearchBar *bar = data;
    search_now(bar);
    tl_box_empty(bar->saved);
    TL_FOREACH (TlSavedText, filter, tl_marks_get_notes(bar->session->marks)->filters) {
        GtkWidget *use = g_object_new(GTK_TYPE_BUTTON, "label", filter->name, "tooltip-text",
                                      filter->text, "has-frame", FALSE, "hexpand", TRUE, NULL);
        g_object_set(gtk_button_get_child(GTK_BUTTON(use)), "xalign", 0.0F, "ellipsize",
                     PANGO_ELLIPSIZE_END, "max-width-chars", 40, NULL);
        GtkWidget *remove = tl_icon_button_new("user-trash-symbolic", _("Remove the Filter"), NULL);
        g_signal_connect_swapped(use, "clicked", G_CALLBACK(use_saved), bar);
        g_signal_connect_swapped(remove, "clicked", G_CALLBACK(remove_saved), bar);
        gtk_box_append(GTK_BOX(bar->saved),
                       tl_box_new(GTK_ORIENTATION_HORIZONTAL, 0, NULL, use, remove, NULL));
    }
    GtkWidget *save = gtk_button_new_with_label(_("Save This Filter…"));
    gtk_widget_set_sensitive(save, tl_search_get_filter(bar->session->search) != NULL);
    g_signal_connect_swapped(save, "clicked", G_CALLBACK(save_present), bar);
    gtk_box_append(GTK_BOX(bar->saved), save);
}

void tl_search_bar_open(TlSearchBar *bar)
{
    gtk_widget_set_visible(bar->widget, TRUE);
    gtk_widget_grab_focus(bar->entry);
}

void tl_search_bar_close(TlSearchBar *bar)
{
    gtk_editable_set_text(GTK_EDITABLE(bar->entry), "");
    search_now(bar);
    gtk_widget_grab_focus(bar->resting_focus);
    gtk_widget_set_visible(bar->widget, FALSE);
}

static void clear_bar(gpointer data)
{
    TlSearchBar *bar = data;
    g_clear_handle_id(&bar->timer, g_source_remove);
    g_clear_pointer(&bar->completions, g_ptr_array_unref);
}

TlSearchBar *tl_search_bar_new(TlSession *session, GtkWidget *resting_focus)
{
    TlSearchBar *bar = g_malloc0(sizeof *bar);
    *bar = (TlSearchBar){
        .entry = g_object_new(GTK_TYPE_ENTRY, "name", "search", "width-request", 340, "hexpand",
                              TRUE, "primary-icon-name", "edit-find-symbolic", "placeholder-text",
                              _("A word, or: event == sched_switch and next_tid == 42"), NULL),
        .session = session,
        .status = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL),
        .spinner = gtk_spinner_new(),
        .words = tl_box_new(GTK_ORIENTATION_HORIZONTAL, 0, "words", NULL),
        .saved = tl_box_new(GTK_ORIENTATION_VERTICAL, 4, NULL, NULL),
        .saved_button = tl_menu_button_new("starred-symbolic", _("Saved Filters"), NULL),
        .resting_focus = resting_focus,
    };
    tl_widget_set_name(bar->entry, _("Filter"));
    g_signal_connect_swapped(bar->entry, "changed", G_CALLBACK(on_typed), bar);
    gpointer keys = tl_widget_listen(bar->entry, gtk_event_controller_key_new(), "key-pressed",
                                     G_CALLBACK(on_key), bar);
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    tl_widget_listen(bar->entry, gtk_event_controller_focus_new(), "leave",
                     G_CALLBACK(tl_box_empty), bar->words);
    gtk_menu_button_set_popover(GTK_MENU_BUTTON(bar->saved_button),
                                g_object_new(GTK_TYPE_POPOVER, "child", bar->saved, NULL));
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(bar->saved_button), list_saved, bar,
                                          NULL);
    GtkWidget *words = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", bar->words, "hexpand", TRUE,
                                    "hscrollbar-policy", GTK_POLICY_EXTERNAL, "vscrollbar-policy",
                                    GTK_POLICY_NEVER, NULL);
    GtkWidget *close = tl_icon_button_new("window-close-symbolic", _("End the Search"), NULL);
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(tl_search_bar_close), bar);
    bar->widget = tl_box_new(
        GTK_ORIENTATION_HORIZONTAL, 4, "tools", bar->entry, words, bar->spinner, bar->status,
        tl_icon_button_new("go-up-symbolic", _("Previous Hit"), "win.previous-hit"),
        tl_icon_button_new("go-down-symbolic", _("Next Hit"), "win.next-hit"), bar->saved_button,
        close, NULL);
    g_object_set(bar->widget, "name", "search-bar", "visible", FALSE, NULL);
    tl_widget_own(bar->widget, session, bar, clear_bar);
    tl_widget_follow(bar->widget, session->search, "notify", G_CALLBACK(on_search_changed), bar);
    tl_widget_follow(bar->widget, session->selection, "notify::focus",
                     G_CALLBACK(on_search_changed), bar);
    return bar;
}
