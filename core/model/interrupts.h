/* The tracker of interrupts and softirqs, which nest, and of the timers and block I/O in them. */
#pragma once

#include "model/state.h"

void tl_interrupts_on_entry(TlModel *model, TlNow *now);
void tl_interrupts_on_exit(TlModel *model, TlNow *now);
void tl_interrupts_on_dump(TlModel *model, TlNow *now);
void tl_interrupts_on_timer(TlModel *model, TlNow *now);
void tl_interrupts_on_block_done(TlModel *model, TlNow *now);
/* Under PREEMPT_RT a softirq runs in a thread, and leaves and regains the CPU with it. Call these
 * at the switch, before the thread's state changes. */
void tl_interrupts_suspend(TlModel *model, const TlNow *now, guint32 thread);
void tl_interrupts_resume(TlModel *model, const TlNow *now, guint32 thread);
/* Leaves all but the outer @depth interrupts of a CPU. */
void tl_interrupts_unwind(TlModel *model, guint lane, guint depth, gint64 time);
