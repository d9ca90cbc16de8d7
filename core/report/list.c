#include "report/list.h"

/* Each name stands for a TlReport called tl_report_NAME, in a file of this folder. */
#define FOR_EACH_REPORT(DO)                                                                        \
    DO(findings)                                                                                   \
    DO(info)                                                                                       \
    DO(hosts)                                                                                      \
    DO(processes)                                                                                  \
    DO(threads)                                                                                    \
    DO(cpus)                                                                                       \
    DO(slices)                                                                                     \
    DO(states)                                                                                     \
    DO(syscalls)                                                                                   \
    DO(event_types)                                                                                \
    DO(statistics)                                                                                 \
    DO(events)                                                                                     \
    DO(channels)                                                                                   \
    DO(rules)                                                                                      \
    DO(health)                                                                                     \
    DO(functions)                                                                                  \
    DO(calls)                                                                                      \
    DO(lines)                                                                                      \
    DO(spans)                                                                                      \
    DO(span_list)                                                                                  \
    DO(span_histogram)                                                                             \
    DO(counters)                                                                                   \
    DO(counter_values)                                                                             \
    DO(files)                                                                                      \
    DO(disks)                                                                                      \
    DO(requests)                                                                                   \
    DO(file_races)                                                                                 \
    DO(locks)                                                                                      \
    DO(latency)                                                                                    \
    DO(histogram)                                                                                  \
    DO(inversions)                                                                                 \
    DO(holders)                                                                                    \
    DO(wait_chain)                                                                                 \
    DO(wait_summary)                                                                               \
    DO(deadlocks)                                                                                  \
    DO(overlaps)

#define DECLARE(name) extern const TlReport tl_report_##name;
#define POINT_TO(name) &tl_report_##name,

FOR_EACH_REPORT(DECLARE)
const TlReport *const tl_reports[] = {FOR_EACH_REPORT(POINT_TO) NULL};

const TlReport *tl_report_named(const char *name)
{
    const TlReport *const *report = tl_reports;
    while (*report && !g_str_equal((*report)->name, name))
        report++;
    return *report;
}

const TlReport *tl_report_follow_row(const TlReport *report, const TlTable *table, guint row,
                                     TlQuery *query)
{
    const TlRowLeads *leads = &report->leads;
    if (!leads->details.report)
        return NULL;
    const TlReport *details = tl_report_named(leads->details.report);
    if (details->needs_thread) {
        query->thread = tl_table_row(table, row)->thread;
        query->range = tl_table_row(table, row)->when;
    }
    if (leads->details.parameter) {
        int column = tl_table_find_column(table, leads->details.column);
        tl_arguments_set(&query->arguments, leads->details.parameter,
                         tl_table_cells(table, row)[column].text);
    }
    return details;
}
