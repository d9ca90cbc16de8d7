/* The actions by which keys, menus and buttons act on a document. */
#pragma once

#include "trace-view.h"

/* Replaces those that @actions had for another view. They must not outlive @view. */
void tl_commands_add(GActionMap *actions, TlTraceView *view);
