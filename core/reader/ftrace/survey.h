/* A first pass over ftrace text, for what must be known before its events are read. */
#pragma once

#include "reader/recording.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    char *line; /* without its line end */
    size_t capacity;
    guint64 bytes;
    gboolean unfinished; /* the line had no end */
    gboolean zeroed;     /* it held zero bytes, and @line is what followed them */
    gboolean too_long;   /* @line is only its beginning */
} TlLines;

gboolean tl_lines_next(TlLines *lines);

typedef struct {
    GArray *notices;     /* TlDueNotice */
    const char *machine; /* as system call numbers betray it, or NULL */
    TlDialect dialect;   /* as the raw states of switches betray it */
    gboolean has_numbered_calls, counts_ticks;
    gboolean has_wide_calls; /* some argument or result needs more than 32 bits */
    guint64 n_events;
    guint64 leading_lines; /* before the first event, and no header */
    guint64 long_lines;
} TlTextSurvey;

gboolean tl_survey_text(TlInput *input, guint channel, TlLines *lines, TlTextSurvey *survey,
                        GError **error);
