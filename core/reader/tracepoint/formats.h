/* The layouts of kernel tracepoints. libtraceevent parses them in a child process
 * (base/isolate.h), which sends them back as these plain structures. */
#pragma once

#include "base/class.h"

#include <stdio.h>

struct tep_handle;

typedef struct {
    char name[64];
    guint32 offset, size, element_size;
    guint8 is_signed, is_pointer, is_text, is_array;
    guint8 is_located, is_relative; /* it holds the place and size of its data */
} TlTracepointField;

typedef struct {
    guint32 id, n_fields;
    char system[64], name[128];
    TlDialect dialect; /* the states of a switch, from its print format; else zeros */
    TlTracepointField fields[];
} TlTracepointFormat;

/* In the child. */
void tl_tracepoint_formats_send(struct tep_handle *parser, FILE *out);
/* Adds to a table of TlTracepointFormat by id. FALSE if the child died. */
gboolean tl_tracepoint_formats_receive(FILE *in, GHashTable *formats);
