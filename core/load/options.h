/* How to load a trace, and whom to tell of its progress. */
#pragma once

#include "reader/source.h"
#include "store/trace.h"

typedef struct {
    TlReadOptions read;
    gboolean no_cache;    /* neither read nor keep a store */
    gboolean synchronize; /* put the hosts on the first one's clock */
    gboolean rebuild;     /* replace the cached store */
    gint64 duration;      /* for which to follow a live session; 0 until it ends */
    GCancellable *stop;   /* stops following it, and keeps the trace; may be NULL */
    gboolean is_drawn;    /* so its store should stay in memory as far as it fits */
    /* 0, or a smaller budget than usual, with which a test gets a large trace's index. */
    guint32 track_parts_in_memory;
    guint64 memory_bytes; /* likewise: 0, or what to take for the size of the machine's memory */
    /* Called on the loading thread about ten times a second; take a reference to keep it. */
    void (*on_snapshot)(const TlTrace *snapshot, gpointer data);
    /* Something went wrong that does not change the result, such as an unwritable cache. */
    void (*on_warning)(const char *message, gpointer data);
    gpointer data;
} TlLoadOptions;
