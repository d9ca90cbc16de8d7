#include "counters/given.h"

#include "analysis/analysis.h"
#include "base/text.h"

#include <glib/gi18n.h>

static gboolean store_points(const TlAnalysisBuild *build, GError **error)
{
    const GArray *points = build->arguments;
    g_autofree TlCounterKinds *no_sources = g_new0(TlCounterKinds, build->trace->n_classes + 1);
    TlCounterBuilder *builder = tl_counter_builder_new(build, no_sources);
    const char *name = tl_intern_string("query");
    TL_FOREACH (TlCounterPoint, point, points) {
        tl_counter_builder_advance(builder, point->time);
        tl_counter_builder_add(builder, name, tl_counter_of_host(TL_COUNTER_PLOT, 0), point->value);
    }
    return tl_counter_builder_finish(builder, error);
}

TlCounterSet *tl_given_counter_get(const TlTrace *trace, const GArray *points,
                                   GCancellable *cancellable, GError **error)
{
    static const TlAnalysisClass class = {
        .name = "given",
        .title = N_("Plotting a query"),
        .size = sizeof(TlCounterSet),
        .build = store_points,
        .open = tl_counter_set_open,
    };
    g_autofree char *key = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)points->data, points->len * sizeof(TlCounterPoint));
    TlAnalysisVariant variant = {.key = key, .arguments = points};
    return tl_analysis_get(&class, trace, &variant, cancellable, error);
}
