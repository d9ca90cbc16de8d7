/* The tracker of who runs where, and who waits. */
#pragma once

#include "model/state.h"

/* Puts a thread that is on no CPU in a waiting state; in the unknown one while events are lost. */
void tl_scheduler_wait(TlModel *model, guint32 thread, TlChange change);
/* The change for a thread that is woken now, in the context of @waker. */
TlChange tl_scheduler_wake_of(const TlModel *model, const TlNow *now, guint32 waker);
/* From @time on, nothing is known of the thread, nor of the CPU that it was on. */
void tl_scheduler_forget(TlModel *model, guint32 thread, gint64 time);
void tl_scheduler_forget_cpu(TlModel *model, guint lane, gint64 time);

void tl_track_switch(TlModel *model, TlNow *now);
void tl_track_wake(TlModel *model, TlNow *now);
void tl_scheduler_finish(TlModel *model);
