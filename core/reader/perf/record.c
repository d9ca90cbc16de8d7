#include "reader/perf/record.h"

#include "base/io.h"

enum {
    HEADER_BYTES = sizeof(struct perf_event_header),
    FIRST_READ = 4 << 10,
    LARGEST_READ = 128 << 10
};

static gboolean hold(TlPerfCursor *cursor, guint32 size)
{
    if (G_LIKELY(cursor->filled - cursor->begin >= size))
        return TRUE;
    /* Reads grow, because many stretches are open at once and most are short. */
    guint32 wanted = MAX(CLAMP(cursor->room * 2, FIRST_READ, LARGEST_READ), size);
    wanted = (guint32)MIN(wanted, cursor->end - cursor->offset);
    if (wanted > cursor->room)
        cursor->buffer = g_realloc(cursor->buffer, cursor->room = wanted);
    gssize got = tl_read_at(cursor->fd, cursor->buffer, wanted, cursor->offset);
    cursor->begin = 0;
    cursor->filled = (guint32)MAX(got, 0);
    return cursor->filled >= size;
}

/* One by one: to clear the whole, GCC uses a string instruction that is slow to start. */
static void clear_parts(TlPerfRecord *record)
{
    record->attr = NULL;
    record->has_time = record->is_off_cpu = record->is_sum = FALSE;
    record->time = record->ip = record->period = record->data_address = record->registers_abi = 0;
    record->pid = record->tid = record->cpu = -1;
    record->counters = record->chain = record->raw = (TlBytes){0};
    record->branches = record->registers = record->stack = (TlBytes){0};
}

gboolean tl_perf_cursor_next(TlPerfCursor *cursor, gboolean big_endian, TlPerfRecord *record)
{
    if (cursor->offset >= cursor->end || !hold(cursor, HEADER_BYTES))
        return FALSE;
    guint32 size = (guint32)tl_load_ordered(cursor->buffer + cursor->begin + 6, 2, big_endian);
    if (size < HEADER_BYTES || !hold(cursor, size))
        return FALSE;
    const guint8 *at = cursor->buffer + cursor->begin;
    clear_parts(record);
    record->type = (guint32)tl_load_ordered(at, 4, big_endian);
    record->misc = (guint)tl_load_ordered(at + 4, 2, big_endian);
    record->body =
        (TlBytes){.at = at + HEADER_BYTES, .left = size - HEADER_BYTES, .big_endian = big_endian};
    cursor->begin += size;
    cursor->offset += size;
    return TRUE;
}

void tl_perf_cursor_skip(TlPerfCursor *cursor, guint64 size)
{
    cursor->offset += MIN(size, cursor->end - cursor->offset);
    cursor->begin = cursor->filled = 0;
}

void tl_perf_cursor_clear(TlPerfCursor *cursor)
{
    g_clear_pointer(&cursor->buffer, g_free);
    cursor->room = cursor->begin = cursor->filled = 0;
}

/* perf gives all events the id in the same place, so the first one's layout finds it. */
static const TlPerfAttr *find_attr(const TlPerfHeader *header, const TlPerfRecord *record)
{
    const TlPerfAttr *first = header->attrs->len ? header->attrs->pdata[0] : NULL;
    gboolean is_sample = record->type == PERF_RECORD_SAMPLE;
    if (header->attrs->len <= 1 ||
        !(first->sample_type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) ||
        (!is_sample && !first->has_trailer))
        return first;
    guint64 type = first->sample_type & PERF_SAMPLE_IDENTIFIER ? 0 : first->sample_type;
    TlBytes bytes = record->body;
    tl_bytes_take(&bytes, is_sample
                              ? tl_perf_size_of(type, PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                                          PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
                              : bytes.left - 8 -
                                    tl_perf_size_of(type, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
    guint64 id = tl_bytes_integer(&bytes, 8);
    const TlPerfAttr *attr = g_hash_table_lookup(header->attrs_by_id, &id);
    return attr || (is_sample && id) ? attr : first;
}

G_ALWAYS_INLINE static inline void take_context(TlPerfRecord *record, TlBytes *bytes, guint64 type)
{
    if (type & PERF_SAMPLE_TID) {
        record->pid = (gint32)tl_bytes_integer(bytes, 4);
        record->tid = (gint32)tl_bytes_integer(bytes, 4);
    }
    if (type & PERF_SAMPLE_TIME)
        record->time = tl_bytes_integer(bytes, 8);
    record->has_time = type & PERF_SAMPLE_TIME && record->time != G_MAXUINT64;
    if (type & PERF_SAMPLE_ADDR)
        record->data_address = tl_bytes_integer(bytes, 8);
    tl_bytes_take(bytes, tl_perf_size_of(type, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID));
    if (type & PERF_SAMPLE_CPU) {
        record->cpu = (gint32)tl_bytes_integer(bytes, 4);
        tl_bytes_take(bytes, 4);
    }
}

static TlBytes take_counters(TlBytes *bytes, guint64 format)
{
    TlBytes peek = *bytes;
    guint64 count = format & PERF_FORMAT_GROUP ? tl_bytes_integer(&peek, 8) : 1;
    return tl_bytes_take(bytes,
                         tl_perf_size_of(format, PERF_FORMAT_GROUP | TL_PERF_COUNTER_TIMES) +
                             MIN(count, G_MAXUINT32) *
                                 (8 + tl_perf_size_of(format, PERF_FORMAT_ID | PERF_FORMAT_LOST)));
}

static TlBytes take_branches(TlBytes *bytes, guint64 type)
{
    enum { WITH_COUNTERS = 1 << 19 };
    guint64 count = tl_bytes_integer(bytes, 8);
    tl_bytes_take(bytes, tl_perf_size_of(type, PERF_SAMPLE_BRANCH_HW_INDEX));
    TlBytes branches = tl_bytes_take_array(bytes, count, sizeof(struct perf_branch_entry));
    tl_bytes_take_array(bytes, count, (guint)tl_perf_size_of(type, WITH_COUNTERS));
    return branches;
}

/* Sums have a made-up CPU and time. Raw data, if any, holds the waiter, since the sample's own
 * thread is the one that made way for it. */
static void split_off_cpu(TlPerfRecord *record)
{
    const guint64 first_made_up_time = G_MAXUINT64 << 32;
    record->is_sum = record->has_time && record->time >= first_made_up_time;
    record->is_off_cpu = record->is_sum || g_str_has_prefix(record->attr->name, "offcpu-time");
    if (record->is_sum) {
        record->has_time = FALSE;
        record->cpu = -1;
    }
    if (!record->is_off_cpu || !record->raw.left)
        return;
    TlBytes wait = record->raw;
    record->pid = (gint32)tl_bytes_integer(&wait, 4);
    record->tid = (gint32)tl_bytes_integer(&wait, 4);
    record->period = tl_bytes_integer(&wait, 8);
    record->chain = tl_bytes_take_array(&wait, tl_bytes_integer(&wait, 8), 8);
    record->body.failed |= wait.failed;
}

static void split_sample(TlPerfRecord *record)
{
    const TlPerfAttr *attr = record->attr;
    TlBytes body = record->body, *bytes = &body; /* a copy, which can stay in registers */
    guint64 type = attr->sample_type;
    tl_bytes_take(bytes, tl_perf_size_of(type, PERF_SAMPLE_IDENTIFIER));
    record->ip = type & PERF_SAMPLE_IP ? tl_bytes_integer(bytes, 8) : 0;
    take_context(record, bytes, type);
    record->period = type & PERF_SAMPLE_PERIOD ? tl_bytes_integer(bytes, 8) : attr->period;
    if (type & PERF_SAMPLE_READ)
        record->counters = take_counters(bytes, attr->read_format);
    if (type & PERF_SAMPLE_CALLCHAIN)
        record->chain = tl_bytes_take_array(bytes, tl_bytes_integer(bytes, 8), 8);
    if (type & PERF_SAMPLE_RAW)
        record->raw = tl_bytes_take(bytes, tl_bytes_integer(bytes, 4));
    if (type & PERF_SAMPLE_BRANCH_STACK)
        record->branches = take_branches(bytes, attr->branch_type);
    if (type & PERF_SAMPLE_REGS_USER && (record->registers_abi = tl_bytes_integer(bytes, 8)))
        record->registers =
            tl_bytes_take(bytes, tl_perf_size_of(attr->user_registers, G_MAXUINT64));
    if (type & PERF_SAMPLE_STACK_USER) {
        record->stack = tl_bytes_take(bytes, tl_bytes_integer(bytes, 8));
        guint64 used = record->stack.left ? tl_bytes_integer(bytes, 8) : 0;
        record->stack.left = MIN(record->stack.left, used);
    }
    record->body = body;
    if (attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_BPF_OUTPUT)
        split_off_cpu(record);
}

gboolean tl_perf_record_split(const TlPerfHeader *header, TlPerfRecord *record)
{
    if (!(record->attr = find_attr(header, record)))
        return FALSE;
    if (record->type == PERF_RECORD_SAMPLE) {
        split_sample(record);
    } else if (record->attr->has_trailer) {
        guint64 type = record->attr->sample_type & ~(guint64)PERF_SAMPLE_ADDR;
        gsize size = tl_perf_size_of(type, PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                               PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                               PERF_SAMPLE_IDENTIFIER);
        TlBytes trailer = record->body;
        record->body = tl_bytes_take(&trailer, trailer.left - size);
        take_context(record, &trailer, type);
    }
    return !record->body.failed;
}

gint32 tl_perf_forked_or_exited(const TlPerfRecord *record)
{
    TlBytes body = record->body;
    tl_bytes_take(&body, 8); /* its process, and that one's parent */
    return (gint32)tl_bytes_integer(&body, 4);
}
