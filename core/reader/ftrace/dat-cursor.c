#include "reader/ftrace/dat-cursor.h"

#include "base/batch.h"
#include "base/time.h"

/* From the kernel's ring_buffer.h. */
enum {
    TYPE_BITS = TL_DAT_TYPE_BITS,
    DELTA_BITS = 32 - TYPE_BITS,
    TYPE_LONG_RECORD = 0,
    TYPE_PADDING = TL_DAT_LONGEST_TYPE + 1,
    TYPE_TIME_EXTEND = 30,
    TYPE_TIME_STAMP = 31,
    TIME_STAMP_BITS = 59,
};
#define COMMIT_MISSED_EVENTS (1U << 31)
#define COMMIT_MISSED_STORED (1U << 30)

enum { READ_BYTES = 64 << 10, BLOCK_COUNT_BYTES = 4 };

void tl_dat_cursor_init(TlDatCursor *cursor, TlDatPages *pages, const TlDatExtent *extent)
{
    guint64 offset = MIN(extent->offset, G_MAXINT64 / 2);
    *cursor = (TlDatCursor){.pages = pages,
                            .offset = offset,
                            .end = offset + MIN(extent->size, G_MAXINT64 / 2),
                            .storage = g_byte_array_new()};
    if (pages->buffer->compressed) {
        TlBytes count = tl_dat_file_read(pages->file, offset, BLOCK_COUNT_BYTES, cursor->storage);
        cursor->blocks_left = tl_bytes_integer(&count, BLOCK_COUNT_BYTES);
        cursor->offset += BLOCK_COUNT_BYTES;
    }
}

void tl_dat_cursor_clear(TlDatCursor *cursor)
{
    g_clear_pointer(&cursor->storage, g_byte_array_unref);
}

static gboolean read_packed_block(TlDatCursor *cursor)
{
    /* Some versions of trace-cmd leave the count of blocks out of a CPU's size, and some do not. */
    if (!cursor->blocks_left || cursor->offset >= cursor->end) {
        cursor->damaged |= cursor->blocks_left || cursor->offset < cursor->end;
        return FALSE;
    }
    cursor->blocks_left--;
    cursor->block = tl_dat_unpack(cursor->pages->unpacker, &cursor->offset,
                                  cursor->pages->block_limit, cursor->storage);
    cursor->damaged |= cursor->block.failed;
    return TRUE;
}

static gboolean read_plain_block(TlDatCursor *cursor)
{
    const TlDatPages *pages = cursor->pages;
    guint64 page_size = pages->buffer->page_size;
    guint64 size = MIN(cursor->end - cursor->offset, MAX(READ_BYTES / page_size, 1) * page_size);
    cursor->block = tl_dat_file_read(pages->file, cursor->offset, MIN(size, pages->block_limit),
                                     cursor->storage);
    cursor->offset += cursor->block.left;
    cursor->damaged |= size && !cursor->block.left;
    return cursor->block.left > 0;
}

static gboolean read_block(TlDatCursor *cursor)
{
    TlDatPages *pages = cursor->pages;
    guint64 start = cursor->offset;
    gboolean more =
        pages->buffer->compressed ? read_packed_block(cursor) : read_plain_block(cursor);
    if (cursor->block.left)
        cursor->block.at =
            g_byte_array_set_size(cursor->storage, cursor->storage->len + TL_BATCH_SLACK)->data;
    pages->bytes_read += MIN(cursor->offset, cursor->end) - MIN(start, cursor->end);
    return more;
}

static void count_loss(TlDatCursor *cursor, guint64 count)
{
    if (count && count <= G_MAXUINT32)
        cursor->lost_events = MAX(cursor->lost_events, 0) + (gint64)count;
    else if (!cursor->lost_events)
        cursor->lost_events = TL_UNKNOWN;
}

/* A page is a timestamp, a long with flags and the size of its entries, the entries, and perhaps
 * the count of the events that were lost before it. */
static gboolean next_page(TlDatCursor *cursor)
{
    while (!cursor->block.left)
        if (!read_block(cursor))
            return FALSE;
    guint long_size = cursor->pages->file->long_size;
    guint32 page_size = cursor->pages->buffer->page_size;
    cursor->page_offset = cursor->offset - cursor->block.left;
    TlBytes page = tl_bytes_take(&cursor->block, MIN(page_size, cursor->block.left));
    guint64 timestamp = tl_bytes_integer(&page, 8);
    guint32 commit = (guint32)tl_bytes_integer(&page, long_size);
    guint32 size = commit & ~(COMMIT_MISSED_EVENTS | COMMIT_MISSED_STORED);
    if (page.failed || size > page_size - 8 - long_size || (!timestamp && !commit)) {
        cursor->damaged = TRUE;
        return TRUE;
    }
    cursor->timestamp = timestamp;
    cursor->page = tl_bytes_take(&page, MIN(size, page.left));
    if (commit & COMMIT_MISSED_EVENTS)
        count_loss(cursor, commit & COMMIT_MISSED_STORED ? tl_bytes_integer(&page, long_size) : 0);
    return TRUE;
}

/* An absolute time has no room for its highest bits, which are those of the time before it. */
static guint64 complete_timestamp(guint64 low_bits, guint64 before)
{
    guint64 high_bits = before >> TIME_STAMP_BITS << TIME_STAMP_BITS,
            timestamp = high_bits | low_bits;
    return high_bits && timestamp < before ? timestamp + (G_GUINT64_CONSTANT(1) << TIME_STAMP_BITS)
                                           : timestamp;
}

/* Returns whether the entry was a record. */
static inline gboolean take_entry(TlDatCursor *cursor)
{
    TlBytes *page = &cursor->page;
    guint32 header = (guint32)tl_bytes_integer(page, 4);
    guint type = page->big_endian ? header >> DELTA_BITS : header & ((1U << TYPE_BITS) - 1);
    guint64 delta = page->big_endian ? header & ((1U << DELTA_BITS) - 1) : header >> TYPE_BITS;
    guint64 size = (guint64)type * 4;
    if (G_UNLIKELY(type >= TYPE_TIME_EXTEND)) {
        delta += tl_bytes_integer(page, 4) << DELTA_BITS;
        if (type == TYPE_TIME_STAMP)
            delta = complete_timestamp(delta, cursor->timestamp) - cursor->timestamp;
        size = 0;
    } else if (G_UNLIKELY(type == TYPE_PADDING && !delta)) {
        size = page->left;
    } else if (G_UNLIKELY(type == TYPE_PADDING || type == TYPE_LONG_RECORD)) {
        guint64 length = tl_bytes_integer(page, 4); /* which counts itself */
        size = length < 4 ? G_MAXUINT64 : (length - 1) / 4 * 4;
    }
    cursor->timestamp += delta;
    cursor->record = tl_bytes_take(page, size);
    cursor->damaged |= page->failed;
    return type < TYPE_PADDING && !page->failed;
}

gboolean tl_dat_cursor_find_next(TlDatCursor *cursor)
{
    do {
        while (G_UNLIKELY(!cursor->page.left))
            if (!next_page(cursor))
                return FALSE;
    } while (!take_entry(cursor));
    return TRUE;
}
