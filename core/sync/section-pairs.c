#include "sync/section-pairs.h"

#include "spans/pairs.h"

#include <glib/gi18n.h>

enum { MAX_PAIRS = 12 };

static gboolean build_pairs(const TlAnalysisBuild *build, GError **error)
{
    g_autoptr(GArray) pairs = tl_pairs_find(build->trace, build->cancellable);
    g_array_set_size(pairs, MIN(pairs->len, MAX_PAIRS));
    g_autoptr(GPtrArray) begins = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) ends = g_ptr_array_new_with_free_func(g_free);
    TL_FOREACH (TlPair, pair, pairs) {
        g_ptr_array_add(begins, tl_pair_filter(pair->field, pair->begin));
        g_ptr_array_add(ends, tl_pair_filter(pair->field, pair->end));
    }
    tl_results_add_texts(build->results, "begins", begins);
    tl_results_add_texts(build->results, "ends", ends);
    return TRUE;
}

static gboolean open_pairs(TlAnalysis *analysis, const TlTrace *trace)
{
    TlSectionPairs *pairs = (TlSectionPairs *)analysis;
    pairs->begins = tl_results_texts(analysis->results, "begins");
    pairs->ends = tl_results_texts(analysis->results, "ends");
    return pairs->begins->len == pairs->ends->len && !g_ptr_array_find(pairs->begins, NULL, NULL) &&
           !g_ptr_array_find(pairs->ends, NULL, NULL);
}

static const TlAnalysisClass pairs_class = {
    .name = "section-pairs",
    .title = N_("Looking for critical sections to suggest"),
    .size = sizeof(TlSectionPairs),
    .build = build_pairs,
    .open = open_pairs,
};

TlSectionPairs *tl_section_pairs_get(const TlTrace *trace, GCancellable *cancellable,
                                     GError **error)
{
    return tl_analysis_get(&pairs_class, trace, NULL, cancellable, error);
}
