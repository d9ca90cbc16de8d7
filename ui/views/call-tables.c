#include "views/call-tables.h"

#include "base/text.h"
#include "report/calls.h"
#include "report/cells.h"
#include "report/list.h"

guint8 *tl_functions_matching(const TlProfile *profile, const char *search)
{
    if (!search || !*search)
        return NULL;
    g_autofree char *folded = g_ascii_strdown(search, -1);
    guint8 *matches = g_new(guint8, profile->functions->len + 1);
    for (guint i = 0; i < profile->functions->len; i++) {
        const char *name = TL_AT(profile->functions, TlFunction, i)->name;
        matches[i] = (guint8)tl_contains_folded(name, strlen(name), folded);
    }
    return matches;
}

/* Unlike its number, this is the same in the profile of any range. */
static guint64 key_of(const TlProfile *profile, guint32 index)
{
    const TlFunction *function = TL_AT(profile->functions, TlFunction, index);
    return (GPOINTER_TO_SIZE(function->name) * 31 + GPOINTER_TO_SIZE(function->path)) * 31 +
           function->address;
}

TlTable *tl_function_table_new(const TlTrace *trace, const TlProfile *profile, const char *search,
                               GArray **totals)
{
    g_autofree guint8 *matches = tl_functions_matching(profile, search);
    GArray *listed = *totals = tl_profile_functions(profile);
    guint kept = 0;
    TL_FOREACH (TlCallTotals, each, listed)
        if (!matches || matches[each->function])
            *TL_AT(listed, TlCallTotals, kept++) = *each;
    g_array_set_size(listed, kept);
    TlTable *table = tl_report_new_table(tl_report_named("functions"));
    tl_table_add_functions(table, trace, profile, listed);
    TL_FOREACH (TlRow, row, table->rows)
        row->key = key_of(profile, (guint32)row->key);
    return table;
}

static gboolean has_part(const char *name, const char *folded)
{
    return name && tl_contains_folded(name, strlen(name), folded);
}

TlTable *tl_line_table_new(const TlTrace *trace, const TlProfile *profile, const GArray *lines,
                           const char *search, GArray **listed)
{
    g_autofree char *folded = g_ascii_strdown(search, -1);
    *listed = TL_ARRAY_NEW(TlLineTotals);
    TL_FOREACH (TlLineTotals, line, lines)
        if (!*folded || has_part(line->source.function, folded) ||
            has_part(line->source.file, folded))
            g_array_append_vals(*listed, line, 1);
    TlTable *table = tl_report_new_table(tl_report_named("lines"));
    tl_table_add_lines(table, trace, profile, *listed);
    return table;
}

TlTable *tl_call_tree_table_new(const TlTrace *trace, const TlProfile *profile, const char *search)
{
    TlTable *table = tl_report_new_table(tl_report_named("calls"));
    tl_table_add_call_tree(table, trace, profile);
    g_autofree guint8 *matches = tl_functions_matching(profile, search);
    if (!matches)
        return table;
    g_autofree guint8 *leads_there = g_new0(guint8, profile->nodes->len);
    for (guint32 index = profile->nodes->len - 1; index > 0; index--) {
        const TlCallNode *node = tl_profile_node(profile, index);
        leads_there[index] |= matches[node->totals.function];
        leads_there[node->parent] |= leads_there[index];
    }
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(guint32), 1);
    for (guint32 index = 0, row = 0; (index = tl_profile_next(profile, index)); row++)
        if (leads_there[index])
            g_array_append_val(rows, row);
    tl_table_keep(table, TL_AT(rows, guint32, 0), rows->len);
    return table;
}

TlTable *tl_neighbour_table_new(const TlProfile *profile, const TlCallTotals *function,
                                gboolean callers)
{
    enum { NAME, SHARE, CALLS, SAMPLES, N_COLUMNS };
    static const TlColumn columns[][N_COLUMNS] = {
        {
            {.name = "callee", .title = N_("Callees"), .type = TL_COLUMN_TEXT},
            {.name = "inclusive_pct", .title = N_("Share"), .type = TL_COLUMN_PERCENT},
            {.name = "calls", .title = N_("Calls"), .type = TL_COLUMN_COUNT},
            {.name = "samples", .title = N_("Samples"), .type = TL_COLUMN_COUNT},
        },
        {
            {.name = "caller", .title = N_("Callers"), .type = TL_COLUMN_TEXT},
            {.name = "inclusive_pct", .title = N_("Share"), .type = TL_COLUMN_PERCENT},
            {.name = "calls", .title = N_("Calls"), .type = TL_COLUMN_COUNT},
            {.name = "samples", .title = N_("Samples"), .type = TL_COLUMN_COUNT},
        },
    };
    TlTable *table = tl_table_new(columns[callers], N_COLUMNS, FALSE);
    if (!function)
        return table;
    g_autoptr(GArray) totals =
        (callers ? tl_profile_callers : tl_profile_callees)(profile, function->function);
    TL_FOREACH (TlCallTotals, each, totals) {
        if (each->process != function->process)
            continue;
        TlRow *row = NULL;
        TlCell *cells = tl_table_add(table, &row);
        row->key = key_of(profile, each->function);
        row->process = each->process;
        cells[NAME].text = TL_AT(profile->functions, TlFunction, each->function)->name;
        cells[SHARE].number = tl_cell_share(each->inclusive.weight,
                                            tl_profile_node(profile, 0)->totals.inclusive.weight);
        cells[profile->event ? SAMPLES : CALLS].number =
            profile->event ? each->inclusive.samples : each->calls;
    }
    return table;
}
