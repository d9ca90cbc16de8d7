/* Turns the lines of function_graph text into those of ordinary events, in order of time: calls
 * become funcgraph_entry and funcgraph_exit, with the fields that they have in a trace.dat. */
#pragma once

#include "reader/ftrace/lines.h"

#include <gio/gio.h>

typedef enum { TL_GRAPH_FORM_NONE, TL_GRAPH_FORM_KERNEL, TL_GRAPH_FORM_TRACE_CMD } TlGraphForm;

typedef struct TlGraph TlGraph;

/* Reads all of @lines, which it borrows. */
TlGraph *tl_graph_new(TlLines *lines, TlGraphForm form, GCancellable *cancellable);
void tl_graph_free(TlGraph *graph);

/* In place of tl_lines_rewind() and tl_lines_next(). */
gboolean tl_graph_rewind(TlGraph *graph);
gboolean tl_graph_next(TlGraph *graph);

/* Adds a finding for each column that the text lacks. */
void tl_graph_add_findings(const TlGraph *graph, GArray *findings, const char *shown);
