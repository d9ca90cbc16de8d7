/* Opens CTF traces: with the direct decoder, or with libbabeltrace2 where that declines. */
#pragma once

#include "reader/find.h"
#include "reader/source.h"

/* @traces holds TlFound. One that cannot be read is a finding, unless none can. */
gboolean tl_ctf_open(TlInput *input, const GPtrArray *traces, GError **error);
