/* The options that both programs take to choose what is read and shown. */
#pragma once

#include "load/load.h"
#include "query/query.h"

typedef struct {
    char *from, *to, *filter, *reader, *sysroot, *kallsyms, *architecture, *host, *duration;
    char **pids, **tids, **cpus, **offsets;
    gboolean descendants, no_cache, synchronize;
    TlArguments *arguments; /* for the reports' own parameters; see report/command-line.h */
} TlOptions;

void tl_options_clear(TlOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlOptions, tl_options_clear)
/* Adds main entries that fill @options. GLib takes their values as file names, since it would
 * otherwise refuse text that is not valid in the locale. */
void tl_options_add_to(TlOptions *options, GOptionContext *context);

/* Checks all that needs no trace, and sets @load's no_cache and read; the caller frees
 * read.offsets. Errors here and below are TL_ERROR_USAGE. */
gboolean tl_options_to_load(const TlOptions *options, TlLoadOptions *load, GError **error);
/* Fills @query, which borrows text from @options. Clear it even after an error. */
gboolean tl_options_to_query(const TlOptions *options, const TlTrace *trace, TlQuery *query,
                             GError **error);
/* The traces, and the options that change how they are read, as words for a shell. Interned. */
const char *tl_options_input_words(const TlOptions *options, const char *const *paths);
