/* The reports. Each fills a table from a trace and a query, on any thread. */
#pragma once

#include "query/query.h"
#include "report/table.h"

typedef struct {
    const TlTrace *trace;
    const TlQuery *query;
    GCancellable *cancellable;
    TlTable *table;
    GError **error;
} TlReportRun;

typedef enum {
    TL_CHOICE_FILTER = 1,
    TL_CHOICE_CPU = 2,
    TL_CHOICE_IDS = 4,
    TL_CHOICE_ALL = 7
} TlChoice;

typedef struct {
    const char *name;
    const char *summary;
    const TlColumn *columns;
    guint n_columns;
    gboolean is_tree;
    guint64 needs; /* TL_ROLE_BIT() of the events without which it has little to say */
    void (*fill)(const TlReportRun *run);
    gboolean ignores_range; /* it describes the input as a whole */
    guint ignores,
        chooses_threads; /* TlChoice: parts of a query that do nothing, or only pick threads */
} TlReport;

/* A row's depth-0 ancestor is a process; under it are its programs, if it ran several, and the
 * groups Threads, System calls and Event types. */
extern const TlReport tl_report_statistics;
extern const TlReport tl_report_info, tl_report_processes, tl_report_threads, tl_report_cpus,
    tl_report_slices, tl_report_syscalls, tl_report_event_types, tl_report_events,
    tl_report_channels, tl_report_rules, tl_report_health, tl_report_functions, tl_report_calls,
    tl_report_locks, tl_report_latency, tl_report_histogram, tl_report_inversions,
    tl_report_holders, tl_report_wait_chain, tl_report_wait_summary, tl_report_deadlocks,
    tl_report_overlaps;

/* All of them, ending with NULL. */
extern const TlReport *const tl_reports[];
const TlReport *tl_report_named(const char *name);

/* The whole table in memory; NULL on error or when cancelled. */
TlTable *tl_report_run(const TlReport *report, const TlTrace *trace, const TlQuery *query,
                       GCancellable *cancellable, GError **error);
TlTable *tl_report_new_table(const TlReport *report);
/* Fills a table that has the report's columns, and perhaps a drain. */
gboolean tl_report_fill(const TlReport *report, const TlReportRun *run);

/* Adds one event to a table that has the columns of tl_report_events. */
void tl_report_add_event(TlTable *table, const TlTrace *trace, const TlEvent *event,
                         TlPayload payload);
