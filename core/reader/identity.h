/* The names under which a user's marks and views are stored: 32 hex digits, interned. They come
 * from the bytes of the files and not from decoded events, so they stay the same when a trace is
 * moved, copied or archived, and when a reader is mended. Changing them would orphan users' marks.
 */
#pragma once

#include "reader/found.h"
#include "reader/source.h"

/* Sets the identity of each recording, and of the input as a whole. The rotated chunks and the
 * snapshots of an LTTng session are one recording, since they have one clock and may be opened in
 * any combination; the identity of the input tells them apart. @traces holds TlFound. */
void tl_identify_input(TlInput *input, const GPtrArray *traces);
/* The identity of the LTTng recording that @chunk is a part of. */
const char *tl_identify_session(const TlFound *chunk);
