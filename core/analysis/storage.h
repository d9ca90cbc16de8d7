/* Gets an analysis from the cache, or builds it and leaves it there. */
#pragma once

#include "analysis/class.h"

/* NULL if the cache has no intact file for it. */
TlAnalysis *tl_analysis_open_stored(const TlAnalysisClass *class, const TlTrace *trace,
                                    const char *key);
TlAnalysis *tl_analysis_build(const TlAnalysisClass *class, const TlTrace *trace,
                              const TlAnalysisVariant *variant, GCancellable *cancellable,
                              GError **error);
