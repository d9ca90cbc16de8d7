/* A race on a file, in words. */
#pragma once

#include "io/race.h"

/* The nearest process that both are or descend from; TL_NOBODY if the trace shows none. */
guint32 tl_race_ancestor(const TlTrace *trace, const TlRace *race);
char *tl_race_story(const TlTrace *trace, const TlRace *race, const char *path);
