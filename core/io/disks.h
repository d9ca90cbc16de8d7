/* The analysis that stores the block layer's requests. */
#pragma once

#include "analysis/analysis.h"
#include "io/requests.h"

typedef struct {
    TlAnalysis analysis;
    const TlSpans *requests; /* by disk, from their issue to their completion */
    GArray *disks;           /* TlDisk */
    GPtrArray *names;        /* "vda", or else "254:0" */

    /* Private. */
    GArray *long_queues;
    guint n_threads;
} TlDisks;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlDisks, tl_analysis_unref)

/* Reads nothing from the disk. */
gboolean tl_trace_has_requests(const TlTrace *trace);
TlDisks *tl_disks_get(const TlTrace *trace, GCancellable *cancellable, GError **error);

/* Return FALSE to stop. */
typedef gboolean (*TlRequestVisitor)(const TlRequest *request, gpointer data);
/* The requests that are in the device during @range, in order of issue. FALSE if @visit stopped. */
gboolean tl_disks_visit(const TlDisks *disks, guint32 disk, TlRange range, TlRequestVisitor visit,
                        gpointer data);

/* As exports have it. */
const char *tl_request_kind_name(TlRequestKind kind);
