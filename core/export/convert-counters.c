#include "export/convert-counters.h"

#include "base/text.h"
#include "counters/list.h"
#include "export/writer.h"

#include <math.h>

typedef struct {
    TlConverter *converter;
    const TlCounterInfo *counter;
    char *name; /* for other viewers, which tell a process's counters apart only by it */
    gint32 pid;
    double last_known;
} Writer;

/* The format has no unknown value, so such a sample repeats the last, and says that it does. */
static gboolean write_sample(TlCounterPoint point, gpointer data)
{
    Writer *writer = data;
    TlCounterSubject subject = writer->counter->subject;
    gboolean is_known = !isnan(point.value);
    if (is_known)
        writer->last_known = point.value;
    if (isnan(writer->last_known))
        return TRUE;
    GString *line =
        tl_convert_begin(writer->converter, 'C', writer->pid, writer->pid, writer->name);
    tl_append_microseconds(line, "ts", point.time - writer->converter->trace->start);
    tl_append_real(g_string_append(line, ",\"args\":{\"value\":"), writer->last_known);
    g_string_append_c(line, '}');
    if (!is_known || subject.kind != TL_COUNTER_PROGRAM) {
        g_string_append(line, ",\"" TL_JSON_COUNTER_MEMBER "\":{\"name\":");
        tl_append_json_string(line, writer->counter->name);
        tl_append_json_string(g_string_append(line, ",\"kind\":"),
                              tl_counter_kind_name(subject.kind) ?: "");
        g_string_append_printf(line, ",\"cpu\":%d,\"unknown\":%d}", subject.cpu, !is_known);
    }
    return tl_convert_end(writer->converter);
}

static gint32 pid_of(const TlConverter *converter, TlCounterSubject subject)
{
    if (subject.process)
        return converter->pids[subject.process];
    return subject.pid > 0 ? subject.pid : TL_JSON_CPUS_PID;
}

static gboolean write_counter(TlConverter *converter, const TlCounterInfo *counter)
{
    g_autofree char *name = counter->subject.cpu >= 0
                                ? g_strdup_printf("CPU %d %s", counter->subject.cpu, counter->name)
                                : g_strdup(counter->name);
    Writer writer = {.converter = converter,
                     .counter = counter,
                     .name = name,
                     .pid = pid_of(converter, counter->subject),
                     .last_known = NAN};
    if (!writer.pid)
        return TRUE;
    TlRange range = tl_range_clip(converter->query->range, tl_trace_everything(converter->trace));
    TlCounterPoint held = {
        .time = range.begin,
        .value = tl_counters_value_at(counter->values, counter->owner, range.begin - 1)};
    return write_sample(held, &writer) &&
           tl_counters_visit(counter->values, counter->owner, range, write_sample, &writer);
}

gboolean tl_convert_counters(TlConverter *converter, GError **error)
{
    const TlTrace *trace = converter->trace;
    g_autoptr(TlCounterList) list = tl_counter_list_new();
    if (!tl_counter_list_add_recorded(list, trace, converter->cancellable, error) ||
        !tl_counter_list_add_disks(list, trace, converter->cancellable, error) ||
        !tl_counter_list_add_runnable(list, trace, converter->cancellable, error))
        return FALSE;
    tl_counter_list_narrow(list, trace, converter->query);
    TL_FOREACH (TlCounterInfo, counter, list->counters)
        if (!write_counter(converter, counter))
            break;
    return TRUE;
}
