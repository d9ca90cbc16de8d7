/* A source that reads one of libbabeltrace2's iterators. The caller holds the library's lock,
 * except to fill or free the source. */
#pragma once

#include "reader/babeltrace/graph.h"
#include "reader/ctf/continuity.h"
#include "reader/ctf/origin.h"

typedef struct {
    TlSource source;
    TlBabeltraceGraph *graph;
    bt_message_iterator *iterator;
    GQueue messages; /* read, not yet handled */

    /* Known once it is made; @stream is NULL if the iterator has nothing. */
    const bt_stream *stream;
    TlCtfStreamName name;

    /* For the opener to set. */
    const char *shown;
    GHashTable *class_ids; /* by bt_event_class */
    TlCtfTimebase timebase;
    TlCtfContinuity continuity;

    TlCtfPacketGaps gaps;
} TlBabeltraceStream;

TlBabeltraceStream *tl_babeltrace_stream_new(TlBabeltraceGraph *graph, guint port);
