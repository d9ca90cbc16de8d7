#include "reader/ftrace/dat.h"

#include "base/clones.h"
#include "base/heap.h"
#include "base/text.h"
#include "reader/dialect.h"
#include "reader/ftrace/dat-cursor.h"
#include "reader/ftrace/dat-open.h"
#include "reader/tracepoint/annotations.h"
#include "reader/tracepoint/plan.h"
#include "reader/vocabulary.h"

#include <glib/gi18n.h>
#include <inttypes.h>

/* Every record starts with its type, two bytes of flags, and its thread's id. */
enum { TYPE_BYTES = 2, TID_OFFSET = 4, TID_LIMIT = 4 << 20 };

/* For the blocks that all CPUs of a file have in memory at once. */
#define BLOCKS_BYTES ((gsize)2 << 30)

typedef struct {
    TlTracepointPlan *plan;
    TlAnnotations *annotations; /* or NULL */
    TlTracepointCopy copy;
    guint class_id;
} Kind;

typedef struct {
    TlDatCursor cursor;
    guint number, lane;
} Cpu;

typedef struct {
    TlSource source;
    TlCatalog *catalog;
    TlDatFile *file;
    TlDialect dialect;
    gboolean has_tgids;
    TlDatPages pages;
    Cpu *cpus;
    guint n_cpus;
    TlHeap order;      /* of the CPUs that have a record, by its time */
    Kind *kinds;       /* by a record's type */
    guint8 *seen_tids; /* a bit for each */
    gboolean begun;
    guint last_lane;
    gint64 last_time;
    guint64 unreadable;
} Buffer;

static void free_buffer(TlSource *source)
{
    Buffer *buffer = (Buffer *)source;
    for (guint type = 0; type <= G_MAXUINT16; type++) {
        if (buffer->kinds[type].plan)
            tl_tracepoint_plan_free(buffer->kinds[type].plan);
        if (buffer->kinds[type].annotations)
            tl_annotations_free(buffer->kinds[type].annotations);
    }
    for (guint i = 0; i < buffer->n_cpus; i++)
        tl_dat_cursor_clear(&buffer->cpus[i].cursor);
    tl_dat_unpacker_free(buffer->pages.unpacker);
    tl_dat_file_unref(buffer->file);
    g_free(buffer->cpus);
    g_free(buffer->order.items);
    g_free(buffer->kinds);
    g_free(buffer->seen_tids);
    g_free(buffer);
}

static void add_notice(const Buffer *buffer, TlBatch *batch, guint lane, TlNotice notice)
{
    notice.channel = buffer->source.channel;
    tl_batch_add_notice(batch, buffer->last_time, lane, notice);
}

static gboolean learn_kind(Buffer *buffer, const TlTracepointFormat *format, GError **error)
{
    GArray *fields = tl_fields_new();
    Kind *kind = &buffer->kinds[format->id];
    g_autofree TlTracepointFormat *plain = tl_annotations_plain_format(format);
    kind->plan = tl_tracepoint_plan_new(plain, buffer->file->big_endian, fields);
    kind->copy = tl_tracepoint_plan_as_copy(kind->plan);
    kind->annotations = tl_annotations_new(format, buffer->file->addresses, fields);
    if (buffer->has_tgids)
        TL_APPEND(fields, TlField, .name = tl_intern_string("common_tgid"),
                  .kind = TL_FIELD_INTEGER, .width = 4, .is_signed = TRUE, .bulky = TRUE);
    const char *channel = tl_catalog_channel(buffer->catalog, buffer->source.channel)->name;
    const TlClass *class =
        tl_vocabulary_add(buffer->catalog, tl_class_new(format->name, channel, fields),
                          tl_tracepoint_dialect(format, buffer->dialect), error);
    kind->class_id = class ? class->id : 0;
    return class != NULL;
}

G_ALWAYS_INLINE static inline gboolean add_record(Buffer *buffer, TlBatch *batch,
                                                  const TlBytes *record, GError **error)
{
    if (G_UNLIKELY(record->left < TID_OFFSET + 4)) {
        buffer->unreadable++;
        return TRUE;
    }
    guint type = (guint)tl_load_ordered(record->at, TYPE_BYTES, record->big_endian);
    const Kind *kind = &buffer->kinds[type];
    if (G_UNLIKELY(!kind->plan)) {
        const TlTracepointFormat *format =
            g_hash_table_lookup(buffer->file->formats, GUINT_TO_POINTER(type));
        if (format && !learn_kind(buffer, format, error))
            return FALSE;
    }
    guint32 offset = batch->n_bytes;
    if (G_LIKELY(kind->copy.size && record->left >= kind->copy.offset + kind->copy.size)) {
        tl_batch_put_padded(batch, record->at + kind->copy.offset, kind->copy.size);
    } else if (!kind->plan || !tl_tracepoint_convert(kind->plan, record, batch)) {
        buffer->unreadable++;
        return TRUE;
    }
    if (kind->annotations)
        tl_annotations_put(kind->annotations, *record, batch);
    guint32 tid = (guint32)tl_load_ordered(record->at + TID_OFFSET, 4, record->big_endian);
    if (tid < TID_LIMIT)
        buffer->seen_tids[tid / 8] |= 1 << tid % 8;
    if (buffer->has_tgids) {
        int tgid = GPOINTER_TO_INT(g_hash_table_lookup(buffer->file->tgids, GUINT_TO_POINTER(tid)));
        tl_batch_put_integer(batch, tgid ? tgid : -1, 4);
    }
    tl_batch_add(batch, buffer->last_time, kind->class_id, buffer->last_lane, offset);
    return TRUE;
}

/* The time of the CPU's next record; -1 if it has no more. */
G_ALWAYS_INLINE static inline gint64 advance(const Buffer *buffer, Cpu *cpu)
{
    if (!tl_dat_cursor_next(&cpu->cursor))
        return -1;
    guint64 time = tl_dat_clock_convert(&buffer->file->clock, cpu->number, cpu->cursor.timestamp);
    return (gint64)MIN(time, TL_MAX_TIME);
}

/* Tells what is missing between now and @next, which advance() returned. */
static void report_gap(const Buffer *buffer, TlBatch *batch, Cpu *cpu, gint64 next)
{
    gint64 end = next < 0 ? TL_MAX_TIME : next;
    if (cpu->cursor.lost_events)
        add_notice(buffer, batch, cpu->lane,
                   (TlNotice){.kind = TL_NOTICE_LOST_EVENTS,
                              .end = end,
                              .count = cpu->cursor.lost_events});
    if (cpu->cursor.damaged)
        add_notice(
            buffer, batch, cpu->lane,
            (TlNotice){.kind = TL_NOTICE_DAMAGE,
                       .end = end,
                       .count = TL_UNKNOWN,
                       .message = tl_intern_printf(
                           next < 0 ? _("%s: the data of CPU %u is cut short or damaged; skipped "
                                        "the rest of it.")
                                    : _("%s: the data of CPU %u is damaged; skipped a part of it."),
                           buffer->file->shown, cpu->number)});
    cpu->cursor.lost_events = 0;
    cpu->cursor.damaged = FALSE;
}

static void begin_buffer(Buffer *buffer, TlBatch *batch)
{
    g_autofree gint64 *first_times = g_new(gint64, buffer->n_cpus);
    for (guint i = 0; i < buffer->n_cpus; i++) {
        Cpu *cpu = &buffer->cpus[i];
        tl_dat_cursor_init(&cpu->cursor, &buffer->pages,
                           TL_AT(buffer->pages.buffer->extents, TlDatExtent, i));
        first_times[i] = advance(buffer, cpu);
        if (first_times[i] >= 0)
            tl_heap_push(&buffer->order, (TlHeapItem){.time = first_times[i], .index = i});
    }
    TlHeapItem first = buffer->order.length ? buffer->order.items[0] : (TlHeapItem){0};
    buffer->begun = TRUE;
    buffer->last_time = (gint64)first.time;
    buffer->last_lane = buffer->cpus[first.index].lane;
    add_notice(buffer, batch, buffer->last_lane, (TlNotice){.kind = TL_NOTICE_BEGIN});
    for (guint i = 0; i < buffer->n_cpus; i++)
        report_gap(buffer, batch, &buffer->cpus[i], first_times[i]);
}

/* The names that the kernel remembered at the end, for threads that no event names. */
static gboolean add_names(Buffer *buffer, TlBatch *batch, GError **error)
{
    int class_id = tl_sideband_class(buffer->catalog, TL_ROLE_NAME_HINT, error);
    g_autofree char *cmdlines = g_strdup(buffer->file->saved_cmdlines);
    for (char *lines = cmdlines, *line; class_id >= 0 && (line = strsep(&lines, "\n"));) {
        char *name;
        guint64 tid = g_ascii_strtoull(line, &name, 10);
        if (!tid || tid >= TID_LIMIT || *name++ != ' ' ||
            !(buffer->seen_tids[tid / 8] & 1 << tid % 8))
            continue;
        buffer->seen_tids[tid / 8] ^= 1 << tid % 8; /* one name is enough */
        tl_batch_add_sideband(
            batch, buffer->last_time, class_id, buffer->last_lane,
            &(TlSideband){.tid = (gint64)tid,
                          .name = {.data = (const guint8 *)name, .size = (guint32)strlen(name)}});
    }
    return class_id >= 0;
}

static gboolean end_buffer(Buffer *buffer, TlBatch *batch, GError **error)
{
    buffer->source.ended = TRUE;
    if (!add_names(buffer, batch, error))
        return FALSE;
    if (buffer->unreadable)
        add_notice(buffer, batch, buffer->last_lane,
                   (TlNotice){.kind = TL_NOTICE_DAMAGE,
                              .end = buffer->last_time,
                              .count = (gint64)buffer->unreadable,
                              .message = tl_intern_printf(
                                  _("%s: skipped records that fit no event format."),
                                  buffer->file->shown)});
    add_notice(buffer, batch, buffer->last_lane, (TlNotice){.kind = TL_NOTICE_END});
    return TRUE;
}

TL_CLONED static gboolean fill(TlSource *source, TlBatch *batch, gsize budget, GError **error)
{
    Buffer *buffer = (Buffer *)source;
    if (!buffer->n_cpus)
        return source->ended = TRUE;
    if (!buffer->begun)
        begin_buffer(buffer, batch);
    gsize full = batch->n_bytes + budget;
    for (gsize taken = 0; buffer->order.length && taken < budget && batch->n_bytes < full;) {
        TlHeapItem first = buffer->order.items[0];
        Cpu *cpu = &buffer->cpus[first.index];
        buffer->last_time = (gint64)first.time;
        buffer->last_lane = cpu->lane;
        taken += cpu->cursor.record.left + 4;
        if (!add_record(buffer, batch, &cpu->cursor.record, error))
            return FALSE;
        if (batch->event_capacity && batch->byte_capacity)
            tl_batch_prefetch_room(batch->events + batch->n_events, batch->bytes + batch->n_bytes);
        gint64 next = advance(buffer, cpu);
        if (G_UNLIKELY(cpu->cursor.lost_events || cpu->cursor.damaged))
            report_gap(buffer, batch, cpu, next);
        if (next >= 0)
            tl_heap_replace_top(&buffer->order, (TlHeapItem){.time = next, .index = first.index});
        else
            tl_heap_pop(&buffer->order);
    }
    source->bytes_done = buffer->pages.bytes_read;
    return buffer->order.length || end_buffer(buffer, batch, error);
}

static gsize block_limit(const TlDatFile *file)
{
    gsize n_extents = 1;
    TL_FOREACH (TlDatBuffer, described, file->buffers)
        n_extents += described->extents->len;
    return MIN(BLOCKS_BYTES / n_extents, TL_MAX_EVENT_BYTES);
}

static gboolean add_buffer(TlInput *input, TlDatFile *file, const TlDatBuffer *described,
                           guint recording, TlDialect dialect, GError **error)
{
    guint n_cpus = described->extents->len;
    guint channel =
        tl_add_whole_channel(input, recording, *described->name ? described->name : "ftrace");
    Buffer *buffer = g_new(Buffer, 1);
    *buffer = (Buffer){.source = {.fill = fill, .free = free_buffer, .channel = channel},
                       .catalog = input->catalog,
                       .file = tl_dat_file_ref(file),
                       .dialect = dialect,
                       .has_tgids = g_hash_table_size(file->tgids) > 0,
                       .pages = {.file = file,
                                 .buffer = described,
                                 .unpacker = tl_dat_unpacker_new(file),
                                 .block_limit = block_limit(file)},
                       .cpus = g_new0(Cpu, n_cpus),
                       .n_cpus = n_cpus,
                       .order = {.items = g_new(TlHeapItem, n_cpus)},
                       .kinds = g_new0(Kind, G_MAXUINT16 + 1),
                       .seen_tids = g_malloc0(TID_LIMIT / 8)};
    g_ptr_array_add(input->sources, buffer);
    for (guint i = 0; i < n_cpus; i++) {
        const TlDatExtent *extent = TL_AT(described->extents, TlDatExtent, i);
        int lane = tl_channel_lane(input->catalog, channel, extent->cpu, error);
        if (lane < 0)
            return FALSE;
        buffer->cpus[i] = (Cpu){.number = extent->cpu, .lane = lane};
        buffer->source.bytes_total += MIN(extent->size, file->size);
    }
    return TRUE;
}

static void check_clocks(TlInput *input, const TlDatFile *file)
{
    const char *reported = NULL;
    TL_FOREACH (TlDatBuffer, buffer, file->buffers) {
        if (!buffer->extents->len || buffer->clock == reported || file->clock.multiplier ||
            !tl_trace_clock_counts_ticks(buffer->clock))
            continue;
        reported = buffer->clock;
        if (g_str_equal(buffer->clock, "counter"))
            tl_findings_add(
                input->findings, TL_FINDING_CLOCK,
                _("%s: the clock is a counter, so times show only the order of events."),
                file->shown);
        else
            tl_findings_add(
                input->findings, TL_FINDING_CLOCK,
                _("%s: times are ticks of the clock “%s”, shown as nanoseconds, because "
                  "the file does not say how long a tick is."),
                file->shown, buffer->clock);
    }
}

/* The pages tell of events that were overwritten. Only the statistics tell of those that never
 * entered a full buffer, and not when. */
static void check_dropped_events(TlInput *input, const TlDatFile *file)
{
    static const char *const keys[] = {"\ndropped events:", "\ncommit overrun:"};
    guint64 dropped = 0;
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        for (const char *at = file->cpu_stats->str; (at = strstr(at, keys[i]));) {
            at += strlen(keys[i]);
            dropped += g_ascii_strtoull(at, NULL, 10);
        }
    if (dropped)
        tl_findings_add(input->findings, TL_FINDING_LOST_EVENTS,
                        _("%s: the kernel dropped %" PRIu64 " events at unknown times."),
                        file->shown, dropped);
}

gboolean tl_trace_dat_open(TlInput *input, const TlFound *found, GError **error)
{
    g_autoptr(TlDatFile) file = tl_dat_file_open(found, input->findings, error);
    if (!file)
        return FALSE;
    enum { SYSTEM, HOST, RELEASE, MACHINE, WORDS };
    g_auto(GStrv) uname = g_strsplit(file->uname, " ", WORDS);
    guint n_words = g_strv_length(uname);
    TlDialect dialect = tl_dialect_of_kernel(n_words > RELEASE ? uname[RELEASE] : NULL);
    dialect.architecture =
        tl_choose_architecture(input, found, n_words > MACHINE ? uname[MACHINE] : NULL);
    check_clocks(input, file);
    check_dropped_events(input, file);
    guint recording =
        tl_add_recording(input, found, tl_intern_printf("trace.dat %u", file->version), "direct",
                         n_words > RELEASE ? uname[HOST] : "");
    if (n_words > RELEASE)
        tl_catalog_recording(input->catalog, recording)->kernel = tl_intern(uname[RELEASE], -1);
    TL_FOREACH (TlDatBuffer, buffer, file->buffers)
        if (!add_buffer(input, file, buffer, recording, dialect, error))
            return FALSE;
    return TRUE;
}
