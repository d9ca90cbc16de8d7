/* Loads traces: from the cache if it has them, else through the readers and the model. */
#pragma once

#include "reader/source.h"
#include "store/trace.h"

typedef struct {
    TlReadOptions read;
    gboolean no_cache; /* neither read nor keep a store */
    gboolean rebuild;  /* replace the cached store */
    /* Called on the loading thread about ten times a second; take a reference to keep it. */
    void (*on_snapshot)(const TlTrace *snapshot, gpointer data);
    /* Something went wrong that does not change the result, such as an unwritable cache. */
    void (*on_warning)(const char *message, gpointer data);
    gpointer data;
} TlLoadOptions;

/* Blocks until the trace is complete. Errors name the file and the cause. */
TlTrace *tl_load(const char *const *paths, const TlLoadOptions *options, GCancellable *cancellable,
                 GError **error);

/* An empty array of TlOffset that frees their names. */
GArray *tl_offsets_new(void);
/* Parses "HOST=TIME" or "PATH=TIME" onto it. */
gboolean tl_offsets_add(GArray *offsets, const char *text, GError **error);
