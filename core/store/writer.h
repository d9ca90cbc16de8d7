/* Writes a trace's store. The model's thread calls it; packing, summing and writing the log happen
 * on a thread of its own. */
#pragma once

#include "store/summary.h"

typedef struct TlWriter TlWriter;

/* A batch on its way from the merge, through the model, into the log. */
typedef struct {
    TlBatch batch;
    GArray *crossing_calls;
} TlPendingBlock;

/* Sends each block to @spare when it is written. */
TlWriter *tl_writer_new(TlTrace *trace, GAsyncQueue *spare);
void tl_writer_free(TlWriter *writer);

void tl_writer_add_block(TlWriter *writer, TlPendingBlock *pending);
/* Takes @bytes, for a place in the file that the caller has claimed. */
void tl_writer_add_bytes(TlWriter *writer, guint8 *bytes, gsize size, guint64 offset);
gboolean tl_writer_has_failed(TlWriter *writer);
/* Waits until all is in the file, and brings the trace's log index and event counts up to date. */
gboolean tl_writer_sync(TlWriter *writer, GError **error);
/* The same, after the last block. */
gboolean tl_writer_finish(TlWriter *writer, GError **error);
