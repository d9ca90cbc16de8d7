/* A query that is saved with a trace, as a rule, to be drawn on its timeline. */
#pragma once

#include "report/report.h"

typedef enum { TL_DRAWN_NOT, TL_DRAWN_AS_SPANS, TL_DRAWN_AS_COUNTER } TlDrawnAs;

enum { TL_MAX_DRAWN_ROWS = 1000000 };

/* Spans need a time and a duration or an end; a counter needs a time and a value. */
TlDrawnAs tl_result_drawn_as(const TlTable *result);
char *tl_query_rule_new(const char *text, TlDrawnAs drawn_as);
/* TL_DRAWN_NOT for a rule of another kind, or NULL. */
TlDrawnAs tl_query_rule_kind(const char *rule);

/* Over the whole trace. Fails with TL_ERROR_USAGE if the result has too many rows, or cannot be
 * drawn as the rule says. */
TlTable *tl_query_rule_run(const char *rule, const TlTrace *trace, const TlQuery *scope,
                           GCancellable *cancellable, GError **error);
/* The TlCounterPoint of such a result, in order of time. */
GArray *tl_result_points(const TlTable *result);
