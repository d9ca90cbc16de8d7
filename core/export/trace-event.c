#include "export/trace-event.h"

#include "export/convert-counters.h"
#include "export/convert-spans.h"
#include "export/writer.h"
#include "query/slices.h"
#include "query/usage.h"

static gboolean write_state(TlConverter *converter, gint32 pid, gint32 tid, const char *name,
                            TlRange when)
{
    GString *line = tl_convert_begin(converter, 'X', pid, tid, name);
    tl_append_microseconds(line, "ts", when.begin - converter->trace->start);
    tl_append_microseconds(line, "dur", tl_range_length(when));
    g_string_append(line, ",\"cat\":\"" TL_JSON_STATE_CATEGORY "\"");
    return tl_convert_end(converter);
}

static gint32 unique_id(GHashTable *used, gint32 id, guint32 index)
{
    return id > 0 && id < TL_JSON_CPUS_PID && g_hash_table_add(used, GINT_TO_POINTER(id))
               ? id
               : TL_FIRST_MADE_UP_ID + (gint32)index;
}

static void name_tasks(TlConverter *converter, const guint8 *chosen)
{
    const TlTrace *trace = converter->trace;
    g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tids = g_hash_table_new(NULL, NULL);
    for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++) {
        const TlThread *thread = tl_trace_thread(trace, i);
        const TlProcess *process = tl_trace_process(trace, thread->process);
        gint32 *pid = &converter->pids[thread->process];
        if (!chosen[i])
            continue;
        if (!*pid) {
            *pid = unique_id(pids, process->pid >= 0 ? process->pid : thread->tid, i);
            tl_convert_name(converter, "process_name", *pid, *pid, tl_process_name(trace, process));
        }
        converter->tids[i] = unique_id(tids, thread->tid, i);
        tl_convert_name(converter, "thread_name", *pid, converter->tids[i], thread->name);
    }
    tl_convert_name(converter, "process_name", TL_JSON_CPUS_PID, TL_JSON_CPUS_PID, "CPUs");
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        tl_convert_name(converter, "thread_name", TL_JSON_CPUS_PID, tl_convert_lane_tid(lane),
                        tl_trace_lane_name(trace, lane));
}

static gboolean write_slice(const TlSlice *slice, gpointer data)
{
    TlConverter *converter = data;
    const TlActor *actor = tl_thread_actor_at(
        converter->trace, tl_trace_thread(converter->trace, slice->thread), slice->when.end);
    g_autofree char *name = g_strdup_printf("%s %d", actor->name, actor->tid);
    return write_state(converter, TL_JSON_CPUS_PID, tl_convert_lane_tid(slice->lane), name,
                       slice->when);
}

static void write_states(TlConverter *converter, guint32 index, TlRange range)
{
    const TlTrace *trace = converter->trace;
    const TlThread *thread = tl_trace_thread(trace, index);
    range = tl_range_clip(range, tl_thread_life(trace, thread));
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, &thread->track, trace->file, range.begin);
    for (gboolean more = TRUE; more && cursor.change.time < range.end;
         more = more && tl_track_cursor_next(&cursor)) {
        const TlChange *change = &cursor.change;
        TlRange when = tl_range_clip((TlRange){change->time, cursor.end}, range);
        const char *detail = tl_change_detail(trace, change);
        if (change->state == TL_THREAD_UNKNOWN || !tl_range_length(when))
            continue;
        g_autofree char *name = g_strjoin(": ", tl_thread_state_name(change->state), detail, NULL);
        more = write_state(converter, converter->pids[thread->process], converter->tids[index],
                           name, when);
    }
}

static gboolean write_instant(guint64 position, const TlEvent *event, TlPayload payload,
                              gpointer data)
{
    TlConverter *converter = data;
    const TlTrace *trace = converter->trace;
    const TlClass *class = tl_trace_class(trace, event->class_id);
    guint32 thread = tl_trace_actor(trace, event->actor)->thread;
    gint32 tid = converter->tids[thread];
    GString *line = tl_convert_begin(converter, 'i',
                                     tid ? converter->pids[tl_trace_thread(trace, thread)->process]
                                         : TL_JSON_CPUS_PID,
                                     tid ? tid : tl_convert_lane_tid(event->lane), class->name);
    tl_append_microseconds(line, "ts", event->time - trace->start);
    g_autoptr(GString) fields = g_string_new(NULL);
    tl_append_fields(fields, class, payload, FALSE);
    tl_append_json_string(g_string_append(line, ",\"s\":\"t\",\"args\":{\"fields\":"), fields->str);
    g_string_append_c(line, '}');
    return tl_convert_end(converter);
}

gboolean tl_export_trace_events(FILE *out, const TlTrace *trace, const TlQuery *query,
                                GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree gint32 *pids = g_new0(gint32, trace->processes->len);
    g_autofree gint32 *tids = g_new0(gint32, trace->threads->len);
    g_autofree guint8 *threads = tl_usage_threads(query, trace, cancellable);
    g_autofree guint8 *lanes = tl_query_lanes(query, trace);
    TlConverter converter = {.out = out,
                             .trace = trace,
                             .query = query,
                             .cancellable = cancellable,
                             .line = line,
                             .pids = pids,
                             .tids = tids,
                             .lanes = lanes};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    name_tasks(&converter, threads);
    tl_slices_visit(trace, query->range, threads, lanes, write_slice, &converter);
    for (guint32 i = 0; i < trace->threads->len; i++)
        if (threads[i])
            write_states(&converter, i, query->range);
    if (!tl_convert_spans(&converter, error) || !tl_convert_counters(&converter, error))
        return FALSE;
    tl_query_visit(query, trace, write_instant, &converter, cancellable);
    fputs("\n]}\n", out);
    return !g_cancellable_set_error_if_cancelled(cancellable, error) &&
           tl_trace_check(trace, error) && tl_query_check(query, error);
}
