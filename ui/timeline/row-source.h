/* Keeps the rows of a pane in step with a session. */
#pragma once

#include "session/session.h"

#include <gtk/gtk.h>

/* From the top of the timeline. */
typedef enum { TL_PANE_LANES, TL_PANE_PINNED, TL_PANE_THREADS } TlPaneKind;

/* Borrows the new rows, or gets NULL when the trace goes. Once for each trace, when it has loaded,
 * @busiest is the leader of the process that ran longest; otherwise it is TL_NOBODY. */
typedef void (*TlRowsChanged)(gpointer owner, TlRows *rows, guint32 busiest);
/* It lasts as long as @widget. */
void tl_row_source_add(GtkWidget *widget, TlSession *session, TlPaneKind kind,
                       TlRowsChanged changed, gpointer owner);

gboolean tl_rows_is_pinned(const TlSession *session, guint32 thread);

/* These act on the selected thread. */
void tl_rows_toggle_pin(TlSession *session, int unused);
/* Shows only its process and the descendants (1), or lifts every such restriction (0). */
void tl_rows_restrict(TlSession *session, int to_process);
void tl_rows_toggle_fold(TlSession *session, guint32 thread);
/* Folds every process that has several threads (1), or unfolds all (0). */
void tl_rows_fold_all(TlSession *session, int fold);
