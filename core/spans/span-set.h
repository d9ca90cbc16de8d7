/* The spans of a trace, by the automatic rules or by one of the user's own, with their names. A set
 * never changes, so any thread may read it. */
#pragma once

#include "analysis/analysis.h"
#include "spans/finder.h"
#include "spans/record.h"
#include "symbols/symbols.h"

/* The user's own spans: from an event that matches the filter @begin to one that matches @end. */
typedef struct {
    const char *begin, *end;
    const char *label; /* the field that names each, or NULL */
    const char *key;   /* the field that pairs the ends across threads, or NULL */
} TlOwnSpans;

typedef struct {
    TlTrace *trace;
    TlFoundSpans *found;
    GPtrArray *names; /* interned */
    guint *name_hashes;
} TlSpanSet;

/* With the automatic rules if @own is NULL. See tl_analysis_get(). */
TlSpanSet *tl_span_set_new(const TlTrace *trace, const TlOwnSpans *own, TlSymbolPaths symbols,
                           GCancellable *cancellable, GError **error);
/* Fails if that would, or if the trace has no event that could begin such a span. It reads nothing
 * from the disk. */
gboolean tl_own_spans_check(const TlTrace *trace, const TlOwnSpans *own, GError **error);
void tl_span_set_free(TlSpanSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSpanSet, tl_span_set_free)

static inline const char *tl_span_set_name(const TlSpanSet *set, guint32 name)
{
    return set->names->pdata[name];
}

static inline const char *tl_span_set_source(const TlSpanSet *set, guint32 name)
{
    return set->found->sources->pdata[name];
}

/* A byte for each name: whether it is among @wanted. With NULL, all are chosen. */
guint8 *tl_span_set_choose(const TlSpanSet *set, const char *const *wanted);

/* Return FALSE to stop. */
typedef gboolean (*TlSpanInstanceVisitor)(const TlSpanInstance *span, gpointer data);

/* These two visit the spans that share time with @range, in order of beginning. */
gboolean tl_span_set_visit_name(const TlSpanSet *set, guint32 name, TlRange range,
                                TlSpanInstanceVisitor visit, gpointer data);
gboolean tl_span_set_visit(const TlSpanSet *set, const guint8 *chosen_names, TlRange range,
                           TlSpanInstanceVisitor visit, gpointer data);
/* How many spans of @name begin before @time. */
guint64 tl_span_set_count_before(const TlSpanSet *set, guint32 name, gint64 time);

/* Each of these returns FALSE if there is no such span. */
gboolean tl_span_set_find(const TlSpanSet *set, TlSeriesTrack track, gint64 time,
                          TlSpanInstance *span);
/* The same, or else the nearest that is no further than @reach_ns from @time. */
gboolean tl_span_set_find_near(const TlSpanSet *set, TlSeriesTrack track, gint64 time,
                               gint64 reach_ns, TlSpanInstance *span);
/* The deepest span of @thread that covers at least half of @range. */
gboolean tl_span_set_find_covering(const TlSpanSet *set, guint32 thread, TlRange range,
                                   TlSpanInstance *span);
/* The span of @name, on any thread, that begins next after (1) or last before (-1) @time. */
gboolean tl_span_set_step(const TlSpanSet *set, guint32 name, gint64 time, int direction,
                          TlSpanInstance *span);
