/* Every CTF trace of the shared corpus. */
#pragma once

#include <glib.h>

typedef enum {
    KERNEL = 1,        /* it has scheduler switches */
    NO_BABELTRACE = 2, /* Babeltrace 2.0 cannot read it */
} TraceTraits;

typedef struct {
    const char *path; /* under corpus/ */
    gint64 events;    /* by the corpus's README, or else by the babeltrace2 program */
    TraceTraits traits;
} SharedTrace;

/* Ends with a NULL path. */
extern const SharedTrace shared_traces[];
