#include "reader/json/open.h"

#include "base/error.h"
#include "base/text.h"
#include "reader/ftrace/text.h"
#include "reader/json/document.h"

#include <glib/gi18n.h>

#define CHANNEL "trace_event"

typedef struct {
    gint64 span, end;
} OpenSpan;

typedef struct {
    GArray *spans; /* OpenSpan, the outermost first; NULL until the thread is declared */
} Thread;

typedef struct {
    TlSource source; /* it counts records in place of bytes */
    TlJsonRecords *records;
    TlJsonTasks *tasks;
    TlJsonClasses *classes;
    GArray *threads;
    int lane, declaration_class;
} Json;

static void free_json(TlSource *source)
{
    Json *json = (Json *)source;
    tl_json_records_free(json->records);
    tl_json_tasks_free(json->tasks);
    tl_json_classes_free(json->classes);
    TL_FOREACH (Thread, thread, json->threads)
        g_clear_pointer(&thread->spans, g_array_unref);
    g_array_unref(json->threads);
    g_free(json);
}

/* Follows a thread's spans. FALSE for both ends of one that outlasts the span that it begins in. */
static gboolean nests(GArray *spans, const TlJsonRecord *record)
{
    const OpenSpan *innermost = spans->len ? TL_AT(spans, OpenSpan, spans->len - 1) : NULL;
    if (record->kind == TL_JSON_BEGIN) {
        if (innermost && record->end > innermost->end)
            return FALSE;
        TL_APPEND(spans, OpenSpan, .span = record->span, .end = record->end);
        return TRUE;
    }
    if (!innermost)
        return record->span == record->sequence; /* it began before the trace */
    if (innermost->span != record->span)
        return FALSE;
    g_array_set_size(spans, spans->len - 1);
    return TRUE;
}

static GArray *spans_of(Json *json, TlBatch *batch, const TlJsonRecord *record)
{
    Thread *thread = TL_AT(json->threads, Thread, record->thread);
    if (!thread->spans) {
        TlSideband facts = tl_json_tasks_declare(json->tasks, record->thread);
        tl_batch_add_sideband(batch, record->time, json->declaration_class, json->lane, &facts);
        thread->spans = TL_ARRAY_NEW(OpenSpan);
    }
    return thread->spans;
}

static gboolean add_event(Json *json, TlBatch *batch, const TlJsonRecord *record, TlPayload fields,
                          GError **error)
{
    GArray *spans = record->thread == TL_JSON_NO_THREAD ? NULL : spans_of(json, batch, record);
    TlJsonKind kind = record->kind;
    /* Paired by nesting, two spans that overlap would get each other's ends. */
    gboolean overlaps =
        spans && (kind == TL_JSON_BEGIN || kind == TL_JSON_END) && !nests(spans, record);
    if (overlaps)
        kind = kind == TL_JSON_BEGIN ? TL_JSON_ASYNC_BEGIN : TL_JSON_ASYNC_END;
    const TlClass *class = tl_json_classes_get(json->classes, kind, record->shape, error);
    if (!class)
        return FALSE;
    guint32 offset = batch->n_bytes;
    tl_batch_put_integer(batch, tl_json_tasks_key(json->tasks, record->thread), 4);
    tl_batch_put(batch, fields.data, fields.size);
    if (overlaps) {
        g_autofree char *key = g_strdup_printf("overlapping %" G_GINT64_FORMAT, record->span);
        tl_batch_put_text(batch, key, strlen(key));
    }
    tl_batch_add(batch, record->time, class->id, json->lane, offset);
    return TRUE;
}

static gboolean fill(TlSource *source, TlBatch *batch, gsize budget, GError **error)
{
    Json *json = (Json *)source;
    for (gsize stop = batch->n_bytes + budget; batch->n_bytes < stop; source->bytes_done++) {
        TlJsonRecord record;
        TlPayload fields;
        GError *fault = NULL;
        source->ended = !tl_json_records_next(json->records, &record, &fields, &fault);
        if (fault)
            g_propagate_error(error, fault);
        if (source->ended)
            return !fault;
        if (!add_event(json, batch, &record, fields, error))
            return FALSE;
    }
    return TRUE;
}

/* Takes @json. */
static gboolean add_source(TlInput *input, guint recording, Json *json, GError **error)
{
    g_ptr_array_add(input->sources, json);
    guint channel = tl_catalog_add_channel(input->catalog, recording, CHANNEL, TL_UNKNOWN);
    tl_catalog_channel(input->catalog, channel)->n_streams++;
    json->source.channel = channel;
    json->source.bytes_total = tl_json_records_count(json->records);
    g_array_set_size(json->threads, tl_json_tasks_count(json->tasks));
    json->lane = tl_channel_lane(input->catalog, channel, -1, error);
    if (json->lane < 0)
        return FALSE;
    json->declaration_class = tl_sideband_class(input->catalog, TL_ROLE_TASK_DECLARATION, error);
    return json->declaration_class >= 0;
}

static gboolean read_file(TlInput *input, const TlFound *file, Json *json, FILE **ftrace,
                          GError **error)
{
    guint first_finding = input->findings->len;
    g_autoptr(TlJsonEvents) events = tl_json_events_new(json->records, json->tasks, json->classes);
    if (!tl_json_read_document(input, file, events, ftrace, error) ||
        !tl_json_records_finish(json->records, file->shown, input->cancellable, error))
        return FALSE;
    if (tl_json_tasks_count(json->tasks) == TL_MAX_THREADS)
        return tl_fail(error, TL_ERROR_INPUT, _("more than %d threads"), TL_MAX_THREADS);
    if (*ftrace || tl_json_records_count(json->records))
        return TRUE;
    if (input->findings->len > first_finding)
        /* Translators: a sentence that names the file and says what was skipped. */
        return tl_fail(error, TL_ERROR_INPUT, _("%s No event of this Trace Event JSON is left."),
                       TL_AT(input->findings, TlFinding, first_finding)->message);
    return tl_fail(error, TL_ERROR_INPUT, _("%s: this Trace Event JSON has no events"),
                   file->shown);
}

gboolean tl_json_open(TlInput *input, const TlFound *file, GError **error)
{
    Json *json = g_new(Json, 1);
    *json = (Json){.source = {.fill = fill, .free = free_json},
                   .records = tl_json_records_new(),
                   .tasks = tl_json_tasks_new(),
                   .classes = tl_json_classes_new(input->catalog, CHANNEL),
                   .threads = TL_ARRAY_NEW(Thread)};
    FILE *ftrace = NULL;
    if (!read_file(input, file, json, &ftrace, error)) {
        g_clear_pointer(&ftrace, fclose);
        free_json(&json->source);
        return FALSE;
    }
    guint recording = tl_add_recording(input, file, "Trace Event JSON", "direct", "");
    if (!ftrace)
        tl_catalog_recording(input->catalog, recording)->domain = tl_intern_string("");
    gboolean ok = !ftrace || tl_ftrace_text_add(input, file, recording, ftrace, error);
    if (ok && tl_json_records_count(json->records))
        return add_source(input, recording, json, error);
    free_json(&json->source);
    return ok;
}
