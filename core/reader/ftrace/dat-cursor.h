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
    TlBytes record;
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
/* Skips what is damaged. FALSE at the end. */
gboolean tl_dat_cursor_next(TlDatCursor *cursor);
