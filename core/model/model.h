/* Runs the trackers over events in time order, and so builds a trace's threads, processes and
 * tracks. Trackers know Linux and the readers' vocabulary, but no format. */
#pragma once

#include "store/track-writer.h"

typedef struct TlModel TlModel;

TlModel *tl_model_new(TlTrace *trace, TlTrackWriter *writer);
/* Call it before the first events, and whenever hosts, recordings or channels have been added. */
void tl_model_follow_catalog(TlModel *model);
void tl_model_free(TlModel *model);

/* Sets each event's actor and flags, drops sideband events, and lists the crossing calls. Fails
 * only past a limit. */
gboolean tl_model_consume(TlModel *model, TlPendingBlock *pending, GError **error);
void tl_model_finish(TlModel *model);
