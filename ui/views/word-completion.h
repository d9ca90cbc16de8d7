/* Completes the word at the cursor from a list. GtkSourceView's own provider of words learns them
 * only after five seconds. */
#pragma once

#include <gtksourceview/gtksource.h>

#define TL_TYPE_WORD_COMPLETION (tl_word_completion_get_type())
G_DECLARE_FINAL_TYPE(TlWordCompletion, tl_word_completion, TL, WORD_COMPLETION, GObject)

/* Replaces the words. Their texts must never be freed. */
void tl_word_completion_set_words(TlWordCompletion *self, GPtrArray *words);
