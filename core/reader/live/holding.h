/* A source that decodes another at once, but holds its events back until no other stream can send
 * an earlier one. It ends at each horizon, and goes on after the next. */
#pragma once

#include "reader/source.h"

/* Does not own @decoder. */
TlSource *tl_holding_new(TlSource *decoder);
const TlSource *tl_holding_decoder(const TlSource *holding);
/* Takes all that the decoder has now. */
gboolean tl_holding_take(TlSource *source, GError **error);
/* Lets the events before @horizon pass, and returns whether there are any. */
gboolean tl_holding_release(TlSource *source, gint64 horizon);
