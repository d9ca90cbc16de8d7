/* Ways to move through a trace. The session must have one; a direction is 1 or -1. */
#pragma once

#include "session/session.h"

/* Multiplies the visible length by @factor, and keeps what is at @anchor (0 to 1) in place. */
void tl_navigate_scale(TlSession *session, double factor, double anchor);
/* By a part of the visible length. */
void tl_navigate_shift(TlSession *session, double part);
/* One step in (1) or out, at the pointer or else the selected instant. */
void tl_navigate_zoom(TlSession *session, int direction);
void tl_navigate_pan(TlSession *session, int direction);
/* Shows all (0), or the selected range or state (1). */
void tl_navigate_fit(TlSession *session, int selection);
/* Selects an instant or a range, and brings it into view. */
void tl_navigate_to(TlSession *session, TlRange when, guint32 thread);
/* Zooms to a moment and its surroundings, and selects @thread there. The selected range stays, and
 * so do the tables that follow it. */
void tl_navigate_to_moment(TlSession *session, TlRange when, guint32 thread);
/* The same for the first of @threads, which it pins and highlights in place of the last finding's.
 */
void tl_navigate_to_finding(TlSession *session, TlRange when, const guint32 *threads,
                            guint n_threads);
/* Whether that thread and instant are still selected, and the moment has a length. */
gboolean tl_navigate_is_at_finding(const TlSession *session);
/* Unpins those, and hides a lock's rows. FALSE if there was nothing of the kind. */
gboolean tl_navigate_leave_finding(TlSession *session);

/* Through the selected thread's states, or the threads that the selected CPU runs. */
void tl_navigate_states(TlSession *session, int direction);
/* Along the CPU that the selected thread is on, from thread to thread. */
void tl_navigate_cpu(TlSession *session, int direction);
void tl_navigate_marks(TlSession *session, int direction);
/* Through the spans that have the selected one's name, on any thread. */
void tl_navigate_namesakes(TlSession *session, int direction);
/* Selects the range of the selected span, call or state. */
void tl_navigate_select_state(TlSession *session, int unused);
/* Begins a range at the selected instant, or ends the one that was begun. */
void tl_navigate_range_end(TlSession *session, int unused);
void tl_navigate_select_visible(TlSession *session, int unused);
/* Drops the selected range; if there is none, the selected instant and thread. */
void tl_navigate_clear(TlSession *session, int unused);
