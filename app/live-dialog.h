/* Lists the live sessions of an LTTng relay daemon, and follows the one that is chosen. */
#pragma once

#include "trace-view.h"

void tl_ask_for_live_session(TlTraceView *view, int unused);
