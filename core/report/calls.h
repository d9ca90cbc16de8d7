/* Profiles as tables, for whoever keeps a profile and shows it in several ways. */
#pragma once

#include "calls/profile.h"
#include "report/table.h"

extern const TlParameter tl_parameter_sampled_event, tl_parameter_blocked, tl_parameter_by_process,
    tl_parameter_inverted, tl_parameter_lines_function;

/* tl_profile_new() with the options that @query's arguments give. It is never inverted. */
TlProfile *tl_profile_for_query(const TlTrace *trace, const TlQuery *query, TlProfileDetail detail,
                                GCancellable *cancellable, GError **error);

/* Fills a table of the functions report from an array of TlCallTotals. A row's key is its function,
 * and its time and thread are those of the longest call. */
void tl_table_add_functions(TlTable *table, const TlTrace *trace, const TlProfile *profile,
                            const GArray *totals);
/* Fills a table of the lines report from an array of TlLineTotals. */
void tl_table_add_lines(TlTable *table, const TlTrace *trace, const TlProfile *profile,
                        const GArray *lines);
/* Notes what is missing or doubtful in a profile. */
void tl_table_add_profile_notes(TlTable *table, const TlProfile *profile);
/* Fills a table of the calls report. */
void tl_table_add_call_tree(TlTable *table, const TlTrace *trace, const TlProfile *profile);
