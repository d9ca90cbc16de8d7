/* The limits of docs/formats.md. Each is far above real use; past one, input is refused. */
#pragma once

enum {
    TL_MAX_CLASSES = 65535, /* event types */
    TL_MAX_LANES = 16384,   /* CPUs of all hosts, plus streams that name no CPU */
    TL_MAX_CPU = 8191,
    TL_MAX_THREADS = 4 << 20,
    TL_MAX_COUNTERS = 1 << 20,
    TL_MAX_NESTING = 64, /* of field types, folders and filter expressions */
    TL_MAX_FIELDS = 16384,
    TL_MAX_FILTER_TERMS = 4096,
    TL_MAX_EVENT_BYTES = 16 << 20,
    TL_MAX_METADATA_BYTES = 64 << 20,
    TL_MAX_STACK_DEPTH = 65536,
    /* Past these two, results are marked as partial or the oldest are forgotten. */
    TL_MAX_CALL_NODES = 2 << 20,
    TL_MAX_HELD_LOCKS = 256,   /* by one thread at once */
    TL_MAX_SEGMENTS = 2 << 20, /* events of packets; past this, a sample is matched */
};

#define TL_MAX_UNPACKED_BYTES (G_GINT64_CONSTANT(64) << 30)
/* Leaves room to add or subtract two instants without overflow. */
#define TL_MAX_TIME (G_MAXINT64 / 2 - 1)
