/* What an analysis has stored, by name: span series, counter series, tables of plain records and
 * lists of text. They share one file, with a checksum on every part. */
#pragma once

#include "series/counters.h"
#include "series/spans.h"

typedef struct TlResultsWriter TlResultsWriter;

TlResultsWriter *tl_results_writer_new(TlStoreFile *file);
void tl_results_writer_free(TlResultsWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlResultsWriter, tl_results_writer_free)

/* @writer owns these two. */
TlSpanWriter *tl_results_add_spans(TlResultsWriter *writer, const char *name);
TlCounterWriter *tl_results_add_counters(TlResultsWriter *writer, const char *name);
/* A table is held in memory when it is read, so keep it to an entry for each lock or function. Its
 * records must have no pointers: store text by its index in a list. */
void tl_results_add_table(TlResultsWriter *writer, const char *name, const GArray *records);
/* An entry may be NULL. */
void tl_results_add_texts(TlResultsWriter *writer, const char *name, const GPtrArray *texts);
/* For bytes that the analysis lays out and checks itself. */
TlStoreFile *tl_results_writer_file(const TlResultsWriter *writer);
/* Sets @contents to the last extent of the file, from which all the rest is found. */
gboolean tl_results_writer_finish(TlResultsWriter *writer, TlExtent *contents, GError **error);

typedef struct TlResults TlResults;

TlResults *tl_results_open(TlStoreFile *file, TlExtent contents);
void tl_results_free(TlResults *results);
TlStoreFile *tl_results_file(const TlResults *results);

/* What these return lasts as long as @results. A part that is missing or unsound is empty, and the
 * file then counts as damaged. */
const TlSpans *tl_results_spans(TlResults *results, const char *name);
/* For spans whose members are used as indexes. */
const TlSpans *tl_results_spans_within(TlResults *results, const char *name, TlSpanLimits limits);
const TlCounters *tl_results_counters(TlResults *results, const char *name);
GArray *tl_results_table(TlResults *results, const char *name, gsize record_size);
/* The texts are interned. */
GPtrArray *tl_results_texts(TlResults *results, const char *name);
