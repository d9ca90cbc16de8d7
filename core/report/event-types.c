#include "query/usage.h"
#include "report/cells.h"

enum { EVENT, COUNT };

static const TlColumn columns[] = {
    {.name = "event", .title = N_("Event"), .type = TL_COLUMN_TEXT},
    {.name = "count", .title = N_("Count"), .type = TL_COLUMN_COUNT},
};

static void fill(const TlReportRun *run)
{
    g_autoptr(GArray) counts = tl_query_count(run->query, run->trace, run->cancellable);
    g_autoptr(GArray) sums = TL_ARRAY_NEW(TlNamedCount);
    tl_counts_by_name(run->trace, counts, sums);
    TL_FOREACH (TlNamedCount, type, sums) {
        TlRow *row;
        TlCell *cells = tl_table_add(run->table, &row);
        row->key = GPOINTER_TO_SIZE(type->name);
        cells[EVENT].text = type->name;
        cells[COUNT].number = (gint64)type->sum.events;
    }
}

const TlReport tl_report_event_types = {
    .name = "event-types",
    .summary = N_("How often each event occurs"),
    TL_COLUMNS(columns),
    .fill = fill,
};
