/* The analysis that makes a counter of a field that the user chose. */
#pragma once

#include "counters/builder.h"
#include "query/query.h"

extern const TlParameter tl_parameter_plot;

/* From the events that the filter and the ids of @query choose, at any time. Fails with
 * TL_ERROR_USAGE if no kind of event that the filter admits has @field as a number. */
TlCounterSet *tl_plot_get(const TlTrace *trace, const TlQuery *query, const char *field,
                          GCancellable *cancellable, GError **error);

/* The text of a saved rule that plots @field of the events called @event. */
char *tl_plot_rule_new(const char *event, const char *field);
/* Returns the field that a saved rule plots and sets its @filter, which may be NULL. Returns NULL
 * for a rule of another kind. */
char *tl_plot_rule_parse(const char *rule, char **filter);
