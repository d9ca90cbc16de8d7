/* Turns a tracepoint's raw records into payloads. */
#pragma once

#include "base/batch.h"
#include "reader/bytes.h"
#include "reader/tracepoint/formats.h"

typedef struct TlTracepointPlan TlTracepointPlan;

/* Appends to @fields what the payloads will hold. */
TlTracepointPlan *tl_tracepoint_plan_new(const TlTracepointFormat *format, gboolean big_endian,
                                         GArray *fields);
void tl_tracepoint_plan_free(TlTracepointPlan *plan);
/* FALSE, having put nothing, if the record is too short for its format. */
gboolean tl_tracepoint_convert(const TlTracepointPlan *plan, const TlBytes *given, TlBatch *batch);

/* A part of a record. */
typedef struct {
    guint32 offset, size;
} TlTracepointCopy;

/* The part that is the payload as it stands, in a record that is long enough. Most plans have one;
 * else its size is 0. */
TlTracepointCopy tl_tracepoint_plan_as_copy(const TlTracepointPlan *plan);

/* @kernel, with the states that the format itself declares. */
TlDialect tl_tracepoint_dialect(const TlTracepointFormat *format, TlDialect kernel);
