/* The tables of the Calls tab, from a profile. No GTK, so that a worker can fill them. */
#pragma once

#include "calls/lines.h"
#include "calls/profile.h"
#include "report/table.h"

/* A byte for each function: whether its name has @search in it, in any case. NULL without one. */
guint8 *tl_functions_matching(const TlProfile *profile, const char *search);

/* The functions that match @search, which may be NULL. @totals gets a TlCallTotals for each row. */
TlTable *tl_function_table_new(const TlTrace *trace, const TlProfile *profile, const char *search,
                               GArray **totals);
/* Those of @lines that have @search in their function's or file's name. @listed gets the
 * TlLineTotals of each row. */
TlTable *tl_line_table_new(const TlTrace *trace, const TlProfile *profile, const GArray *lines,
                           const char *search, GArray **listed);
/* With @search, only the paths that lead to a match. */
TlTable *tl_call_tree_table_new(const TlTrace *trace, const TlProfile *profile, const char *search);
/* Who calls a function, or whom it calls. Rows have the keys of the function table. */
TlTable *tl_neighbour_table_new(const TlProfile *profile, const TlCallTotals *function,
                                gboolean callers);
