/* The loading pipeline: sources go through the merge and the model into a store. */
#pragma once

#include "load/options.h"

typedef struct TlBuilder TlBuilder;

/* @input and @options must outlive it. */
TlBuilder *tl_builder_new(TlInput *input, TlStoreFile *file, const TlLoadOptions *options);
void tl_builder_free(TlBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlBuilder, tl_builder_free)

/* Reads @sources to their end. Between two calls, no thread uses the catalog, so a live session can
 * add to it. An event from before the last one of an earlier call is moved to that one's time. */
gboolean tl_builder_read(TlBuilder *builder, const GPtrArray *sources, GError **error);
TlTrace *tl_builder_snapshot(TlBuilder *builder, GError **error);
/* The complete trace. Only tl_builder_free() may follow. */
TlTrace *tl_builder_finish(TlBuilder *builder, GError **error);
