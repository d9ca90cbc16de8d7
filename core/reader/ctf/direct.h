/* Opens CTF traces with the direct decoder. */
#pragma once

#include "reader/find.h"
#include "reader/source.h"

typedef struct TlCtfDirect TlCtfDirect;

/* @recordings is as for tl_ctf_add_recording(). */
TlCtfDirect *tl_ctf_direct_new(TlInput *input, GHashTable *recordings);
void tl_ctf_direct_free(TlCtfDirect *direct);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlCtfDirect, tl_ctf_direct_free)

/* Adds a trace's files to the input, joining the streams that earlier ones began. */
gboolean tl_ctf_direct_add(TlCtfDirect *direct, const TlFound *trace, GError **error);
/* Whether some stream of the trace lacks its first packet. */
gboolean tl_ctf_direct_is_excerpt(TlCtfDirect *direct, const TlFound *trace);
