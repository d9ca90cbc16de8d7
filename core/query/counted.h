/* Filters that find what a statistic has counted. With a @process, they keep to its id and life. */
#pragma once

#include "store/trace.h"

char *tl_filter_for_event_type(const TlTrace *trace, const char *name, guint32 process);
/* The entries of a system call, which one tracer tells by their names and another by a field. */
char *tl_filter_for_syscall(const TlTrace *trace, const char *name, guint32 process);
