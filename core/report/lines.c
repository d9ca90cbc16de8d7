#include "calls/lines.h"
#include "report/calls.h"
#include "report/cells.h"

const TlParameter tl_parameter_lines_function = {
    .name = "function",
    .type = TL_PARAMETER_TEXT,
    .placeholder = N_("NAME"),
    .help = N_("The only function whose lines are listed"),
};

enum {
    SOURCE,
    LINE,
    FUNCTION,
    OBJECT,
    SELF_SAMPLES,
    SELF_SHARE,
    INCLUSIVE_SHARE,
    INCLUSIVE_SAMPLES,
    SELF,
    INCLUSIVE,
    INLINED,
    FUNCTIONS,
    PID,
    PATH,
    HOST
};

static const TlColumn columns[] = {
    {.name = "source", .title = N_("Source"), .type = TL_COLUMN_TEXT, .is_path = TRUE},
    {.name = "line", .title = N_("Line"), .type = TL_COLUMN_ID},
    {.name = "function", .title = N_("Function"), .type = TL_COLUMN_TEXT},
    {.name = "object", .title = N_("Object"), .type = TL_COLUMN_TEXT, .minor = TRUE},
    {.name = "self_samples", .title = N_("Self Samples"), .type = TL_COLUMN_COUNT},
    {.name = "self_pct", .title = N_("Self %"), .type = TL_COLUMN_PERCENT},
    {.name = "inclusive_pct", .title = N_("Inclusive %"), .type = TL_COLUMN_PERCENT},
    {.name = "inclusive_samples",
     .title = N_("Inclusive Samples"),
     .type = TL_COLUMN_COUNT,
     .minor = TRUE},
    {.name = "self_ns", .title = N_("Self"), .type = TL_COLUMN_DURATION, .minor = TRUE},
    {.name = "inclusive_ns", .title = N_("Inclusive"), .type = TL_COLUMN_DURATION, .minor = TRUE},
    {.name = "inlined", .title = N_("Inlined"), .type = TL_COLUMN_TEXT},
    {.name = "functions", .title = N_("Functions"), .type = TL_COLUMN_COUNT, .minor = TRUE},
    {.name = "pid", .title = N_("PID"), .type = TL_COLUMN_ID},
    {.name = "path", .title = N_("Path"), .type = TL_COLUMN_TEXT, .is_path = TRUE, .minor = TRUE},
    TL_HOST_COLUMN,
};

static void fill_costs(TlCell *cells, const TlProfile *profile, const TlCallTotals *totals)
{
    gint64 whole = tl_profile_node(profile, 0)->totals.inclusive.weight;
    cells[SELF_SHARE].number = tl_cell_share(totals->self.weight, whole);
    cells[INCLUSIVE_SHARE].number = tl_cell_share(totals->inclusive.weight, whole);
    if (profile->event) {
        cells[SELF_SAMPLES].number = totals->self.samples;
        cells[INCLUSIVE_SAMPLES].number = totals->inclusive.samples;
    }
    if (profile->weight_is_time) {
        cells[SELF].number = totals->self.weight;
        cells[INCLUSIVE].number = totals->inclusive.weight;
    }
}

static void add_row(TlTable *table, const TlTrace *trace, const TlProfile *profile,
                    const TlLineTotals *line)
{
    const TlCallTotals *totals = &line->totals;
    const TlSourceLine *source = &line->source;
    const TlFunction *code = TL_AT(profile->functions, TlFunction, totals->function);
    TlRow *row;
    TlCell *cells = tl_table_add(table, &row);
    gsize name = GPOINTER_TO_SIZE(source->line ? source->file : source->function);
    *row = (TlRow){.thread = totals->longest_thread,
                   .process = totals->process,
                   .lane = -1,
                   .when = totals->longest,
                   .key = (name * 31 + GPOINTER_TO_SIZE(code->path)) * 1000003 + source->line};
    cells[SOURCE].text = source->file;
    cells[LINE].number = source->line ? source->line : TL_UNKNOWN;
    cells[FUNCTION].text = source->function;
    cells[OBJECT].text = code->object;
    cells[INLINED].text = line->is_inlined ? "inlined" : NULL;
    cells[FUNCTIONS].number = line->n_functions;
    cells[PATH].text = code->is_kernel ? NULL : code->path;
    fill_costs(cells, profile, totals);
    if (totals->process) {
        const TlProcess *process = tl_trace_process(trace, totals->process);
        cells[PID].number = tl_cell_id(process->pid);
        cells[HOST].text = tl_cell_host(trace, process->host);
    }
}

static void note_missing_lines(TlTable *table, const TlProfile *profile, const GArray *lines)
{
    double user = 0, kernel = 0;
    double percent = (double)tl_profile_node(profile, 0)->totals.inclusive.weight / 100;
    TL_FOREACH (TlLineTotals, line, lines) {
        if (line->source.line)
            continue;
        if (TL_AT(profile->functions, TlFunction, line->totals.function)->is_kernel)
            kernel += (double)line->totals.self.weight;
        else
            user += (double)line->totals.self.weight;
    }
    if (kernel > 0)
        tl_table_add_note(
            table, TRUE,
            _("The kernel's %.2f %% has no line information, and is listed by function."),
            kernel / percent);
    if (user > 0)
        tl_table_add_note(table, TRUE,
                          _("%.2f %% in user space has no line information; that needs -g, or a "
                            "separate debug file."),
                          user / percent);
}

void tl_table_add_lines(TlTable *table, const TlTrace *trace, const TlProfile *profile,
                        const GArray *lines)
{
    TL_FOREACH (TlLineTotals, line, lines)
        add_row(table, trace, profile, line);
    tl_table_add_profile_notes(table, profile);
    if (!profile->event && lines->len)
        tl_table_add_note(table, TRUE,
                          _("Exact calls do not tell which line ran, so each function's cost is "
                            "at its first line."));
    note_missing_lines(table, profile, lines);
}

static void fill(const TlReportRun *run)
{
    g_autoptr(TlProfile) profile = tl_profile_for_query(run->trace, run->query, TL_PROFILE_LINES,
                                                        run->cancellable, run->error);
    if (!profile)
        return;
    const char *function = tl_arguments_text(run->query->arguments, &tl_parameter_lines_function);
    g_autoptr(GArray) lines = tl_profile_lines(profile, function, run->cancellable);
    tl_table_add_lines(run->table, run->trace, profile, lines);
    if (function && !lines->len)
        tl_table_add_note(run->table, TRUE, _("No function named “%s” has a cost here."), function);
}

const TlReport tl_report_lines = {
    .name = "lines",
    .summary = N_("Each source line's self and inclusive cost"),
    TL_COLUMNS(columns),
    .parameters = TL_PARAMETERS(&tl_parameter_sampled_event, &tl_parameter_blocked,
                                &tl_parameter_by_process, &tl_parameter_lines_function),
    .names_addresses = TRUE,
    .fill = fill,
    .leads = {.to = TL_LEADS_TO_RANGE | TL_LEADS_TO_THREAD, .only_when_activated = TRUE},
};
