/* Reads records from a stretch of a file, and splits them into their parts. */
#pragma once

#include "reader/perf/header.h"

enum { TL_PERF_FIRST_OWN_RECORD = 64 }; /* from here on, perf wrote them, not the kernel */
enum { TL_PERF_RECORD_DEFERRED_CHAIN = 22 };
enum { TL_PERF_COUNTER_TIMES = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING };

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
    gboolean is_off_cpu; /* a wait, or with @is_sum all of a thread's waits at one stack */
    gboolean is_sum;
    guint64 time, ip, period, data_address;
    gint64 pid, tid, cpu; /* or -1 */
    guint64 registers_abi;
    TlBytes counters, chain, raw, branches, registers, stack;
} TlPerfRecord;

/* The size of those @parts that @present has, of which each is a 64-bit word. */
static inline gsize tl_perf_size_of(guint64 present, guint64 parts)
{
    gsize size = 0; /* not by popcount, which is a call on x86-64 */
    for (guint64 bits = present & parts; bits; bits &= bits - 1)
        size += 8;
    return size;
}

/* FALSE at the end, or with @offset before @end if what follows is no whole record. */
gboolean tl_perf_cursor_next(TlPerfCursor *cursor, gboolean big_endian, TlPerfRecord *record);
void tl_perf_cursor_skip(TlPerfCursor *cursor, guint64 size);
void tl_perf_cursor_clear(TlPerfCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlPerfCursor, tl_perf_cursor_clear)

/* Fills in the rest of one of the kernel's records. FALSE if it does not fit its attributes. */
gboolean tl_perf_record_split(const TlPerfHeader *header, TlPerfRecord *record);
/* The thread that a record of a fork or an exit is about. */
gint32 tl_perf_forked_or_exited(const TlPerfRecord *record);
