#include "export/convert-spans.h"

#include "export/writer.h"
#include "spans/bindings.h"
#include "spans/span-set.h"

/* A thread's own row has its states, which spans would not nest with. So spans get another. */
enum { FIRST_SPAN_ROW = TL_FIRST_MADE_UP_ID + TL_MAX_THREADS };

typedef struct {
    TlConverter *converter;
    const TlSpanSet *set;
    guint8 *is_named; /* by owner */
    guint64 n_async;
} Writer;

typedef struct {
    gint32 pid, tid;
    const char *name;
} Task;

/* The tid is 0 if the query leaves it out. */
static Task task_of(const TlConverter *converter, const TlSpanInstance *span)
{
    if (span->lane >= 0)
        return (Task){.pid = TL_JSON_CPUS_PID,
                      .tid = converter->lanes[span->lane] ? tl_convert_lane_tid((guint32)span->lane)
                                                          : 0,
                      .name = tl_trace_lane_name(converter->trace, (guint32)span->lane)};
    const TlThread *thread = tl_trace_thread(converter->trace, span->thread);
    return (Task){.pid = converter->pids[thread->process],
                  .tid = converter->tids[span->thread],
                  .name = thread->name};
}

static GString *begin_span(const Writer *writer, const TlSpanInstance *span, char phase, gint32 pid,
                           gint32 tid)
{
    TlConverter *converter = writer->converter;
    GString *line =
        tl_convert_begin(converter, phase, pid, tid, tl_span_set_name(writer->set, span->name));
    tl_append_microseconds(
        line, "ts", (phase == 'e' ? span->when.end : span->when.begin) - converter->trace->start);
    tl_append_json_string(g_string_append(line, ",\"cat\":"),
                          tl_span_set_source(writer->set, span->name));
    if (span->unfinished)
        g_string_append(line, ",\"args\":{\"" TL_JSON_UNFINISHED_ARGUMENT "\":1}");
    return line;
}

static gboolean write_async(Writer *writer, const TlSpanInstance *span, Task task)
{
    gboolean goes_on = TRUE;
    writer->n_async++;
    for (const char *phase = "be"; *phase; phase++) {
        g_string_append_printf(begin_span(writer, span, *phase, task.pid, task.tid),
                               ",\"id\":%" G_GUINT64_FORMAT, writer->n_async);
        goes_on = tl_convert_end(writer->converter);
    }
    return goes_on;
}

static void name_row(TlConverter *converter, Task task, gint32 row)
{
    g_autofree char *name = g_strdup_printf("%s %d spans", task.name ? task.name : "", task.tid);
    GString *line = tl_convert_begin(converter, 'M', task.pid, row, "thread_name");
    tl_append_json_string(g_string_append(line, ",\"args\":{\"name\":"), name);
    g_string_append_printf(line, "},\"" TL_JSON_OWNER_MEMBER "\":%d", task.tid);
    tl_convert_end(converter);
}

static gboolean write_nested(Writer *writer, const TlSpanInstance *span, Task task)
{
    TlConverter *converter = writer->converter;
    guint32 owner = tl_span_track(converter->trace, span).owner;
    gint32 row = FIRST_SPAN_ROW + (gint32)owner;
    if (!writer->is_named[owner])
        name_row(converter, task, row);
    writer->is_named[owner] = TRUE;
    GString *line = begin_span(writer, span, 'X', task.pid, row);
    tl_append_microseconds(line, "dur", tl_range_length(span->when));
    g_string_append_printf(line, ",\"" TL_JSON_OWNER_MEMBER "\":%d", task.tid);
    return tl_convert_end(converter);
}

static gboolean write_span(const TlSpan *stored, gpointer data)
{
    Writer *writer = data;
    TlSpanInstance span = tl_span_decode(writer->converter->trace, stored);
    Task task = task_of(writer->converter, &span);
    if (!task.tid || span.when.begin < writer->converter->query->range.begin)
        return TRUE;
    return span.is_async ? write_async(writer, &span, task) : write_nested(writer, &span, task);
}

gboolean tl_convert_spans(TlConverter *converter, GError **error)
{
    const TlTrace *trace = converter->trace;
    if (!tl_trace_may_have_spans(trace))
        return TRUE;
    g_autoptr(TlSpanSet) set =
        tl_span_set_new(trace, NULL, converter->query->symbols, converter->cancellable, error);
    if (!set)
        return FALSE;
    guint32 n_owners = tl_span_owner_of_process(trace, trace->processes->len);
    g_autofree guint8 *is_named = g_new0(guint8, n_owners);
    Writer writer = {.converter = converter, .set = set, .is_named = is_named};
    /* Level by level, so that of two spans with the same times, the outer comes first. */
    for (guint32 owner = 0; owner < n_owners; owner++)
        if (!tl_spans_visit_owner(set->found->by_owner, owner, converter->query->range, write_span,
                                  &writer))
            break;
    return TRUE;
}
