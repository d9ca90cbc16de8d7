/* Writes Trace Event JSON, which Perfetto and Chrome open. */
#pragma once

#include "query/query.h"

#include <stdio.h>

gboolean tl_export_trace_events(FILE *out, const TlTrace *trace, const TlQuery *query,
                                GCancellable *cancellable, GError **error);
