/* What the inspector and the tooltips say about a selection, as a list of facts. No GTK, so that
 * a worker can gather them. */
#pragma once

#include "calls/chart.h"
#include "paint/lock-rows.h"
#include "session/session.h"

typedef struct {
    const char *name; /* NULL for a heading; interned or static */
    char *value;
    TlFocus link; /* where it leads, if it has a time, a thread or an event */
} TlFact;

typedef struct {
    const TlTrace *trace;
    TlClock clock;
    GArray *list; /* TlFact */
} TlFacts;

/* Borrows @trace. */
TlFacts tl_facts_new(const TlTrace *trace, TlClock clock);
void tl_facts_clear(TlFacts *facts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlFacts, tl_facts_clear)

/* The state under a focus. It reads one block of one track. */
void tl_facts_add_state(TlFacts *facts, TlFocus focus);
/* Its priority, system call and the events that began and ended it. */
void tl_facts_add_evidence(TlFacts *facts, TlFocus focus);
void tl_facts_add_thread(TlFacts *facts, guint32 index);
/* The innermost calls that the focused thread is in. */
void tl_facts_add_stack(TlFacts *facts, const TlCallChart *chart, TlFocus focus);
void tl_facts_add_call(TlFacts *facts, const TlCallSpan *call, const TlFunction *function);
/* Who holds a lock at @time, and who waits for it. */
void tl_facts_add_lock(TlFacts *facts, const TlLockLane *lane, gint64 time);
void tl_facts_add_event(TlFacts *facts, guint64 position);
void tl_facts_add_range(TlFacts *facts, TlRange range, GCancellable *cancellable);
void tl_facts_add_trace(TlFacts *facts);

/* A line for each fact. */
char *tl_facts_to_text(const TlFacts *facts);

static inline gboolean tl_fact_is_link(const TlFact *fact)
{
    return fact->link.time != TL_UNKNOWN || fact->link.thread || fact->link.event != TL_NO_EVENT;
}
