/* Record…: asks what to record, records it, and opens the result. */
#pragma once

#include "trace-view.h"

void tl_ask_to_record(TlTraceView *view, int unused);
