/* Writes a kernel trace from lines of "TIME CPU EVENT ARGUMENT...", split as a shell would.
 *
 * A task is NAME:TID, NAME:TID:PID or "idle". The events are:
 *
 *   switch TASK STATE TASK      STATE is a number, or R, S, D, T or X for today's encoding
 *   waking, wakeup, wakeup_new, exit or free TASK
 *   fork PARENT CHILD           exec PATH TID OLD_TID         dump TASK PPID STATUS
 *   enter CALL                  leave CALL RESULT
 *   irq or irq_done NUMBER      raise, softirq or softirq_done VECTOR
 *   lose END COUNT              events are discarded from TIME to END
 *   any_other_name FIELD=VALUE...
 */
#pragma once

#include "support/writer.h"

/* Into the folder "trace", from today's machine. */
void write_trace(const char *script);
void write_trace_of(const char *folder, Machine machine, const char *script);
