/* The facts that only the inspector shows. */
#pragma once

#include "calls/calls.h"
#include "paint/facts.h"

/* The focused state's priority, system call and the events that began and ended it. */
void tl_facts_add_evidence(TlFacts *facts, TlFocus focus, GCancellable *cancellable);
/* The innermost calls that the focused thread is in. */
void tl_facts_add_stack(TlFacts *facts, const TlCalls *calls, TlFocus focus);
/* Its fields, and by name the stack that it has. */
void tl_facts_add_event(TlFacts *facts, guint64 position);
void tl_facts_add_range(TlFacts *facts, TlRange range, GCancellable *cancellable);
void tl_facts_add_trace(TlFacts *facts, GCancellable *cancellable);
