/* The marks that programs write to ftrace's trace_marker in Android's syntax, such as
 * "B|241|frame".
 */
#pragma once

#include "base/class.h"

typedef enum {
    TL_ATRACE_BEGIN,
    TL_ATRACE_END,
    TL_ATRACE_ASYNC_BEGIN,
    TL_ATRACE_ASYNC_END,
    TL_ATRACE_COUNTER,
} TlAtraceKind;

/* Its texts lie in the payload. */
typedef struct {
    TlAtraceKind kind;
    gint32 pid;     /* of the process as it sees itself; 0 if not given */
    TlPayload name; /* empty for an end, and for an asynchronous one that only names its track */
    /* Of an asynchronous mark: with the pid, these pair its ends. @group is its track or name. */
    TlPayload group, cookie;
    double value; /* of a counter */
} TlAtraceMark;

/* The index of the field in which events of @class have a program's marks, or -1. */
int tl_atrace_field(const TlClass *class);
/* FALSE if @text is no such mark. */
gboolean tl_atrace_parse(TlPayload text, TlAtraceMark *mark);
