/* The rules that the user made lately, on whatever trace, to be offered for the next recording. */
#pragma once

#include "notes/notes.h"

/* As the rules of otherwise empty notes. A missing or damaged file has none. */
TlNotes *tl_recent_rules_load(void);
/* Adds a rule, in place of one of the same name, and drops the oldest if there are many. */
gboolean tl_recent_rules_add(const char *name, const char *text, GError **error);
