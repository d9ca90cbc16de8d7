/* What a report is asked for: the options that the command line and the window share. */
#pragma once

#include "query/filter.h"

#include <gio/gio.h>

typedef struct {
    TlRange range; /* absolute; tl_trace_everything() for the whole trace */
    /* Arrays of gint64, or NULL for no restriction. */
    GArray *pids, *tids, *cpus;
    gboolean descendants;
    TlFilter *filter; /* or NULL */
    gboolean split_exec;
    const char *config; /* a .lttng file, or NULL for those beside the trace */
} TlQuery;

/* A byte for each thread: whether @query's ids choose it. */
guint8 *tl_query_threads(const TlQuery *query, const TlTrace *trace);
/* A byte for each lane. */
guint8 *tl_query_lanes(const TlQuery *query, const TlTrace *trace);

/* Return FALSE to stop. */
typedef gboolean (*TlEventVisitor)(guint64 position, const TlEvent *event, TlPayload payload,
                                   gpointer data);
/* Visits, in order, the events that the range, the ids and the filter choose. */
void tl_query_visit(const TlQuery *query, const TlTrace *trace, TlEventVisitor visit, gpointer data,
                    GCancellable *cancellable);

/* Counts those events, and the system calls they begin, as TlCount (store/summary.h). */
GArray *tl_query_count(const TlQuery *query, const TlTrace *trace, GCancellable *cancellable);
