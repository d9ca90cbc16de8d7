/* The commands that pin, fold and hide rows. */
#pragma once

#include "session/session.h"

/* By the user, or as one of a finding's threads. */
gboolean tl_rows_is_pinned(const TlSession *session, guint32 thread);

/* The selected thread, or the selected row if that can stand alone. */
void tl_rows_toggle_pin(TlSession *session, int unused);
/* Shows only the selected process and the descendants (1), or lifts every such restriction (0). */
void tl_rows_restrict(TlSession *session, int to_process);

/* @rule is from tl_plot_rule_new(). */
void tl_rows_add_plot(TlSession *session, const char *name, const char *rule);
/* The selected row must be a plot's. */
void tl_rows_remove_plot(TlSession *session, int unused);

void tl_rows_toggle_fold(TlSession *session, guint32 thread);
/* Folds every process that has several threads (1), or unfolds all (0). */
void tl_rows_fold_all(TlSession *session, int fold);
