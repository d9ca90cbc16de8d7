/* Adds the trackers' health findings to the trace. */
#pragma once

#include "model/state.h"

/* @message must be static or interned. The result is valid until the next finding is added. */
TlFinding *tl_health_add(TlModel *model, TlFindingKind kind, gint32 lane, TlRange when,
                         gint64 count, const char *message);
/* The scheduler's events disagree with each other, so some of them must be missing. */
void tl_health_contradiction(TlModel *model, gint32 lane, TlRange when, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* A thread uses a CPU of which there are no events. Each CPU is reported once. */
void tl_health_missed_cpu(TlModel *model, const TlNow *now, guint cpu);
