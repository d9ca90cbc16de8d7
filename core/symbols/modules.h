/* The code beside a kernel's image that a perf.data tells of. */
#pragma once

#include "store/trace.h"
#include "symbols/table.h"

#define TL_KERNEL_MAPPING "[kernel.kallsyms]"

/* A table of TlSymbol: each module as a whole, named "[name]" as in kallsyms, and each function
 * that the kernel made itself, such as a BPF program, with @is_code. Names are interned. */
GArray *tl_kernel_modules(const TlTrace *trace, guint32 host);
