/* Which events make a span. */
#pragma once

#include "store/trace.h"

typedef struct {
    const char *source; /* the reports' name for the rule's spans */
    /* In a built-in rule these are events' names. In the user's own they are filters. */
    const char *begin, *end;
    /* Fields are given as names with spaces between, of which an event's first counts. */
    const char *label; /* the begin's field that names the span */
    const char *name;  /* of a span that has no label */
    const char *key;   /* the field that is equal in both ends */
    /* The ends may be on different threads of a host. Otherwise spans nest on their thread. */
    gboolean is_async;
    /* It goes on through exec, and a label that is a number is a function's address. */
    gboolean is_kernel;
    /* An earlier event that gives a key its name, in the field @label. */
    const char *registered_by;
    /* Two fields of the end whose difference is the duration, by a clock of the tracer's own. */
    const char *call_time, *return_time;
    /* A field of the begin whose presence says that the span is unfinished, though it has an end.
     */
    const char *unfinished;
} TlSpanRule;

/* Ends with a rule that has no source. atrace's marks and guessed pairs need no rule. */
extern const TlSpanRule tl_built_in_span_rules[];

/* The index of the first of @names that @class has as a field, or -1. @names may be NULL. */
int tl_span_rule_field(const TlClass *class, const char *names);
