/* Loads a trace on a worker, and brings its snapshots to the main thread. */
#pragma once

#include "query/options.h"
#include "session/job.h"

/* All are called on the main thread, and none once the job is cancelled. The last call is a
 * failure, or a snapshot that is complete. */
typedef struct {
    void (*snapshot)(gpointer owner, const TlTrace *snapshot);
    void (*warning)(gpointer owner, const char *message);
    void (*failure)(gpointer owner, const GError *error);
} TlLoaderClass;

/* With @rebuild, a cached store is not used. @stop is as in TlLoadOptions. */
void tl_loader_start(TlJob *job, const TlLoaderClass *class, gpointer owner,
                     const char *const *paths, const TlOptions *options, gboolean rebuild,
                     GCancellable *stop);
