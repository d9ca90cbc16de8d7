/* What the log holds, so that a question need not read all its events.
 *
 * Each block lists its classes, and its crossing calls. Each group of blocks has its counts, which
 * include the calls that lie within it, and lists the calls that began before it. A group ends once
 * its counts are few beside its events: after three blocks with a few threads, and after many with
 * thousands. A finished trace also has its totals, since most questions are about all of it. */
#pragma once

#include "store/appender.h"
#include "store/counter.h"

typedef struct TlSummaryWriter TlSummaryWriter;

TlSummaryWriter *tl_summary_writer_new(const TlCatalog *catalog, TlAppender *output);
void tl_summary_writer_free(TlSummaryWriter *writer);
/* Fills in the rest of @block, which is the log's next, adds to @class_counts, and spoils @calls.
 * Both of these append to @groups any that they end. */
void tl_summary_writer_add(TlSummaryWriter *writer, const TlBatch *batch, GArray *calls,
                           TlLogBlock *block, GArray *class_counts, GArray *groups);
/* Returns the trace's totals, which are empty if they would be very many. */
TlStoredList tl_summary_writer_finish(TlSummaryWriter *writer, GArray *groups);

/* Start it as {trace}; one per thread. What it gives holds until its next read, and is empty if the
 * store is damaged. */
typedef struct {
    const TlTrace *trace;
    GByteArray *bytes, *scratch;
} TlSummaryReader;

void tl_summary_reader_clear(TlSummaryReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlSummaryReader, tl_summary_reader_clear)

const guint16 *tl_summary_classes(TlSummaryReader *reader, const TlLogBlock *block, guint32 *count);

void tl_summary_visit_counts(TlSummaryReader *reader, const TlLogGroup *group,
                             TlCountsVisitor visit, gpointer data);

/* @calls are those of a block or a group, whose first event is at @first_time. */
TlCrossingCall *tl_summary_calls(TlSummaryReader *reader, TlStoredList calls, gint64 first_time,
                                 guint32 *count);

/* The TlCount of the whole trace; NULL if it has no totals, or @range leaves out an event. */
GArray *tl_summary_totals(const TlTrace *trace, TlRange range);
