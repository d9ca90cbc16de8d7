/* Writes an LTTng kernel trace of system calls on one CPU, from lines of "TID CALL ARGUMENT... =
 * RESULT".
 *
 * Each line takes a microsecond. Without "= RESULT" a call returns 0. The arguments are those that
 * call-writer.c lists; "-" is an empty path. pipe2, socketpair and accept take what they return in
 * memory. These lines are no plain calls:
 *
 *   TID fork CHILD [FLAGS [RESULT]]    TID thread NEW_TID    TID exec PATH    TID exit
 *   TID dump FD NAME FLAGS             TID lose
 */
#pragma once

#include "support/writer.h"

typedef struct CallWriter CallWriter;

CallWriter *call_writer_new(const char *folder);
void call_writer_add(CallWriter *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Frees @self. */
void call_writer_finish(CallWriter *self);

/* Into the folder "trace". A ";" also ends a line. */
void write_calls(const char *script);
