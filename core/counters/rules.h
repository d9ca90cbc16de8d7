/* Which events feed which counters. A new source is a line in the table of rules.c. */
#pragma once

#include "base/batch.h"
#include "base/class.h"
#include "counters/counter.h"

/* How an event changes its counter, and so which fields it needs. */
typedef enum {
    TL_READ_MARK,      /* TEXT is an atrace mark */
    TL_READ_NAMED,     /* TEXT names a counter of the event's process, which is now VALUE */
    TL_READ_CONVERTED, /* the same for what "convert" wrote: of the kind PART */
    TL_READ_OF_CPU,    /* the counter of CPU is now VALUE */
    TL_READ_RESIDENT,  /* PART of the address space ADDRESS is now VALUE bytes */
    TL_READ_HEAP_CALL, /* it frees OLD_ADDRESS, and allocates COUNT times VALUE bytes at ADDRESS */
} TlCounterReading;

typedef enum {
    TL_OPERAND_VALUE,
    TL_OPERAND_TEXT,
    TL_OPERAND_CPU,
    TL_OPERAND_ADDRESS,
    TL_OPERAND_OLD_ADDRESS,
    TL_OPERAND_COUNT,
    TL_OPERAND_PART,
    TL_OPERAND_IS_OWN, /* the address space is that of the event's process */
    TL_OPERAND_ERROR,
    TL_OPERANDS,
} TlCounterOperand;

/* A rule, applied to one event class. */
typedef struct {
    const TlClass *class;
    TlCounterReading reading;
    TlCounterKind kind;
    int fields[TL_OPERANDS]; /* indexes, or -1 */
} TlCounterSource;

/* FALSE if events of @class feed no counter. */
gboolean tl_counter_source_bind(TlCounterSource *source, const TlClass *class);

/* An event of such a class. */
typedef struct {
    const TlCounterSource *source;
    TlPayload payload;
    gint64 time;
    guint32 host, process;
} TlCounterEvent;

/* Empty if the event has no such field. */
TlPayload tl_operand_bytes(const TlCounterEvent *event, TlCounterOperand operand);
/* Of text, such as "4096B", the digits that it begins with. */
gint64 tl_operand_integer(const TlCounterEvent *event, TlCounterOperand operand, gint64 fallback);
