/* Matches the processes of two runs, whose ids differ, by where they come from. */
#pragma once

#include "store/trace.h"

enum { TL_BEFORE, TL_AFTER, TL_SIDES };

/* Like siblings, in either run or both. */
typedef struct {
    const char *name;    /* interned */
    const char *lineage; /* the names from the root, with "/" between; interned */
    guint32 sizes[TL_SIDES];
    gboolean is_moved; /* it or an ancestor was matched by its name alone, under other parents */
} TlKin;

typedef struct {
    GArray *kins;              /* TlKin; the first stands for no process */
    guint32 *kin_of[TL_SIDES]; /* by process */
} TlLineages;

TlLineages *tl_lineages_match(const TlTrace *before, const TlTrace *after);
void tl_lineages_free(TlLineages *lineages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlLineages, tl_lineages_free)
