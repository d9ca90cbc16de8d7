#include "reader/ftrace/survey.h"

#include "reader/dialect.h"
#include "reader/ftrace/graph-line.h"

/* riscv64 has the numbers of aarch64. */
static const char *const machines[] = {"x86_64", "aarch64", "i386", "arm", "ppc64"};

/* Events that occur inside only a few system calls. */
static const struct {
    const char *event;
    const char *calls[5];
} witnesses[] = {
    {"sched_process_exec:", {"execve", "execveat"}},
    {"sched_process_fork:", {"clone", "clone3", "fork", "vfork"}},
    {"sched_process_exit:", {"exit", "exit_group"}},
};

typedef struct {
    gint64 last_time, lost; /* @lost is 0 if no loss is open */
    gboolean seen;
} Cpu;

typedef struct {
    TlInput *input;
    guint channel;
    TlTextSurvey *survey;
    GHashTable *open_calls; /* by thread; the number plus 1 */
    GHashTable *raw_states;
    guint votes[G_N_ELEMENTS(machines)];
    gint64 first_time, overwritten;
    Cpu cpus[TL_MAX_CPU + 1];
    Cpu any_cpu; /* for lines that name none */
} Surveyor;

static void weigh_machines(Surveyor *surveyor, const TlFtraceLine *line)
{
    gpointer thread = GINT_TO_POINTER(line->tid);
    const char *number = NULL;
    if (g_str_has_prefix(line->body, "sys_enter:") && !(number = strstr(line->body, "NR ")))
        number = strstr(line->body, "id=");
    surveyor->survey->has_numbered_calls |= number != NULL;
    if (number || g_str_has_prefix(line->body, "sys_exit:"))
        g_hash_table_insert(
            surveyor->open_calls, thread,
            GUINT_TO_POINTER(number ? g_ascii_strtoull(number + 3, NULL, 10) + 1 : 0));
    for (guint i = 0; i < G_N_ELEMENTS(witnesses); i++) {
        guint call = g_str_has_prefix(line->body, witnesses[i].event)
                         ? GPOINTER_TO_UINT(g_hash_table_lookup(surveyor->open_calls, thread))
                         : 0;
        for (guint k = 0; call && k < G_N_ELEMENTS(machines); k++)
            surveyor->votes[k] += g_strv_contains(
                witnesses[i].calls, tl_syscall_name(tl_architecture_named(machines[k]), call - 1));
    }
}

/* No number of 32 bits has this many digits. */
static gboolean has_wide_number(const char *text)
{
    guint digits = 0;
    for (; *text && digits <= 10; text++)
        digits = g_ascii_isxdigit(*text) ? digits + 1 : 0;
    return digits > 10;
}

static void see_encodings(Surveyor *surveyor, const char *body)
{
    static const char key[] = " prev_state=";
    enum { HIGHEST_STATE = 8191 };
    const char *state = g_str_has_prefix(body, "sched_switch:") ? strstr(body, key) : NULL;
    if (state && g_ascii_isdigit(state[strlen(key)])) {
        guint64 bits = g_ascii_strtoull(state + strlen(key), NULL, 0);
        g_hash_table_add(surveyor->raw_states, GUINT_TO_POINTER(MIN(bits, HIGHEST_STATE)));
    }
    if (!surveyor->survey->has_wide_calls && g_str_has_prefix(body, "sys_"))
        surveyor->survey->has_wide_calls = has_wide_number(body);
}

static const char *elected_machine(const Surveyor *surveyor)
{
    guint best = 0, ties = 0;
    for (guint i = 0; i < G_N_ELEMENTS(machines); i++)
        best = surveyor->votes[i] > surveyor->votes[best] ? i : best;
    for (guint i = 0; i < G_N_ELEMENTS(machines); i++)
        ties += surveyor->votes[i] == surveyor->votes[best];
    return ties == 1 ? machines[best] : NULL;
}

static gboolean see_event(Surveyor *surveyor, const TlFtraceLine *line, GError **error)
{
    TlTextSurvey *survey = surveyor->survey;
    Cpu *cpu = line->cpu < 0 ? &surveyor->any_cpu : &surveyor->cpus[MIN(line->cpu, TL_MAX_CPU)];
    if (survey->n_events++ == 0)
        surveyor->first_time = line->time;
    survey->counts_ticks |= line->counts_ticks;
    if (!cpu->seen || cpu->lost || line->cpu > TL_MAX_CPU) {
        int lane = tl_channel_lane(surveyor->input->catalog, surveyor->channel, line->cpu, error);
        if (lane < 0)
            return FALSE;
        TlNotice loss = {.end = line->time,
                         .count = cpu->lost,
                         .message = NULL,
                         .channel = surveyor->channel,
                         .kind = TL_NOTICE_LOST_EVENTS};
        /* In a buffer that wrapped, each CPU begins where its older events were overwritten. */
        if (!cpu->seen && !cpu->lost)
            loss.count = survey->n_events == 1 ? surveyor->overwritten : 0;
        if (cpu->lost || surveyor->overwritten)
            TL_APPEND(survey->notices, TlDueNotice,
                      .time = cpu->seen ? cpu->last_time : surveyor->first_time, .lane = lane,
                      .notice = loss);
    }
    *cpu = (Cpu){.last_time = line->time, .lost = 0, .seen = TRUE};
    if (line->body[0] == 's') {
        weigh_machines(surveyor, line);
        see_encodings(surveyor, line->body);
    }
    TlGraphLine call;
    if (line->body[0] == 'f' && !survey->graph_form && tl_graph_parse_event(line, &call))
        survey->graph_form = TL_GRAPH_FORM_TRACE_CMD;
    return TRUE;
}

static void see_other(Surveyor *surveyor, const char *line)
{
    static const char totals[] = "# entries-in-buffer/entries-written: ";
    gint32 cpu;
    gint64 count;
    if (g_str_has_prefix(line, totals)) {
        char *slash;
        guint64 kept = g_ascii_strtoull(line + strlen(totals), &slash, 10);
        guint64 written = *slash == '/' ? g_ascii_strtoull(slash + 1, NULL, 10) : 0;
        surveyor->overwritten = written > kept ? (gint64)MIN(written - kept, G_MAXINT64 / 4) : 0;
    } else if (tl_ftrace_parse_loss(line, &cpu, &count) && cpu <= TL_MAX_CPU) {
        surveyor->cpus[cpu].lost = surveyor->any_cpu.lost = count;
    } else if (!surveyor->survey->n_events && tl_graph_is_telltale(line)) {
        surveyor->survey->graph_form = TL_GRAPH_FORM_KERNEL;
    } else if (!surveyor->survey->n_events && !tl_ftrace_is_commentary(line)) {
        surveyor->survey->leading_lines++;
    }
}

gboolean tl_survey_text(TlInput *input, guint channel, TlLines *lines, TlGraph *graph,
                        TlTextSurvey *survey, GError **error)
{
    g_autoptr(GHashTable) open_calls = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) raw_states = g_hash_table_new(NULL, NULL);
    g_autofree Surveyor *surveyor = g_new0(Surveyor, 1);
    surveyor->input = input;
    surveyor->channel = channel;
    surveyor->survey = survey;
    surveyor->open_calls = open_calls;
    surveyor->raw_states = raw_states;
    while (graph ? tl_graph_next(graph) : tl_lines_next(lines)) {
        if (g_cancellable_set_error_if_cancelled(input->cancellable, error))
            return FALSE;
        survey->long_lines += lines->too_long;
        if (!lines->is_event)
            see_other(surveyor, lines->line);
        else if (!see_event(surveyor, &lines->event, error))
            return FALSE;
    }
    survey->machine = elected_machine(surveyor);
    survey->dialect = tl_dialect_of_states(raw_states);
    tl_notices_sort(survey->notices);
    return TRUE;
}
