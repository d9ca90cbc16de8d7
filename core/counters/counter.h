/* A counter is a number that changes over time, such as a CPU's frequency. */
#pragma once

#include "series/counters.h"

typedef enum {
    TL_COUNTER_PROGRAM, /* named and written by the traced program */
    TL_COUNTER_FREQUENCY,
    TL_COUNTER_IDLE_STATE,
    TL_COUNTER_RESIDENT,
    TL_COUNTER_ANONYMOUS, /* the part of resident memory that no file backs */
    TL_COUNTER_MALLOC,
    TL_COUNTER_QUEUE_DEPTH, /* of a disk, like the next */
    TL_COUNTER_THROUGHPUT,
    TL_COUNTER_RUNNABLE,
    TL_COUNTER_PLOT, /* a field that the user chose */
    TL_COUNTER_KINDS,
} TlCounterKind;

typedef enum {
    TL_UNIT_NONE,
    TL_UNIT_KHZ,
    TL_UNIT_BYTES,
    TL_UNIT_THREADS,
    TL_UNIT_REQUESTS,
    TL_UNIT_BYTES_PER_SECOND
} TlCounterUnit;

/* The idle state of a CPU that is not idle. */
enum { TL_AWAKE = -1 };

/* What a counter is about: a CPU, a process, or else its host as a whole. */
typedef struct {
    guint32 kind, host;
    gint32 cpu;      /* or -1 */
    gint32 pid;      /* or -1 */
    guint32 process; /* or TL_NOBODY */
} TlCounterSubject;

typedef struct {
    const char *name; /* interned; scripts depend on it, so it is not translated */
    TlCounterSubject subject;
    TlCounterUnit unit;
    gint32 lane; /* of its CPU, or -1 */
    guint32 id;  /* the same in every list that has this counter; never 0 */
    /* For series/counters.h. A value is NAN from where it is unknown, as after lost events. */
    const TlCounters *values;
    guint32 owner;
} TlCounterInfo;

static inline TlCounterSubject tl_counter_of_host(TlCounterKind kind, guint32 host)
{
    return (TlCounterSubject){.kind = kind, .host = host, .cpu = -1, .pid = -1};
}

/* That of its counters, except that a disk's begin with the disk's. NULL for a program's or a plot.
 */
const char *tl_counter_kind_name(TlCounterKind kind);
/* The inverse; TL_COUNTER_PROGRAM for any other name. */
TlCounterKind tl_counter_kind_named(const char *name);
TlCounterUnit tl_counter_kind_unit(TlCounterKind kind);
/* As exports name it; NULL for none. */
const char *tl_counter_unit_name(TlCounterUnit unit);

guint32 tl_counter_id(const char *name, TlCounterSubject subject);
TlCounterKind tl_counter_kind_of_id(guint32 id);
/* The name for people. */
const char *tl_counter_title(const TlCounterInfo *counter);
