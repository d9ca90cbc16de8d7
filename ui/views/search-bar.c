#include "views/search-bar.h"

#include "views/dialogs.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { TYPING_PAUSE_MS = 250, MAX_WORDS = 6 };

struct _TlSearchBar {
    TlView parent_instance;
    GtkWidget *entry, *words, *spinner, *status, *saved_button, *saved;
    GPtrArray *completions;
    gsize word_start; /* in the entry's text, of the word that they complete */
    guint timer;
};

static guint done_signal;

G_DEFINE_FINAL_TYPE(TlSearchBar, tl_search_bar, TL_TYPE_VIEW)

static const char *entry_text(TlSearchBar *self)
{
    return gtk_editable_get_text(GTK_EDITABLE(self->entry));
}

static void search_now(TlSearchBar *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    tl_search_set_text(tl_view_get_session(self)->search, entry_text(self));
}

static gboolean on_pause(gpointer data)
{
    TlSearchBar *self = data;
    self->timer = 0;
    search_now(self);
    return G_SOURCE_REMOVE;
}

static void complete_with(TlSearchBar *self, const char *word)
{
    g_autofree char *text =
        g_strdup_printf("%.*s%s ", (int)self->word_start, entry_text(self), word);
    gtk_editable_set_text(GTK_EDITABLE(self->entry), text);
    gtk_editable_set_position(GTK_EDITABLE(self->entry), -1);
}

static void on_word_clicked(TlSearchBar *self, GtkButton *button)
{
    complete_with(self, gtk_button_get_label(button));
}

static gboolean awaits_word(const char *text)
{
    return g_regex_match_simple("([=<>~(!&|]|\\b(and|or|not|contains))\\s*$", text, 0, 0);
}

/* The words sit in the bar itself: a popover would take the keyboard or cover the overview. */
static void offer_words(TlSearchBar *self)
{
    const TlTrace *trace = tl_view_get_trace(self);
    g_clear_pointer(&self->completions, g_ptr_array_unref);
    tl_box_empty(self->words);
    if (!trace || !*entry_text(self) || !gtk_widget_get_focus_child(self->entry))
        return;
    self->completions = tl_filter_complete(trace, entry_text(self), &self->word_start);
    if (!entry_text(self)[self->word_start] && !awaits_word(entry_text(self)))
        return;
    for (guint i = 0; i < MIN(self->completions->len, MAX_WORDS); i++) {
        GtkWidget *button =
            g_object_new(GTK_TYPE_BUTTON, "label", self->completions->pdata[i], "focusable", FALSE,
                         "focus-on-click", FALSE, "has-frame", i == 0, "tooltip-text",
                         i ? NULL : _("Tab completes"), NULL);
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_word_clicked), self);
        gtk_box_append(GTK_BOX(self->words), button);
    }
}

static void on_typed(TlSearchBar *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    self->timer = g_timeout_add(TYPING_PAUSE_MS, on_pause, self);
    offer_words(self);
}

static gboolean on_key(TlSearchBar *self, guint key, guint code, GdkModifierType modifiers)
{
    const char *word =
        self->completions && self->completions->len ? self->completions->pdata[0] : NULL;
    if (key == GDK_KEY_Tab && word && entry_text(self)[self->word_start]) {
        complete_with(self, word);
    } else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) {
        search_now(self);
        if (tl_view_get_trace(self))
            tl_seeker_go_to_hit(tl_view_get_session(self)->seeker,
                                modifiers & GDK_SHIFT_MASK ? -1 : 1);
    } else if (key == GDK_KEY_Down) {
        search_now(self);
        g_signal_emit(self, done_signal, 0);
    } else if (key == GDK_KEY_Escape) {
        tl_search_bar_close(self);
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

static void underline_error(TlSearchBar *self)
{
    const char *text = entry_text(self);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    if (tl_search_get_error(tl_view_get_session(self)->search) && *text) {
        glong column = CLAMP((glong)tl_search_get_error_column(tl_view_get_session(self)->search),
                             1, g_utf8_strlen(text, -1));
        const char *at = g_utf8_offset_to_pointer(text, column - 1);
        PangoAttribute *underline = pango_attr_underline_new(PANGO_UNDERLINE_ERROR);
        underline->start_index = (guint)(at - text);
        underline->end_index = underline->start_index + (guint)MAX(strcspn(at, " "), 1);
        pango_attr_list_insert(attributes, underline);
    }
    gtk_entry_set_attributes(GTK_ENTRY(self->entry), attributes);
}

static void on_search_changed(TlSearchBar *self)
{
    const TlSession *session = tl_view_get_session(self);
    const char *text = tl_search_get_text(session->search) ?: "";
    if (!self->timer && !g_str_equal(text, entry_text(self))) {
        gtk_editable_set_text(GTK_EDITABLE(self->entry), text);
        /* Nobody typed it here, and by the timer's time it may be out of date. */
        g_clear_handle_id(&self->timer, g_source_remove);
    }
    if (tl_search_get_text(session->search))
        gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    g_autofree char *status = status_text(session);
    gtk_label_set_text(GTK_LABEL(self->status), status ? status : "");
    gtk_widget_set_tooltip_text(self->status, tl_search_get_error(session->search));
    gtk_widget_set_css_classes(
        self->status,
        (const char *[]){tl_search_get_error(session->search) ? "error" : "numeric", NULL});
    gtk_spinner_set_spinning(GTK_SPINNER(self->spinner), tl_search_is_running(session->search));
    underline_error(self);
}

static void use_saved(TlSearchBar *self, GtkWidget *button)
{
    gtk_menu_button_popdown(GTK_MENU_BUTTON(self->saved_button));
    gtk_editable_set_text(GTK_EDITABLE(self->entry), gtk_widget_get_tooltip_text(button));
    search_now(self);
}

static void remove_saved(TlSearchBar *self, GtkWidget *button)
{
    g_autoptr(TlNotes) changes = tl_notes_new();
    tl_notes_put_filter(
        changes, gtk_button_get_label(GTK_BUTTON(gtk_widget_get_prev_sibling(button))), NULL);
    gtk_menu_button_popdown(GTK_MENU_BUTTON(self->saved_button));
    tl_marks_change(tl_view_get_session(self)->marks, changes);
}

static void save_present(TlSearchBar *self)
{
    gtk_menu_button_popdown(GTK_MENU_BUTTON(self->saved_button));
    tl_ask_for_filter_name(tl_view_get_session(self), GTK_WIDGET(self));
}

static void list_saved(GtkMenuButton *menu_button, gpointer data)
{
    TlSearchBar *self = data;
    search_now(self);
    tl_box_empty(self->saved);
    TL_FOREACH (TlSavedText, filter,
                tl_marks_get_notes(tl_view_get_session(self)->marks)->filters) {
        GtkWidget *use = g_object_new(GTK_TYPE_BUTTON, "label", filter->name, "tooltip-text",
                                      filter->text, "has-frame", FALSE, "hexpand", TRUE, NULL);
        g_object_set(gtk_button_get_child(GTK_BUTTON(use)), "xalign", 0.0F, "ellipsize",
                     PANGO_ELLIPSIZE_END, "max-width-chars", 40, NULL);
        GtkWidget *remove = tl_icon_button_new("user-trash-symbolic", _("Remove the Filter"), NULL);
        g_signal_connect_swapped(use, "clicked", G_CALLBACK(use_saved), self);
        g_signal_connect_swapped(remove, "clicked", G_CALLBACK(remove_saved), self);
        gtk_box_append(GTK_BOX(self->saved),
                       tl_box_new(GTK_ORIENTATION_HORIZONTAL, 0, NULL, use, remove, NULL));
    }
    GtkWidget *save = gtk_button_new_with_label(_("Save This Filter…"));
    gtk_widget_set_sensitive(save, tl_search_get_filter(tl_view_get_session(self)->search) != NULL);
    g_signal_connect_swapped(save, "clicked", G_CALLBACK(save_present), self);
    gtk_box_append(GTK_BOX(self->saved), save);
}

void tl_search_bar_open(TlSearchBar *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    gtk_widget_grab_focus(self->entry);
}

void tl_search_bar_close(TlSearchBar *self)
{
    gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
    search_now(self);
    g_signal_emit(self, done_signal, 0);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

const char *tl_search_bar_get_text(TlSearchBar *self)
{
    return entry_text(self);
}

static void withdraw_words(TlSearchBar *self)
{
    tl_box_empty(self->words);
}

static void constructed(GObject *object)
{
    TlSearchBar *self = TL_SEARCH_BAR(object);
    TlSession *session = tl_view_get_session(self);
    G_OBJECT_CLASS(tl_search_bar_parent_class)->constructed(object);
    tl_view_follow(self, session->search, "notify", G_CALLBACK(on_search_changed));
    tl_view_follow(self, session->selection, "notify::focus", G_CALLBACK(on_search_changed));
    on_search_changed(self);
}

static void dispose(GObject *object)
{
    TlSearchBar *self = TL_SEARCH_BAR(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_pointer(&self->completions, g_ptr_array_unref);
    G_OBJECT_CLASS(tl_search_bar_parent_class)->dispose(object);
}

static void tl_search_bar_class_init(TlSearchBarClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    object_class->constructed = constructed;
    object_class->dispose = dispose;
    done_signal = tl_signal_new(class, "done", G_TYPE_NONE);

    gtk_widget_class_set_template_from_resource(widget_class, TL_VIEW_TEMPLATE("search-bar"));
    gtk_widget_class_bind_template_child(widget_class, TlSearchBar, entry);
    gtk_widget_class_bind_template_child(widget_class, TlSearchBar, words);
    gtk_widget_class_bind_template_child(widget_class, TlSearchBar, spinner);
    gtk_widget_class_bind_template_child(widget_class, TlSearchBar, status);
    gtk_widget_class_bind_template_child(widget_class, TlSearchBar, saved_button);
    gtk_widget_class_bind_template_child(widget_class, TlSearchBar, saved);
    gtk_widget_class_bind_template_callback(widget_class, on_typed);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, withdraw_words);
    gtk_widget_class_bind_template_callback(widget_class, tl_search_bar_close);
}

static void tl_search_bar_init(TlSearchBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->saved_button), list_saved, self,
                                          NULL);
    tl_menu_button_hide_tooltip_when_open(self->saved_button);
}

TlSearchBar *tl_search_bar_new(TlSession *session)
{
    return g_object_new(TL_TYPE_SEARCH_BAR, "session", session, NULL);
}
