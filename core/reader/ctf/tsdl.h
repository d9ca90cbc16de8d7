/* The blocks of CTF 1.8 metadata: trace, env, clock, stream and event. */
#pragma once

#include "reader/ctf/layout.h"

/* @text has a NUL after its @length bytes. */
TlCtfLayout *tl_ctf_parse_tsdl(const char *text, gsize length, GError **error);
