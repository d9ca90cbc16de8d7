/* Tracks which binaries are where in each process. */
#pragma once

#include "model/state.h"

void tl_mappings_on_map(TlModel *model, TlNow *now);
void tl_mappings_on_build_id(TlModel *model, TlNow *now);
