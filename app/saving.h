/* Saves what a window shows: tables, pictures, the report and the marks. */
#pragma once

#include "trace-view.h"

/* Asks for a file, and writes it in the background. @kind is "csv", "tsv", "json" or "html" for the
 * current table; "png", "svg" or "pdf" for the timeline; "flame" or "folded" for the calls; or
 * "report", "trace-events" or "marks". */
void tl_ask_to_save(TlTraceView *view, const char *kind);
