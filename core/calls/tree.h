/* A call tree with costs, and the views that derive from it. An inclusive cost counts a sample or
 * an instant once for each function, however often that recurs. */
#pragma once

#include "calls/functions.h"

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
    GArray *functions;        /* TlFunction */
    GArray *nodes;            /* TlCallNode */
    const char *event;        /* that was sampled; NULL for exact calls */
    gboolean is_blocked_time; /* then each sample is one wait, and weighs its length */
    gboolean weight_is_time, knows_states;
    gboolean too_large; /* some paths were cut short, at the limit on nodes */
    GString *note;      /* for people: what is missing or doubtful */
    gint64 *earlier; /* in a comparison, each node's inclusive weight in the earlier run; or NULL */
    GArray *slots;   /* private: finds a child by open addressing */
} TlProfile;

static inline TlCallNode *tl_profile_node(const TlProfile *profile, guint32 index)
{
    return TL_AT(profile->nodes, TlCallNode, index);
}

/* Takes a reference to @functions. */
TlProfile *tl_profile_new_empty(GArray *functions);
TlProfile *tl_profile_ref(TlProfile *profile);
void tl_profile_unref(TlProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlProfile, tl_profile_unref)

/* Adds a sentence to its note. */
void tl_profile_add_note(TlProfile *profile, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A node's child, added if new; the node itself if the tree is full. */
guint32 tl_profile_child(TlProfile *profile, guint32 node, guint32 function, guint32 process);
void tl_call_totals_note(TlCallTotals *totals, TlRange call, guint32 thread);
/* Sums the inclusive costs from the self costs, and links the children. */
void tl_profile_finish(TlProfile *profile);

/* The node after @index with parents first; 0 after the last. */
guint32 tl_profile_next(const TlProfile *profile, guint32 index);
/* Bottom-up: the functions with self cost on top, and under each its callers. */
TlProfile *tl_profile_invert(const TlProfile *profile);
/* The same, but complete only for the first @most_rows nodes of tl_profile_next(). */
TlProfile *tl_profile_invert_rows(const TlProfile *profile, guint64 most_rows);

/* Arrays of TlCallTotals, the costliest first. Those of a caller or a callee hold what passed
 * between it and @function. */
GArray *tl_profile_functions(const TlProfile *profile);
GArray *tl_profile_callers(const TlProfile *profile, guint32 function);
GArray *tl_profile_callees(const TlProfile *profile, guint32 function);
