/* The tracker of what the trace cannot tell: it makes states unknown, and findings of the causes.
 */
#pragma once

#include "model/state.h"

void tl_gaps_start(TlModel *model);
void tl_track_notice(TlModel *model, TlNow *now);
void tl_gaps_contradiction(TlModel *model, gint32 lane, TlRange when, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* A thread uses a CPU of which there are no events. */
void tl_gaps_missed_cpu(TlModel *model, const TlNow *now, guint cpu);
void tl_gaps_finish(TlModel *model);
