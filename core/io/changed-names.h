/* The names that some call in a trace may change, or whose contents it may. Most of what a build
 * looks at is only ever read, and so needs no history. */
#pragma once

#include "io/tree.h"
#include "store/trace.h"

#include <gio/gio.h>

typedef struct TlChangedNames TlChangedNames;

/* Free it with g_free(). */
TlChangedNames *tl_changed_names_find(const TlTrace *trace, GCancellable *cancellable);
/* It knows names without their folders, and by a hash: only FALSE is certain. */
gboolean tl_changed_names_has(const TlChangedNames *names, TlName *name);
