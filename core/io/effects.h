/* What system calls do to descriptors and names. Those on pipes and sockets are in sockets.h. */
#pragma once

#include "io/kernel.h"

/* Finds what the arguments stand for. */
void tl_call_begin(TlKernel *kernel, TlFileCall *call, const TlCallArgs *args);
/* Once its result is set. */
void tl_call_take_effect(TlKernel *kernel, TlFileCall *call);
void tl_call_clear(TlFileCall *call);
