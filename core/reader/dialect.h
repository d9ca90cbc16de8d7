/* How kernels and tracers of each version encode scheduler values and system call numbers. */
#pragma once

#include "base/class.h"

#define TL_VERSION(major, minor, patch) ((major)*1000000 + (minor)*1000 + (patch))

/* The encoding of the kernel's own tracepoints; today's if @release ("6.1.0-47") is NULL. */
TlDialect tl_dialect_of_kernel(const char *release);
/* The encoding that best explains a set of switches' raw states, for a trace that names no kernel.
 */
TlDialect tl_dialect_of_states(GHashTable *states);
TlDialect tl_dialect_of_lttng(const char *release, gint64 lttng_version);

/* The architecture that a machine name or a kernel release mentions, or 0. */
guint32 tl_architecture_named(const char *text);
/* The architecture of 32-bit programs on a 64-bit one, or 0. */
guint32 tl_architecture_compat(guint32 architecture);
/* Interned; "syscall_N" if the number has no name. */
const char *tl_syscall_name(guint32 architecture, gint64 number);
