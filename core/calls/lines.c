#include "calls/lines.h"

/* What one function spends at a line. */
typedef struct {
    const char *name;
    gint64 self, inclusive;
} Share;

typedef struct {
    TlLineTotals sum;
    const char *binary; /* its path: two programs may each have a main.c */
    GArray *shares;
    guint32 on_stack; /* how often it is, at the node that the walk has reached */
} Line;

/* A line of a node's address, and which share of it is the node's. */
typedef struct {
    Line *line;
    guint share;
} Step;

typedef struct {
    const TlProfile *profile;
    const char *wanted;
    GHashTable *known;
    GPtrArray *lines;
    GArray *stack; /* Line *: those of the node's ancestors */
} Walk;

/* Functions are told apart only where there is no line number. */
static const char *function_in_key(const Line *line)
{
    return line->sum.source.line ? NULL : line->sum.source.function;
}

static guint hash_line(gconstpointer data)
{
    const Line *line = data;
    guint hash = g_direct_hash(line->sum.source.file) * 31 + g_direct_hash(function_in_key(line));
    return (hash * 31 + line->sum.totals.process) * 8191 + (guint)line->sum.source.line;
}

static gboolean lines_equal(gconstpointer first, gconstpointer second)
{
    const Line *a = first, *b = second;
    return a->sum.source.file == b->sum.source.file && a->sum.source.line == b->sum.source.line &&
           a->binary == b->binary && function_in_key(a) == function_in_key(b) &&
           a->sum.totals.process == b->sum.totals.process;
}

static void free_line(gpointer data)
{
    g_array_unref(((Line *)data)->shares);
    g_free(data);
}

static Step find_step(const Walk *walk, const TlCallTotals *node, const TlSourceLine *source)
{
    Line key = {.sum = {.source = *source,
                        .is_inlined = TRUE,
                        .totals = {.function = node->function,
                                   .process = node->process,
                                   .longest = {TL_UNKNOWN, TL_UNKNOWN}}},
                .binary = TL_AT(walk->profile->functions, TlFunction, node->function)->path};
    Step step = {.line = g_hash_table_lookup(walk->known, &key)};
    if (!step.line) {
        key.shares = TL_ARRAY_NEW(Share);
        step.line = g_memdup2(&key, sizeof key);
        g_hash_table_add(walk->known, step.line);
        g_ptr_array_add(walk->lines, step.line);
    }
    GArray *shares = step.line->shares;
    while (step.share < shares->len && TL_AT(shares, Share, step.share)->name != source->function)
        step.share++;
    if (step.share == shares->len)
        TL_APPEND(shares, Share, .name = source->function);
    return step;
}

static void enter(const Walk *walk, const TlCallTotals *node)
{
    const TlFunction *code = TL_AT(walk->profile->functions, TlFunction, node->function);
    /* An exact call is known by its entry, whatever happens to be inlined there. */
    guint first = walk->profile->event ? 0 : code->n_lines - 1;
    for (guint i = first, count = tl_function_count_lines_within(code, walk->wanted); i < count;
         i++) {
        Step step = find_step(walk, node, &code->source_lines[i]);
        Share *share = TL_AT(step.line->shares, Share, step.share);
        TlCallTotals *totals = &step.line->sum.totals;
        if (i == first) {
            tl_cost_add(&totals->self, &node->self);
            share->self += node->self.weight;
        }
        if (step.line->on_stack++ == 0) {
            tl_cost_add(&totals->inclusive, &node->inclusive);
            share->inclusive += node->inclusive.weight;
        }
        if (node->longest.begin != TL_UNKNOWN)
            tl_call_totals_note(totals, node->longest, node->longest_thread);
        step.line->sum.is_inlined &= i + 1 < code->n_lines;
        TL_APPEND(walk->stack, Line *, step.line);
    }
}

static void leave_down_to(const Walk *walk, guint height)
{
    for (guint i = height; i < walk->stack->len; i++)
        (*TL_AT(walk->stack, Line *, i))->on_stack--;
    g_array_set_size(walk->stack, height);
}

static TlLineTotals finish(const Line *line)
{
    TlLineTotals sum = line->sum;
    const Share *most = TL_AT(line->shares, Share, 0);
    TL_FOREACH (Share, share, line->shares)
        if (share->self != most->self ? share->self > most->self
                                      : share->inclusive > most->inclusive)
            most = share;
    sum.source.function = most->name;
    sum.n_functions = line->shares->len;
    return sum;
}

static int compare_lines(gconstpointer first, gconstpointer second)
{
    const TlCallTotals *a = &((const TlLineTotals *)first)->totals,
                       *b = &((const TlLineTotals *)second)->totals;
    int order = TL_COMPARE(b->self.weight, a->self.weight);
    return order ? order : TL_COMPARE(b->inclusive.weight, a->inclusive.weight);
}

GArray *tl_profile_lines(const TlProfile *profile, const char *function, GCancellable *cancellable)
{
    g_autoptr(GHashTable) known = g_hash_table_new(hash_line, lines_equal);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(free_line);
    g_autoptr(GArray) stack = TL_ARRAY_NEW(Line *);
    g_autoptr(GArray) heights = TL_ARRAY_NEW(guint); /* of @stack, above each depth of the tree */
    Walk walk = {
        .profile = profile, .wanted = function, .known = known, .lines = lines, .stack = stack};
    for (guint32 index = 0;
         (index = tl_profile_next(profile, index)) && !g_cancellable_is_cancelled(cancellable);) {
        const TlCallNode *node = tl_profile_node(profile, index);
        g_array_set_size(heights, node->depth + 1);
        leave_down_to(&walk, *TL_AT(heights, guint, node->depth - 1));
        enter(&walk, &node->totals);
        *TL_AT(heights, guint, node->depth) = stack->len;
    }
    GArray *sums = g_array_sized_new(FALSE, FALSE, sizeof(TlLineTotals), lines->len);
    for (guint i = 0; i < lines->len; i++) {
        TlLineTotals sum = finish(lines->pdata[i]);
        g_array_append_val(sums, sum);
    }
    g_array_sort(sums, compare_lines);
    return sums;
}
