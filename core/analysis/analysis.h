/* An analysis reads the whole log once, on first use, and stores its results beside the trace's
 * store. From then on, in this process or another, it is only asked by range. */
#pragma once

#include "analysis/class.h"

/* Returns a reference to the analysis, which the first caller builds while later ones wait. Never
 * call it on the main thread. @variant is NULL if the class takes no arguments. */
gpointer tl_analysis_get(const TlAnalysisClass *class, const TlTrace *trace,
                         const TlAnalysisVariant *variant, GCancellable *cancellable,
                         GError **error);

/* A reference to an analysis without arguments, if it is ready in this process; else NULL. */
gpointer tl_analysis_peek(const TlAnalysisClass *class, const TlTrace *trace);

/* The translated title of an analysis of @trace that is being built, and how far that has come,
 * from 0 to 1. NULL if none is. */
const char *tl_analyses_progress(const TlTrace *trace, double *fraction);
/* Those who wait for the builds get G_IO_ERROR_CANCELLED. A later question starts afresh. */
void tl_analyses_cancel(const TlTrace *trace);
