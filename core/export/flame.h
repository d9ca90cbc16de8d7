/* Writes a call tree as folded stacks, or as a flame graph. */
#pragma once

#include "calls/tree.h"

#include <stdio.h>

/* A line "outer;inner WEIGHT" for each stack, as FlameGraph's scripts read them. */
void tl_export_folded(FILE *out, const TlTrace *trace, const TlProfile *profile);
void tl_export_flame_svg(FILE *out, const TlProfile *profile, int width);

/* 0xRRGGBB: warm for user code and cool for the kernel's, in a shade that follows the name. */
guint32 tl_flame_colour(const TlFunction *function);
/* The same for a node. In a comparison, red has grown and blue has shrunk. */
guint32 tl_flame_node_colour(const TlProfile *profile, guint32 node);
/* Such as "+25 %" or "new"; NULL outside a comparison. */
char *tl_flame_node_change(const TlProfile *profile, guint32 node);
