/* Tracks which binaries are where in each process. */
#pragma once

#include "model/state.h"

void tl_track_map(TlModel *model, TlNow *now);
void tl_track_build_id(TlModel *model, TlNow *now);
