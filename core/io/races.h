/* The analysis that finds races on files. */
#pragma once

#include "analysis/analysis.h"
#include "io/race.h"

/* Why there may be more. */
typedef struct {
    guint64 calls_without_name, changes_without_name;
    guint64 has_forgotten, is_full;
} TlRaceCaveats;

typedef struct {
    TlAnalysis analysis;
    GArray *races; /* TlRace, in order of rank */
    GPtrArray *paths;
    TlRaceCaveats caveats;
} TlRaces;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRaces, tl_analysis_unref)

TlRaces *tl_races_get(const TlTrace *trace, GCancellable *cancellable, GError **error);
