#include "calls/tree.h"

#include <stdlib.h>

G_STATIC_ASSERT(TL_MAX_CALL_NODES < G_MAXINT32 / 4);

TlProfile *tl_profile_new_empty(GArray *functions)
{
    TlProfile *profile = g_atomic_rc_box_new(TlProfile);
    *profile = (TlProfile){.functions = g_array_ref(functions),
                           .nodes = TL_ARRAY_NEW(TlCallNode),
                           .note = g_string_new(NULL),
                           .slots = g_array_set_size(TL_ARRAY_NEW(guint32), 1024)};
    TL_APPEND(profile->nodes, TlCallNode, .totals.longest = {TL_UNKNOWN, TL_UNKNOWN});
    return profile;
}

static void clear_profile(gpointer data)
{
    TlProfile *profile = data;
    g_array_unref(profile->functions);
    g_array_unref(profile->nodes);
    g_array_unref(profile->slots);
    g_free(profile->earlier);
    g_string_free(profile->note, TRUE);
}

TlProfile *tl_profile_ref(TlProfile *profile)
{
    return g_atomic_rc_box_acquire(profile);
}

void tl_profile_unref(TlProfile *profile)
{
    g_atomic_rc_box_release_full(profile, clear_profile);
}

void tl_profile_add_note(TlProfile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(profile->note, format, arguments);
    va_end(arguments);
    g_string_append_c(profile->note, ' ');
}

static guint32 *slot_of(const TlProfile *profile, guint32 parent, guint32 function, guint32 process)
{
    guint64 hash = (((guint64)parent << 32 | function) + ((guint64)process << 20)) *
                   G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    for (guint32 at = (guint32)(hash >> 32);; at++) {
        guint32 *slot = TL_AT(profile->slots, guint32, at & (profile->slots->len - 1));
        const TlCallNode *node = tl_profile_node(profile, *slot);
        if (!*slot || (node->parent == parent && node->totals.function == function &&
                       node->totals.process == process))
            return slot;
    }
}

static void grow_slots(TlProfile *profile)
{
    guint size = profile->slots->len * 2;
    g_array_set_size(g_array_set_size(profile->slots, 0), size);
    for (guint32 i = 1; i < profile->nodes->len; i++) {
        const TlCallNode *node = tl_profile_node(profile, i);
        *slot_of(profile, node->parent, node->totals.function, node->totals.process) = i;
    }
}

guint32 tl_profile_child(TlProfile *profile, guint32 node, guint32 function, guint32 process)
{
    guint32 *slot = slot_of(profile, node, function, process), child = profile->nodes->len;
    if (G_LIKELY(*slot))
        return *slot;
    if (child >= TL_MAX_CALL_NODES && node) {
        profile->too_large = tl_profile_node(profile, node)->totals.partial = TRUE;
        return node;
    }
    *slot = child;
    TL_APPEND(
        profile->nodes, TlCallNode,
        .totals = {.function = function, .process = process, .longest = {TL_UNKNOWN, TL_UNKNOWN}},
        .parent = node, .depth = tl_profile_node(profile, node)->depth + 1);
    if (child > profile->slots->len / 2)
        grow_slots(profile);
    return child;
}

void tl_call_totals_note(TlCallTotals *totals, TlRange call, guint32 thread)
{
    if (totals->longest.begin == TL_UNKNOWN ||
        tl_range_length(call) > tl_range_length(totals->longest)) {
        totals->longest = call;
        totals->longest_thread = thread;
    }
}

static int compare_totals(gconstpointer first, gconstpointer second)
{
    const TlCallTotals *a = first, *b = second;
    int order = TL_COMPARE(b->inclusive.weight, a->inclusive.weight);
    return order ? order : TL_COMPARE(b->self.weight, a->self.weight);
}

static int compare_nodes(gconstpointer a, gconstpointer b, gpointer profile)
{
    return compare_totals(tl_profile_node(profile, *(const guint32 *)a),
                          tl_profile_node(profile, *(const guint32 *)b));
}

static void link_children(TlProfile *profile)
{
    g_autoptr(GArray) order = TL_ARRAY_NEW(guint32);
    for (guint32 i = 1; i < profile->nodes->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_nodes, profile);
    for (guint i = order->len; i-- > 0;) {
        guint32 index = *TL_AT(order, guint32, i);
        TlCallNode *node = tl_profile_node(profile, index),
                   *parent = tl_profile_node(profile, node->parent);
        node->next_sibling = parent->first_child;
        parent->first_child = index;
    }
}

void tl_profile_finish(TlProfile *profile)
{
    for (guint32 i = profile->nodes->len; i-- > 1;) {
        TlCallNode *node = tl_profile_node(profile, i);
        tl_cost_add(&node->totals.inclusive, &node->totals.self);
        tl_cost_add(&tl_profile_node(profile, node->parent)->totals.inclusive,
                    &node->totals.inclusive);
    }
    link_children(profile);
}

guint32 tl_profile_next(const TlProfile *profile, guint32 index)
{
    const TlCallNode *node = tl_profile_node(profile, index);
    if (node->first_child)
        return node->first_child;
    while (node->depth && !node->next_sibling)
        node = tl_profile_node(profile, node->parent);
    return node->next_sibling;
}

static void add_calls(TlCallTotals *sum, const TlCallTotals *part)
{
    sum->calls += part->calls;
    sum->partial |= part->partial;
    if (part->longest.begin != TL_UNKNOWN)
        tl_call_totals_note(sum, part->longest, part->longest_thread);
}

/* A node with a cost of its own, on the way from itself to the root. */
typedef struct {
    guint32 leaf, next; /* in the tree that is inverted */
    guint32 node;       /* in the new one */
} Climb;

/* A node of the inverted tree whose callers are yet to be found, and the climbs through it. */
typedef struct {
    guint32 node;
    guint first, count;
} Pending;

typedef struct {
    const TlProfile *profile;
    TlProfile *inverted;
    GArray *climbs;
    GArray *pending; /* the next row is last */
} Inversion;

static int compare_climbs(gconstpointer first, gconstpointer second)
{
    const Climb *a = first, *b = second;
    return a->node != b->node ? TL_COMPARE(a->node, b->node) : TL_COMPARE(a->leaf, b->leaf);
}

static int compare_last_row_first(const void *first, const void *second, void *inverted)
{
    const Pending *a = first, *b = second;
    int order = compare_nodes(&b->node, &a->node, inverted);
    return order ? order : TL_COMPARE(b->node, a->node);
}

/* Takes each of @from's climbs one caller further. Returns how many go on, which it puts first. */
static guint climb_once(const Inversion *inversion, Pending from)
{
    Climb *climbs = TL_AT(inversion->climbs, Climb, from.first);
    guint count = 0;
    for (guint i = 0; i < from.count; i++) {
        if (!climbs[i].next)
            continue;
        const TlCallTotals *leaf = &tl_profile_node(inversion->profile, climbs[i].leaf)->totals;
        const TlCallNode *caller = tl_profile_node(inversion->profile, climbs[i].next);
        guint32 node = tl_profile_child(inversion->inverted, from.node, caller->totals.function,
                                        leaf->process);
        if (node == from.node)
            continue;
        TlCallTotals *totals = &tl_profile_node(inversion->inverted, node)->totals;
        tl_cost_add(&totals->inclusive, &leaf->self);
        if (!from.node)
            tl_cost_add(&totals->self, &leaf->self);
        add_calls(totals, leaf);
        climbs[count++] = (Climb){.leaf = climbs[i].leaf, .next = caller->parent, .node = node};
    }
    return count;
}

static void add_callers(const Inversion *inversion, Pending from)
{
    GArray *pending = inversion->pending;
    guint old_nodes = inversion->inverted->nodes->len, old_pending = pending->len;
    guint count = climb_once(inversion, from),
          n_callers = inversion->inverted->nodes->len - old_nodes;
    Climb *climbs = TL_AT(inversion->climbs, Climb, from.first);
    if (n_callers > 1)
        qsort(climbs, count, sizeof *climbs, compare_climbs);
    for (guint i = 0; i < count; i++) {
        if (i == 0 || climbs[i].node != climbs[i - 1].node)
            TL_APPEND(pending, Pending, .node = climbs[i].node, .first = from.first + i);
        TL_AT(pending, Pending, pending->len - 1)->count++;
    }
    if (n_callers > 1)
        qsort_r(TL_AT(pending, Pending, old_pending), n_callers, sizeof(Pending),
                compare_last_row_first, inversion->inverted);
}

/* The inverted tree can be as many times larger as the stacks are deep, so it is built in the order
 * of its rows, and only as far as needed. */
TlProfile *tl_profile_invert_rows(const TlProfile *profile, guint64 most_rows)
{
    TlProfile *inverted = tl_profile_new_empty(profile->functions);
    inverted->event = profile->event;
    inverted->is_blocked_time = profile->is_blocked_time;
    inverted->weight_is_time = profile->weight_is_time;
    inverted->knows_states = profile->knows_states;
    inverted->too_large = profile->too_large;
    g_string_assign(inverted->note, profile->note->str);
    g_autoptr(GArray) climbs = TL_ARRAY_NEW(Climb);
    g_autoptr(GArray) pending = TL_ARRAY_NEW(Pending);
    for (guint32 i = 1; i < profile->nodes->len; i++) {
        const TlCallTotals *leaf = &tl_profile_node(profile, i)->totals;
        if (leaf->self.weight || leaf->self.samples || leaf->calls)
            TL_APPEND(climbs, Climb, .leaf = i, .next = i);
    }
    if (climbs->len)
        TL_APPEND(pending, Pending, .count = climbs->len);
    /* A stack N deep with a cost at each level takes N²/2 steps. */
    gint64 steps_left = 64 * (gint64)TL_MAX_CALL_NODES;
    Inversion inversion = {
        .profile = profile, .inverted = inverted, .climbs = climbs, .pending = pending};
    for (guint64 rows = 0; pending->len && rows < most_rows && steps_left > 0; rows++) {
        Pending next = *TL_AT(pending, Pending, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        add_callers(&inversion, next);
        steps_left -= next.count;
    }
    inverted->too_large |= pending->len && steps_left <= 0;
    tl_profile_node(inverted, 0)->totals.inclusive = tl_profile_node(profile, 0)->totals.inclusive;
    link_children(inverted);
    return inverted;
}

TlProfile *tl_profile_invert(const TlProfile *profile)
{
    return tl_profile_invert_rows(profile, G_MAXUINT64);
}

#define NO_GROUP G_MAXUINT32
/* The function under whose name a node counts, or NO_GROUP. */
typedef guint32 (*Grouping)(const TlCallNode *node, const TlCallNode *parent, guint32 function);

/* Sums nodes by group and process; a node inside another of its group adds no inclusive cost. */
static GArray *sum_groups(const TlProfile *profile, Grouping group_of, guint32 function)
{
    g_autoptr(TlProfile) flat = tl_profile_new_empty(profile->functions);
    g_autoptr(GArray) path = TL_ARRAY_NEW(guint32); /* the groups of the node's ancestors */
    g_autofree guint32 *on_path = g_new0(guint32, profile->functions->len + 1);
    for (guint32 index = 0; (index = tl_profile_next(profile, index));) {
        const TlCallNode *node = tl_profile_node(profile, index);
        for (; path->len >= node->depth; g_array_set_size(path, path->len - 1))
            on_path[MIN(*TL_AT(path, guint32, path->len - 1), profile->functions->len)]--;
        guint32 group = group_of(node, tl_profile_node(profile, node->parent), function);
        g_array_append_val(path, group);
        gboolean outermost = on_path[MIN(group, profile->functions->len)]++ == 0;
        if (group == NO_GROUP)
            continue;
        guint32 place = tl_profile_child(flat, 0, group, node->totals.process);
        TlCallTotals *sum = &tl_profile_node(flat, place)->totals;
        tl_cost_add(&sum->self, &node->totals.self);
        if (outermost)
            tl_cost_add(&sum->inclusive, &node->totals.inclusive);
        add_calls(sum, &node->totals);
    }
    GArray *sums = TL_ARRAY_NEW(TlCallTotals);
    for (guint32 i = 1; i < flat->nodes->len; i++)
        g_array_append_val(sums, tl_profile_node(flat, i)->totals);
    g_array_sort(sums, compare_totals);
    return sums;
}

static guint32 by_function(const TlCallNode *node, const TlCallNode *parent, guint32 function)
{
    return node->totals.function;
}

static guint32 by_caller(const TlCallNode *node, const TlCallNode *parent, guint32 function)
{
    return parent->depth && node->totals.function == function ? parent->totals.function : NO_GROUP;
}

static guint32 by_callee(const TlCallNode *node, const TlCallNode *parent, guint32 function)
{
    return parent->depth && parent->totals.function == function ? node->totals.function : NO_GROUP;
}

GArray *tl_profile_functions(const TlProfile *profile)
{
    return sum_groups(profile, by_function, 0);
}

GArray *tl_profile_callers(const TlProfile *profile, guint32 function)
{
    return sum_groups(profile, by_caller, function);
}

GArray *tl_profile_callees(const TlProfile *profile, guint32 function)
{
    return sum_groups(profile, by_callee, function);
}
