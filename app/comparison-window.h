/* Two runs, one above the other, and what changed between them. The commands go to whichever has
 * the keyboard. */
#pragma once

#include "document-view.h"
#include "session/run-pair.h"

#include <adwaita.h>

#define TL_TYPE_COMPARISON_WINDOW (tl_comparison_window_get_type())
G_DECLARE_FINAL_TYPE(TlComparisonWindow, tl_comparison_window, TL, COMPARISON_WINDOW,
                     AdwApplicationWindow)

/* The actions that open such a window, with the trace of @view as the earlier run. Add them after
 * those of tl_commands_add(). */
void tl_comparison_commands_add(GActionMap *actions, TlTraceView *view);
TlTraceView *tl_comparison_window_get_view(TlComparisonWindow *self, guint side);
