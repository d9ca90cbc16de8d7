/* CTF 2 metadata: a sequence of JSON fragments. The spellings of its release candidates, which
 * had enumeration classes and locations as arrays, are read too. */
#pragma once

#include "reader/ctf/layout.h"

/* @text has a NUL after its @length bytes. */
TlCtfLayout *tl_ctf_parse_json(const char *text, gsize length, GError **error);
