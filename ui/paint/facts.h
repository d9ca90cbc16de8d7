/* What a tooltip, a screen reader or the inspector says about something, as a list of facts. They
 * are gathered on a worker, since that may read the store. */
#pragma once

#include "paint/clock.h"
#include "paint/focus.h"
#include "symbols/symbols.h"

/* The name of a fact that takes a line by itself. */
#define TL_FACT_PARAGRAPH ""

typedef struct {
    const char *name; /* NULL for a heading; interned or static */
    char *value;
    TlFocus link; /* where it leads, if it has a time, a thread or an event */
} TlFact;

typedef struct {
    const TlTrace *trace;
    TlClock clock;
    TlSymbolPaths symbols; /* for the names in an event's stack */
    GArray *list;          /* TlFact */
} TlFacts;

/* Borrows @trace. */
TlFacts tl_facts_new(const TlTrace *trace, TlClock clock);
void tl_facts_clear(TlFacts *facts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlFacts, tl_facts_clear)

/* These three return the fact's link, to be filled in before the next fact is added. */
TlFocus *tl_facts_add(TlFacts *facts, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
TlFocus *tl_facts_add_instant(TlFacts *facts, const char *name, gint64 time);
/* A thread, under the name that it had at @time. */
TlFocus *tl_facts_add_actor(TlFacts *facts, const char *name, guint32 thread, gint64 time);

/* The state under a focus; FALSE if there is none. */
gboolean tl_facts_add_state(TlFacts *facts, TlFocus focus);
/* A thread's names, family and life. */
void tl_facts_add_thread(TlFacts *facts, guint32 index);

/* A line for each fact. */
char *tl_facts_to_text(const TlFacts *facts);

static inline gboolean tl_fact_is_link(const TlFact *fact)
{
    return fact->link.time != TL_UNKNOWN || fact->link.thread || fact->link.event != TL_NO_EVENT;
}

/* A thread's last name, or a stand-in if the trace gives none. */
const char *tl_thread_label(const TlTrace *trace, guint32 thread);
