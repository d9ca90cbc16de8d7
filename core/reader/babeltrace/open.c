#include "reader/babeltrace/open.h"

#include "base/error.h"
#include "base/text.h"
#include "reader/babeltrace/fields.h"
#include "reader/babeltrace/stage.h"
#include "reader/babeltrace/stream.h"
#include "reader/vocabulary.h"

#include <glib/gi18n.h>
#include <sys/resource.h>

/* The chunks of one recording. */
typedef struct {
    const char *name; /* interned, or NULL */
    GPtrArray *folders, *traces;
    guint64 bytes;
    gboolean has_beginning;
} Group;

struct TlBabeltrace {
    TlInput *input;
    GHashTable *recordings;
    GArray *groups;
};

TlBabeltrace *tl_babeltrace_new(TlInput *input, GHashTable *recordings)
{
    TlBabeltrace *reader = g_new(TlBabeltrace, 1);
    *reader =
        (TlBabeltrace){.input = input, .recordings = recordings, .groups = TL_ARRAY_NEW(Group)};
    return reader;
}

void tl_babeltrace_free(TlBabeltrace *reader)
{
    TL_FOREACH (Group, group, reader->groups) {
        g_ptr_array_unref(group->folders);
        g_ptr_array_unref(group->traces);
    }
    g_array_unref(reader->groups);
    g_free(reader);
}

gboolean tl_babeltrace_add(TlBabeltrace *reader, const TlFound *trace, gboolean excerpt,
                           GError **error)
{
    /* The library keeps every stream open. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE,
                  &(struct rlimit){.rlim_cur = files.rlim_max, .rlim_max = files.rlim_max});

    guint64 bytes = 0;
    g_autoptr(GMutexLocker) locker = tl_babeltrace_lock();
    char *folder = tl_babeltrace_stage(reader->input, trace, &bytes, error);
    if (!folder)
        return FALSE;

    g_autofree char *name = tl_babeltrace_group(folder);
    Group *group = NULL;
    TL_FOREACH (Group, known, reader->groups)
        if (name && g_strcmp0(known->name, name) == 0)
            group = known;
    if (!group) {
        TL_APPEND(reader->groups, Group, .name = tl_intern_string(name),
                  .folders = g_ptr_array_new(), .traces = g_ptr_array_new());
        group = TL_AT(reader->groups, Group, reader->groups->len - 1);
    }
    g_ptr_array_add(group->folders, folder);
    g_ptr_array_add(group->traces, (gpointer)trace);
    group->bytes += bytes;
    group->has_beginning |= !excerpt;
    return TRUE;
}

static const TlCtfClock *clock_of(const bt_stream *stream, TlCtfClock *clock)
{
    const bt_clock_class *class =
        bt_stream_class_borrow_default_clock_class_const(bt_stream_borrow_class_const(stream));
    if (!class)
        return NULL;
    int64_t seconds;
    uint64_t cycles;
    bt_clock_class_get_offset(class, &seconds, &cycles);
    bt_uuid uuid = bt_clock_class_get_uuid(class);
    *clock = (TlCtfClock){.name = bt_clock_class_get_name(class),
                          .uuid = uuid ? tl_ctf_uuid_text(uuid) : NULL,
                          .frequency = bt_clock_class_get_frequency(class),
                          .offset_seconds = seconds,
                          .offset_cycles = (gint64)cycles};
    return clock;
}

static TlCtfOrigin add_recording(TlBabeltrace *reader, const Group *group, const bt_stream *stream)
{
    g_autoptr(GHashTable) environment = g_hash_table_new(g_str_hash, g_str_equal);
    const bt_trace *trace = stream ? bt_stream_borrow_trace_const(stream) : NULL;
    for (guint64 i = 0; trace && i < bt_trace_get_environment_entry_count(trace); i++) {
        const char *key;
        const bt_value *value;
        bt_trace_borrow_environment_entry_by_index_const(trace, i, &key, &value);
        const char *text =
            bt_value_is_string(value)
                ? tl_intern(bt_value_string_get(value), -1)
                : tl_intern_printf("%" G_GINT64_FORMAT, bt_value_integer_signed_get(value));
        g_hash_table_insert(environment, (gpointer)key, (gpointer)text);
    }
    const char *path = ((const TlFound *)group->traces->pdata[0])->shown;
    for (guint i = 1; i < group->traces->len; i++)
        path = tl_ctf_common_folder(path, ((const TlFound *)group->traces->pdata[i])->shown);
    TlCtfClock clock;
    return tl_ctf_add_recording(reader->input, reader->recordings,
                                (TlRecording){.path = path,
                                              .format = "CTF 1.8",
                                              .reader = "babeltrace",
                                              .excerpt = !group->has_beginning},
                                NULL, environment, stream ? clock_of(stream, &clock) : NULL);
}

static gboolean add_classes(TlCatalog *catalog, const TlCtfOrigin *origin,
                            TlBabeltraceStream *stream, GError **error)
{
    const bt_stream_class *class = bt_stream_borrow_class_const(stream->stream);
    TlChannel *channel = tl_catalog_channel(catalog, stream->source.channel);
    if (channel->n_streams++ > 0)
        return TRUE;
    for (guint64 i = 0; i < bt_stream_class_get_event_class_count(class); i++) {
        const bt_event_class *event = bt_stream_class_borrow_event_class_by_index_const(class, i);
        const char *name = bt_event_class_get_name(event);
        GArray *fields = tl_fields_new();
        tl_babeltrace_describe(
            fields, bt_stream_class_borrow_event_common_context_field_class_const(class), TRUE);
        tl_babeltrace_describe(
            fields, bt_event_class_borrow_specific_context_field_class_const(event), TRUE);
        tl_babeltrace_describe(fields, bt_event_class_borrow_payload_field_class_const(event),
                               FALSE);
        const TlClass *added = tl_vocabulary_add(
            catalog, tl_class_new(name ? name : "", channel->name, fields), origin->dialect, error);
        if (!added)
            return FALSE;
        channel->roles |= TL_ROLE_BIT(added->role);
        g_hash_table_insert(stream->class_ids, (gpointer)event, GUINT_TO_POINTER(added->id));
    }
    return TRUE;
}

static int compare_streams(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(TlBabeltraceStream *const *)a)->name.file,
                      (*(TlBabeltraceStream *const *)b)->name.file);
}

/* @unused gets the streams that the caller must free once the lock is released. */
static gboolean start_group(TlBabeltrace *reader, const Group *group, GPtrArray *unused,
                            GError **error)
{
    TlInput *input = reader->input;
    const char *shown = ((const TlFound *)group->traces->pdata[0])->shown;
    g_autoptr(GMutexLocker) locker = tl_babeltrace_lock();
    g_autoptr(TlBabeltraceGraph) graph = tl_babeltrace_graph_new(group->folders, shown, error);
    if (!graph)
        return FALSE;
    g_autoptr(GPtrArray) streams = g_ptr_array_new();
    g_autoptr(GArray) names = TL_ARRAY_NEW(TlCtfStreamName);
    for (guint i = 0; i < graph->iterators->len; i++) {
        TlBabeltraceStream *stream = tl_babeltrace_stream_new(graph, i);
        g_ptr_array_add(stream->stream ? streams : unused, stream);
        if (stream->stream) {
            g_array_append_val(names, stream->name);
            continue;
        }
        g_autoptr(GError) fault = NULL;
        tl_babeltrace_fail(&fault, shown);
        tl_findings_add(input->findings, TL_FINDING_DAMAGE, _("%s; skipped a stream."),
                        fault->message);
    }
    /* Ties in time go to the earlier source, and must go the same way with either reader. */
    g_ptr_array_sort(streams, compare_streams);
    g_ptr_array_extend(input->sources, streams, NULL, NULL);
    TlCtfOrigin origin = add_recording(
        reader, group, streams->len ? ((TlBabeltraceStream *)streams->pdata[0])->stream : NULL);

    g_autoptr(GHashTable) class_ids = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < streams->len; i++) {
        TlBabeltraceStream *stream = streams->pdata[i];
        TlCtfStreamName name = stream->name;
        TlCtfClock clock;
        stream->shown = tl_intern_printf("%s/%s", shown, name.file);
        stream->class_ids = g_hash_table_ref(class_ids);
        stream->timebase = tl_ctf_timebase(input, &origin, clock_of(stream->stream, &clock));
        stream->source.bytes_total = group->bytes / streams->len;
        stream->source.channel = tl_catalog_add_channel(
            input->catalog, origin.recording, tl_ctf_channel_name(names, name.stream_class),
            (gint64)name.stream_class);
        int lane = tl_catalog_add_lane(input->catalog, origin.host, name.cpu, name.file, error);
        if (lane < 0 || !add_classes(input->catalog, &origin, stream, error)) {
            g_prefix_error(error, "%s: ", stream->shown);
            return FALSE;
        }
        stream->continuity = (TlCtfContinuity){.channel = stream->source.channel, .lane = lane};
    }
    return TRUE;
}

gboolean tl_babeltrace_start(TlBabeltrace *reader, GError **error)
{
    g_autoptr(GPtrArray) unused = g_ptr_array_new_with_free_func(tl_source_free);
    TL_FOREACH (Group, group, reader->groups)
        if (!start_group(reader, group, unused, error))
            return FALSE;
    return TRUE;
}
