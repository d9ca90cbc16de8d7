/* What a report declares: its columns, its parameters and what its rows lead to. */
#pragma once

#include "query/query.h"
#include "report/table.h"

typedef struct TlReport TlReport;

typedef struct {
    const TlReport *report; /* set by tl_report_fill() */
    const TlTrace *trace;
    const TlQuery *query;
    GCancellable *cancellable;
    TlTable *table;
    GError **error;
} TlReportRun;

/* The parts of a query that narrow a report. */
typedef enum {
    TL_CHOICE_FILTER = 1,
    TL_CHOICE_CPU = 2,
    TL_CHOICE_IDS = 4,
    TL_CHOICE_ALL = 7
} TlChoice;

/* What a view can show for a row, and which members of the TlRow say where it is. */
typedef enum {
    TL_LEADS_TO_INSTANT = 1 << 0,      /* when.begin */
    TL_LEADS_TO_RANGE = 1 << 1,        /* when */
    TL_LEADS_TO_THREAD = 1 << 2,       /* thread */
    TL_LEADS_TO_OTHER_THREAD = 1 << 3, /* other_thread */
    TL_LEADS_TO_CPU = 1 << 4,          /* lane */
    TL_LEADS_TO_LOCK = 1 << 5,         /* key is the index of a lock */
    TL_LEADS_TO_HELD_LOCK = 1 << 6,    /* the mutex that either thread holds longest during when */
    TL_LEADS_TO_FUNCTION = 1 << 7,     /* when and thread are those of its longest call */
    TL_LEADS_TO_WAIT_CHAIN = 1 << 8,   /* the rows are parts of the query's thread's wait chain */
    TL_LEADS_TO_SPAN = 1 << 9,         /* span_track, at when.begin */
    TL_LEADS_TO_COUNTER = 1 << 10,     /* key is the id of a counter */
} TlLead;

typedef struct {
    guint to; /* TlLead */
    /* Selecting a row leaves the timeline where it is, and only activating it goes there. This
     * suits a row that sums up many moments, such as a lock with all its waits. */
    gboolean only_when_activated;
    /* Rows with the same number in this column are one finding, such as the threads of one
     * deadlock, and are shown together. May be NULL. */
    const char *group_column;
    /* The report that explains a row, or NULL; see tl_report_follow_row(). If @parameter is set,
     * its argument is the row's text in @column. */
    struct {
        const char *report;
        const TlParameter *parameter;
        const char *column;
    } details;
} TlRowLeads;

/* The columns of a long list by which SQL can narrow its query. The rows that lie within a narrower
 * query must be the same in it. */
typedef struct {
    const char *time; /* when a row begins, or NULL */
    gboolean clips;   /* rows are clipped to the range; the report heeds the query's wanted_until */
    gboolean by_thread; /* "tid" and "pid" */
    gboolean by_cpu;    /* "cpu" */
    const char *event;  /* its name, or NULL */
} TlNarrowing;

struct TlReport {
    const char *name;    /* scripts depend on it */
    const char *summary; /* untranslated */
    const TlColumn *columns;
    guint n_columns;
    gboolean is_tree;
    gboolean names_addresses;             /* so that symbols are worth reading as the trace loads */
    const TlParameter *const *parameters; /* TL_PARAMETERS(…), or NULL */
    void (*fill)(const TlReportRun *run);
    TlRowLeads leads;
    TlNarrowing narrows;

    guint64 needs;            /* TL_ROLE_BIT() of the events without which it has little to say */
    gboolean needs_thread;    /* it is about one thread, which the query must name */
    gboolean ignores_range;   /* it describes the input as a whole */
    gboolean lists_gaps;      /* its rows tell of lost events, so no note has to */
    gboolean has_own_caveats; /* it is made of other reports, and passes on their notes */
    guint ignores;            /* TlChoice: these do not narrow it */
    guint chooses_threads;    /* TlChoice: these pick threads, whose whole time then counts */

    const char *when_empty;       /* what a view says if there are no rows; untranslated, or NULL */
    gboolean hides_empty_columns; /* an empty column tells nothing, so a view may hide it */
};
