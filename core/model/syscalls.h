/* The tracker of system calls: names them, and pairs each exit with its entry. */
#pragma once

#include "model/state.h"

/* Whether the thread is in a call is unknown from now on. */
static inline void tl_syscalls_forget(TlTask *task)
{
    task->mode = TL_THREAD_RUNNING;
    task->call = task->call_actor = 0;
}

void tl_track_syscall_entry(TlModel *model, TlNow *now);
void tl_track_syscall_exit(TlModel *model, TlNow *now);
