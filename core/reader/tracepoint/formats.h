/* The layouts of kernel tracepoints, from the copies of tracefs's "format" files that perf.data
 * and trace.dat hold. */
#pragma once

#include "base/class.h"
#include "reader/bytes.h"

typedef struct {
    char name[64];
    guint32 offset, size, element_size;
    guint32 count_offset; /* of the int that counts a stack's frames, or 0 */
    guint8 is_signed, is_pointer, is_text, is_array;
    guint8 is_located, is_relative; /* it holds the place and size of its data */
    guint8 is_code, is_string; /* the kernel prints the symbol, or the string, at this address */
} TlTracepointField;

typedef struct {
    guint32 id, n_fields;
    char system[64], name[128];
    TlDialect dialect; /* the states of a switch, from its print format; else zeros */
    TlTracepointField fields[];
} TlTracepointFormat;

/* The next three take a part of the tracing data off the front of @bytes. */

/* The ring buffer's headers. Returns the size of the kernel's long, or else @fallback. */
guint tl_tracepoint_take_headers(TlBytes *bytes, guint fallback);
/* Adds one system's formats to @formats, a table of TlTracepointFormat by id, unless it is NULL.
 * One that makes no sense is left out. */
void tl_tracepoint_take_system(TlBytes *bytes, const char *system, guint long_size,
                               GHashTable *formats);
/* The same for a list of named systems. */
void tl_tracepoint_take_systems(TlBytes *bytes, guint long_size, GHashTable *formats);

/* The index of a field, or -1. */
int tl_tracepoint_find_field(const TlTracepointFormat *format, const char *name);
