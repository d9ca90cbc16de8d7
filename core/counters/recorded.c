#include "counters/recorded.h"

#include "analysis/analysis.h"
#include "base/text.h"
#include "counters/heap.h"
#include "counters/resident.h"
#include "query/scan.h"
#include "reader/json/extensions.h"
#include "spans/atrace.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    const TlTrace *trace;
    TlCounterSource *sources; /* by class */
    TlCounterBuilder *builder;
    TlResident *resident;
    TlHeaps *heaps;
    GHashTable *last_with_pid; /* a process for each pid */
    guint32 *earlier_with_pid; /* by process */
} Reader;

static void index_pids(Reader *reader)
{
    const TlTrace *trace = reader->trace;
    for (guint32 process = TL_FIRST_TASK; process < trace->processes->len; process++) {
        if (tl_trace_process(trace, process)->n_threads == 0)
            continue;
        gpointer pid =
            GINT_TO_POINTER(tl_counter_of_process(trace, TL_COUNTER_PROGRAM, 0, process).pid);
        reader->earlier_with_pid[process] =
            GPOINTER_TO_UINT(g_hash_table_lookup(reader->last_with_pid, pid));
        g_hash_table_insert(reader->last_with_pid, pid, GUINT_TO_POINTER(process));
    }
}

/* A mark names its process, which the trace may not know to be the writer's. */
static TlCounterSubject subject_of_mark(const Reader *reader, const TlCounterEvent *event,
                                        gint32 pid)
{
    const TlTrace *trace = reader->trace;
    TlCounterSubject subject =
        tl_counter_of_process(trace, TL_COUNTER_PROGRAM, event->host, event->process);
    if (subject.pid == pid)
        return subject;
    guint32 process =
        GPOINTER_TO_UINT(g_hash_table_lookup(reader->last_with_pid, GINT_TO_POINTER(pid)));
    while (process && (tl_trace_process(trace, process)->host != event->host ||
                       tl_trace_process(trace, process)->birth > event->time))
        process = reader->earlier_with_pid[process];
    subject.process = process;
    subject.pid = pid;
    return subject;
}

static const char *intern_name(TlPayload name)
{
    return tl_intern((const char *)name.data, (gssize)strnlen((const char *)name.data, name.size));
}

static void read_mark(Reader *reader, const TlCounterEvent *event)
{
    TlPayload text = tl_operand_bytes(event, TL_OPERAND_TEXT);
    TlAtraceMark mark;
    if (tl_atrace_parse(text, &mark) && mark.kind == TL_ATRACE_COUNTER)
        tl_counter_builder_add(reader->builder, intern_name(mark.name),
                               subject_of_mark(reader, event, mark.pid), mark.value);
}

static double value_of(const TlCounterEvent *event)
{
    const TlCounterSource *source = event->source;
    return tl_field_number(&source->class->fields[source->fields[TL_OPERAND_VALUE]],
                           tl_operand_bytes(event, TL_OPERAND_VALUE));
}

static void read_converted(Reader *reader, const TlCounterEvent *event)
{
    const char *name = intern_name(tl_operand_bytes(event, TL_OPERAND_TEXT));
    TlCounterSubject subject = tl_counter_of_process(
        reader->trace, tl_counter_kind_named(intern_name(tl_operand_bytes(event, TL_OPERAND_PART))),
        event->host, event->process);
    if (subject.pid == TL_JSON_CPUS_PID) {
        subject = tl_counter_of_host(subject.kind, event->host);
        gint64 cpu = tl_operand_integer(event, TL_OPERAND_CPU, -1);
        subject.cpu = (gint32)CLAMP(cpu, -1, TL_MAX_CPU);
    }
    tl_counter_builder_add(reader->builder, name, subject,
                           tl_operand_integer(event, TL_OPERAND_ERROR, 0) ? NAN : value_of(event));
}

static void read_named(Reader *reader, const TlCounterEvent *event)
{
    tl_counter_builder_add(
        reader->builder, intern_name(tl_operand_bytes(event, TL_OPERAND_TEXT)),
        tl_counter_of_process(reader->trace, event->source->kind, event->host, event->process),
        value_of(event));
}

static void read_of_cpu(Reader *reader, const TlCounterEvent *event)
{
    TlCounterSubject subject = tl_counter_of_host(event->source->kind, event->host);
    gint64 cpu = tl_operand_integer(event, TL_OPERAND_CPU, -1);
    gint64 value = tl_operand_integer(event, TL_OPERAND_VALUE, TL_UNKNOWN);
    if (cpu < 0 || cpu > TL_MAX_CPU || value == TL_UNKNOWN)
        return;
    subject.cpu = (gint32)cpu;
    if (subject.kind == TL_COUNTER_IDLE_STATE && value == G_MAXUINT32)
        value = TL_AWAKE;
    tl_counter_builder_add(reader->builder, NULL, subject, (double)value);
}

static gboolean see_event(guint64 position, const TlEvent *logged, TlPayload payload, gpointer data)
{
    Reader *reader = data;
    const TlTrace *trace = reader->trace;
    TlCounterEvent event = {
        .source = &reader->sources[logged->class_id],
        .payload = payload,
        .time = logged->time,
        .host = trace->catalog->lanes[logged->lane].host,
        .process = tl_trace_thread(trace, tl_event_thread(trace, logged))->process,
    };
    tl_counter_builder_advance(reader->builder, event.time);
    switch (event.source->reading) {
    case TL_READ_MARK:
        read_mark(reader, &event);
        break;
    case TL_READ_NAMED:
        read_named(reader, &event);
        break;
    case TL_READ_CONVERTED:
        read_converted(reader, &event);
        break;
    case TL_READ_OF_CPU:
        read_of_cpu(reader, &event);
        break;
    case TL_READ_RESIDENT:
        tl_resident_see(reader->resident, &event);
        break;
    case TL_READ_HEAP_CALL:
        tl_heaps_see(reader->heaps, &event);
        break;
    }
    return TRUE;
}

static gboolean bind_class(const TlTrace *trace, guint id, TlCounterSource *source)
{
    return tl_trace_has_events_of(trace, id) &&
           tl_counter_source_bind(source, tl_trace_class(trace, id));
}

static gboolean build_recorded(const TlAnalysisBuild *build, GError **error)
{
    const TlTrace *trace = build->trace;
    g_autofree TlCounterSource *sources = g_new(TlCounterSource, trace->n_classes);
    g_autofree TlCounterKinds *kinds = g_new0(TlCounterKinds, trace->n_classes);
    g_autofree guint8 *wanted = g_new0(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++) {
        if (!bind_class(trace, id, &sources[id]))
            continue;
        wanted[id] = TRUE;
        kinds[id] = 1 << sources[id].kind;
        if (sources[id].kind == TL_COUNTER_RESIDENT)
            kinds[id] |= 1 << TL_COUNTER_ANONYMOUS;
    }
    TlCounterBuilder *builder = tl_counter_builder_new(build, kinds);
    g_autoptr(GHashTable) last_with_pid = g_hash_table_new(NULL, NULL);
    g_autofree guint32 *earlier_with_pid = g_new0(guint32, trace->processes->len);
    Reader reader = {.trace = trace,
                     .sources = sources,
                     .builder = builder,
                     .resident = tl_resident_new(trace, builder),
                     .heaps = tl_heaps_new(trace, builder),
                     .last_with_pid = last_with_pid,
                     .earlier_with_pid = earlier_with_pid};
    index_pids(&reader);
    tl_scan(trace, TL_MAX_TIME, wanted, see_event, &reader, build->cancellable);
    tl_resident_free(reader.resident);
    tl_heaps_free(reader.heaps);
    return tl_counter_builder_finish(builder, error);
}

gboolean tl_has_recorded_counters(const TlTrace *trace)
{
    TlCounterSource source;
    for (guint id = 0; id < trace->n_classes; id++)
        if (bind_class(trace, id, &source))
            return TRUE;
    return FALSE;
}

TlCounterSet *tl_recorded_counters_get(const TlTrace *trace, GCancellable *cancellable,
                                       GError **error)
{
    static const TlAnalysisClass class = {
        .name = "counters",
        .title = N_("Reading the counters"),
        .size = sizeof(TlCounterSet),
        .build = build_recorded,
        .open = tl_counter_set_open,
    };
    return tl_analysis_get(&class, trace, NULL, cancellable, error);
}
