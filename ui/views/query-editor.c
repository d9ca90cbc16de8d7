#include "views/query-editor.h"

#include "base/text.h"
#include "views/widgets.h"
#include "views/word-completion.h"

#include <glib/gi18n.h>

static const char *const keywords[] = {"SELECT",     "DISTINCT", "FROM",   "JOIN",  "WHERE",
                                       "BETWEEN",    "GROUP",    "HAVING", "ORDER", "LIMIT",
                                       "percentile", "median",   "overlap"};

struct _TlQueryEditor {
    GtkBox parent_instance;
    GtkWidget *view;
    GtkTextBuffer *text;
    TlWordCompletion *words;
};

G_DEFINE_FINAL_TYPE(TlQueryEditor, tl_query_editor, GTK_TYPE_BOX)

char *tl_query_editor_get_text(TlQueryEditor *self)
{
    char *text;
    g_object_get(self->text, "text", &text, NULL);
    return text;
}

void tl_query_editor_set_text(TlQueryEditor *self, const char *text)
{
    GtkSourceCompletion *completion = gtk_source_view_get_completion(GTK_SOURCE_VIEW(self->view));
    gtk_source_completion_block_interactive(completion);
    /* Unlike setting the text, this can be undone. */
    GtkTextIter begin, end;
    gtk_text_buffer_begin_user_action(self->text);
    gtk_text_buffer_get_bounds(self->text, &begin, &end);
    gtk_text_buffer_delete(self->text, &begin, &end);
    gtk_text_buffer_insert(self->text, &begin, text, -1);
    gtk_text_buffer_end_user_action(self->text);
    gtk_source_completion_unblock_interactive(completion);
}

void tl_query_editor_hide_completion(TlQueryEditor *self)
{
    gtk_source_completion_hide(gtk_source_view_get_completion(GTK_SOURCE_VIEW(self->view)));
}

static gboolean ends_word(gunichar letter, gpointer unused)
{
    return !g_unichar_isalnum(letter) && letter != '_' && letter != '.';
}

void tl_query_editor_mark_mistake(TlQueryEditor *self, int place)
{
    GtkTextIter begin;
    gtk_text_buffer_get_iter_at_offset(self->text, &begin, place);
    GtkTextIter end = begin;
    gtk_text_iter_forward_find_char(&end, ends_word, NULL, NULL);
    gtk_text_buffer_apply_tag_by_name(self->text, "mistake", &begin, &end);
    gtk_text_buffer_place_cursor(self->text, &begin);
    gtk_text_view_scroll_mark_onscreen(GTK_TEXT_VIEW(self->view),
                                       gtk_text_buffer_get_insert(self->text));
}

static void forget_mistake(TlQueryEditor *self)
{
    GtkTextIter begin, end;
    gtk_text_buffer_get_bounds(self->text, &begin, &end);
    gtk_text_buffer_remove_tag_by_name(self->text, "mistake", &begin, &end);
}

void tl_query_editor_set_schema(TlQueryEditor *self, const TlTable *schema)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (guint i = 0; i < G_N_ELEMENTS(keywords); i++)
        g_ptr_array_add(words, (gpointer)keywords[i]);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    int columns[] = {tl_table_find_column(schema, "table_name"),
                     tl_table_find_column(schema, "column_name")};
    for (guint row = 0; row < schema->rows->len; row++)
        for (guint i = 0; i < G_N_ELEMENTS(columns); i++) {
            const char *word = tl_table_cells(schema, row)[columns[i]].text;
            if (g_hash_table_add(seen, (gpointer)word))
                g_ptr_array_add(words, (gpointer)tl_intern_string(word));
        }
    tl_word_completion_set_words(self->words, words);
}

static void follow_style(TlQueryEditor *self)
{
    gboolean is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    gtk_source_buffer_set_style_scheme(
        GTK_SOURCE_BUFFER(self->text),
        gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                   is_dark ? "Adwaita-dark" : "Adwaita"));
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(TL_QUERY_EDITOR(widget)->view);
}

static void finalize(GObject *object)
{
    g_object_unref(TL_QUERY_EDITOR(object)->words);
    g_object_unref(TL_QUERY_EDITOR(object)->text);
    G_OBJECT_CLASS(tl_query_editor_parent_class)->finalize(object);
}

static void tl_query_editor_class_init(TlQueryEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
    gtk_source_init();
}

static void tl_query_editor_init(TlQueryEditor *self)
{
    GtkSourceLanguage *sql =
        gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(), "sql");
    self->text = g_object_new(GTK_SOURCE_TYPE_BUFFER, "language", sql, NULL);
    gtk_text_buffer_create_tag(self->text, "mistake", "underline", PANGO_UNDERLINE_ERROR, NULL);
    self->view =
        g_object_new(GTK_SOURCE_TYPE_VIEW, "buffer", self->text, "name", "query-text", "monospace",
                     TRUE, "show-line-numbers", TRUE, "accepts-tab", FALSE, "wrap-mode",
                     GTK_WRAP_WORD_CHAR, "top-margin", 4, "left-margin", 4, NULL);
    tl_widget_set_name(self->view, _("Query"));
    gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                               "hexpand", TRUE, "min-content-height", 40, NULL));

    self->words = g_object_new(TL_TYPE_WORD_COMPLETION, NULL);
    GtkSourceCompletion *completion = gtk_source_view_get_completion(GTK_SOURCE_VIEW(self->view));
    g_object_set(completion, "show-icons", FALSE, "select-on-show", TRUE, NULL);
    gtk_source_completion_add_provider(completion, GTK_SOURCE_COMPLETION_PROVIDER(self->words));

    g_signal_connect_object(self->text, "changed", G_CALLBACK(forget_mistake), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(follow_style), self, G_CONNECT_SWAPPED);
    follow_style(self);
}
