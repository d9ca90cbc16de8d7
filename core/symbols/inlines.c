#include "symbols/inlines.h"

#include "base/text.h"
#include "symbols/table.h"

#include <dwarf.h>

enum { MAX_DEPTH = 512 };

/* Scopes nest, and so do their stretches of code. */
typedef struct {
    guint64 begin, end;
    guint32 scope;
    guint32 around; /* the index of the stretch that it begins in, plus 1; or 0 */
} Stretch;

struct TlInlines {
    GArray *scopes;    /* TlCodeScope, callers first */
    GArray *stretches; /* by address, the outer first */
};

/* Returns its index plus 1; or 0 if it has no code, as a declaration has none. */
static guint32 add_scope(TlInlines *inlines, Dwarf_Die *entry, guint32 caller)
{
    guint before = inlines->stretches->len;
    Dwarf_Addr base, begin, end;
    /* The linker leaves the code that it dropped at address 0. */
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &begin, &end)) > 0;)
        if (begin && begin < end)
            TL_APPEND(inlines->stretches, Stretch, .begin = begin, .end = end,
                      .scope = inlines->scopes->len);
    if (inlines->stretches->len == before)
        return 0;
    return TL_APPEND(inlines->scopes, TlCodeScope, .entry = *entry, .caller = caller)->len;
}

/* @last is the offset of the entry read last. Damaged links could lead back to it without end. */
static void add_children(TlInlines *inlines, Dwarf_Die *parent, guint32 caller, guint depth,
                         Dwarf_Off *last)
{
    Dwarf_Die entry;
    if (depth > MAX_DEPTH || dwarf_child(parent, &entry) != 0)
        return;
    do {
        if (dwarf_dieoffset(&entry) <= *last)
            return;
        *last = dwarf_dieoffset(&entry);
        int tag = dwarf_tag(&entry);
        guint32 scope = tag == DW_TAG_subprogram           ? add_scope(inlines, &entry, 0)
                        : tag == DW_TAG_inlined_subroutine ? add_scope(inlines, &entry, caller)
                                                           : 0;
        add_children(inlines, &entry, scope ? scope : caller, depth + 1, last);
    } while (dwarf_siblingof(&entry, &entry) == 0);
}

static int compare_stretches(gconstpointer first, gconstpointer second)
{
    const Stretch *a = first, *b = second;
    return a->begin != b->begin ? TL_COMPARE(a->begin, b->begin) : TL_COMPARE(a->scope, b->scope);
}

/* Of the first @count stretches, which all begin by @address, the innermost that reaches it: its
 * index plus 1, or 0. */
static guint32 find_around(const TlInlines *inlines, guint32 count, guint64 address)
{
    while (count && TL_AT(inlines->stretches, Stretch, count - 1)->end <= address)
        count = TL_AT(inlines->stretches, Stretch, count - 1)->around;
    return count;
}

TlInlines *tl_inlines_new(Dwarf_Die *unit)
{
    TlInlines *inlines = g_new(TlInlines, 1);
    *inlines = (TlInlines){.scopes = TL_ARRAY_NEW(TlCodeScope), .stretches = TL_ARRAY_NEW(Stretch)};
    add_children(inlines, unit, 0, 0, &(Dwarf_Off){0});
    g_array_sort(inlines->stretches, compare_stretches);
    for (guint32 i = 0; i < inlines->stretches->len; i++) {
        Stretch *stretch = TL_AT(inlines->stretches, Stretch, i);
        stretch->around = find_around(inlines, i, stretch->begin);
    }
    return inlines;
}

void tl_inlines_free(TlInlines *inlines)
{
    g_array_unref(inlines->scopes);
    g_array_unref(inlines->stretches);
    g_free(inlines);
}

TlCodeScope *tl_inlines_find(const TlInlines *inlines, guint64 address)
{
    guint n_before = TL_COUNT_WHILE(i, inlines->stretches->len,
                                    TL_AT(inlines->stretches, Stretch, i)->begin <= address);
    guint32 found = find_around(inlines, n_before, address);
    if (!found)
        return NULL;
    guint32 scope = TL_AT(inlines->stretches, Stretch, found - 1)->scope;
    return TL_AT(inlines->scopes, TlCodeScope, scope);
}

TlCodeScope *tl_inlines_caller(const TlInlines *inlines, const TlCodeScope *scope)
{
    return scope->caller ? TL_AT(inlines->scopes, TlCodeScope, scope->caller - 1) : NULL;
}

const char *tl_code_scope_name(TlCodeScope *scope)
{
    static const guint kinds[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++) {
        Dwarf_Attribute attribute;
        const char *name =
            dwarf_formstring(dwarf_attr_integrate(&scope->entry, kinds[i], &attribute));
        if (name && *name)
            return tl_symbol_name(&(TlSymbol){.name = name});
    }
    return NULL;
}
