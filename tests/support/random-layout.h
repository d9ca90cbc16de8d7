/* Seeded random CTF metadata: nested structures, variants, arrays and sequences, bit-fields,
 * alignments and both byte orders. Names and labels come from a few, so they often repeat. */
#pragma once

#include <glib.h>

/* The same layout in both languages. */
typedef struct {
    const char *tsdl, *json;
} RandomLayout;

RandomLayout random_layout(guint32 seed, guint n_event_classes);
