#include "report/advice.h"

#include "reader/dialect.h"

#include <glib/gi18n.h>

typedef enum { LTTNG, PERF, FTRACE, N_TRACERS } Tracer;

typedef struct {
    guint64 roles;        /* any of them will do */
    const char *sentence; /* what is missing and what follows from that; untranslated */
    const char *commands[N_TRACERS];
    const char *second_command;                      /* needed as well, or NULL */
    const char *commands_without_vectors[N_TRACERS]; /* if they differ; only x86 has those */
} Need;

#define MUTEXES "lttng enable-event --userspace 'lttng_ust_pthread:*'"
#define ENABLE "lttng enable-event --kernel "

static const Need needs[] = {
    {.roles = TL_SWITCH_ROLES,
     .sentence = N_("The trace has no sched_switch events, so who runs where is unknown."),
     .commands = {ENABLE "'sched_*'", "perf record -a -e 'sched:*'", "trace-cmd record -e sched"}},
    {.roles = TL_WAKE_ROLES,
     .sentence = N_("The trace has no sched_waking events, so a wait for a CPU after a sleep "
                    "counts as blocked."),
     .commands = {ENABLE "sched_waking,sched_wakeup", "perf record -a -e sched:sched_waking",
                  "trace-cmd record -e sched_waking"}},
    {.roles = TL_SYSCALL_ROLES,
     .sentence =
         N_("The trace has no system call events, so user and kernel time cannot be told apart."),
     .commands = {ENABLE "--syscall --all", "perf record -a -e 'raw_syscalls:*'",
                  "trace-cmd record -e raw_syscalls"}},
    {.roles = TL_INTERRUPT_ROLES,
     .sentence =
         N_("The trace has no interrupt events, so time in interrupts counts as the thread’s own."),
     .commands = {ENABLE "'irq_*,x86_irq_vectors_*'", "perf record -a -e 'irq:*,irq_vectors:*'",
                  "trace-cmd record -e irq -e irq_vectors"},
     .commands_without_vectors = {ENABLE "'irq_*'", "perf record -a -e 'irq:*'",
                                  "trace-cmd record -e irq"}},
    {.roles = TL_MUTEX_ROLES,
     .sentence =
         N_("The trace has no pthread mutex events, so which thread holds which mutex is unknown."),
     .commands = {MUTEXES, MUTEXES, MUTEXES},
     .second_command = "LD_PRELOAD=liblttng-ust-pthread-wrapper.so PROGRAM"},
};

static Tracer tracer_of(const TlTrace *trace)
{
    const char *format =
        trace->catalog->recordings->len ? tl_catalog_recording(trace->catalog, 0)->format : "";
    return g_str_has_prefix(format, "perf") ? PERF : strstr(format, "trace") ? FTRACE : LTTNG;
}

/* The architecture of the first event class that has one of @roles and states one; else 0. */
static guint32 architecture_of(const TlTrace *trace, guint64 roles)
{
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        if (TL_ROLE_BIT(class->role) & roles && class->dialect.architecture)
            return class->dialect.architecture;
    }
    return 0;
}

static gboolean is_x86(guint32 architecture)
{
    return architecture == tl_architecture_named("x86_64") ||
           architecture == tl_architecture_named("i386");
}

static const char *command_for(const TlTrace *trace, const Need *need)
{
    Tracer tracer = tracer_of(trace);
    guint32 architecture = architecture_of(trace, G_MAXUINT64);
    return need->commands_without_vectors[tracer] && architecture && !is_x86(architecture)
               ? need->commands_without_vectors[tracer]
               : need->commands[tracer];
}

static char *describe_need(const TlTrace *trace, const Need *need)
{
    const char *command = command_for(trace, need);
    g_autofree char *remedy =
        need->second_command
            ? g_strdup_printf(_("Record them with “%s” and “%s”."), command, need->second_command)
            : g_strdup_printf(_("Record them with “%s”."), command);
    return g_strjoin(" ", _(need->sentence), remedy, NULL);
}

static GPtrArray *advise(const TlTrace *trace, guint64 wanted)
{
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (const Need *need = needs; need < needs + G_N_ELEMENTS(needs); need++)
        if (need->roles & wanted && !(need->roles & trace->roles))
            g_ptr_array_add(sentences, describe_need(trace, need));
    return sentences;
}

static gboolean has_unnamed_calls(const TlTrace *trace)
{
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        if (class->role == TL_ROLE_SYSCALL_ENTRY && class->detail && !class->dialect.architecture &&
            tl_class_has(class, TL_SLOT_NUMBER))
            return TRUE;
    }
    return FALSE;
}

char *tl_advice_for_missing(const TlTrace *trace, guint64 wanted)
{
    g_autoptr(GPtrArray) sentences = advise(trace, wanted);
    if (wanted & TL_SYSCALL_ROLES && has_unnamed_calls(trace))
        g_ptr_array_add(sentences,
                        g_strdup(_("System calls have only numbers, so futex calls cannot "
                                   "be found. Give the architecture with --arch.")));
    return sentences->len ? g_strjoinv(" ", (char **)sentences->pdata) : NULL;
}

static gboolean has_forks_of_unknown_kind(const TlTrace *trace)
{
    TL_FOREACH (TlProcess, process, trace->processes)
        if (process->pid < 0 && process->birth != TL_UNKNOWN)
            return TRUE;
    return FALSE;
}

/* On x86, the timer's and other CPUs' interrupts have no handler events. With no interrupt events
 * at all, the advice for those covers both. */
static gboolean lacks_vectors(const TlTrace *trace)
{
    return trace->roles & TL_SWITCH_ROLES && trace->roles & TL_INTERRUPT_ROLES &&
           !(trace->roles & TL_ROLE_BIT(TL_ROLE_VECTOR_ENTRY)) &&
           is_x86(architecture_of(trace, TL_SWITCH_ROLES));
}

GPtrArray *tl_advice_list(const TlTrace *trace)
{
    GPtrArray *sentences =
        advise(trace, TL_SWITCH_ROLES | TL_WAKE_ROLES | TL_SYSCALL_ROLES | TL_INTERRUPT_ROLES);
    static const char *const vectors[N_TRACERS] = {[LTTNG] = ENABLE "'x86_irq_vectors_*'",
                                                   [PERF] = "perf record -a -e 'irq_vectors:*'",
                                                   [FTRACE] = "trace-cmd record -e irq_vectors"};
    if (lacks_vectors(trace))
        g_ptr_array_add(sentences,
                        g_strdup_printf(_("The trace has no irq_vectors events, so time in timer "
                                          "interrupts and those between CPUs "
                                          "counts as the thread’s own, and a wake-up from one may "
                                          "be put down to that thread. Record them with “%s”."),
                                        vectors[tracer_of(trace)]));
    if (tracer_of(trace) == FTRACE && has_forks_of_unknown_kind(trace))
        g_ptr_array_add(
            sentences,
            g_strdup(
                _("The trace does not tell threads from processes, so each thread is listed as "
                  "a process with no pid. Record with “trace-cmd record -e task”.")));
    return sentences;
}

/* What to call a host in --offset. Two hosts may have the same name, so a path is better. */
static const char *offset_name(const TlCatalog *catalog, guint32 host)
{
    const char *path = NULL;
    guint count = 0;
    TL_FOREACH (TlRecording, recording, catalog->recordings)
        if (recording->host == host && count++ == 0)
            path = recording->path;
    return count == 1 ? path : tl_catalog_host(catalog, host)->name;
}

char *tl_advice_on_clocks(const TlTrace *trace)
{
    TlRange first = {0};
    gboolean has_first = FALSE;
    for (guint32 host = 0; host < trace->catalog->hosts->len; host++) {
        g_autoptr(GArray) spans = tl_trace_recorded_spans(trace, host);
        /* Packets tell more than this guess. */
        if (!spans->len || (host && TL_AT(trace->clocks, TlHostClock, host)->estimate.is_known))
            continue;
        TlRange own = {TL_AT(spans, TlRange, 0)->begin, TL_AT(spans, TlRange, spans->len - 1)->end};
        if (has_first && (own.begin > first.end || own.end < first.begin))
            return g_strdup_printf(
                _("The recordings of different hosts do not overlap, so their "
                  "clocks may be unrelated. “--offset '%s=%lld'” starts them together."),
                offset_name(trace->catalog, host), (long long)(first.begin - own.begin));
        if (!has_first)
            first = own;
        has_first = TRUE;
    }
    return NULL;
}
