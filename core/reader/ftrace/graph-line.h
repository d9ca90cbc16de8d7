/* Splits a line of the function_graph tracer's text. Each column is optional:
 *
 *     TIME | CPU) TASK-TID | DURATION | indented CALL
 *
 * "trace-cmd report" prints the last two as the body of an ordinary line. */
#pragma once

#include "reader/ftrace/line.h"

typedef enum {
    TL_GRAPH_ENTRY,      /* "name() {" */
    TL_GRAPH_LEAF,       /* "name();" */
    TL_GRAPH_EXIT,       /* "}" */
    TL_GRAPH_COMMENT,    /* a mark or another event */
    TL_GRAPH_SWITCH,     /* the CPU's lines were of @context's task, and go on with @next's */
    TL_GRAPH_DECORATION, /* a rule, an interrupt's arrow, a count of overruns */
} TlGraphLineKind;

/* A part of the line; empty if it is absent. */
typedef struct {
    const char *text;
    int length;
} TlGraphText;

typedef struct {
    TlGraphLineKind kind;
    TlFtraceLine context, next; /* an absent time is TL_UNKNOWN, and an absent id or CPU is -1 */
    gint64 duration;            /* or TL_UNKNOWN */
    guint depth;
    TlGraphText name, arguments, result, comment;
} TlGraphLine;

gboolean tl_graph_parse_line(const char *line, TlGraphLine *parsed);
/* For an ordinary line of "trace-cmd report". */
gboolean tl_graph_parse_event(const TlFtraceLine *event, TlGraphLine *parsed);
/* Whether @line is the tracer's header, or a call with columns, unlike a line of C. */
gboolean tl_graph_is_telltale(const char *line);
/* Whether one of the first lines of @text is. */
gboolean tl_graph_begins(const char *text);
