/* Reads ftrace text a line at a time. */
#pragma once

#include "reader/ftrace/line.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    char *line; /* without its line end */
    size_t capacity;
    guint64 bytes, number;
    gboolean unfinished; /* the line had no end */
    gboolean zeroed;     /* it held zero bytes, and @line is what followed them */
    gboolean too_long;   /* @line is only its beginning */
    gboolean is_event;
    TlFtraceLine event;
} TlLines;

gboolean tl_lines_next(TlLines *lines);
/* Sets errno if it fails. */
gboolean tl_lines_rewind(TlLines *lines);
