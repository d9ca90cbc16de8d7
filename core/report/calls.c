#include "report/calls.h"

#include "base/error.h"
#include "report/cells.h"
#include "report/overlaps.h"

const TlParameter tl_parameter_sampled_event = {
    .name = "event",
    .type = TL_PARAMETER_TEXT,
    .placeholder = N_("NAME"),
    .help = N_("The sampled event whose cost is shown"),
};

const TlParameter tl_parameter_blocked = {
    .name = "blocked",
    .type = TL_PARAMETER_FLAG,
    .help = N_("Weigh each stack by the time that threads were blocked in it"),
};

const TlParameter tl_parameter_by_process = {
    .name = "by",
    .type = TL_PARAMETER_CHOICE,
    .choices = (const char *const[]){"process", NULL},
    .help = N_("Keep each process's functions or spans apart"),
};

const TlParameter tl_parameter_inverted = {
    .name = "inverted",
    .type = TL_PARAMETER_FLAG,
    .help = N_("Show the call tree bottom-up"),
};

enum {
    FUNCTION,
    PID,
    SELF_SHARE,
    INCLUSIVE_SHARE,
    CALLS,
    SELF,
    INCLUSIVE,
    SPACE,
    OBJECT,
    SELF_SAMPLES,
    INCLUSIVE_SAMPLES,
    ON_CPU,
    WAITING,
    LONGEST,
    PARTIAL,
    SELF_PERIOD,
    INCLUSIVE_PERIOD,
    SOURCE,
    LINE,
    PROCESS,
    BIRTH,
    PATH,
    HOST
};

static const TlColumn columns[] = {
    {.name = "function", .title = N_("Function"), .type = TL_COLUMN_TEXT},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "self_pct", .title = N_("Self %"), .type = TL_COLUMN_PERCENT},
    {.name = "inclusive_pct", .title = N_("Inclusive %"), .type = TL_COLUMN_PERCENT},
    {.name = "calls", .title = N_("Calls"), .type = TL_COLUMN_COUNT},
    {.name = "self_ns", .title = N_("Self"), .type = TL_COLUMN_DURATION},
    {.name = "inclusive_ns", .title = N_("Inclusive"), .type = TL_COLUMN_DURATION},
    {.name = "space", .title = N_("Space"), .type = TL_COLUMN_TEXT},
    {.name = "object", .title = N_("Object"), .type = TL_COLUMN_TEXT},
    {.name = "self_samples", .title = N_("Self Samples"), .type = TL_COLUMN_COUNT},
    {.name = "inclusive_samples", .title = N_("Inclusive Samples"), .type = TL_COLUMN_COUNT},
    {.name = "on_cpu_ns", .title = N_("On CPU"), .type = TL_COLUMN_DURATION},
    {.name = "waiting_ns", .title = N_("Waiting"), .type = TL_COLUMN_DURATION},
    {.name = "max_ns", .title = N_("Longest Call"), .type = TL_COLUMN_DURATION},
    {.name = "partial", .title = N_("Partial"), .type = TL_COLUMN_TEXT},
    {.name = "self_period", .title = N_("Self Period"), .type = TL_COLUMN_COUNT, .minor = TRUE},
    {.name = "inclusive_period",
     .title = N_("Inclusive Period"),
     .type = TL_COLUMN_COUNT,
     .minor = TRUE},
    {.name = "source", .title = N_("Source"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    {.name = "line", .title = N_("Line"), .type = TL_COLUMN_ID, .minor = TRUE},
    {.name = "name", .title = N_("Process"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    {.name = "birth_ns", .title = N_("Birth"), .type = TL_COLUMN_INSTANT, .minor = TRUE},
    {.name = "path", .title = N_("Path"), .type = TL_COLUMN_TEXT, .is_path = TRUE, .minor = TRUE},
    TL_HOST_COLUMN,
};

typedef struct {
    const char *file;
    int line;
    gboolean looked_up;
} Source;

typedef struct {
    TlTable *table;
    const TlTrace *trace;
    const TlProfile *profile;
    Source *sources; /* by function */
} Lister;

static gint64 known_if(gboolean known, gint64 value)
{
    return known ? value : TL_UNKNOWN;
}

static void fill_costs(TlCell *cells, const TlProfile *profile, const TlCallTotals *totals)
{
    gint64 whole = tl_profile_node(profile, 0)->totals.inclusive.weight;
    gboolean sampled = profile->event != NULL;
    cells[CALLS].number = known_if(!sampled, totals->calls);
    cells[SELF].number = known_if(profile->weight_is_time, totals->self.weight);
    cells[INCLUSIVE].number = known_if(profile->weight_is_time, totals->inclusive.weight);
    cells[SELF_SAMPLES].number = known_if(sampled, totals->self.samples);
    cells[INCLUSIVE_SAMPLES].number = known_if(sampled, totals->inclusive.samples);
    cells[SELF_SHARE].number = tl_cell_share(totals->self.weight, whole);
    cells[INCLUSIVE_SHARE].number = tl_cell_share(totals->inclusive.weight, whole);
    cells[ON_CPU].number = known_if(profile->knows_states, totals->inclusive.on_cpu);
    cells[WAITING].number = known_if(profile->knows_states, totals->inclusive.waiting);
    cells[LONGEST].number =
        known_if(!sampled || (profile->is_blocked_time && totals->inclusive.samples),
                 tl_range_length(totals->longest));
    cells[PARTIAL].text = totals->partial ? "partial" : NULL;
    cells[SELF_PERIOD].number = known_if(sampled && !profile->weight_is_time, totals->self.weight);
    cells[INCLUSIVE_PERIOD].number =
        known_if(sampled && !profile->weight_is_time, totals->inclusive.weight);
}

static TlRow *add_row(const Lister *lister, const TlCallTotals *totals)
{
    const TlFunction *function = TL_AT(lister->profile->functions, TlFunction, totals->function);
    Source *source = &lister->sources[totals->function];
    if (!source->looked_up)
        source->file = tl_function_source(function, &source->line);
    source->looked_up = TRUE;
    TlRow *row;
    TlCell *cells = tl_table_add(lister->table, &row);
    *row = (TlRow){.thread = totals->longest_thread,
                   .process = totals->process,
                   .lane = -1,
                   .when = totals->longest,
                   .key = totals->function};
    cells[FUNCTION].text = function->name;
    cells[OBJECT].text = function->object;
    cells[PATH].text = function->is_kernel ? NULL : function->path;
    if (!g_str_equal(function->name, TL_NO_STACK))
        cells[SPACE].text = function->is_kernel ? "kernel" : "user";
    cells[SOURCE].text = source->file;
    cells[LINE].number = known_if(source->file != NULL, source->line);
    fill_costs(cells, lister->profile, totals);
    if (totals->process) {
        const TlProcess *process = tl_trace_process(lister->trace, totals->process);
        cells[PID].number = tl_cell_id(process->pid);
        cells[HOST].text = tl_cell_host(lister->trace, process->host);
        cells[PROCESS].text = tl_cell_name(tl_process_name(lister->trace, process));
        cells[BIRTH].number = tl_cell_instant(lister->trace, process->birth);
    }
    return row;
}

void tl_table_add_profile_notes(TlTable *table, const TlProfile *profile)
{
    if (profile->note->len)
        tl_table_add_note(table, TRUE, "%.*s", (int)profile->note->len - 1, profile->note->str);
    if (profile->too_large)
        tl_table_add_note(table, TRUE, _("The tree is too large, so some paths are cut short."));
}

static void add_notes(TlTable *table, const TlProfile *profile)
{
    tl_table_add_profile_notes(table, profile);
    if (profile->nodes->len > 1)
        tl_table_add_note(
            table, FALSE,
            _("Self adds up to 100 %%. Inclusive does not: a cost counts once for each "
              "function on its stack."));
}

void tl_table_add_functions(TlTable *table, const TlTrace *trace, const TlProfile *profile,
                            const GArray *totals)
{
    g_autofree Source *sources = g_new0(Source, profile->functions->len);
    TL_FOREACH (TlCallTotals, each, totals)
        add_row(&(Lister){.table = table, .trace = trace, .profile = profile, .sources = sources},
                each);
    add_notes(table, profile);
}

static void add_tree(TlTable *table, const TlTrace *trace, const TlProfile *profile,
                     guint64 most_rows)
{
    g_autofree Source *sources = g_new0(Source, profile->functions->len);
    g_autofree guint64 *keys = g_new0(guint64, profile->nodes->len);
    for (guint32 index = 0; most_rows-- > 0 && (index = tl_profile_next(profile, index));) {
        const TlCallNode *node = tl_profile_node(profile, index);
        const TlFunction *function = TL_AT(profile->functions, TlFunction, node->totals.function);
        TlRow *row = add_row(
            &(Lister){.table = table, .trace = trace, .profile = profile, .sources = sources},
            &node->totals);
        row->depth = node->depth - 1;
        row->key = keys[index] = (keys[node->parent] + GPOINTER_TO_SIZE(function->name) +
                                  function->address + node->totals.process) *
                                 G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    }
    add_notes(table, profile);
}

void tl_table_add_call_tree(TlTable *table, const TlTrace *trace, const TlProfile *profile)
{
    add_tree(table, trace, profile, G_MAXUINT64);
}

TlProfile *tl_profile_for_query(const TlTrace *trace, const TlQuery *query, TlProfileDetail detail,
                                GCancellable *cancellable, GError **error)
{
    TlProfileOptions options = {
        .event = tl_arguments_text(query->arguments, &tl_parameter_sampled_event),
        .by_process = tl_arguments_has(query->arguments, &tl_parameter_by_process),
        .by_blocked_time = tl_arguments_has(query->arguments, &tl_parameter_blocked),
        .detail = detail,
    };
    if (options.event && options.by_blocked_time) {
        tl_fail(error, TL_ERROR_USAGE, _("give either --event or --blocked"));
        return NULL;
    }
    return tl_profile_new(trace, query, options, cancellable, error);
}

static void fill_functions(const TlReportRun *run)
{
    g_autoptr(TlProfile) profile = tl_profile_for_query(run->trace, run->query, TL_PROFILE_SOURCES,
                                                        run->cancellable, run->error);
    g_autoptr(GArray) totals = profile ? tl_profile_functions(profile) : NULL;
    if (profile)
        tl_table_add_functions(run->table, run->trace, profile, totals);
}

static void fill_calls(const TlReportRun *run)
{
    g_autoptr(TlProfile) profile = tl_profile_for_query(run->trace, run->query, TL_PROFILE_SOURCES,
                                                        run->cancellable, run->error);
    guint64 most_rows = run->query->most_rows ? run->query->most_rows : G_MAXUINT64;
    g_autoptr(TlProfile) inverted =
        profile && tl_arguments_has(run->query->arguments, &tl_parameter_inverted)
            ? tl_profile_invert_rows(profile, most_rows)
            : NULL;
    if (profile)
        add_tree(run->table, run->trace, inverted ? inverted : profile, most_rows);
}

const TlReport tl_report_functions = {
    .name = "functions",
    .summary = N_("Each function's self and inclusive cost"),
    TL_COLUMNS(columns),
    .parameters =
        TL_PARAMETERS(&tl_parameter_sampled_event, &tl_parameter_blocked, &tl_parameter_by_process),
    .names_addresses = TRUE,
    .fill = fill_functions,
    .leads = {.to = TL_LEADS_TO_FUNCTION | TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD,
              .only_when_activated = TRUE,
              .details = {.report = "overlaps",
                          .parameter = &tl_parameter_section_function,
                          .column = "function"}},
};

const TlReport tl_report_calls = {
    .name = "calls",
    .summary = N_("The call tree; also as --format folded or svg"),
    TL_COLUMNS(columns),
    .is_tree = TRUE,
    .parameters = TL_PARAMETERS(&tl_parameter_sampled_event, &tl_parameter_blocked,
                                &tl_parameter_by_process, &tl_parameter_inverted),
    .names_addresses = TRUE,
    .fill = fill_calls,
    .leads = {.to = TL_LEADS_TO_FUNCTION | TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD,
              .only_when_activated = TRUE},
};
