#include "io/file-totals.h"

struct TlFileSums {
    const TlFiles *files;
    const TlFamily *family;
    GArray *totals;
    guint32 *places; /* by file: one more than its index among the totals, or 0 */
    guint32 thread;
};

TlFileSums *tl_file_sums_new(const TlFiles *files, const TlFamily *family)
{
    TlFileSums *sums = g_new(TlFileSums, 1);
    *sums = (TlFileSums){.files = files,
                         .family = family,
                         .totals = TL_ARRAY_NEW(TlFileTotals),
                         .places = g_new0(guint32, files->labels->len)};
    return sums;
}

void tl_file_sums_free(TlFileSums *sums)
{
    g_array_unref(sums->totals);
    g_free(sums->places);
    g_free(sums);
}

static void add_access(const TlAccess *access, gpointer data)
{
    TlFileSums *sums = data;
    if (access->kind == TL_ACCESS_OTHER)
        return;
    if (!sums->places[access->file])
        sums->places[access->file] =
            TL_APPEND(sums->totals, TlFileTotals, .file = access->file, .longest = access->when,
                      .longest_thread = sums->thread)
                ->len;
    TlFileTotals *totals = TL_AT(sums->totals, TlFileTotals, sums->places[access->file] - 1);
    totals->opens += access->kind == TL_ACCESS_OPEN;
    totals->reads += access->kind == TL_ACCESS_READ;
    totals->writes += access->kind == TL_ACCESS_WRITE;
    totals->syncs += access->kind == TL_ACCESS_SYNC;
    totals->errors += access->failed;
    *(access->kind == TL_ACCESS_WRITE ? &totals->written_bytes : &totals->read_bytes) +=
        access->bytes;
    totals->mapped_bytes += access->is_mapping ? access->bytes : 0;
    totals->ns += access->is_second ? 0 : tl_range_length(access->when);
    if (tl_range_length(access->when) > tl_range_length(totals->longest)) {
        totals->longest = access->when;
        totals->longest_thread = sums->thread;
    }
}

const GArray *tl_file_sums_of(TlFileSums *sums, guint32 process, const guint8 *chosen,
                              TlRange range)
{
    TL_FOREACH (TlFileTotals, totals, sums->totals)
        sums->places[totals->file] = 0;
    g_array_set_size(sums->totals, 0);
    for (sums->thread = sums->family->first_thread[process]; sums->thread;
         sums->thread = sums->family->next_thread[sums->thread])
        if (chosen[sums->thread])
            tl_files_visit(sums->files, sums->thread, range, add_access, sums);
    return sums->totals;
}
