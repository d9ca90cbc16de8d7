/* Writes a perf.data file from lines of "TIME CPU TID RECORD ARGUMENT...", in the lines' order. It
 * shares no code with the reader. Each thread is a process of its own. The records are:
 *
 *   sample or fault PERIOD FRAME...   of cpu-clock or page-faults; the innermost frame is first,
 *                                     and "kernel" or "user" says whose frames follow
 *   name or exec NAME      fork CHILD      exit      map ADDRESS SIZE OFFSET PATH [BUILD_ID]
 *   sleep or yield NEXT_TID           a switch        lost COUNT
 *   wait PERIOD ID ID FRAME...        off the CPU; the ids are the waiter's process and thread
 *   record TYPE WORD...               any other, of 64-bit words
 */
#pragma once

#include <glib.h>

typedef struct {
    gboolean big_endian, pipe;
    gboolean killed;      /* the header has no data size */
    gboolean per_cpu;     /* a folder, as from --threads */
    gboolean branches;    /* each sample has a branch stack */
    guint attribute_size; /* 128 by default */
    gboolean group;       /* a sample's PERIOD is "COUNT,COUNT": its thread's, of both events */
    gboolean off_cpu;     /* in a pipe: the second event is offcpu-time, as in perf 6.16 */
} PerfLayout;

void write_perf(const char *path, PerfLayout layout, const char *script);
