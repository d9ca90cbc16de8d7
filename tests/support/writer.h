/* Writes CTF traces laid out as lttng-modules does. It shares no code with the readers. */
#pragma once

#include <glib.h>

typedef enum {
    IN_PACKETS,      /* with the header of CTF 1.8, whatever the text's own version */
    PLAIN,           /* as lttng-modules writes it since 2.14 */
    IN_CTF2_PACKETS, /* with the longer header of CTF2-PMETA-1.0 */
} MetadataForm;

/* The traced machine and its tracer. Zeros stand for a 64-bit little-endian machine named "demo"
 * with Linux 6.1 and LTTng 2.13.9. */
typedef struct {
    const char *host, *kernel, *lttng;
    gboolean big_endian;
    gboolean narrow; /* a 32-bit long, and integers aligned to their size */
    gboolean ctf2;
    MetadataForm metadata;
    guint packet_bytes; /* a packet ends once it has this many; 4096 by default */
} Machine;

/* A pair is two ints, the first in the low half of its number. Only CTF 1.8 can have one. */
typedef enum { FIELD_INT, FIELD_LONG, FIELD_COMM, FIELD_STRING, FIELD_PAIR } FieldType;

typedef struct {
    const char *name;
    FieldType type;
} Field;

enum { MAX_EVENT_FIELDS = 8, COMM_BYTES = 16 };

typedef struct {
    const char *name;
    Field fields[MAX_EVENT_FIELDS + 1]; /* ends with a nameless one */
} EventType;

typedef union {
    gint64 number;
    const char *text;
} Value;

/* What the tracer's clock reads at time 0, and the time of day at which it read 0. */
#define WRITER_CLOCK_START G_GINT64_CONSTANT(5000000000)
#define WRITER_BOOT_SECONDS 1700000000

typedef struct Writer Writer;

/* Every CPU is recorded from time 0. */
Writer *writer_new(const char *folder, Machine machine, guint n_cpus);
/* The id of an event type, added if its name is new. */
guint writer_declare(Writer *writer, const EventType *type);
void writer_add(Writer *writer, gint64 time, guint cpu, guint id, const Value *values);
/* Records that @count events were discarded between two times. */
void writer_lose(Writer *writer, gint64 begin, gint64 end, guint cpu, guint count);
/* Ends every stream at the time of the last event, writes the metadata, and frees @writer. */
void writer_finish(Writer *writer);
