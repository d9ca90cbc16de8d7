/* A plan is a flat list of steps that decodes a header or an event. plan.h makes plans, and
 * decoder.h runs them. */
#pragma once

#include "reader/ctf/layout.h"

typedef enum {
    TL_STEP_COPY, /* @length bytes that are in our encoding already */
    TL_STEP_INTEGER,
    TL_STEP_VARINT,
    TL_STEP_REAL,
    TL_STEP_STRING,
    TL_STEP_TEXT,
    TL_STEP_ARRAY,
    TL_STEP_VARIANT,
    TL_STEP_LITERAL, /* punctuation of a compound field, or mere alignment */
    TL_STEP_END_COMPOUND,
} TlStepCode;

typedef enum { TL_OUTPUT_NONE, TL_OUTPUT_BINARY, TL_OUTPUT_TEXT } TlStepOutput;

typedef struct {
    TlLabel range;
    GArray *steps;
} TlCtfOption;

typedef struct {
    guint8 code, output, big_endian, role;
    guint8 is_optional;
    guint32 align, bits;
    guint32 store, load; /* registers for lengths and selectors; 0 is none */
    guint64 length;
    TlField field;
    const char *literal;
    GArray *steps, *options;
} TlStep;

typedef struct {
    const TlCtfEventClass *declared;
    GArray *steps;
    GArray *fields; /* of TlField */
} TlCtfEventPlan;

/* LTTng's usual event header, which one load decodes: a small id, then the low bits of the time. */
typedef struct {
    guint id_bits, time_bits; /* 0 if the header is of another kind */
    guint64 last_id;
} TlCtfShortHeader;

typedef struct {
    guint64 id;
    const TlCtfClock *clock; /* or NULL */
    GArray *packet_context, *event_header;
    TlCtfShortHeader short_header;
    GArray *events; /* of TlCtfEventPlan, by rising id */
} TlCtfStreamPlan;

typedef struct {
    TlCtfLayout *layout;
    GArray *packet_header;
    GArray *streams;
    guint n_registers;
} TlCtfPlan;
