/* With thousands of threads, the trackers would mostly wait for memory. A look at the next events
 * tells which threads will be woken or get a CPU, and those are fetched together. */
#pragma once

#include "model/state.h"

enum { TL_PREVIEWED_EVENTS = 128 };

/* Looks at up to TL_PREVIEWED_EVENTS from @first on. It changes nothing. */
void tl_model_preview(const TlModel *model, const TlBatch *batch, guint32 first);
