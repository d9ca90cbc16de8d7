/* The filter language, compiled for one trace. Any thread may use a filter. */
#pragma once

#include "query/names.h"
#include "store/log.h"

typedef struct TlFilter TlFilter;

/* A mistake is a TL_ERROR_USAGE whose message begins "column N: "; @column, if given, is set to
 * N, counted in characters from 1. Holds a reference to @trace. */
TlFilter *tl_filter_new(const TlTrace *trace, const char *text, guint *column, GError **error);
TlFilter *tl_filter_ref(TlFilter *filter);
void tl_filter_unref(TlFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFilter, tl_filter_unref)

const char *tl_filter_text(const TlFilter *filter);
gboolean tl_filter_matches(const TlFilter *filter, const TlEvent *event, TlPayload payload);
/* A reader of the log that gives the filter what it looks at, and no more. */
TlLogReader tl_filter_log_reader(const TlFilter *filter);
/* Sets a bit in @hits for each event that matches in a batch of that reader, and counts them. */
guint32 tl_filter_match_batch(const TlFilter *filter, const TlBatch *batch, guint64 *hits);
/* Fails like tl_filter_new() if a pattern proved too costly. Nothing has matched since then, so
 * check before you show a result. */
gboolean tl_filter_check(const TlFilter *filter, guint *column, GError **error);
/* FALSE if no event of the class can match. */
gboolean tl_filter_admits_class(const TlFilter *filter, guint class_id);
/* FALSE if no event in a block of the log can match, which its summary tells. */
gboolean tl_filter_admits_block(const TlFilter *filter, guint32 block);
