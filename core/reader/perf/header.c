#include "reader/perf/header.h"

#include "base/error.h"
#include "base/io.h"
#include "base/limits.h"
#include "base/text.h"
#include "reader/perf/tracing.h"

#include <glib/gi18n.h>

enum { PIPE_HEADER_BYTES = 16, FILE_HEADER_BYTES = 104, SECTION_BYTES = 16, SMALLEST_ATTR = 64 };
enum { TRACING_DATA = 1, BUILD_IDS = 2, HOSTNAME = 3, RELEASE = 4, MACHINE = 6, EVENT_NAMES = 12 };
enum { RECORD_ATTR = 64, RECORD_BUILD_ID = 67, RECORD_EVENT_UPDATE = 78, RECORD_FEATURE = 80 };

static const char *default_name(const TlPerfAttr *attr)
{
    static const char *const hardware[] = {"cycles",       "instructions", "cache-references",
                                           "cache-misses", "branches",     "branch-misses"};
    static const char *const software[] = {"cpu-clock",        "task-clock",     "page-faults",
                                           "context-switches", "cpu-migrations", "minor-faults",
                                           "major-faults"};
    /* On a hybrid CPU, the upper half says which kind of core counts. */
    guint32 counted = (guint32)attr->config;
    if (attr->type == PERF_TYPE_HARDWARE && counted < G_N_ELEMENTS(hardware))
        return tl_intern_string(hardware[counted]);
    if (attr->type == PERF_TYPE_SOFTWARE && attr->config < G_N_ELEMENTS(software))
        return tl_intern_string(software[attr->config]);
    return attr->type == PERF_TYPE_TRACEPOINT
               ? tl_intern_printf("tracepoint-%" G_GUINT64_FORMAT, attr->config)
               : tl_intern_printf("event-%u-%" G_GINT64_MODIFIER "x", attr->type, attr->config);
}

/* Members that an older perf did not write read as 0, and newer ones are ignored. */
static void add_attr(TlPerfHeader *header, TlBytes bytes, TlBytes ids)
{
    enum { INHERIT_BIT = 1, FREQUENCY_BIT = 10, SAMPLE_ID_ALL_BIT = 18 };
    TlPerfAttr *attr = g_new0(TlPerfAttr, 1);
    attr->index = header->attrs->len;
    attr->type = (guint32)tl_bytes_integer(&bytes, 4);
    tl_bytes_take(&bytes, 4);
    attr->config = tl_bytes_integer(&bytes, 8);
    attr->period = tl_bytes_integer(&bytes, 8);
    attr->sample_type = tl_bytes_integer(&bytes, 8);
    attr->read_format = tl_bytes_integer(&bytes, 8);
    guint64 flags = tl_bytes_integer(&bytes, 8);
    guint mirror = header->big_endian ? 63 : 0; /* bit-fields start from the other end */
    attr->period = flags >> (FREQUENCY_BIT ^ mirror) & 1 ? 1 : attr->period;
    attr->is_inherited = (flags >> (INHERIT_BIT ^ mirror) & 1) != 0;
    attr->has_trailer = (flags >> (SAMPLE_ID_ALL_BIT ^ mirror) & 1) != 0;
    tl_bytes_take(&bytes, offsetof(struct perf_event_attr, branch_sample_type) -
                              offsetof(struct perf_event_attr, wakeup_events));
    attr->branch_type = tl_bytes_integer(&bytes, 8);
    attr->user_registers = tl_bytes_integer(&bytes, 8);
    attr->name = default_name(attr);
    g_ptr_array_add(header->attrs, attr);
    while (ids.left >= 8)
        g_hash_table_insert(header->attrs_by_id,
                            g_memdup2(&(guint64){tl_bytes_integer(&ids, 8)}, 8), attr);
}

const TlTracepointFormat *tl_perf_format_of(const TlPerfHeader *header, const TlPerfAttr *attr)
{
    return attr->type == PERF_TYPE_TRACEPOINT && attr->sample_type & PERF_SAMPLE_RAW
               ? g_hash_table_lookup(header->formats, GUINT_TO_POINTER(attr->config))
               : NULL;
}

gboolean tl_perf_branches_are_calls(const TlPerfAttr *attr)
{
    return (attr->branch_type & (PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_KERNEL)) ==
           PERF_SAMPLE_BRANCH_CALL_STACK;
}

static const char *text_of(TlBytes bytes)
{
    return tl_intern(bytes.left ? (const char *)bytes.at : "", (gssize)tl_bytes_text_length(bytes));
}

static const char *take_string(TlBytes *bytes)
{
    return text_of(tl_bytes_take(bytes, tl_bytes_integer(bytes, 4)));
}

static void name_attr(TlPerfHeader *header, guint64 id, guint fallback, const char *name)
{
    TlPerfAttr *attr = g_hash_table_lookup(header->attrs_by_id, &id);
    if (!attr && fallback < header->attrs->len)
        attr = header->attrs->pdata[fallback];
    if (attr && *name)
        attr->name = name;
}

static void add_names(TlPerfHeader *header, TlBytes bytes)
{
    guint64 count = tl_bytes_integer(&bytes, 4), attr_size = tl_bytes_integer(&bytes, 4);
    for (guint i = 0; i < count && !bytes.failed; i++) {
        tl_bytes_take(&bytes, attr_size);
        guint64 n_ids = tl_bytes_integer(&bytes, 4);
        const char *name = take_string(&bytes);
        TlBytes ids = tl_bytes_take_array(&bytes, n_ids, 8);
        name_attr(header, tl_bytes_integer(&ids, 8), i, name);
    }
}

static void add_build_id(TlPerfHeader *header, guint misc, TlBytes body)
{
    enum { HAS_SIZE = 1 << 15, LONGEST = 20, ROOM = 24 };
    tl_bytes_take(&body, 4);
    TlBytes id = tl_bytes_take(&body, ROOM);
    if (body.failed)
        return;
    gsize size = misc & HAS_SIZE ? MIN(id.at[LONGEST], LONGEST) : LONGEST;
    g_hash_table_insert(header->build_ids, (gpointer)text_of(body), g_bytes_new(id.at, size));
    if ((misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER)
        g_ptr_array_add(header->user_build_ids, (gpointer)tl_intern_hex(id.at, size));
}

static void add_feature(TlPerfHeader *header, guint64 feature, TlBytes bytes)
{
    const char **string = feature == HOSTNAME  ? &header->host
                          : feature == RELEASE ? &header->release
                          : feature == MACHINE ? &header->machine
                                               : NULL;
    if (string)
        *string = take_string(&bytes);
    if (feature == EVENT_NAMES)
        add_names(header, bytes);
    while (feature == BUILD_IDS && bytes.left) {
        tl_bytes_take(&bytes, 4);
        guint misc = (guint)tl_bytes_integer(&bytes, 2);
        add_build_id(
            header, misc,
            tl_bytes_take(&bytes, tl_bytes_integer(&bytes, 2) - sizeof(struct perf_event_header)));
    }
}

void tl_perf_header_add_record(TlPerfHeader *header, guint32 type, guint misc, TlBytes body)
{
    enum { UPDATE_NAME = 2 };
    TlBytes peek = body;
    if (type == RECORD_ATTR && header->attrs->len < TL_MAX_CLASSES) {
        tl_bytes_take(&peek, 4);
        TlBytes attr = tl_bytes_take(&body, tl_bytes_integer(&peek, 4));
        add_attr(header, attr, body);
    } else if (type == RECORD_BUILD_ID) {
        add_build_id(header, misc, body);
    } else if (type == RECORD_FEATURE) {
        guint64 feature = tl_bytes_integer(&body, 8);
        add_feature(header, feature, body);
    } else if (type == RECORD_EVENT_UPDATE && tl_bytes_integer(&body, 8) == UPDATE_NAME) {
        guint64 id = tl_bytes_integer(&body, 8);
        name_attr(header, id, G_MAXUINT, text_of(body));
    }
}

/* Returns the memory behind @bytes, which fails if the file does not hold it all. */
static guint8 *read_part(const TlPerfHeader *header, int fd, guint64 offset, guint64 size,
                         TlBytes *bytes)
{
    gboolean sound = size <= TL_MAX_METADATA_BYTES && offset < G_MAXINT64 / 2;
    guint8 *memory = g_malloc(sound ? size + 1 : 1);
    sound = sound && tl_read_at(fd, memory, size, offset) == (gssize)size;
    *bytes = (TlBytes){
        .at = memory, .left = sound ? size : 0, .big_endian = header->big_endian, .failed = !sound};
    return memory;
}

/* The same for what the offset and size at the front of @table point to. */
static guint8 *read_section(const TlPerfHeader *header, int fd, TlBytes *table, TlBytes *bytes)
{
    guint64 offset = tl_bytes_integer(table, 8);
    return read_part(header, fd, offset, tl_bytes_integer(table, 8), bytes);
}

void tl_perf_header_add_tracing_data(TlPerfHeader *header, int fd, guint64 offset, guint64 size)
{
    TlBytes bytes;
    g_autofree guint8 *memory = read_part(header, fd, offset, size, &bytes);
    if (bytes.failed || !tl_perf_read_tracing_data(bytes, header->formats))
        header->fault = _("its tracepoint formats are damaged");
}

static void read_features(TlPerfHeader *header, int fd, TlBytes bitmap)
{
    guint64 present = tl_bytes_integer(&bitmap, 8);
    /* The map is of longs, and a 32-bit big-endian machine has the low word first. */
    if (header->big_endian && !(present & 1 << HOSTNAME))
        present = present << 32 | present >> 32;
    TlBytes table;
    g_autofree guint8 *entries =
        read_part(header, fd, header->data_end,
                  (guint64)__builtin_popcountll(present) * SECTION_BYTES, &table);
    gboolean sound = !table.failed;
    for (guint feature = 0; sound && feature <= EVENT_NAMES; feature++) {
        if (!(present >> feature & 1))
            continue;
        if (feature == TRACING_DATA) {
            guint64 offset = tl_bytes_integer(&table, 8);
            tl_perf_header_add_tracing_data(header, fd, offset, tl_bytes_integer(&table, 8));
            continue;
        }
        TlBytes bytes;
        g_autofree guint8 *memory = read_section(header, fd, &table, &bytes);
        add_feature(header, feature, bytes);
        sound = !bytes.failed;
    }
    if (!sound)
        header->fault =
            _("the file is cut short, and the names and formats at its end are missing");
}

static gboolean read_attrs(TlPerfHeader *header, int fd, TlBytes *head, guint64 file_size)
{
    guint64 entry_size = tl_bytes_integer(head, 8), ids_size = 0;
    TlBytes table;
    g_autofree guint8 *entries = read_section(header, fd, head, &table);
    if (entry_size < SMALLEST_ATTR + SECTION_BYTES || table.left < entry_size ||
        table.left / entry_size >= TL_MAX_CLASSES)
        return FALSE;
    while (table.left >= entry_size && ids_size <= file_size) {
        TlBytes attr = tl_bytes_take(&table, entry_size - SECTION_BYTES), ids;
        g_autofree guint8 *memory = read_section(header, fd, &table, &ids);
        add_attr(header, attr, ids);
        ids_size += ids.left;
    }
    return ids_size <= file_size;
}

gboolean tl_perf_header_read(TlPerfHeader *header, int fd, guint64 size, GError **error)
{
    guint8 first[FILE_HEADER_BYTES] = {0};
    gssize got = tl_read_at(fd, first, sizeof first, 0);
    *header = (TlPerfHeader){
        .big_endian = first[0] == '2',
        .data_begin = PIPE_HEADER_BYTES,
        size,
        .host = "",
        .attrs = g_ptr_array_new_with_free_func(g_free),
        .attrs_by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .build_ids =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref),
        .user_build_ids = g_ptr_array_new(),
        .formats = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    TlBytes head = {.at = first + 8, .left = MAX(got, 8) - 8, .big_endian = header->big_endian};
    header->is_pipe = tl_bytes_integer(&head, 8) == PIPE_HEADER_BYTES;
    if (header->is_pipe)
        return TRUE;
    if (got < FILE_HEADER_BYTES || !read_attrs(header, fd, &head, size))
        return tl_fail(error, TL_ERROR_INPUT,
                       _("the list of events in its header is cut short or damaged"));
    header->data_begin = tl_bytes_integer(&head, 8);
    guint64 data_size = tl_bytes_integer(&head, 8);
    if (header->data_begin > size)
        return tl_fail(error, TL_ERROR_INPUT, _("the file ends before its events begin"));
    tl_bytes_take(&head, SECTION_BYTES);
    if (data_size == 0)
        header->fault = _("perf was killed before it wrote the names and formats at the end");
    else
        header->data_end = header->data_begin + MIN(data_size, size - header->data_begin);
    if (data_size)
        read_features(header, fd, head);
    return TRUE;
}

void tl_perf_header_clear(TlPerfHeader *header)
{
    g_clear_pointer(&header->attrs, g_ptr_array_unref);
    g_clear_pointer(&header->attrs_by_id, g_hash_table_unref);
    g_clear_pointer(&header->build_ids, g_hash_table_unref);
    g_clear_pointer(&header->user_build_ids, g_ptr_array_unref);
    g_clear_pointer(&header->formats, g_hash_table_unref);
}
