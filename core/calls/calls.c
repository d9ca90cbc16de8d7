#include "calls/calls.h"

#include "analysis/analysis.h"
#include "calls/sites.h"

static void name_sites(TlCalls *calls, TlFunctions *functions)
{
    const GArray *sites = calls->frames->sites;
    calls->function_of_site = g_new0(guint32, sites->len + 1);
    for (guint i = 0; i < sites->len; i++) {
        const TlSite *site = TL_AT(sites, TlSite, i);
        calls->function_of_site[i] =
            site->kernel_name
                ? tl_functions_printed(functions, site->host,
                                       calls->frames->kernel_names->pdata[site->kernel_name - 1])
                : tl_functions_in_program(functions, site->program, site->address, site->time);
    }
}

/* The argument of tl_frames_class, and a @key for it. NULL if it would change nothing: there is
 * only one "main", or none is entered from within a call. */
static GArray *find_mains(const TlCalls *calls, GString *key)
{
    const GArray *sites = calls->frames->sites;
    g_autoptr(GArray) mains = g_array_set_size(TL_ARRAY_NEW(guint32), sites->len);
    gboolean are_several = FALSE, is_any_nested = FALSE;
    for (guint32 site = 0, previous = 0; site < sites->len; site++) {
        guint32 function = calls->function_of_site[site], number = function + 1;
        if (!g_str_equal(TL_AT(calls->functions, TlFunction, function)->name, "main"))
            continue;
        *TL_AT(mains, guint32, site) = number;
        g_string_append_printf(key, "%u:%u ", site, number);
        are_several |= previous && previous != number;
        is_any_nested |= TL_AT(sites, TlSite, site)->is_nested != 0;
        previous = number;
    }
    return are_several && is_any_nested ? g_steal_pointer(&mains) : NULL;
}

TlCalls *tl_calls_new(const TlTrace *trace, TlFunctions *functions, GCancellable *cancellable,
                      GError **error)
{
    g_autoptr(TlCalls) calls = g_new0(TlCalls, 1);
    calls->functions = g_array_ref(tl_functions_list(functions));
    calls->frames = tl_analysis_get(&tl_frames_class, trace, NULL, cancellable, error);
    if (!calls->frames)
        return NULL;
    name_sites(calls, functions);

    /* Only the names can show an exec that the trace does not record. Then the calls nest in
     * another way, and are stored once more under a key that lists those names' sites. */
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GArray) mains = find_mains(calls, key);
    if (mains) {
        guint n_sites = calls->frames->sites->len;
        TlAnalysisVariant variant = {.key = key->str, .arguments = mains};
        calls->frames_key = g_strdup(key->str);
        tl_analysis_unref(calls->frames);
        calls->frames = tl_analysis_get(&tl_frames_class, trace, &variant, cancellable, error);
        /* The numbers differ only if the store was damaged during one of the builds. */
        if (calls->frames && calls->frames->sites->len != n_sites) {
            g_free(calls->function_of_site);
            name_sites(calls, functions);
        }
    }
    return calls->frames ? g_steal_pointer(&calls) : NULL;
}

void tl_calls_free(TlCalls *calls)
{
    tl_analysis_unref(calls->frames);
    g_array_unref(calls->functions);
    g_free(calls->function_of_site);
    g_free(calls->frames_key);
    g_free(calls);
}

GArray *tl_calls_summarize(const TlCalls *calls, guint32 stack, guint32 depth, TlRange range,
                           gint64 resolution_ns)
{
    GArray *summaries = TL_ARRAY_NEW(TlSpanSummary);
    TlSeriesTrack track = {.owner = stack, .level = depth};
    tl_spans_summarize(calls->frames->spans, track, range, resolution_ns, summaries);
    return summaries;
}

/* Reads the calls at one depth of a stack, a block at a time. */
typedef struct {
    TlSeriesBlocks unread;
    TlSpan *calls;
    guint next, count;
    TlSpan entered; /* the last one that was taken */
} Level;

/* The next call that reaches @range, or NULL. */
static inline const TlSpan *peek(Level *level, const TlSpans *spans, TlRange range)
{
    while (TRUE) {
        for (; level->next < level->count; level->next++) {
            const TlSpan *call = &level->calls[level->next];
            if (call->when.end >= range.begin)
                return call;
        }
        if (level->unread.begin == level->unread.end)
            return NULL;
        const TlSeriesBlock *block = level->unread.begin++;
        level->calls = g_renew(TlSpan, level->calls, block->count);
        level->count = tl_spans_read_block(spans, block, range.end, level->calls);
        level->next = 0;
    }
}

static gboolean is_entered_before(const TlSpan *a, const TlSpan *b)
{
    return a->when.begin != b->when.begin ? a->when.begin < b->when.begin : a->detail < b->detail;
}

void tl_calls_replay(const TlCalls *calls, guint32 stack, TlRange range,
                     const TlCallVisitor *visitor, GCancellable *cancellable)
{
    enum { STEPS_BETWEEN_CHECKS = 4096 };
    const TlSpans *spans = calls->frames->spans;
    guint32 n_levels = tl_calls_count_depths(calls, stack), n_begun = 0, depth = 0;
    g_autofree Level *levels = g_new(Level, n_levels);
    for (guint step = 0;; step++) {
        if (step % STEPS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled(cancellable))
            n_levels = 0;
        if (depth == n_begun && depth < n_levels) {
            TlSeriesTrack track = {.owner = stack, .level = n_begun++};
            levels[depth] = (Level){.unread = tl_series_blocks(&spans->series, track, range)};
        }
        /* The next call at this depth belongs to the open call above it, unless that call's
         * successor is entered first. */
        const TlSpan *call = depth < n_levels ? peek(&levels[depth], spans, range) : NULL;
        const TlSpan *successor = call && depth ? peek(&levels[depth - 1], spans, range) : NULL;
        if (call && (!successor || is_entered_before(call, successor))) {
            levels[depth].entered = *call;
            levels[depth++].next++;
            visitor->enter(call, visitor->data);
        } else if (depth) {
            visitor->leave(&levels[--depth].entered, visitor->data);
        } else {
            break;
        }
    }
    for (guint32 i = 0; i < n_begun; i++)
        g_free(levels[i].calls);
}
