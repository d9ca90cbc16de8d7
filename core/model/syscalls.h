/* The tracker of system calls: names them, and pairs each exit with its entry. */
#pragma once

#include "model/state.h"

void tl_syscalls_on_entry(TlModel *model, TlNow *now);
void tl_syscalls_on_exit(TlModel *model, TlNow *now);
