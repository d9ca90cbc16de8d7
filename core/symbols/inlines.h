/* Which functions the compiler inlined at each address of one compilation unit. libdw's own
 * dwarf_getscopes() walks the whole unit again for every address. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct TlInlines TlInlines;

/* The code of a function: by itself, or as one copy inside another function. */
typedef struct {
    Dwarf_Die entry;
    guint32 caller; /* private: the index of the scope that it is inlined into, plus 1; or 0 */
} TlCodeScope;

TlInlines *tl_inlines_new(Dwarf_Die *unit);
void tl_inlines_free(TlInlines *inlines);
/* The innermost scope at @address, or NULL. */
TlCodeScope *tl_inlines_find(const TlInlines *inlines, guint64 address);
/* NULL unless @scope is inlined. */
TlCodeScope *tl_inlines_caller(const TlInlines *inlines, const TlCodeScope *scope);

/* Demangled and interned, or NULL. */
const char *tl_code_scope_name(TlCodeScope *scope);
