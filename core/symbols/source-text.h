/* Finds a source file on this machine, and reads the part around one line. Any file may be met: the
 * path comes from a binary. */
#pragma once

#include "symbols/symbols.h"

typedef enum {
    TL_SOURCE_FOUND,
    TL_SOURCE_MISSING,
    TL_SOURCE_UNREADABLE, /* a FIFO, a device or a folder, or reading it failed */
    TL_SOURCE_BINARY,
    TL_SOURCE_TOO_LARGE, /* the line lies too far into it */
    TL_SOURCE_TOO_SHORT, /* it ends before the line, so it is another version */
} TlSourceOutcome;

typedef struct {
    TlSourceOutcome outcome;
    GPtrArray *tried; /* paths; the outcome is about the last, unless all are missing */
    GString *text;    /* valid UTF-8, with long lines cut short and only "\n" between lines */
    int first_line, last_line;
    gboolean is_whole;
} TlSourceText;

/* Where @file may be, the best first: under each of the user's @folders, with ever less of its own
 * path; in the sysroot; and at its own path or, if that is relative, beside the trace. */
GPtrArray *tl_source_candidates(const TlTrace *trace, TlSymbolPaths paths, const char *file,
                                const char *const *folders);
/* Reads the first of @candidates that exists. */
TlSourceText tl_source_text_read(const GPtrArray *candidates, int line);
void tl_source_text_clear(TlSourceText *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlSourceText, tl_source_text_clear)
