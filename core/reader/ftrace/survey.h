/* A first pass over ftrace text, for what must be known before its events are read. */
#pragma once

#include "reader/ftrace/graph.h"
#include "reader/recording.h"

typedef struct {
    GArray *notices;     /* TlDueNotice */
    const char *machine; /* as system call numbers betray it, or NULL */
    TlDialect dialect;   /* as the raw states of switches betray it */
    gboolean has_numbered_calls, counts_ticks;
    gboolean has_wide_calls; /* some argument or result needs more than 32 bits */
    TlGraphForm graph_form;  /* if there is one, survey the text again through a TlGraph */
    guint64 n_events;
    guint64 leading_lines; /* before the first event, and no header */
    guint64 long_lines;
} TlTextSurvey;

/* @graph is NULL, or reads @lines. */
gboolean tl_survey_text(TlInput *input, guint channel, TlLines *lines, TlGraph *graph,
                        TlTextSurvey *survey, GError **error);
