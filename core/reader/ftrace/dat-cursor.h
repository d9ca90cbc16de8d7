/* Steps through one CPU's records in a trace.dat, which are pages of the kernel's ring buffer. */
#pragma once

#include "reader/ftrace/dat-unpack.h"

/* What the cursors of a buffer share. */
typedef struct {
    const TlDatFile *file;
    const TlDatBuffer *buffer;
    TlDatUnpacker *unpacker;
    gsize block_limit; /* of the memory that each may take */
    guint64 bytes_read;
} TlDatPages;

typedef struct {
    TlBytes record; /* with TL_BATCH_SLACK after it */
    guint64 timestamp;
    guint64 page_offset; /* in the file, unless it is compressed */
    /* What came before the record, or before the end. The caller resets them. */
    gint64 lost_events; /* TL_UNKNOWN if the kernel did not count them */
    gboolean damaged;

    /* Private. */
    TlDatPages *pages;
    guint64 offset, end, blocks_left;
    GByteArray *storage;
    TlBytes block, page;
} TlDatCursor;

void tl_dat_cursor_init(TlDatCursor *cursor, TlDatPages *pages, const TlDatExtent *extent);
void tl_dat_cursor_clear(TlDatCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlDatCursor, tl_dat_cursor_clear)

/* An entry starts with 5 bits of type and 27 of time. A small type is a record's length in words.
 */
enum { TL_DAT_TYPE_BITS = 5, TL_DAT_LONGEST_TYPE = 28 };

/* tl_dat_cursor_next() for any entry. */
gboolean tl_dat_cursor_find_next(TlDatCursor *cursor);

/* Skips what is damaged. FALSE at the end. */
static inline gboolean tl_dat_cursor_next(TlDatCursor *cursor)
{
    TlBytes *page = &cursor->page;
    guint32 header = page->left > 4 && !page->big_endian ? tl_load_integer(page->at, 4, FALSE) : 0;
    gsize words = header % (1 << TL_DAT_TYPE_BITS), size = 4 * words;
    if (G_UNLIKELY(words == 0 || words > TL_DAT_LONGEST_TYPE || 4 + size > page->left))
        return tl_dat_cursor_find_next(cursor);
    cursor->timestamp += header >> TL_DAT_TYPE_BITS;
    cursor->record = (TlBytes){.at = page->at + 4, .left = size};
    page->at += 4 + size;
    page->left -= 4 + size;
    return TRUE;
}
