/* The layout of a kernel tracepoint's records. */
#pragma once

#include "base/class.h"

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

/* The index of a field, or -1. */
static inline int tl_tracepoint_find_field(const TlTracepointFormat *format, const char *name)
{
    for (guint i = 0; i < format->n_fields; i++)
        if (g_str_equal(format->fields[i].name, name))
            return (int)i;
    return -1;
}
