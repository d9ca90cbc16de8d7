/* Gives each function of a trace a small number, the same in every process that runs it. */
#pragma once

#include "symbols/symbols.h"

typedef struct {
    const char *name;          /* interned; "OBJECT+0xOFFSET" if there is no symbol */
    const char *object, *path; /* interned, or NULL if the address lies in no known binary */
    TlBinary *lines;           /* where to look for its source, or NULL */
    guint64 address;
    gboolean is_kernel, has_symbol;
    /* Only by line: at least one, the innermost first. All but the last are inlined. */
    TlSourceLine *source_lines;
    guint n_lines;
} TlFunction;

/* Stands for the frames of blocked time that has none. It is neither user nor kernel code. */
#define TL_NO_STACK "[no stack]"

typedef struct TlFunctions TlFunctions;

TlFunctions *tl_functions_new(const TlTrace *trace, TlSymbolPaths paths);
/* Numbers each address by itself, and gives it its source lines. The other members of a TlFunction
 * stay those of the function that holds the address. */
TlFunctions *tl_functions_new_by_line(const TlTrace *trace, TlSymbolPaths paths);
/* From now on, a second thread reads what tl_function_source() will need. */
void tl_functions_prepare_sources(TlFunctions *functions);
void tl_functions_free(TlFunctions *functions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlFunctions, tl_functions_free)

guint32 tl_functions_in_program(TlFunctions *functions, guint32 program, guint64 address,
                                gint64 time);
guint32 tl_functions_in_kernel(TlFunctions *functions, guint32 host, guint64 address);
/* A function that the trace gives by its interned @name, with no address. */
guint32 tl_functions_named(TlFunctions *functions, const char *name, gboolean is_kernel);
/* A function of the kernel as ftrace prints it: an interned name, or else "0xADDRESS". */
guint32 tl_functions_printed(TlFunctions *functions, guint32 host, const char *name);
/* The TlFunction met so far, by number. Take a reference to keep it. */
GArray *tl_functions_list(const TlFunctions *functions);
TlSymbols *tl_functions_symbols(const TlFunctions *functions);

/* The interned source file, or NULL. */
const char *tl_function_source(const TlFunction *function, int *line);
/* How many of its source lines, from the innermost, lie within the function called @name. All do if
 * that is NULL. */
guint tl_function_count_lines_within(const TlFunction *function, const char *name);
