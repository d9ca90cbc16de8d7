/* Traces that are open together: their paths and options, their loading, and the result.
 *
 * Properties: "trace" changes with each snapshot, and to NULL when the trace goes. "paths", "error"
 * and "loading" change only together with it. Setting "synchronized" loads the traces again, with
 * all hosts on one clock or each on its own.
 *
 * Signals:
 *   replaced ()             "trace" has changed, other than by the growth of a live session
 *   grown ()                a live session has more events, and it is time to analyse them
 *   loaded (directed)       the trace is complete; @directed if the options say what to show first
 *   unloading ()            the trace is about to go
 *   scope-changed ()        tl_document_query() now gives something else
 *   symbols-changed ()      names are to be found elsewhere
 *   message (text, stays)   for the user; one that stays is a warning */
#pragma once

#include "query/options.h"
#include "session/values.h"

#define TL_TYPE_DOCUMENT (tl_document_get_type())
G_DECLARE_FINAL_TYPE(TlDocument, tl_document, TL, DOCUMENT, GObject)

TlDocument *tl_document_new(void);

/* Takes what @options holds; it may be NULL. */
void tl_document_open(TlDocument *self, const char *const *paths, TlOptions *options);
/* Loads the same paths again, with @offsets ("HOST=TIME") in place of the present ones. */
void tl_document_set_offsets(TlDocument *self, const char *const *offsets);
/* Loads the same paths again, and @paths with them. */
void tl_document_add_paths(TlDocument *self, const char *const *paths);
/* Stops loading, and leaves the document empty. */
void tl_document_close(TlDocument *self);
/* Stops following a live session, and keeps what has come. */
void tl_document_stop_following(TlDocument *self);
/* Call after a query: if it met a damaged store, loads again from the trace's files. */
void tl_document_check_store(TlDocument *self);

/* NULL until the first snapshot. */
TlTrace *tl_document_get_trace(TlDocument *self);
gboolean tl_document_is_complete(TlDocument *self);
/* It is complete, or it is a live session. */
gboolean tl_document_can_analyse(TlDocument *self);
gboolean tl_document_is_loading(TlDocument *self);
/* NULL if nothing is open. */
const char *const *tl_document_get_paths(TlDocument *self);
const TlOptions *tl_document_get_options(TlDocument *self);
/* Why there is no trace, or NULL. */
const char *tl_document_get_error(TlDocument *self);

/* The options as a query. It has no filter and no arguments, and its text is interned. */
const TlQuery *tl_document_get_scope(TlDocument *self);
/* The scope with the arguments, over the whole trace. Clear it with tl_query_clear(). */
TlQuery tl_document_query(TlDocument *self);
/* Gives the reports a .lttng file. */
void tl_document_set_config(TlDocument *self, const char *path);
/* Says where to find the traced binaries and the kernel's names. */
void tl_document_set_symbols(TlDocument *self, TlSymbolPaths paths);
/* Gives later queries an argument, or none if @text is NULL. It emits no signal, since only the
 * reports that take @parameter are out of date. */
void tl_document_set_argument(TlDocument *self, const TlParameter *parameter, const char *text);
/* Forgets the processes, threads and CPUs that the options chose. */
void tl_document_widen_scope(TlDocument *self);

/* Shows a message for a moment; a warning stays until it is dismissed. */
void tl_document_tell(TlDocument *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
void tl_document_warn(TlDocument *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For an object whose state refers to the trace: calls @update(@follower) when the trace changes.
 * The follower's notifications are held back until all followers are up to date, so that no view
 * sees a new trace with an old selection. */
void tl_document_add_follower(TlDocument *self, gpointer follower, GCallback update);
