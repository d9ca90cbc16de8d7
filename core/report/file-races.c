/* Pairs of processes whose uses of a path conflict, with nothing to order them. */
#include "io/race-story.h"
#include "io/races.h"
#include "io/replay.h"
#include "query/usage.h"
#include "report/cells.h"

#include <inttypes.h>

enum { PATH, KIND, COUNT, EARLIER, LATER = EARLIER + 4, ANCESTOR = LATER + 4, ORDER, STORY, HOST };

static const TlColumn columns[] = {
    {.name = "path", .title = N_("Path"), .type = TL_COLUMN_TEXT, .is_path = TRUE},
    {.name = "kind", .title = N_("Kind"), .type = TL_COLUMN_TEXT},
    {.name = "count", .title = N_("Count"), .type = TL_COLUMN_COUNT},
    {.name = "pid_a", .title = N_("PID A"), .type = TL_COLUMN_ID},
    {.name = "name_a", .title = N_("Name A"), .type = TL_COLUMN_TEXT},
    {.name = "call_a", .title = N_("Call A"), .type = TL_COLUMN_TEXT},
    {.name = "time_a_ns", .title = N_("Time A"), .type = TL_COLUMN_INSTANT},
    {.name = "pid_b", .title = N_("PID B"), .type = TL_COLUMN_ID},
    {.name = "name_b", .title = N_("Name B"), .type = TL_COLUMN_TEXT},
    {.name = "call_b", .title = N_("Call B"), .type = TL_COLUMN_TEXT},
    {.name = "time_b_ns", .title = N_("Time B"), .type = TL_COLUMN_INSTANT},
    {.name = "ancestor_pid", .title = N_("Ancestor"), .type = TL_COLUMN_ID},
    {.name = "order", .title = N_("Order"), .type = TL_COLUMN_TEXT},
    {.name = "story",
     .title = N_("Story"),
     .type = TL_COLUMN_TEXT,
     .minor = TRUE,
     .is_prose = TRUE},
    TL_HOST_COLUMN,
};

static void fill_use(TlCell *cells, const TlTrace *trace, const TlFileUse *use)
{
    const TlThread *leader =
        tl_trace_thread(trace, tl_trace_process(trace, use->epoch.process)->leader);
    cells[0].number = tl_cell_pid(trace, use->thread);
    cells[1].text = tl_cell_name(tl_thread_actor_at(trace, leader, use->when.end)->name);
    cells[2].text = tl_trace_class(trace, use->class_id)->detail;
    cells[3].number = tl_cell_instant(trace, use->when.begin);
}

static void add_row(const TlReportRun *run, const TlRaces *races, guint index)
{
    const TlTrace *trace = run->trace;
    const TlRace *race = TL_AT(races->races, TlRace, index);
    TlRow *row;
    TlCell *cells = tl_table_add(run->table, &row);
    tl_row_place(row, trace, race->earlier.thread,
                 (TlRange){MIN(race->earlier.when.begin, race->later.when.begin),
                           MAX(race->earlier.when.end, race->later.when.end)});
    row->other_thread = race->later.thread;
    row->key = index + 1;
    cells[PATH].text = races->paths->pdata[race->path];
    cells[KIND].text = tl_race_kind_name(race->kind);
    cells[COUNT].number = (gint64)race->count;
    fill_use(&cells[EARLIER], trace, &race->earlier);
    fill_use(&cells[LATER], trace, &race->later);
    cells[ANCESTOR].number =
        tl_cell_id(tl_trace_process(trace, tl_race_ancestor(trace, race))->pid);
    cells[ORDER].text = race->order_is_unknown ? "unknown" : "none";
    g_autofree char *story = tl_race_story(trace, race, cells[PATH].text);
    cells[STORY].text = tl_table_text(run->table, story);
    cells[HOST].text = tl_cell_host(trace, tl_trace_thread(trace, race->later.thread)->host);
}

static void add_notes(const TlReportRun *run, TlRaceCaveats caveats)
{
    tl_table_add_note(run->table, FALSE,
                      _("A trace cannot show order through shared memory or polling, or that two "
                        "paths are links to one file. "
                        "Jobs that happened to run one after the other count as ordered."));
    if (caveats.calls_without_name)
        tl_table_add_note(run->table, FALSE,
                          _("Calls whose path is not in the trace: %" PRIu64 ", of which %" PRIu64
                            " may change a file."),
                          caveats.calls_without_name, caveats.changes_without_name);
    if (!tl_trace_has_calls_of(run->trace, TL_OP_WAIT) &&
        !tl_trace_has_calls_of(run->trace, TL_OP_WAITID) && run->table->rows->len)
        tl_table_add_note(run->table, TRUE,
                          _("The trace has no wait calls. If it has only some system calls, it may "
                            "lack what orders these."));
    if (caveats.has_forgotten)
        tl_table_add_note(
            run->table, TRUE,
            _("A file has too many users or parts to remember, so it may have more races."));
    if (caveats.is_full)
        tl_table_add_note(run->table, TRUE, _("The search stopped adding pairs at %d."),
                          TL_MAX_RACES);
}

static gboolean is_chosen(const TlReportRun *run, const guint8 *threads, const TlRace *race)
{
    TlRange range = run->query->range;
    return (threads[race->earlier.thread] || threads[race->later.thread]) &&
           race->earlier.when.begin < range.end && race->later.when.end >= range.begin;
}

static void fill(const TlReportRun *run)
{
    const TlTrace *trace = run->trace;
    if (!tl_trace_has_file_names(trace) || !(trace->roles & TL_ROLE_BIT(TL_ROLE_SYSCALL_EXIT)) ||
        (!(trace->roles & TL_ROLE_BIT(TL_ROLE_FORK)) &&
         (tl_trace_has_calls_of(trace, TL_OP_CLONE) ||
          tl_trace_has_calls_of(trace, TL_OP_VFORK)))) {
        tl_table_add_note(run->table, TRUE,
                          _("Races on files need paths and forks, which only LTTng records "
                            "together: “lttng enable-event --kernel --syscall --all” and "
                            "“lttng enable-event --kernel 'sched_*,lttng_statedump_*'”."));
        return;
    }
    g_autoptr(TlRaces) races = tl_races_get(trace, run->cancellable, run->error);
    if (!races)
        return;
    g_autofree guint8 *threads = tl_usage_threads(run->query, trace, run->cancellable);
    for (guint i = 0; i < races->races->len && tl_run_goes_on(run); i++)
        if (is_chosen(run, threads, TL_AT(races->races, TlRace, i)))
            add_row(run, races, i);
    add_notes(run, races->caveats);
}

const TlReport tl_report_file_races = {
    .name = "file-races",
    .summary = N_("Two processes that use a file, one changing it, with nothing to order them"),
    TL_COLUMNS(columns),
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD | TL_LEADS_TO_OTHER_THREAD},
    .chooses_threads = TL_CHOICE_FILTER | TL_CHOICE_CPU,
    .when_empty = N_("No race on a file. For a race in memory, choose Overlapping Critical "
                     "Sections in the Analyse menu."),
};
