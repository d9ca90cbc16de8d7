/* Named texts that belong to the user rather than to a trace. Each list is a file. */
#pragma once

#include "notes/notes.h"

typedef struct {
    const char *folder, *file, *group;
    guint most; /* the oldest are dropped; 0 for a list that drops none */
} TlTextList;

/* Rules that were made lately, on whatever trace; queries that were run, and those that were saved.
 */
extern const TlTextList tl_recent_rules, tl_query_history, tl_saved_queries;

/* TlSavedText, the newest first. A missing or damaged file has none. */
GArray *tl_text_list_load(const TlTextList *list);
/* Puts a text first, in place of one of the same name. With a NULL @text it only removes that. */
gboolean tl_text_list_put(const TlTextList *list, const char *name, const char *text,
                          GError **error);

/* As the rules of otherwise empty notes. */
TlNotes *tl_recent_rules_load(void);
