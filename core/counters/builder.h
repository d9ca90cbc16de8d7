/* What the analyses of counters share: it stores their samples, and makes a value unknown from
 * where events that could have changed it were lost. */
#pragma once

#include "analysis/class.h"
#include "counters/counter.h"

typedef struct {
    TlAnalysis analysis;
    const TlCounters *values;
    GArray *subjects; /* TlCounterSubject, by owner in @values */
    GPtrArray *names; /* the same */
} TlCounterSet;

/* The `open` of each such analysis. */
gboolean tl_counter_set_open(TlAnalysis *analysis, const TlTrace *trace);

typedef struct TlCounterBuilder TlCounterBuilder;

/* Bit N stands for the counters of kind N. */
typedef guint16 TlCounterKinds;

/* @sources has, for each event class, the kinds that it feeds. */
TlCounterBuilder *tl_counter_builder_new(const TlAnalysisBuild *build,
                                         const TlCounterKinds *sources);
/* Frees @builder. Fails if there were too many counters. */
gboolean tl_counter_builder_finish(TlCounterBuilder *builder, GError **error);

/* Moves on to @time, at which the next samples are. It never goes back. */
void tl_counter_builder_advance(TlCounterBuilder *builder, gint64 time);
/* What the trace said about @subject before this instant may be outdated, since events were lost.
 * While they are being lost, it lies in the future. */
gint64 tl_counter_builder_trusted_from(const TlCounterBuilder *builder, TlCounterSubject subject);
/* Adds a sample, and the counter if it is new. @name is interned, or NULL for that of the kind. */
void tl_counter_builder_add(TlCounterBuilder *builder, const char *name, TlCounterSubject subject,
                            double value);

/* The subject of a counter of @process, or of @host if that is no real process. */
TlCounterSubject tl_counter_of_process(const TlTrace *trace, TlCounterKind kind, guint32 host,
                                       guint32 process);
/* When the last thread of @process ended; TL_MAX_TIME if it outlives the trace. */
gint64 tl_counter_builder_process_end(const TlCounterBuilder *builder, guint32 process);
