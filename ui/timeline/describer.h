/* Puts a row at an instant into words, for a tooltip or a screen reader. That may read the store,
 * so it is done on a worker.
 *
 * Properties: "text", which is the last answer until the next is ready. */
#pragma once

#include "paint/tick-probe.h"
#include "session/session.h"

#define TL_TYPE_DESCRIBER (tl_describer_get_type())
G_DECLARE_FINAL_TYPE(TlDescriber, tl_describer, TL, DESCRIBER, GObject)

TlDescriber *tl_describer_new(TlSession *session);

/* The event that @tick finds, if any, takes the place of the row's own words. Does nothing if that
 * is what it last was asked. The session must have a trace. */
void tl_describer_ask(TlDescriber *self, TlRows *rows, guint row, gint64 time, gint64 reach_ns,
                      TlTickProbe tick);
/* Drops the question and the answer. */
void tl_describer_clear(TlDescriber *self);
/* Empty if there is nothing to say. */
const char *tl_describer_get_text(TlDescriber *self);
/* When the state or other item that the text is about lasts; empty if there is none. */
TlRange tl_describer_get_item(TlDescriber *self);
