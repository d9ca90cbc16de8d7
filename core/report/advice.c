#include "report/advice.h"

#include "reader/dialect.h"
#include "record/recipes.h"

#include <glib/gi18n.h>

static TlTracer tracer_of(const TlTrace *trace)
{
    const char *format =
        trace->catalog->recordings->len ? tl_catalog_recording(trace->catalog, 0)->format : "";
    return g_str_has_prefix(format, "perf") ? TL_PERF
           : strstr(format, "trace")        ? TL_FTRACE
                                            : TL_LTTNG;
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

static GPtrArray *advise(const TlTrace *trace, guint64 wanted)
{
    GPtrArray *sentences = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (const TlIngredient *each = tl_ingredients; each->topics; each++)
        if (each->roles & wanted && !(each->roles & trace->roles)) {
            g_autofree char *remedy = tl_ingredient_advice(each, tracer_of(trace));
            g_ptr_array_add(sentences, g_strjoin(" ", _(each->when_missing), remedy, NULL));
        }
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

GPtrArray *tl_advice_list(const TlTrace *trace)
{
    guint64 wanted = TL_SWITCH_ROLES | TL_WAKE_ROLES | TL_SYSCALL_ROLES | TL_INTERRUPT_ROLES;
    /* On x86, the timer's and other CPUs' interrupts have no handler events. */
    if (trace->roles & TL_SWITCH_ROLES && is_x86(architecture_of(trace, TL_SWITCH_ROLES)))
        wanted |= TL_ROLE_BIT(TL_ROLE_VECTOR_ENTRY);
    GPtrArray *sentences = advise(trace, wanted);
    if (tracer_of(trace) == TL_FTRACE && has_forks_of_unknown_kind(trace))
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
        if (!spans->len || (host && host < trace->clocks->len &&
                            TL_AT(trace->clocks, TlHostClock, host)->estimate.is_known))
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
