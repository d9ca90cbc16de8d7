/* The small questions that the window asks. @parent is any widget of it. */
#pragma once

#include "notes/exchange.h"
#include "session/session.h"

#include <gtk/gtk.h>

/* Edits a mark's note; a mark without an id is a new one. */
void tl_ask_for_mark(TlSession *session, GtkWidget *parent, const TlMark *mark);
/* Asks whether to add the notes of another trace. Takes @import. */
void tl_ask_about_foreign_notes(TlSession *session, GtkWidget *parent, TlImport *import);
void tl_ask_for_time(TlSession *session, GtkWidget *parent);
/* Saves the present search under a name. */
void tl_ask_for_filter_name(TlSession *session, GtkWidget *parent);
/* Adds a rule for spans of the user's own, with a guess from the selected event. */
void tl_ask_for_span_rule(TlSession *session, GtkWidget *parent);
/* Moves hosts in time, and loads again. */
void tl_ask_for_offsets(TlSession *session, GtkWidget *parent);

typedef void (*TlNameHandler)(gpointer owner, const char *name);
/* Calls @named, unless the user cancels or @owner goes first. */
void tl_ask_for_query_name(TlSession *session, GtkWidget *owner, const char *heading,
                           const char *body, TlNameHandler named);
