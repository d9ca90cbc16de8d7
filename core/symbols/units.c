#include "symbols/units.h"

#include "base/array.h"

typedef struct {
    guint64 begin, end;
    Dwarf_Die unit;
} Code;

struct TlUnits {
    Dwarf *dwarf;
    Dwarf_Aranges *index; /* the file's own */
    size_t n_indexed;
    GArray *unindexed; /* of Code, by address; NULL until it is needed */
};

TlUnits *tl_units_new(Dwarf *dwarf)
{
    TlUnits *units = g_new0(TlUnits, 1);
    units->dwarf = dwarf;
    if (dwarf_getaranges(dwarf, &units->index, &units->n_indexed) != 0)
        units->n_indexed = 0;
    return units;
}

static int compare_code(gconstpointer first, gconstpointer second)
{
    const Code *a = first, *b = second;
    return TL_COMPARE(a->begin, b->begin) ?: TL_COMPARE(a->end, b->end);
}

/* Clang puts no unit in the index. */
static GArray *list_unindexed(const TlUnits *units)
{
    g_autoptr(GHashTable) indexed = g_hash_table_new(NULL, NULL);
    Dwarf_Off offset;
    for (size_t i = 0; i < units->n_indexed; i++)
        if (dwarf_getarangeinfo(dwarf_onearange(units->index, i), NULL, NULL, &offset) == 0)
            g_hash_table_add(indexed, GSIZE_TO_POINTER(offset));
    GArray *list = TL_ARRAY_NEW(Code);
    Dwarf_Die unit;
    for (Dwarf_CU *each = NULL;
         dwarf_get_units(units->dwarf, each, &each, NULL, NULL, &unit, NULL) == 0;) {
        if (!unit.addr || g_hash_table_contains(indexed, GSIZE_TO_POINTER(dwarf_dieoffset(&unit))))
            continue;
        Dwarf_Addr base, begin, end;
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &begin, &end)) > 0;)
            if (begin < end)
                TL_APPEND(list, Code, .begin = begin, .end = end, .unit = unit);
    }
    g_array_sort(list, compare_code);
    /* Each unit that has a copy of an inline function may claim the one that the linker kept.
     * What it dropped is at address 0, and must hide nothing. */
    guint kept = 0;
    TL_FOREACH (Code, code, list)
        if (!kept || code->end > TL_AT(list, Code, kept - 1)->end ||
            TL_AT(list, Code, kept - 1)->begin == 0)
            *TL_AT(list, Code, kept++) = *code;
    return g_array_set_size(list, kept);
}

gboolean tl_units_find(TlUnits *units, guint64 address, Dwarf_Die *unit)
{
    if (units->n_indexed && dwarf_addrdie(units->dwarf, address, unit))
        return TRUE;
    const GArray *list = units->unindexed = units->unindexed ?: list_unindexed(units);
    guint n_before = TL_COUNT_WHILE(i, list->len, TL_AT(list, Code, i)->begin <= address);
    if (!n_before || address >= TL_AT(list, Code, n_before - 1)->end)
        return FALSE;
    *unit = TL_AT(list, Code, n_before - 1)->unit;
    return TRUE;
}
