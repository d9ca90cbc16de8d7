/* Feeds bytes to each of our parsers, and runs the reports on whatever it accepts. */
#pragma once

#include <glib.h>

/* A CTF input is the metadata, this line, and one stream. */
#define FUZZ_STREAM_MARK "\n--stream--\n"
#define FUZZ_IDENTITY "0123456789abcdef"

typedef struct {
    const char *name;
    /* Works in the current folder, which holds the trace "base". Returns whether it was accepted.
     */
    gboolean (*run)(const guint8 *data, gsize size);
} FuzzTarget;

/* Ends with a nameless one. */
extern const FuzzTarget fuzz_targets[];

/* The index that the cache would keep for "base". */
GByteArray *fuzz_base_index(void);
