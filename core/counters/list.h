/* A trace's counters, gathered from the analyses that hold them. To add some may build an analysis,
 * so never do that on the main thread. */
#pragma once

#include "counters/counter.h"
#include "query/query.h"

typedef struct {
    GArray *counters; /* TlCounterInfo */
    GPtrArray *analyses;
} TlCounterList;

TlCounterList *tl_counter_list_new(void);
void tl_counter_list_free(TlCounterList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCounterList, tl_counter_list_free)

/* Those that the events state: a program's own, the CPUs' and memory. A trace that has no such
 * events builds nothing. */
gboolean tl_counter_list_add_recorded(TlCounterList *list, const TlTrace *trace,
                                      GCancellable *cancellable, GError **error);
gboolean tl_counter_list_add_disks(TlCounterList *list, const TlTrace *trace,
                                   GCancellable *cancellable, GError **error);
gboolean tl_counter_list_add_runnable(TlCounterList *list, const TlTrace *trace,
                                      GCancellable *cancellable, GError **error);
/* See tl_plot_get(). */
gboolean tl_counter_list_add_plot(TlCounterList *list, const TlTrace *trace, const TlQuery *query,
                                  const char *field, GCancellable *cancellable, GError **error);
/* See tl_given_counter_get(). */
gboolean tl_counter_list_add_given(TlCounterList *list, const TlTrace *trace, const char *name,
                                   const GArray *points, GCancellable *cancellable, GError **error);
/* The plot of a saved rule, called @name. Adds nothing if the rule is of another kind, or is about
 * events that this trace lacks. */
gboolean tl_counter_list_add_saved(TlCounterList *list, const TlTrace *trace, const char *name,
                                   const char *rule, GCancellable *cancellable, GError **error);

/* If @query has ids or CPUs, keeps only the counters of those processes and CPUs, and plots. */
void tl_counter_list_narrow(TlCounterList *list, const TlTrace *trace, const TlQuery *query);
