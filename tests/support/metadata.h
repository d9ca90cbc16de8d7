/* The metadata that describes the writer's streams. */
#pragma once

#include "support/writer.h"

typedef struct {
    Machine machine;
    guint8 uuid[16];
    const char *uuid_text, *boot_id;
    char **version; /* LTTng's major, minor and patch level */
    GArray *types;  /* EventType, by id */
} Description;

static inline guint field_bytes(const Machine *machine, FieldType type)
{
    return type == FIELD_INT || machine->narrow ? 4 : 8;
}

/* In bytes, for an integer of @size bytes. */
static inline guint alignment_of(const Machine *machine, guint size)
{
    return machine->narrow ? size : 1;
}

void describe_in_tsdl(GString *out, const Description *trace);
/* CTF 2 in the manner of LTTng 2.15: aliases, relative field locations and roles. */
void describe_in_json(GString *out, const Description *trace);
