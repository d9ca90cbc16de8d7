/* Reads records from a stretch of a file, and splits them into their parts. */
#pragma once

#include "reader/perf/header.h"

enum { TL_PERF_FIRST_OWN_RECORD = 64 }; /* from here on, perf wrote them, not the kernel */

typedef struct {
    int fd;
    guint64 offset, end; /* @offset is that of the next record */
    guint8 *buffer;
    guint32 room, begin, filled;
} TlPerfCursor;

typedef struct {
    guint32 type;
    guint misc;
    TlBytes body; /* after the header; once split, what remains */
    const TlPerfAttr *attr;
    gboolean has_time;
    guint64 time, ip, period;
    gint64 pid, tid, cpu; /* or -1 */
    guint64 registers_abi;
    TlBytes chain, raw, registers, stack;
} TlPerfRecord;

/* FALSE at the end, or with @offset before @end if what follows is no whole record. */
gboolean tl_perf_cursor_next(TlPerfCursor *cursor, gboolean big_endian, TlPerfRecord *record);
/* Steps back over the record just read, which began at @offset. */
void tl_perf_cursor_unread(TlPerfCursor *cursor, guint64 offset);
void tl_perf_cursor_skip(TlPerfCursor *cursor, guint64 size);
void tl_perf_cursor_clear(TlPerfCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlPerfCursor, tl_perf_cursor_clear)

/* Fills in the rest of one of the kernel's records. FALSE if it does not fit its attributes. */
gboolean tl_perf_record_split(const TlPerfHeader *header, TlPerfRecord *record);
