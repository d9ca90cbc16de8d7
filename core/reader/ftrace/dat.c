#include "reader/ftrace/dat.h"

#include "base/error.h"
#include "base/io.h"
#include "base/isolate.h"
#include "base/text.h"
#include "reader/dialect.h"
#include "reader/ftrace/dat-child.h"
#include "reader/tracepoint/plan.h"
#include "reader/vocabulary.h"

enum { MAX_INSTANCES = 64, READ_BYTES = 128 << 10 };

typedef struct {
    TlTracepointPlan *plan;
    guint class_id;
} Kind;

typedef struct {
    TlSource source;
    TlCatalog *catalog;
    const char *shown;
    TlChild child;
    TlDatHead head;
    TlDialect dialect;
    GHashTable *formats;
    Kind *kinds;                   /* by a record's type */
    guint16 lanes[TL_MAX_CPU + 1]; /* plus 1 */
    guint last_lane;
    gint64 last_time;
    guint64 unreadable;
    gboolean begun;
    const guint8 *data; /* of the last item */
    gsize taken, received;
    guint8 inbox[READ_BYTES + TL_DAT_MAX_RECORD];
} Buffer;

static void free_buffer(TlSource *source)
{
    Buffer *buffer = (Buffer *)source;
    tl_child_stop(&buffer->child);
    for (guint type = 0; type <= G_MAXUINT16; type++)
        if (buffer->kinds[type].plan)
            tl_tracepoint_plan_free(buffer->kinds[type].plan);
    g_hash_table_unref(buffer->formats);
    g_free(buffer->kinds);
    g_free(buffer);
}

static void add_notice(const Buffer *buffer, TlBatch *batch, TlNoticeKind kind, gint64 end,
                       gint64 count, const char *message)
{
    tl_batch_add_notice(batch, buffer->last_time, buffer->last_lane,
                        (TlNotice){end, count, message, buffer->source.channel, kind});
}

static gboolean learn_kind(Buffer *buffer, const TlTracepointFormat *format, GError **error)
{
    GArray *fields = tl_fields_new();
    Kind *kind = &buffer->kinds[format->id];
    kind->plan = tl_tracepoint_plan_new(format, buffer->head.big_endian, fields);
    const char *channel = tl_catalog_channel(buffer->catalog, buffer->source.channel)->name;
    const TlClass *class =
        tl_vocabulary_add(buffer->catalog, tl_class_new(format->name, channel, fields),
                          tl_tracepoint_dialect(format, buffer->dialect), error);
    kind->class_id = class ? class->id : 0;
    return class != NULL;
}

static gboolean add_record(Buffer *buffer, TlBatch *batch, guint32 size, GError **error)
{
    guint type = size < 2 ? 0 : (guint)tl_load_ordered(buffer->data, 2, buffer->head.big_endian);
    const Kind *kind = &buffer->kinds[type];
    if (G_UNLIKELY(!kind->plan)) {
        const TlTracepointFormat *format =
            g_hash_table_lookup(buffer->formats, GUINT_TO_POINTER(type));
        if (format && !learn_kind(buffer, format, error))
            return FALSE;
    }
    guint32 offset = batch->n_bytes;
    if (kind->plan &&
        tl_tracepoint_convert(kind->plan, (TlBytes){buffer->data, size, buffer->head.big_endian},
                              batch))
        tl_batch_add(batch, buffer->last_time, kind->class_id, buffer->last_lane, offset);
    else
        buffer->unreadable++;
    return TRUE;
}

static gboolean add_name(Buffer *buffer, TlBatch *batch, guint32 size, GError **error)
{
    gint32 tid;
    memcpy(&tid, buffer->data, sizeof tid);
    int class_id = tl_sideband_class(buffer->catalog, TL_ROLE_NAME_HINT, error);
    if (class_id >= 0)
        tl_batch_add_sideband(
            batch, buffer->last_time, class_id, buffer->last_lane,
            &(TlSideband){tid, .name = {buffer->data + sizeof tid, size - sizeof tid}});
    return class_id >= 0;
}

static void end_buffer(Buffer *buffer, TlBatch *batch, gboolean whole)
{
    buffer->source.ended = TRUE;
    tl_child_stop(&buffer->child);
    if (!whole)
        add_notice(buffer, batch, TL_NOTICE_DAMAGE, buffer->last_time, TL_UNKNOWN,
                   tl_intern_printf("%s: the file is damaged; skipped the rest.", buffer->shown));
    if (buffer->unreadable)
        add_notice(
            buffer, batch, TL_NOTICE_DAMAGE, buffer->last_time, (gint64)buffer->unreadable,
            tl_intern_printf("%s: skipped records that fit no event format.", buffer->shown));
    add_notice(buffer, batch, TL_NOTICE_END, 0, 0, NULL);
}

static gboolean enter_cpu(Buffer *buffer, guint cpu, GError **error)
{
    if (G_UNLIKELY(!buffer->lanes[cpu]))
        buffer->lanes[cpu] =
            tl_channel_lane(buffer->catalog, buffer->source.channel, cpu, error) + 1;
    buffer->last_lane = buffer->lanes[cpu] - 1;
    return buffer->lanes[cpu] != 0;
}

static gboolean add_item(Buffer *buffer, TlBatch *batch, TlDatItem item, GError **error)
{
    TlDatLoss loss;
    switch (item.kind) {
    case TL_DAT_RECORD:
        return add_record(buffer, batch, item.size, error);
    case TL_DAT_NAME:
        return add_name(buffer, batch, item.size, error);
    case TL_DAT_LOSS:
        memcpy(&loss, buffer->data, sizeof loss);
        add_notice(buffer, batch, TL_NOTICE_LOST_EVENTS, (gint64)MIN(loss.end, TL_MAX_TIME),
                   loss.count > 0 ? loss.count : TL_UNKNOWN, NULL);
        return TRUE;
    default:
        add_notice(buffer, batch, TL_NOTICE_DAMAGE, TL_MAX_TIME, TL_UNKNOWN,
                   tl_intern_printf("%s: the data of CPU %u is damaged; skipped the rest of it.",
                                    buffer->shown, item.cpu));
        return TRUE;
    }
}

/* The next @size bytes from the child, or NULL. A call of fread() for each would cost as much as
 * converting the records. */
static inline const guint8 *receive(Buffer *buffer, gsize size)
{
    gsize left = buffer->received - buffer->taken;
    if (G_UNLIKELY(left < size)) {
        memmove(buffer->inbox, buffer->inbox + buffer->taken, left);
        buffer->received = left + fread(buffer->inbox + left, 1, MAX(size - left, READ_BYTES),
                                        buffer->child.answers);
        buffer->taken = 0;
        if (buffer->received < size)
            return NULL;
    }
    buffer->taken += size;
    return buffer->inbox + buffer->taken - size;
}

static gboolean receive_item(Buffer *buffer, TlDatItem *item)
{
    const guint8 *head = receive(buffer, sizeof *item);
    if (head)
        memcpy(item, head, sizeof *item);
    return head && item->size <= TL_DAT_MAX_RECORD && item->cpu <= TL_MAX_CPU &&
           (buffer->data = receive(buffer, item->size));
}

static gboolean fill(TlSource *source, TlBatch *batch, gsize budget, GError **error)
{
    Buffer *buffer = (Buffer *)source;
    for (guint64 stop = source->bytes_done + budget; source->bytes_done < stop;) {
        TlDatItem item = {.kind = TL_DAT_DAMAGE};
        gboolean sound = receive_item(buffer, &item);
        gboolean last = !sound || item.kind == TL_DAT_END;
        if (last && sound && !buffer->begun)
            return source->ended = TRUE;
        if ((!buffer->begun || (!last && item.kind != TL_DAT_NAME)) &&
            !enter_cpu(buffer, sound ? item.cpu : 0, error))
            return FALSE;
        if (!last)
            buffer->last_time = (gint64)MIN(item.time, TL_MAX_TIME);
        if (G_UNLIKELY(!buffer->begun))
            add_notice(buffer, batch, TL_NOTICE_BEGIN, 0, 0, NULL);
        buffer->begun = TRUE;
        if (last) {
            end_buffer(buffer, batch, sound);
            break;
        }
        if (!add_item(buffer, batch, item, error))
            return FALSE;
        source->bytes_done += item.size + 4;
    }
    return TRUE;
}

static Buffer *start_buffer(TlInput *input, const TlFound *file, int instance, GError **error)
{
    Buffer *buffer = g_new0(Buffer, 1);
    buffer->source = (TlSource){fill, free_buffer};
    buffer->catalog = input->catalog;
    buffer->shown = tl_intern(file->shown, -1);
    buffer->formats = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    buffer->kinds = g_new0(Kind, G_MAXUINT16 + 1);
    if (tl_child_start(&buffer->child, tl_trace_dat_send, &(TlDatBuffer){file->path, instance},
                       error)) {
        FILE *in = buffer->child.answers;
        if (fread(&buffer->head, sizeof buffer->head, 1, in) == 1 &&
            tl_tracepoint_formats_receive(in, buffer->formats)) {
            buffer->source.bytes_total = buffer->head.bytes;
            return buffer;
        }
        tl_fail(error, TL_ERROR_INPUT,
                "%s: libtracecmd cannot read it: the file is cut short or damaged, or holds a "
                "latency trace",
                file->shown);
    }
    free_buffer(&buffer->source);
    return NULL;
}

/* @uname is "Linux HOST RELEASE MACHINE", if the file has one. */
static guint describe_recording(TlInput *input, const TlFound *file, const TlDatHead *head,
                                TlDialect *dialect)
{
    g_auto(GStrv) words = g_strsplit(head->uname, " ", 4);
    gboolean has_uname = g_strv_length(words) == 4;
    *dialect = tl_dialect_of_kernel(has_uname ? words[2] : NULL);
    dialect->architecture = tl_choose_architecture(input, file, has_uname ? words[3] : NULL);
    if (strstr(head->clock, "counter") == head->clock || strstr(head->clock, "[counter]"))
        tl_findings_add(input->findings, TL_FINDING_CLOCK,
                        "%s: the clock is a counter, so times show only the order of events.",
                        file->shown);
    char version[2] = "";
    tl_read_path_at(file->path, version, 1, strlen("\x17\x08\x44tracing"));
    return tl_add_recording(input, file, tl_intern_printf("trace.dat %s", version), "libtracecmd",
                            has_uname ? words[1] : "");
}

gboolean tl_trace_dat_open(TlInput *input, const TlFound *file, GError **error)
{
    Buffer *top = start_buffer(input, file, -1, error);
    if (!top)
        return FALSE;
    guint recording = describe_recording(input, file, &top->head, &top->dialect);
    for (int instance = -1; instance < MAX(top->head.n_instances, 0); instance++) {
        if (instance == MAX_INSTANCES)
            return tl_fail(error, TL_ERROR_INPUT, "%s: more than %d instances", file->shown,
                           MAX_INSTANCES);
        Buffer *buffer = instance < 0 ? top : start_buffer(input, file, instance, NULL);
        if (!buffer) {
            tl_findings_add(input->findings, TL_FINDING_DAMAGE,
                            "%s: instance %d is damaged; skipped it.", file->shown, instance + 1);
            continue;
        }
        buffer->dialect = top->dialect;
        buffer->source.channel = tl_add_whole_channel(input, recording, buffer->head.instance);
        g_ptr_array_add(input->sources, buffer);
        for (guint cpu = 0; cpu <= TL_MAX_CPU; cpu++)
            if (buffer->head.has_data[cpu] && !enter_cpu(buffer, cpu, error))
                return FALSE;
    }
    return TRUE;
}
