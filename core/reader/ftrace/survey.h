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
} TlLines;

gboolean tl_lines_next(TlLines *lines);

typedef struct {
    GArray *notices;     /* TlDueNotice */
    const char *machine; /* as system call numbers betray it, or NULL */
    gboolean has_numbered_calls, counts_ticks;
    guint64 n_events;
} TlTextSurvey;

gboolean tl_survey_text(TlInput *input, guint channel, TlLines *lines, TlTextSurvey *survey,
                        GError **error);
