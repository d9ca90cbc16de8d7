/* Names the addresses of one trace. Only files on this machine are read. One thread at a time. */
#pragma once

#include "symbols/binary.h"
#include "symbols/maps.h"

/* Where the traced machine's files are; either may be NULL, to look beside the trace. */
typedef struct {
    const char *sysroot, *kallsyms;
} TlSymbolPaths;

typedef struct {
    const char *path;       /* of the binary or kernel module, interned; NULL if unknown */
    TlBinary *binary;       /* or NULL if it was not found */
    TlBinary *debug;        /* its separate debug file, or NULL */
    guint64 address;        /* the binary's own; without the binary, an offset into it */
    const TlSymbol *symbol; /* or NULL */
    TlRange valid;          /* the time for which the same holds */
} TlPlace;

typedef struct TlSymbols TlSymbols;

TlSymbols *tl_symbols_new(const TlTrace *trace, TlSymbolPaths paths);
void tl_symbols_free(TlSymbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSymbols, tl_symbols_free)

TlPlace tl_symbols_user_place(TlSymbols *symbols, guint32 program, guint64 address, gint64 time);
/* Also finds variables, which lie outside the mappings of code that perf records. */
TlPlace tl_symbols_variable_place(TlSymbols *symbols, guint32 program, guint64 address,
                                  gint64 time);
TlPlace tl_symbols_kernel_place(TlSymbols *symbols, guint32 host, guint64 address);

/* Appends the TlSourceLine of a place, as tl_binary_lines() does. */
void tl_symbols_lines(TlSymbols *symbols, const TlPlace *place, GArray *lines);
/* The folders that stand for the traced machine's root. */
const GPtrArray *tl_symbols_roots(const TlSymbols *symbols);

/* Looks for every binary of the trace. */
void tl_symbols_check_all(TlSymbols *symbols);
/* TlFinding for each file that was refused so far. */
const GArray *tl_symbols_findings(const TlSymbols *symbols);
