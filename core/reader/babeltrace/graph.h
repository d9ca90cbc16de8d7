/* A libbabeltrace2 graph over one trace, with an iterator on each stream's port. There is no
 * muxer: it fails on real traces whose packet times step back. */
#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

typedef struct {
    bt_graph *graph;
    GPtrArray *ports, *iterators;
} TlBabeltraceGraph;

/* The library counts references and loads plugins without locks, so all calls hold this one. */
GMutexLocker *tl_babeltrace_lock(void);

/* Takes the thread's error, with which any later call would abort, and returns FALSE. */
gboolean tl_babeltrace_fail(GError **error, const char *path);

/* The name that the chunks of one recording share, or NULL. */
char *tl_babeltrace_group(const char *folder);
/* @folders are the chunks; @shown names them in errors. Reference counted. */
TlBabeltraceGraph *tl_babeltrace_graph_new(const GPtrArray *folders, const char *shown,
                                           GError **error);
void tl_babeltrace_graph_unref(TlBabeltraceGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlBabeltraceGraph, tl_babeltrace_graph_unref)
