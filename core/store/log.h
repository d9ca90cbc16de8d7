/* The event log: every event with its fields, in blocks that are found by position or time. */
#pragma once

#include "base/batch.h"
#include "store/trace.h"

/* Reads the log, and keeps the block that it read last. Start it as {trace}; one per thread. */
typedef struct {
    const TlTrace *trace;
    gboolean omits_payloads; /* they are then empty, and reading takes half the time */
    /* NULL, or a byte for each class. The payloads of those without one hold arbitrary bytes. */
    const guint8 *only_payloads_of;
    TlBatch batch;
    guint32 loaded; /* the block's index plus 1, or 0 */
    GByteArray *events, *payloads, *scratch;
} TlLogReader;

void tl_log_reader_clear(TlLogReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlLogReader, tl_log_reader_clear)

/* A block's events, valid until the next read; none if the store is damaged. */
const TlBatch *tl_log_read_block(TlLogReader *reader, guint32 index);
/* The event at a position, or NULL; its payload is in @reader->batch. */
const TlEvent *tl_log_event(TlLogReader *reader, guint64 position);
/* The position of the first event at or after @time; n_events if there is none. */
guint64 tl_log_find(TlLogReader *reader, gint64 time);

/* The first block that ends at or after @time; the number of blocks if there is none. */
guint32 tl_log_block_at_time(const TlTrace *trace, gint64 time);
guint32 tl_log_block_of_event(const TlTrace *trace, guint64 position);

static inline const TlLogBlock *tl_log_block(const TlTrace *trace, guint32 block)
{
    return TL_AT(trace->blocks, TlLogBlock, block);
}

/* Fills the two arrays with the form of a batch that is squeezed and stored. */
void tl_log_pack(const TlBatch *batch, GByteArray *events, GByteArray *packed_payloads);
