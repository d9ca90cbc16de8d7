/* Places the calls of function_graph text in time. The text gives durations in nanoseconds, but
 * times only in microseconds, or not at all. So each call is put as near to its line's time as is
 * possible while it has its duration and lies within its caller. That takes two passes: the first
 * measures each call, since its duration is printed only where it ends. */
#pragma once

#include "base/time.h"
#include "reader/ftrace/graph-line.h"

typedef struct TlGraphLayout TlGraphLayout;

TlGraphLayout *tl_graph_layout_new(void);
void tl_graph_layout_free(TlGraphLayout *layout);

/* The first pass, for each entry, leaf and exit. */
void tl_graph_layout_measure(TlGraphLayout *layout, const TlGraphLine *line);
/* Before each later pass. */
void tl_graph_layout_rewind(TlGraphLayout *layout);
/* In any pass: events of @cpu were lost, so the next exits may not be of the open calls. */
void tl_graph_layout_lose(TlGraphLayout *layout, gint32 cpu);

typedef struct {
    TlRange when;     /* an entry has only its beginning */
    const char *name; /* interned; NULL for an exit that has neither a name nor an entry */
} TlGraphCall;

/* A later pass, for the same lines. @now is the time of a line that has none. */
TlGraphCall tl_graph_layout_place(TlGraphLayout *layout, const TlGraphLine *line, gint64 now);
