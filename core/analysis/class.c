#include "analysis/class.h"

gpointer tl_analysis_ref(gconstpointer analysis)
{
    return analysis ? g_atomic_rc_box_acquire((gpointer)analysis) : NULL;
}

static void clear_analysis(gpointer analysis)
{
    tl_results_free(((TlAnalysis *)analysis)->results);
}

void tl_analysis_unref(gpointer analysis)
{
    if (analysis)
        g_atomic_rc_box_release_full(analysis, clear_analysis);
}
