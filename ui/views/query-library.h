/* The menu of queries to start from: examples, saved ones and the history. It reads and stores the
 * last two on a worker.
 *
 * An item activates the action "query.use" with its text, or "query.forget" with its name.
 *
 * Signal: failed (const char *message) */
#pragma once

#include "notes/text-list.h"

#include <gio/gio.h>

#define TL_TYPE_QUERY_LIBRARY (tl_query_library_get_type())
G_DECLARE_FINAL_TYPE(TlQueryLibrary, tl_query_library, TL, QUERY_LIBRARY, GObject)

GMenuModel *tl_query_library_get_menu(TlQueryLibrary *self);
/* As tl_text_list_put(); with a NULL @list it only reads the lists. */
void tl_query_library_put(TlQueryLibrary *self, const TlTextList *list, const char *name,
                          const char *text);
