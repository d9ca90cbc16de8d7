/* The tracker of lost events and of times that are not recorded. It marks the states that they hide
 * as unknown, and adds a finding for each cause. */
#pragma once

#include "model/state.h"

GArray *tl_gaps_new_coverage(void);
void tl_gaps_follow_catalog(TlModel *model);
void tl_gaps_on_notice(TlModel *model, TlNow *now);
void tl_gaps_finish(TlModel *model);
