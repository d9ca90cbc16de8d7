/* An ELF file: its symbols, source lines and unwinding rules. Each file is read once and kept, and
 * any thread may ask. Addresses are the binary's own. */
#pragma once

#include "symbols/table.h"

#include <elfutils/libdw.h>

typedef struct TlBinary TlBinary;

/* A line of source code. The texts are interned. */
typedef struct {
    const char *file; /* or NULL */
    int line;         /* 0 if it is unknown */
    const char *function;
} TlSourceLine;

/* NULL if @content, from tl_file_content(), is NULL or no ELF file. */
TlBinary *tl_binary_of(GBytes *content);
/* In hex, or NULL. */
const char *tl_binary_build_id(const TlBinary *binary);
/* The name of its separate debug file, or NULL. */
const char *tl_binary_debug_link(TlBinary *binary);
gboolean tl_binary_address_of_offset(TlBinary *binary, guint64 offset, guint64 *address);

/* A function or a variable. */
const TlSymbol *tl_binary_symbol(TlBinary *binary, guint64 address);
/* The interned source file, or NULL. */
const char *tl_binary_source(TlBinary *binary, guint64 address, int *line);
/* Appends a TlSourceLine for an address, and then for each call that was inlined to put it there,
 * the innermost first. It appends at least one, of which any part may be unknown. */
void tl_binary_lines(TlBinary *binary, guint64 address, GArray *lines);
/* The path and the build id of the file to which dwz moved what several debug files share. NULL if
 * there is none. */
const char *tl_binary_shared_debug_link(TlBinary *binary, const char **build_id);
void tl_binary_set_shared_debug(TlBinary *binary, TlBinary *shared);
/* The bytes of the file at an address, or NULL if it has fewer than @size there. */
const guint8 *tl_binary_bytes(TlBinary *binary, guint64 address, gsize size);

/* Calls @use with the unwinding rules at an address, and returns its result; FALSE if there are
 * none. */
gboolean tl_binary_use_frame(TlBinary *binary, guint64 address,
                             gboolean (*use)(Dwarf_Frame *frame, gpointer data), gpointer data);
/* Inflates the DWARF sections, which the first question about a line otherwise does. */
void tl_binary_open_dwarf(TlBinary *binary);
