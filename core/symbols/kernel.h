/* A copy of /proc/kallsyms. */
#pragma once

#include "symbols/table.h"

/* An array of TlSymbol, read once and kept. It is empty if the copy was made without the right to
 * see addresses. @content is from tl_file_content(). */
const GArray *tl_kernel_symbols(GBytes *content);
/* "[name]" of the module that has a symbol of that array, or NULL. Interned. */
const char *tl_kernel_symbol_module(const TlSymbol *symbol);
/* How far the kernel in @symbols lies from one whose symbol @name is at @address. */
guint64 tl_kernel_shift(const GArray *symbols, const char *name, guint64 address);
