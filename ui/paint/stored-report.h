/* The HTML report without a window. */
#pragma once

#include "query/query.h"

/* Shows the view that the window stored last, unless there is none or @query chooses something of
 * its own. @search is the text of the query's filter, or NULL. */
gboolean tl_html_report_export(const char *path, const TlTrace *trace, const TlQuery *query,
                               const char *search, GError **error);
