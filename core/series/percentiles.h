/* Exact percentiles of any number of lengths, in bounded memory. A few lengths are sorted. Many are
 * counted in buckets, and the caller is asked for them again until each bucket is one value. */
#pragma once

#include <glib.h>

typedef struct TlPercentiles TlPercentiles;

TlPercentiles *tl_percentiles_new(void);
void tl_percentiles_free(TlPercentiles *percentiles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlPercentiles, tl_percentiles_free)

/* @length is not negative. */
void tl_percentiles_add(TlPercentiles *percentiles, gint64 length);
/* Call it when all lengths are added. If it returns FALSE, add the same lengths and call it again.
 * Otherwise it sets both results, by nearest rank, and is ready for other lengths. The results are
 * TL_UNKNOWN if there were none. */
gboolean tl_percentiles_finish(TlPercentiles *percentiles, gint64 *median, gint64 *p99);
