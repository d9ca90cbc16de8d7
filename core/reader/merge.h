/* Decodes all sources on a pool of threads, and merges their events by time. */
#pragma once

#include "reader/source.h"

typedef struct TlMerge TlMerge;

/* The events of one channel that were merged. */
typedef struct {
    guint64 events;
    gint64 first, last;
} TlChannelCount;

/* @input and @sources must outlive the merge. An event before @earliest is moved there. */
TlMerge *tl_merge_new(TlInput *input, const GPtrArray *sources, gint64 earliest);
void tl_merge_free(TlMerge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlMerge, tl_merge_free)

/* Replaces @batch with the next events; none at the end. Times never fall, and ties go to the
 * earlier source. Two neighbours in a batch are less than 2^32 ns apart. */
gboolean tl_merge_next(TlMerge *merge, TlBatch *batch, GError **error);

/* From 0 to 1. */
double tl_merge_progress(const TlMerge *merge);
TlChannelCount tl_merge_count(const TlMerge *merge, guint channel);
