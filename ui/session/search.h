/* A search through a document's events: a filter, and its hits, found in the background.
 *
 * Properties: "text", "error", "count", "running" and "hits". "hits" is notified whenever a search
 * starts or ends, and so also tells of a new filter. */
#pragma once

#include "query/search.h"
#include "session/document.h"

#define TL_TYPE_SEARCH (tl_search_get_type())
G_DECLARE_FINAL_TYPE(TlSearch, tl_search, TL, SEARCH, GObject)

TlSearch *tl_search_new(TlDocument *document);

const char *tl_search_get_text(TlSearch *self);
/* Empty or NULL text ends the search. While the trace loads, the search waits for it. */
void tl_search_set_text(TlSearch *self, const char *text);
/* What is wrong with the text, or NULL; and where, counted from 1. */
const char *tl_search_get_error(TlSearch *self);
guint tl_search_get_error_column(TlSearch *self);
/* NULL unless there is valid text and a complete trace. */
TlFilter *tl_search_get_filter(TlSearch *self);
gboolean tl_search_is_running(TlSearch *self);
/* NULL while it runs. */
TlHits *tl_search_get_hits(TlSearch *self);
/* The hits so far. */
guint64 tl_search_get_count(TlSearch *self);
