/* What a process did with each of its files during a range. */
#pragma once

#include "io/files.h"
#include "query/family.h"

typedef struct {
    guint32 file;
    guint64 opens, reads, writes, syncs, errors;
    guint64 read_bytes, written_bytes, mapped_bytes;
    gint64 ns;
    TlRange longest;
    guint32 longest_thread;
} TlFileTotals;

typedef struct TlFileSums TlFileSums;

TlFileSums *tl_file_sums_new(const TlFiles *files, const TlFamily *family);
void tl_file_sums_free(TlFileSums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFileSums, tl_file_sums_free)

/* TlFileTotals in order of first use, of the threads that have a byte set in @chosen. They last
 * until the next call. */
const GArray *tl_file_sums_of(TlFileSums *sums, guint32 process, const guint8 *chosen,
                              TlRange range);

static inline guint64 tl_file_totals_calls(const TlFileTotals *totals)
{
    return totals->opens + totals->reads + totals->writes + totals->syncs;
}
