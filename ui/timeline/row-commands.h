/* The commands that pin, fold and hide threads' rows. */
#pragma once

#include "session/session.h"

/* By the user, or as one of a finding's threads. */
gboolean tl_rows_is_pinned(const TlSession *session, guint32 thread);

/* These two act on the selected thread. */
void tl_rows_toggle_pin(TlSession *session, int unused);
/* Shows only its process and the descendants (1), or lifts every such restriction (0). */
void tl_rows_restrict(TlSession *session, int to_process);

void tl_rows_toggle_fold(TlSession *session, guint32 thread);
/* Folds every process that has several threads (1), or unfolds all (0). */
void tl_rows_fold_all(TlSession *session, int fold);
