/* Gathers a series' records into blocks, in bounded memory. See spans.h and counters.h. */
#pragma once

#include "series/series.h"

typedef struct TlSeriesWriter TlSeriesWriter;

/* Encodes @count records, which it may reorder, and sets the time and the summary of @block. */
typedef void (*TlSeriesPacker)(void *records, guint count, TlSeriesBytes *bytes,
                               TlSeriesBlock *block);

TlSeriesWriter *tl_series_writer_new(TlStoreFile *file, gsize record_size, TlSeriesPacker pack);
void tl_series_writer_free(TlSeriesWriter *writer);
void tl_series_writer_add(TlSeriesWriter *writer, TlSeriesTrack track, const void *record);
/* Writes what is left. Returns the index, or NULL if any write has failed. */
GArray *tl_series_writer_finish(TlSeriesWriter *writer, GError **error);
/* Writes what is left, and opens it for reading, so that a build can make a second pass. @series
 * lasts as long as @writer, to which nothing more may be added. */
gboolean tl_series_writer_read_back(TlSeriesWriter *writer, TlSeries *series, GError **error);
