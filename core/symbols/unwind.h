/* Recovers a user call chain from a sample's registers and the top of its stack, by the binaries'
 * DWARF rules. */
#pragma once

#include "symbols/symbols.h"

/* Appends guint64 addresses to @chain, the innermost first. Returns whether it reached the
 * outermost frame. */
gboolean tl_unwind(TlSymbols *symbols, guint32 program, gint64 time, const TlClass *class,
                   TlPayload payload, GArray *chain);
