/* Keeps the rows of a pane in step with a session.
 *
 * Signals:
 *   changed (rows, busiest)   @rows is NULL when the trace goes. Once for each trace, when it has
 *                             loaded, @busiest is the leader of the process that ran longest;
 *                             otherwise it is TL_NOBODY. */
#pragma once

#include "session/session.h"

/* From the top of the timeline. */
typedef enum { TL_PANE_LANES, TL_PANE_PINNED, TL_PANE_THREADS, TL_PANE_COUNT } TlPaneKind;

#define TL_TYPE_ROW_SOURCE (tl_row_source_get_type())
G_DECLARE_FINAL_TYPE(TlRowSource, tl_row_source, TL, ROW_SOURCE, GObject)

TlRowSource *tl_row_source_new(TlSession *session, TlPaneKind kind);
