#include "store/index.h"

#include "base/checksum.h"
#include "base/io.h"
#include "base/text.h"
#include "store/validate.h"

/* One description serves both directions: each function reads or writes what it is given. */
typedef struct {
    XXH3_state_t *hash;
    FILE *stream;
    gboolean out;
    guint64 left;        /* when reading */
    gpointer next_track; /* likewise */
    gboolean broken;
} Archive;

static void bytes(Archive *archive, void *data, gsize size)
{
    if (size == 0)
        return;
    if (archive->out) {
        archive->broken |= fwrite_unlocked(data, size, 1, archive->stream) != 1;
    } else if (size <= archive->left && fread_unlocked(data, size, 1, archive->stream) == 1) {
        archive->left -= size;
    } else {
        memset(data, 0, size);
        archive->broken = TRUE;
    }
    XXH3_64bits_update(archive->hash, data, size);
}
#define VALUE(archive, value) bytes(archive, &(value), sizeof(value))

/* A count of things of @size bytes, which cannot be more than the bytes that are left. */
static guint32 count(Archive *archive, guint32 value, gsize size)
{
    VALUE(archive, value);
    if (!archive->out && value > archive->left / size)
        archive->broken = TRUE;
    return archive->broken ? 0 : value;
}

static void text(Archive *archive, const char **string)
{
    guint32 size = count(archive, archive->out && *string ? (guint32)strlen(*string) + 1 : 0, 1);
    if (archive->out) {
        bytes(archive, (void *)*string, size);
    } else {
        g_autofree char *read = g_malloc(size);
        bytes(archive, read, size);
        *string = size ? tl_intern(read, size - 1) : NULL;
    }
}

/* Pointers in the elements are meaningless until the caller has passed over each. */
static void array(Archive *archive, GArray *elements)
{
    guint size = g_array_get_element_size(elements);
    guint32 length = count(archive, elements->len, size);
    if (!archive->out)
        g_array_set_size(elements, length);
    bytes(archive, elements->data, (gsize)length * size);
}

static guint64 size_of_track(const TlTrack *track)
{
    return (guint64)track->n_parts * sizeof *track->parts +
           (guint64)track->n_tail * sizeof *track->tail;
}

/* The tracks are most of the index. */
static void track_memory(Archive *archive, TlTrace *trace)
{
    if (archive->out)
        return;
    guint64 size = 0;
    TL_FOREACH (TlThread, thread, trace->threads)
        size = MIN(size + size_of_track(&thread->track), archive->left + 1);
    TL_FOREACH (TlTrack, track, trace->tracks)
        size = MIN(size + size_of_track(track), archive->left + 1);
    archive->broken |= size > archive->left;
    size = archive->broken ? 0 : size;
    archive->next_track = trace->track_memory = g_malloc(size + 1);
    tl_populate(trace->track_memory, size);
}

static void track(Archive *archive, TlTrack *changes)
{
    if (!archive->out) {
        if (archive->broken)
            *changes = (TlTrack){0};
        changes->parts = (TlTrackPart *)archive->next_track;
        changes->tail = (TlChange *)(changes->parts + changes->n_parts);
        archive->next_track = changes->tail + changes->n_tail;
    }
    bytes(archive, changes->parts, changes->n_parts * sizeof *changes->parts);
    bytes(archive, changes->tail, changes->n_tail * sizeof *changes->tail);
}

static void field(Archive *archive, TlField *described)
{
    text(archive, &described->name);
    if (!described->labels)
        return;
    if (!archive->out)
        described->labels = TL_ARRAY_NEW(TlLabel);
    array(archive, described->labels);
    TL_FOREACH (TlLabel, label, described->labels)
        text(archive, &label->name);
}

static void event_class(Archive *archive, TlCatalog *catalog, guint id)
{
    TlClass *class = archive->out ? catalog->classes[id] : g_new0(TlClass, 1);
    VALUE(archive, *class);
    guint32 n_fields = count(archive, class->n_fields, sizeof(TlField));
    if (!archive->out) {
        class->n_fields = n_fields;
        class->fields = g_new(TlField, n_fields);
    }
    bytes(archive, class->fields, n_fields * sizeof(TlField));
    for (guint i = 0; i < n_fields; i++)
        field(archive, &class->fields[i]);
    text(archive, &class->name);
    text(archive, &class->channel);
    text(archive, &class->detail);
    if (!archive->out) {
        const TlClass *added = tl_catalog_add_class(catalog, class, NULL);
        archive->broken |= !added || added->id != id;
    }
}

static void lane(Archive *archive, TlCatalog *catalog, guint index)
{
    TlLane place = archive->out ? catalog->lanes[index] : (TlLane){0};
    VALUE(archive, place);
    text(archive, &place.stream);
    if (!archive->out)
        archive->broken |=
            tl_catalog_add_lane(catalog, place.host, place.cpu, place.stream ? place.stream : "",
                                NULL) != (int)index;
}

static void catalog_of(Archive *archive, TlTrace *trace)
{
    TlCatalog *catalog = trace->catalog;
    array(archive, catalog->hosts);
    TL_FOREACH (TlHost, host, catalog->hosts) {
        text(archive, &host->name);
        text(archive, &host->boot);
    }
    array(archive, catalog->recordings);
    TL_FOREACH (TlRecording, recording, catalog->recordings) {
        text(archive, &recording->path);
        text(archive, &recording->format);
        text(archive, &recording->reader);
        text(archive, &recording->domain);
        text(archive, &recording->kernel);
        text(archive, &recording->tracer);
        text(archive, &recording->identity);
    }
    array(archive, catalog->channels);
    TL_FOREACH (TlChannel, channel, catalog->channels)
        text(archive, &channel->name);
    guint32 n_classes = count(archive, trace->n_classes, 1);
    for (guint id = 1; id < n_classes && !archive->broken; id++)
        event_class(archive, catalog, id);
    guint32 n_lanes = count(archive, trace->tracks->len, 1);
    for (guint index = 0; index < n_lanes && !archive->broken; index++)
        lane(archive, catalog, index);
}

static void everything(Archive *archive, TlTrace *trace)
{
    catalog_of(archive, trace);
    const char *identity = trace->identity;
    text(archive, &identity);
    if (!archive->out)
        trace->identity = g_strdup(identity);
    VALUE(archive, trace->start);
    VALUE(archive, trace->end);
    VALUE(archive, trace->clock_offset);
    VALUE(archive, trace->n_events);
    VALUE(archive, trace->roles);
    array(archive, trace->threads);
    array(archive, trace->tracks);
    track_memory(archive, trace);
    TL_FOREACH (TlThread, thread, trace->threads) {
        text(archive, &thread->name);
        track(archive, &thread->track);
    }
    TL_FOREACH (TlTrack, changes, trace->tracks)
        track(archive, changes);
    array(archive, trace->programs);
    TL_FOREACH (TlProgram, program, trace->programs) {
        text(archive, &program->name);
        text(archive, &program->path);
    }
    array(archive, trace->actors);
    TL_FOREACH (TlActor, actor, trace->actors)
        text(archive, &actor->name);
    array(archive, trace->interrupts);
    TL_FOREACH (TlInterrupt, interrupt, trace->interrupts)
        text(archive, &interrupt->name);
    array(archive, trace->mappings);
    TL_FOREACH (TlMapping, mapping, trace->mappings) {
        text(archive, &mapping->path);
        text(archive, &mapping->build_id);
    }
    array(archive, trace->findings);
    TL_FOREACH (TlFinding, finding, trace->findings)
        text(archive, &finding->message);
    array(archive, trace->processes);
    array(archive, trace->blocks);
    array(archive, trace->groups);
    VALUE(archive, trace->totals);
    array(archive, trace->class_counts);
    array(archive, trace->channels);
    array(archive, trace->clocks);
}

/* Returns the checksum. */
static guint64 pass_over(Archive *archive, TlTrace *trace)
{
    archive->hash = XXH3_createState();
    XXH3_64bits_reset(archive->hash);
    everything(archive, trace);
    guint64 checksum = XXH3_64bits_digest(archive->hash);
    XXH3_freeState(archive->hash);
    return checksum;
}

gboolean tl_index_write(const TlTrace *trace, FILE *stream, guint64 *checksum)
{
    Archive archive = {.stream = stream, .out = TRUE};
    *checksum = pass_over(&archive, (TlTrace *)trace);
    return !archive.broken;
}

TlTrace *tl_index_read(FILE *stream, guint64 size, TlStoreFile *file, guint64 *checksum)
{
    g_autoptr(TlCatalog) catalog = tl_catalog_new();
    g_autoptr(TlTrace) trace = tl_trace_new(catalog, file);
    Archive archive = {.stream = stream, .left = size};
    *checksum = pass_over(&archive, trace);
    trace->n_classes = tl_catalog_count_classes(catalog);
    trace->complete = TRUE;
    trace->progress = 1;
    return !archive.broken && tl_trace_is_consistent(trace) ? g_steal_pointer(&trace) : NULL;
}
