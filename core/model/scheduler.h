/* The tracker of who runs where, and who waits. */
#pragma once

#include "model/state.h"

void tl_scheduler_on_switch(TlModel *model, TlNow *now);
void tl_scheduler_on_wake(TlModel *model, TlNow *now);
void tl_scheduler_finish(TlModel *model);
