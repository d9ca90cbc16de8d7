/* The calls of one function, as critical sections. */
#pragma once

#include "calls/calls.h"

/* Visits the calls of @function that touch @range, except those inside another call of it. They
 * come thread by thread, in order of time. A C++ function may be named without its parameters. */
void tl_calls_visit_outermost(const TlCalls *calls, const TlTrace *trace, const char *function,
                              TlRange range, TlSpanVisitor visit, gpointer data,
                              GCancellable *cancellable);

/* A text that differs whenever other symbol files would change the calls that are visited. An
 * analysis that stores those calls must have it in its key. */
char *tl_calls_outermost_key(const TlCalls *calls, const char *function);
