/* What Threadline adds to the Trace Event JSON that it writes, so that it reads the same back.
 * Other viewers ignore these. */
#pragma once

/* The category of "X" events that are a thread's state or a CPU's slice, and so no span. */
#define TL_JSON_STATE_CATEGORY "threadline.state"
/* A member with the event's real thread, where "tid" is only a row for other viewers. */
#define TL_JSON_OWNER_MEMBER "owner_tid"
/* The argument of a span whose end is only the last instant at which it is known to go on. */
#define TL_JSON_UNFINISHED_ARGUMENT "end_is_unknown"
/* An object with a counter's own "name" and "kind", its "cpu" or -1, and whether the value is
 * "unknown". */
#define TL_JSON_COUNTER_MEMBER "threadline"

/* The process that stands for the CPUs. It is above the kernel's highest id. */
enum { TL_JSON_CPUS_PID = 1 << 23 };
