/* A call tree with costs, from exact calls or from samples. */
#pragma once

#include "calls/functions.h"
#include "calls/sampled-events.h"
#include "query/query.h"

typedef struct {
    gint64 weight; /* nanoseconds of exact calls, or the periods of samples */
    gint64 samples;
    gint64 on_cpu, waiting; /* parts of an exact call's time, where a kernel trace tells */
} TlCost;

static inline void tl_cost_add(TlCost *sum, const TlCost *cost)
{
    sum->weight += cost->weight;
    sum->samples += cost->samples;
    sum->on_cpu += cost->on_cpu;
    sum->waiting += cost->waiting;
}

/* A node of the tree, or the total of a function. */
typedef struct {
    guint32 function;
    guint32 process; /* TL_NOBODY unless the profile is by process */
    TlCost self, inclusive;
    gint64 calls;
    TlRange longest; /* call, or one of its samples; TL_UNKNOWN if there is none */
    guint32 longest_thread;
    gboolean partial;
} TlCallTotals;

/* Node 0 is the root, which is no function. Parents come before their children. */
typedef struct {
    TlCallTotals totals;
    guint32 parent, depth;
    guint32 first_child, next_sibling; /* or 0; the costliest first */
} TlCallNode;

typedef struct {
    GArray *functions; /* TlFunction */
    GArray *nodes;     /* TlCallNode */
    const char *event; /* that was sampled; NULL for exact calls */
    gboolean weight_is_time, knows_states;
    gboolean too_large; /* some paths were cut short, at the limit on nodes */
    GString *note;      /* for people: what is missing or doubtful */
    GArray *slots;      /* private: finds a child by open addressing */
} TlProfile;

static inline TlCallNode *tl_profile_node(const TlProfile *profile, guint32 index)
{
    return TL_AT(profile->nodes, TlCallNode, index);
}

gboolean tl_has_calls(const TlTrace *trace);

typedef struct {
    const char *event; /* the sampled event; NULL for exact calls, or else the most frequent one */
    gboolean by_process;
} TlProfileOptions;

TlProfile *tl_profile_new(const TlTrace *trace, const TlQuery *query, TlProfileOptions options,
                          GCancellable *cancellable, GError **error);
