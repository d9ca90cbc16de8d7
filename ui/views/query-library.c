#include "views/query-library.h"

#include "session/job.h"
#include "sql/examples.h"
#include "views/widgets.h"

#include <glib/gi18n.h>

enum { MAX_LABEL_LETTERS = 60, SHOWN_HISTORY = 15 };

struct _TlQueryLibrary {
    GObject parent_instance;
    GMenu *menu;
    TlJob job;
};

G_DEFINE_FINAL_TYPE(TlQueryLibrary, tl_query_library, G_TYPE_OBJECT)

static guint failed_signal;

typedef struct {
    const TlTextList *list;
    char *name, *text;
    GArray *saved, *history;
    GError *error;
} Change;

static void store_and_read(gpointer data, GCancellable *cancellable)
{
    Change *change = data;
    if (change->list)
        tl_text_list_put(change->list, change->name, change->text, &change->error);
    change->saved = tl_text_list_load(&tl_saved_queries);
    change->history = tl_text_list_load(&tl_query_history);
}

static void clear_change(gpointer data)
{
    Change *change = data;
    g_free(change->name);
    g_free(change->text);
    g_clear_pointer(&change->saved, g_array_unref);
    g_clear_pointer(&change->history, g_array_unref);
    g_clear_error(&change->error);
}

static void add_item(GMenu *menu, const char *name, const char *action, const char *target)
{
    g_autofree char *cut =
        g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MAX_LABEL_LETTERS));
    g_autofree char *label =
        g_strconcat(g_strdelimit(cut, "\n\t", ' '), strlen(cut) < strlen(name) ? "…" : "", NULL);
    tl_menu_append_plain(menu, label, action, g_variant_new_string(target));
}

/* Takes @submenu, and leaves it out if it is empty. */
static void add_submenu(GMenu *menu, const char *title, GMenu *submenu)
{
    if (g_menu_model_get_n_items(G_MENU_MODEL(submenu)) > 0)
        g_menu_append_submenu(menu, title, G_MENU_MODEL(submenu));
    g_object_unref(submenu);
}

static void fill_menu(gpointer owner, gpointer data)
{
    GMenu *menu = TL_QUERY_LIBRARY(owner)->menu;
    const Change *change = data;
    g_menu_remove_all(menu);
    add_item(menu, _("Tables and Columns"), "query.use",
             "SELECT table_name, description, group_concat(column_name, ', ') AS columns\n"
             "FROM schema WHERE type != 'HIDDEN' GROUP BY table_name\n"
             "ORDER BY table_name LIKE 'event%', table_name");
    GMenu *examples = g_menu_new(), *history = g_menu_new(), *forgotten = g_menu_new();
    for (const TlSqlExample *example = tl_sql_examples; example->title; example++)
        add_item(examples, _(example->title), "query.use", example->text);
    add_submenu(menu, _("Examples"), examples);
    for (guint i = 0; i < MIN(change->history->len, SHOWN_HISTORY); i++) {
        const char *text = TL_AT(change->history, TlSavedText, i)->text;
        add_item(history, text, "query.use", text);
    }
    add_submenu(menu, _("History"), history);
    g_autoptr(GMenu) saved = g_menu_new();
    TL_FOREACH (TlSavedText, query, change->saved) {
        add_item(saved, query->name, "query.use", query->text);
        add_item(forgotten, query->name, "query.forget", query->name);
    }
    g_menu_append(saved, _("Save This Query…"), "query.save");
    add_submenu(saved, _("Delete a Saved Query"), forgotten);
    g_menu_append_section(menu, NULL, G_MENU_MODEL(saved));
    if (change->error)
        g_signal_emit(owner, failed_signal, 0, change->error->message);
}

void tl_query_library_put(TlQueryLibrary *self, const TlTextList *list, const char *name,
                          const char *text)
{
    static const TlJobClass class = {
        .work = store_and_read, .done = fill_menu, .clear = clear_change, .queue = TL_QUEUE_NOTES};
    Change change = {.list = list, .name = g_strdup(name), .text = g_strdup(text)};
    tl_job_start(&self->job, &class, self, g_memdup2(&change, sizeof change));
}

GMenuModel *tl_query_library_get_menu(TlQueryLibrary *self)
{
    return G_MENU_MODEL(self->menu);
}

static void finalize(GObject *object)
{
    tl_job_cancel(&TL_QUERY_LIBRARY(object)->job);
    g_object_unref(TL_QUERY_LIBRARY(object)->menu);
    G_OBJECT_CLASS(tl_query_library_parent_class)->finalize(object);
}

static void tl_query_library_class_init(TlQueryLibraryClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    failed_signal = tl_signal_new(class, "failed", G_TYPE_STRING);
}

static void tl_query_library_init(TlQueryLibrary *self)
{
    self->menu = g_menu_new();
}
