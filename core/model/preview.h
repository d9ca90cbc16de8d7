/* With thousands of threads, the trackers would mostly wait for memory. A look at later events
 * tells which threads will be woken or get a CPU, and their state is fetched while the trackers
 * work. */
#pragma once

#include "model/state.h"

/* Fewer stay in the processor's cache by themselves. */
enum { TL_THREADS_WORTH_PREVIEW = 2048 };

TlPreview *tl_preview_new(void);
void tl_preview_free(TlPreview *preview);
/* Call it before each batch. */
void tl_preview_follow_catalog(TlPreview *preview, TlCatalog *catalog);
/* Call it before the event at @position. What it reads is only a guess, and changes no result. */
void tl_preview_step(const TlModel *model, const TlBatch *batch, guint32 position);
