/* Guesses which of a program's own events or messages begin and end something, from names that
 * differ only in a word, such as "update begin" and "update end". */
#pragma once

#include "store/trace.h"

#include <gio/gio.h>

/* Its texts are interned. */
typedef struct {
    const char *name;        /* what the two have in common, such as "update" */
    const char *begin, *end; /* names of events, or messages */
    const char *field;       /* that has the messages; NULL for a pair of events */
    guint64 count;           /* of the beginnings that were seen */
} TlPair;

/* Both give an array of TlPair, the most frequent first. The first reads nothing from the disk. */
GArray *tl_pairs_of_events(const TlTrace *trace);
/* The same with the pairs among the trace's first messages. */
GArray *tl_pairs_find(const TlTrace *trace, GCancellable *cancellable);
/* The filter for one end of a pair: the message @text in @field, or with NULL the event @text. */
char *tl_pair_filter(const char *field, const char *text);

/* The index of the field in which events of @class have a program's messages, or -1. */
int tl_message_field(const TlClass *class);
/* Puts a message into @text, without the line's end. FALSE if it cannot be one of a pair. */
gboolean tl_message_text(TlPayload message, GString *text);
/* @begin without a word such as "begin" or "start", and the marks around that; interned. */
const char *tl_pair_name(const char *begin);
/* The name that ends what @begin begins, if @exists accepts one; else NULL. Interned. */
const char *tl_pair_find_end(const char *begin, gboolean (*exists)(gpointer data, const char *name),
                             gpointer data);
