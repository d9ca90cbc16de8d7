/* What a kind of analysis declares: how to build its results, and how to open them. */
#pragma once

#include "analysis/results.h"
#include "store/trace.h"

#include <gio/gio.h>

typedef struct {
    const TlTrace *trace;
    gconstpointer arguments;
    TlResultsWriter *results;
    /* Also takes tl_progress_report(), which tl_scan() calls. A cancelled build is thrown away. */
    GCancellable *cancellable;
} TlAnalysisBuild;

/* The first member of each analysis's own struct. It is immutable, and any thread may read it. */
typedef struct {
    TlResults *results;
} TlAnalysis;

typedef struct {
    const char *name;  /* part of its file's name */
    const char *title; /* what the user reads while it is built; untranslated */
    gsize size;        /* of its struct */
    gboolean (*build)(const TlAnalysisBuild *build, GError **error);
    /* Points the struct's members at the parts of its @results. Returns FALSE if they do not fit
     * each other or @trace, and they are then built again. It must not keep @trace. */
    gboolean (*open)(TlAnalysis *analysis, const TlTrace *trace);
    /* A build usually outlives the question that began it, since the next question needs it too.
     * Set this if that is unlikely, as when the user types the arguments. */
    gboolean stops_with_caller;
} TlAnalysisClass;

typedef struct {
    const char *key; /* any text that differs whenever the results would */
    gconstpointer arguments;
    /* Its file is not left in the cache, because the same question is unlikely to come again. */
    gboolean is_temporary;
} TlAnalysisVariant;

/* Both take NULL. */
gpointer tl_analysis_ref(gconstpointer analysis);
void tl_analysis_unref(gpointer analysis);
