#include "analysis/storage.h"

#include "base/error.h"
#include "base/scratch.h"

#include "load/cache.h"
#include <glib/gi18n.h>

static char *file_name(const TlAnalysisClass *class, const char *key)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return g_strdup_printf("%s-%.32s", class->name, digest);
}

static TlAnalysis *open_file(const TlAnalysisClass *class, const TlTrace *trace, TlStoreFile *file,
                             TlExtent contents)
{
    TlAnalysis *analysis = g_atomic_rc_box_alloc0(class->size);
    analysis->results = tl_results_open(file, contents);
    if (!class->open(analysis, trace) || tl_store_file_is_damaged(file)) {
        tl_analysis_unref(analysis);
        return NULL;
    }
    /* Damage that a later read meets has the trace loaded again, and its analyses with it. */
    tl_store_file_report_damage_to(file, trace->file);
    return analysis;
}

TlAnalysis *tl_analysis_open_stored(const TlAnalysisClass *class, const TlTrace *trace,
                                    const char *key)
{
    g_autofree char *name = file_name(class, key);
    TlExtent contents;
    g_autoptr(TlStoreFile) file = tl_cache_open_beside(trace, name, &contents);
    return file ? open_file(class, trace, file, contents) : NULL;
}

static TlAnalysis *build_in(gboolean in_cache, const TlAnalysisClass *class, const TlTrace *trace,
                            const TlAnalysisVariant *variant, GCancellable *cancellable,
                            GError **error)
{
    g_autoptr(TlStoreFile) file = tl_cache_new_file(in_cache, error);
    if (!file)
        return NULL;
    g_autoptr(TlResultsWriter) results = tl_results_writer_new(file);
    TlAnalysisBuild build = {.trace = trace,
                             .arguments = variant->arguments,
                             .results = results,
                             .cancellable = cancellable};
    TlExtent contents;
    if (!class->build(&build, error) || g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !tl_results_writer_finish(results, &contents, error))
        return NULL;
    TlAnalysis *analysis = open_file(class, trace, file, contents);
    g_autofree char *name = file_name(class, variant->key);
    if (!analysis)
        tl_fail(error, TL_ERROR_STORE, _("what was written cannot be read back"));
    else if (in_cache && !variant->is_temporary && !tl_store_file_is_damaged(trace->file))
        tl_cache_publish_beside(trace, name, file, contents);
    return analysis;
}

TlAnalysis *tl_analysis_build(const TlAnalysisClass *class, const TlTrace *trace,
                              const TlAnalysisVariant *variant, GCancellable *cancellable,
                              GError **error)
{
    g_autoptr(GError) fault = NULL;
    TlAnalysis *analysis = NULL;
    if (trace->cache_key)
        analysis = build_in(TRUE, class, trace, variant, cancellable, &fault);
    if (g_error_matches(fault, TL_ERROR, TL_ERROR_STORE))
        g_clear_error(&fault);
    if (!analysis && !fault)
        analysis = build_in(FALSE, class, trace, variant, cancellable, &fault);
    if (g_error_matches(fault, TL_ERROR, TL_ERROR_STORE))
        tl_fail(error, TL_ERROR_OUTPUT,
                _("%s: no room for the results of an analysis (set TMPDIR to another folder): %s"),
                tl_scratch_root(), fault->message);
    else if (fault)
        g_propagate_error(error, g_steal_pointer(&fault));
    return analysis;
}
