/* The general reader of CTF 1.8, through libbabeltrace2. */
#pragma once

#include "reader/find.h"
#include "reader/source.h"

typedef struct TlBabeltrace TlBabeltrace;

/* @recordings is as for tl_ctf_add_recording(). */
TlBabeltrace *tl_babeltrace_new(TlInput *input, GHashTable *recordings);
void tl_babeltrace_free(TlBabeltrace *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlBabeltrace, tl_babeltrace_free)

/* Checks that the library reads a trace, and groups it with the other chunks of its recording. */
gboolean tl_babeltrace_add(TlBabeltrace *reader, const TlFound *trace, gboolean excerpt,
                           GError **error);
/* Adds the sources of all those to the input. */
gboolean tl_babeltrace_start(TlBabeltrace *reader, GError **error);
