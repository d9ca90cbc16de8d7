#include "reader/ctf/direct.h"

#include "base/text.h"
#include "reader/ctf/metadata.h"
#include "reader/ctf/stream.h"
#include "reader/vocabulary.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

struct TlCtfDirect {
    TlInput *input;
    GHashTable *recordings;
    GPtrArray *plans;
    GHashTable *plans_by_metadata; /* rotated chunks mostly repeat theirs */
    GHashTable *event_tables, *streams;
};

TlCtfDirect *tl_ctf_direct_new(TlInput *input, GHashTable *recordings)
{
    TlCtfDirect *direct = g_new(TlCtfDirect, 1);
    *direct = (TlCtfDirect){
        .input = input,
        .recordings = recordings,
        .plans = g_ptr_array_new_with_free_func((GDestroyNotify)tl_ctf_plan_free),
        .plans_by_metadata =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .event_tables =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        .streams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return direct;
}

void tl_ctf_direct_free(TlCtfDirect *direct)
{
    g_ptr_array_unref(direct->plans);
    g_hash_table_unref(direct->plans_by_metadata);
    g_hash_table_unref(direct->event_tables);
    g_hash_table_unref(direct->streams);
    g_free(direct);
}

static const TlCtfPlan *plan_of(TlCtfDirect *direct, const TlFound *trace, GError **error)
{
    g_autofree char *path = g_build_filename(trace->path, "metadata", NULL);
    g_autoptr(GBytes) bytes = tl_ctf_metadata_load(path, error);
    if (!bytes)
        return NULL;
    TlCtfPlan *plan = g_hash_table_lookup(direct->plans_by_metadata, bytes);
    if (plan)
        return plan;
    TlCtfLayout *layout =
        tl_ctf_metadata_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
    plan = layout ? tl_ctf_plan_new(layout, error) : NULL;
    if (!plan) {
        g_prefix_error(error, "%s/metadata: ", trace->shown);
        return NULL;
    }
    g_ptr_array_add(direct->plans, plan);
    g_hash_table_insert(direct->plans_by_metadata, g_steal_pointer(&bytes), plan);
    return plan;
}

static GArray *copy_fields(const GArray *fields)
{
    GArray *copy = g_array_append_vals(tl_fields_new(), fields->data, fields->len);
    TL_FOREACH (TlField, field, copy)
        if (field->labels)
            g_array_ref(field->labels);
    return copy;
}

static gint32 copied_bytes(const GArray *steps)
{
    if (steps->len != 1)
        return steps->len ? -1 : 0;
    const TlStep *step = TL_AT(steps, TlStep, 0);
    if (step->align > 8 || step->length > TL_MAX_EVENT_BYTES)
        return -1;
    return step->code == TL_STEP_COPY                                        ? (gint32)step->length
           : step->code == TL_STEP_LITERAL && step->output != TL_OUTPUT_TEXT ? 0
                                                                             : -1;
}

/* Adds the stream's event classes to the catalog. */
static GArray *events_of(TlCtfDirect *direct, const TlCtfOrigin *origin,
                         const TlCtfStreamPlan *stream, guint channel_index, GError **error)
{
    g_autofree char *key = g_strdup_printf("%p %u", (const void *)stream, channel_index);
    GArray *table = g_hash_table_lookup(direct->event_tables, key);
    if (table)
        return table;
    table = TL_ARRAY_NEW(TlCtfEventEntry);
    g_hash_table_insert(direct->event_tables, g_steal_pointer(&key), table);
    TlCatalog *catalog = direct->input->catalog;
    TlChannel *channel = tl_catalog_channel(catalog, channel_index);
    TL_FOREACH (TlCtfEventPlan, event, stream->events) {
        const TlClass *class = tl_vocabulary_add(
            catalog, tl_class_new(event->declared->name, channel->name, copy_fields(event->fields)),
            origin->dialect, error);
        if (!class)
            return NULL;
        channel->roles |= TL_ROLE_BIT(class->role);
        guint64 id = event->declared->id;
        for (guint64 unused = table->len; unused < id && id < 4 * stream->events->len + 64;
             unused++)
            TL_APPEND(table, TlCtfEventEntry, .id = unused, .copied_bytes = -1);
        TL_APPEND(table, TlCtfEventEntry, .steps = event->steps, .id = id, .class_id = class->id,
                  .copied_bytes = id == table->len ? copied_bytes(event->steps) : -1);
    }
    return table;
}

/* Reads the first packet. A file without one is empty, stray or damaged. */
static gboolean probe(TlCtfStreamFile *stream_file, TlInput *report_to)
{
    TlCtfFile *file = &stream_file->file;
    struct stat status;
    if (stat(file->path, &status) != 0 || status.st_size == 0)
        return FALSE;
    file->size = status.st_size;
    g_autofree guint64 *registers = g_new0(guint64, file->plan->n_registers);
    TlCtfDecoder decoder = {.registers = registers};
    const char *fault = tl_ctf_packet_read(file, 0, &decoder, &stream_file->first);
    if (!fault || (tl_ctf_is_named_like_stream(file->path) &&
                   tl_ctf_packet_find(file, 1, &decoder, &stream_file->first)))
        return stream_file->first.stream != NULL;
    if (report_to)
        tl_ctf_report_unread_file(report_to, file->shown, fault,
                                  g_str_equal(fault, tl_ctf_no_packet_fault()) ||
                                      file->size < sizeof(guint32));
    return FALSE;
}

gboolean tl_ctf_direct_is_excerpt(TlCtfDirect *direct, const TlFound *trace)
{
    const TlCtfPlan *plan = plan_of(direct, trace, NULL);
    g_autoptr(GHashTable) streams = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) whole = g_hash_table_new(NULL, NULL);
    for (guint i = 0; plan && i < trace->files->len; i++) {
        TlCtfStreamFile file = {.file = {.path = trace->files->pdata[i], .plan = plan}};
        if (!probe(&file, NULL))
            continue;
        gpointer stream =
            GUINT_TO_POINTER(file.first.stream->id * (TL_MAX_CPU + 2) + file.first.cpu + 1);
        g_hash_table_add(streams, stream);
        if (file.first.roles[TL_CTF_SEQUENCE_NUMBER] == 0 || file.first.offset > 0)
            g_hash_table_add(whole, stream);
    }
    return g_hash_table_size(whole) < g_hash_table_size(streams);
}

static gboolean add_file(TlCtfDirect *direct, const TlCtfOrigin *origin, TlCtfStreamFile *file,
                         const char *name, const char *channel_name, GError **error)
{
    TlCatalog *catalog = direct->input->catalog;
    const TlCtfPacket *first = &file->first;
    guint channel =
        tl_catalog_add_channel(catalog, origin->recording, channel_name, (gint64)first->stream->id);
    file->events = events_of(direct, origin, first->stream, channel, error);
    file->timebase = tl_ctf_timebase(direct->input, origin, first->stream->clock);
    int lane =
        file->events ? tl_catalog_add_lane(catalog, origin->host, first->cpu, name, error) : -1;
    if (lane < 0)
        return FALSE;

    /* Before streams had ids, LTTng had one for each channel and CPU. */
    gboolean has_id = first->role_bits[TL_CTF_STREAM_INSTANCE];
    gboolean joinable =
        first->role_bits[TL_CTF_TIMESTAMP] && (has_id || (origin->is_lttng && first->cpu >= 0));
    g_autofree char *key = g_strdup_printf("%u %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT, channel,
                                           first->roles[TL_CTF_STREAM_INSTANCE], first->cpu);
    TlSource *source = joinable ? g_hash_table_lookup(direct->streams, key) : NULL;
    if (!source) {
        source = tl_ctf_stream_new(channel, lane, origin->is_lttng);
        g_ptr_array_add(direct->input->sources, source);
        g_hash_table_insert(direct->streams, g_steal_pointer(&key), source);
        tl_catalog_channel(catalog, channel)->n_streams++;
    }
    tl_ctf_stream_add_file(source, file);
    return TRUE;
}

gboolean tl_ctf_direct_add(TlCtfDirect *direct, const TlFound *trace, GError **error)
{
    const TlCtfPlan *plan = plan_of(direct, trace, error);
    if (!plan)
        return FALSE;
    const TlCtfLayout *layout = plan->layout;
    TlCtfOrigin origin = tl_ctf_add_recording(
        direct->input, direct->recordings,
        (TlRecording){.path = trace->shown,
                      .format = layout->version == 1 ? "CTF 1.8" : "CTF 2",
                      .reader = "direct",
                      .excerpt = tl_ctf_direct_is_excerpt(direct, trace)},
        layout->uuid, layout->environment,
        plan->streams->len ? TL_AT(plan->streams, TlCtfStreamPlan, 0)->clock : NULL);

    g_autoptr(GArray) files = TL_ARRAY_NEW(TlCtfStreamFile);
    g_autoptr(GArray) names = TL_ARRAY_NEW(TlCtfStreamName);
    for (guint i = 0; i < trace->files->len; i++) {
        char *path = trace->files->pdata[i];
        const char *name = tl_intern(strrchr(path, '/') + 1, -1);
        TlCtfStreamFile file = {.file = {.path = path,
                                         .shown = tl_intern_printf("%s/%s", trace->shown, name),
                                         .plan = plan},
                                .plans = direct->plans};
        if (g_cancellable_set_error_if_cancelled(direct->input->cancellable, error))
            return FALSE;
        if (probe(&file, direct->input)) {
            g_array_append_val(files, file);
            TL_APPEND(names, TlCtfStreamName, .file = name, .stream_class = file.first.stream->id,
                      .cpu = file.first.cpu);
        }
    }
    if (trace->files->len == 0 && layout->events->len)
        tl_findings_add(direct->input->findings, TL_FINDING_DAMAGE,
                        _("%s has metadata but no stream files."), trace->shown);
    const char *channel = NULL;
    for (guint i = 0; i < files->len; i++) {
        const TlCtfStreamName *name = TL_AT(names, TlCtfStreamName, i);
        if (i == 0 || name->stream_class != name[-1].stream_class)
            channel = tl_ctf_channel_name(names, name->stream_class);
        if (!add_file(direct, &origin, TL_AT(files, TlCtfStreamFile, i), name->file, channel,
                      error)) {
            g_prefix_error(error, "%s: ", trace->shown);
            return FALSE;
        }
    }
    return TRUE;
}
