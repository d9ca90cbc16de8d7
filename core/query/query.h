/* What a report is asked for: the options that the command line and the window share. */
#pragma once

#include "query/arguments.h"
#include "store/log-scan.h"
#include "symbols/symbols.h"

#include <gio/gio.h>

typedef struct {
    TlRange range; /* absolute; tl_trace_everything() for the whole trace */
    /* Arrays of gint64, or NULL for no restriction. */
    GArray *pids, *tids, *cpus;
    gboolean descendants;
    const char *host; /* an interned name, or NULL for all */
    TlFilter *filter; /* or NULL */
    TlSymbolPaths symbols;
    const char *input;       /* see tl_options_input_words(); or NULL */
    guint64 most_rows;       /* a report that ranks may stop there; 0 for its own default */
    gint64 wanted_until;     /* a list may leave out the rows that begin from then on; or 0 */
    guint32 thread, process; /* only this life, of those with one id; or TL_NOBODY */
    TlArguments *arguments;  /* for the parameters that a report declares */
} TlQuery;

/* A copy that may outlive @query. It shares the arrays and the filter, which must not change. */
TlQuery tl_query_copy(const TlQuery *query);
/* Frees the arrays, the filter and the arguments. */
void tl_query_clear(TlQuery *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlQuery, tl_query_clear)

static inline gboolean tl_query_wants_rows_from(const TlQuery *query, gint64 time)
{
    return !query->wanted_until || time < query->wanted_until;
}

/* Adds to the filter that events have this name, so that blocks without any are not read. It may
 * still choose others. */
void tl_query_keep_event(TlQuery *query, const TlTrace *trace, const char *name);

/* tl_filter_check() on its filter, if it has one. */
gboolean tl_query_check(const TlQuery *query, GError **error);

static inline gboolean tl_query_has_host(const TlQuery *query, const TlTrace *trace, guint32 host)
{
    return !query->host || tl_catalog_host(trace->catalog, host)->name == query->host;
}

/* A byte for each thread: whether @query's ids choose it. */
guint8 *tl_query_threads(const TlQuery *query, const TlTrace *trace);
/* A byte for each lane. */
guint8 *tl_query_lanes(const TlQuery *query, const TlTrace *trace);

/* Visits, in order, the events that the range, the ids and the filter choose. */
void tl_query_visit(const TlQuery *query, const TlTrace *trace, TlEventVisitor visit, gpointer data,
                    GCancellable *cancellable);

/* Counts those events, and the system calls they begin, as TlCount (store/counter.h). */
GArray *tl_query_count(const TlQuery *query, const TlTrace *trace, GCancellable *cancellable);
