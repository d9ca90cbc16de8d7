/* A trace that was found on disk and is not open yet. */
#pragma once

#include <gio/gio.h>

typedef enum {
    TL_FORMAT_CTF,
    TL_FORMAT_ARCHIVE,
    TL_FORMAT_PERF,
    TL_FORMAT_TRACE_DAT,
    TL_FORMAT_FTRACE_TEXT,
    TL_FORMAT_JSON,
    TL_FORMAT_NONE
} TlFormat;

typedef struct {
    TlFormat format;
    char *path;       /* absolute; a folder for CTF */
    char *shown;      /* the path in messages and reports */
    GPtrArray *files; /* all that reading it depends on, less a CTF trace's metadata */
    char *scratch;    /* the folder that holds a copy of standard input, or NULL */
} TlFound;
