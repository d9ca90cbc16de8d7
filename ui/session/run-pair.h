/* Two sessions that are compared. Their timelines zoom and pan together.
 *
 * Property: "alignment", a TlAlignment.
 * Signal: changed ()   a trace or a selected range did, so a comparison is out of date */
#pragma once

#include "compare/lineage.h"
#include "session/session.h"

typedef enum {
    TL_ALIGN_START,
    TL_ALIGN_PROCESS,   /* the births of the two selected processes */
    TL_ALIGN_MARK,      /* the first note that both have, or else each one's first mark */
    TL_ALIGN_SELECTION, /* the beginnings of the selected ranges */
    TL_ALIGN_NOT,
} TlAlignment;

#define TL_TYPE_RUN_PAIR (tl_run_pair_get_type())
G_DECLARE_FINAL_TYPE(TlRunPair, tl_run_pair, TL, RUN_PAIR, GObject)

TlRunPair *tl_run_pair_new(TlSession *before, TlSession *after);
TlSession *tl_run_pair_get_session(TlRunPair *self, guint side);
gboolean tl_run_pair_is_loaded(TlRunPair *self);
/* Selects a thread and an instant in each run that has one, and shows both ranges side by side. */
void tl_run_pair_go_to(TlRunPair *self, const guint32 threads[TL_SIDES],
                       const TlRange when[TL_SIDES]);
