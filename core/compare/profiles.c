#include "compare/profiles.h"

#include "base/error.h"
#include "report/calls.h"

#include <glib/gi18n.h>

/* A stack, whichever profile has it. Its number is one more than that of the last before it. */
typedef struct {
    guint32 caller;
    const char *name, *object;
} Stack;

static guint hash_stack(gconstpointer data)
{
    const Stack *stack = data;
    return stack->caller * 31 + g_direct_hash(stack->name);
}

static gboolean stacks_equal(gconstpointer first, gconstpointer second)
{
    const Stack *a = first, *b = second;
    return a->caller == b->caller && a->name == b->name && a->object == b->object;
}

/* The number of each node's stack; the root's is 0. */
static guint32 *number_stacks(const TlProfile *profile, GHashTable *numbers)
{
    guint32 *of_node = g_new0(guint32, profile->nodes->len);
    for (guint32 i = 1; i < profile->nodes->len; i++) {
        const TlCallNode *node = tl_profile_node(profile, i);
        const TlFunction *function = TL_AT(profile->functions, TlFunction, node->totals.function);
        Stack stack = {
            .caller = of_node[node->parent], .name = function->name, .object = function->object};
        of_node[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, &stack));
        if (!of_node[i]) {
            of_node[i] = g_hash_table_size(numbers) + 1;
            g_hash_table_insert(numbers, g_memdup2(&stack, sizeof stack),
                                GUINT_TO_POINTER(of_node[i]));
        }
    }
    return of_node;
}

TlProfile *tl_compare_profiles(const TlRun runs[TL_SIDES], GCancellable *cancellable,
                               GError **error)
{
    if (!tl_has_calls(runs[TL_BEFORE].trace) || !tl_has_calls(runs[TL_AFTER].trace)) {
        tl_fail(error, TL_ERROR_USAGE, _("a flame graph needs calls or samples in both runs"));
        return NULL;
    }
    g_autoptr(TlProfile) before = tl_profile_for_query(runs[TL_BEFORE].trace, runs[TL_BEFORE].query,
                                                       TL_PROFILE_NAMES, cancellable, error);
    g_autoptr(TlProfile) after =
        before ? tl_profile_for_query(runs[TL_AFTER].trace, runs[TL_AFTER].query, TL_PROFILE_NAMES,
                                      cancellable, error)
               : NULL;
    if (!after)
        return NULL;
    if (g_strcmp0(before->event, after->event) != 0 &&
        !(before->weight_is_time && after->weight_is_time)) {
        tl_fail(error, TL_ERROR_USAGE, _("the runs measure different things: %s and %s"),
                before->event ?: _("calls"), after->event ?: _("calls"));
        return NULL;
    }
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(hash_stack, stacks_equal, g_free, NULL);
    g_autofree guint32 *earlier = number_stacks(before, numbers);
    g_autofree guint32 *later = number_stacks(after, numbers);
    g_autofree gint64 *weights = g_new0(gint64, g_hash_table_size(numbers) + 1);
    for (guint32 i = 0; i < before->nodes->len; i++)
        weights[earlier[i]] += tl_profile_node(before, i)->totals.inclusive.weight;
    after->earlier = g_new(gint64, after->nodes->len);
    for (guint32 i = 0; i < after->nodes->len; i++)
        after->earlier[i] = weights[later[i]];
    return g_steal_pointer(&after);
}
