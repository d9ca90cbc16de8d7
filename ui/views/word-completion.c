#include "views/word-completion.h"

#include <sqlite3.h>

enum { MIN_LETTERS = 2 };

G_DECLARE_FINAL_TYPE(TlProposal, tl_proposal, TL, PROPOSAL, GObject)

struct _TlProposal {
    GObject parent_instance;
    const char *word;
};

G_DEFINE_FINAL_TYPE_WITH_CODE(TlProposal, tl_proposal, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))

static void tl_proposal_class_init(TlProposalClass *class)
{
}

static void tl_proposal_init(TlProposal *self)
{
}

struct _TlWordCompletion {
    GObject parent_instance;
    GPtrArray *words;
};

/* Enter after a whole word must begin a line, and not turn "DESC" into "description". */
static gboolean is_unfinished(const GPtrArray *words, const char *typed)
{
    for (guint i = 0; i < words->len; i++)
        if (g_ascii_strcasecmp(words->pdata[i], typed) == 0)
            return FALSE;
    return strlen(typed) >= MIN_LETTERS && !sqlite3_keyword_check(typed, (int)strlen(typed));
}

static void refilter(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                     GListModel *model)
{
    const GPtrArray *words = TL_WORD_COMPLETION(provider)->words;
    g_autofree char *typed = gtk_source_completion_context_get_word(context);
    gsize length = strlen(typed);
    gboolean is_asked = gtk_source_completion_context_get_activation(context) ==
                        GTK_SOURCE_COMPLETION_ACTIVATION_USER_REQUESTED;
    gboolean offers = is_asked || is_unfinished(words, typed);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; offers && i < words->len; i++) {
        const char *word = words->pdata[i];
        if (g_ascii_strncasecmp(word, typed, length) != 0 || !word[length])
            continue;
        TlProposal *proposal = g_object_new(tl_proposal_get_type(), NULL);
        proposal->word = word;
        g_ptr_array_add(found, proposal);
    }
    g_list_store_splice(G_LIST_STORE(model), 0, g_list_model_get_n_items(model), found->pdata,
                        found->len);
}

static GListModel *populate(GtkSourceCompletionProvider *provider,
                            GtkSourceCompletionContext *context, GError **error)
{
    GListModel *model = G_LIST_MODEL(g_list_store_new(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL));
    refilter(provider, context, model);
    return model;
}

static void display(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                    GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell)
{
    gboolean is_word =
        gtk_source_completion_cell_get_column(cell) == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT;
    gtk_source_completion_cell_set_text(cell, is_word ? TL_PROPOSAL(proposal)->word : NULL);
}

static void activate(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                     GtkSourceCompletionProposal *proposal)
{
    GtkTextBuffer *text = GTK_TEXT_BUFFER(gtk_source_completion_context_get_buffer(context));
    GtkTextIter begin, end;
    if (!gtk_source_completion_context_get_bounds(context, &begin, &end))
        return;
    gtk_text_buffer_begin_user_action(text);
    gtk_text_buffer_delete(text, &begin, &end);
    gtk_text_buffer_insert(text, &begin, TL_PROPOSAL(proposal)->word, -1);
    gtk_text_buffer_end_user_action(text);
}

static gboolean key_activates(GtkSourceCompletionProvider *provider,
                              GtkSourceCompletionContext *context,
                              GtkSourceCompletionProposal *proposal, guint key,
                              GdkModifierType modifiers)
{
    return key == GDK_KEY_Tab;
}

static void provider_init(GtkSourceCompletionProviderInterface *interface)
{
    interface->populate = populate;
    interface->refilter = refilter;
    interface->display = display;
    interface->activate = activate;
    interface->key_activates = key_activates;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TlWordCompletion, tl_word_completion, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROVIDER,
                                                    provider_init))

void tl_word_completion_set_words(TlWordCompletion *self, GPtrArray *words)
{
    g_ptr_array_set_size(self->words, 0);
    g_ptr_array_extend(self->words, words, NULL, NULL);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(TL_WORD_COMPLETION(object)->words);
    G_OBJECT_CLASS(tl_word_completion_parent_class)->finalize(object);
}

static void tl_word_completion_class_init(TlWordCompletionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tl_word_completion_init(TlWordCompletion *self)
{
    self->words = g_ptr_array_new();
}
