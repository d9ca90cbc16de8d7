/* Finds the traces at or under the paths that a user gave. */
#pragma once

#include <gio/gio.h>

typedef enum {
    TL_FORMAT_CTF,
    TL_FORMAT_ARCHIVE,
    TL_FORMAT_PERF,
    TL_FORMAT_TRACE_DAT,
    TL_FORMAT_FTRACE_TEXT,
    TL_FORMAT_NONE
} TlFormat;

typedef struct {
    TlFormat format;
    char *path;       /* absolute; a folder for CTF */
    char *shown;      /* the path in messages and reports */
    GPtrArray *files; /* all that reading it depends on, less a CTF trace's metadata */
    char *scratch;    /* the folder that holds a copy of standard input, or NULL */
} TlFound;

void tl_found_free(TlFound *found);

gboolean tl_is_ctf_folder(const char *folder);

/* An array of TlFound, never empty and without repeats; NULL with a message that names the path.
 * "-" is standard input. */
GPtrArray *tl_find_traces(const char *const *paths, GCancellable *cancellable, GError **error);
