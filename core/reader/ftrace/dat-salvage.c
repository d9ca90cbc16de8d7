#include "reader/ftrace/dat-salvage.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/text.h"
#include "reader/ftrace/dat-cursor.h"

static guint64 align_to_page(const TlDatBuffer *buffer, guint64 offset)
{
    return (offset + buffer->page_size - 1) / buffer->page_size * buffer->page_size;
}

/* Each CPU starts on a page of the file, with the count of its blocks. */
static void find_packed_extents(const TlDatFile *file, TlDatBuffer *buffer, guint64 offset,
                                guint64 end)
{
    g_autoptr(GByteArray) storage = g_byte_array_new();
    while (offset < MIN(end, file->size) && buffer->extents->len <= TL_MAX_CPU) {
        guint64 start = offset;
        TlBytes bytes = tl_dat_file_read(file, offset, 4, storage);
        guint64 count = tl_bytes_integer(&bytes, 4);
        if (!count)
            return;
        for (offset += 4; count > 0 && offset < end; count--) {
            bytes = tl_dat_file_read(file, offset, 4, storage);
            guint64 size = tl_bytes_integer(&bytes, 4);
            offset = size ? offset + TL_DAT_BLOCK_HEADER_BYTES + size : end;
        }
        TL_APPEND(buffer->extents, TlDatExtent, .offset = start, .size = offset - start);
        offset = align_to_page(buffer, offset);
    }
}

/* The next CPU starts at a page where time steps back. */
static void find_plain_extents(const TlDatFile *file, TlDatBuffer *buffer, guint64 start,
                               guint64 end)
{
    if (start >= end)
        return;
    TlDatPages pages = {.file = file, .buffer = buffer, .block_limit = TL_MAX_EVENT_BYTES};
    g_auto(TlDatCursor) cursor;
    tl_dat_cursor_init(&cursor, &pages, &(TlDatExtent){.offset = start, .size = end - start});
    for (guint64 last_time = 0, last_page = start;
         buffer->extents->len < TL_MAX_CPU && tl_dat_cursor_next(&cursor);
         last_time = cursor.timestamp, last_page = cursor.page_offset) {
        if (cursor.page_offset != last_page && cursor.timestamp < last_time) {
            TL_APPEND(buffer->extents, TlDatExtent, .offset = start,
                      .size = cursor.page_offset - start);
            start = cursor.page_offset;
        }
    }
    TL_APPEND(buffer->extents, TlDatExtent, .offset = start, .size = end - start);
}

static gboolean counts_events(const char *line)
{
    return (g_str_has_prefix(line, "entries:") || g_str_has_prefix(line, "read events:")) &&
           g_ascii_strtoull(strchr(line, ':') + 1, NULL, 10) > 0;
}

/* A CPU without events has no data, so only the statistics tell whose data there is. Those of each
 * instance follow a line with its name. */
static GArray *list_busy_cpus(const TlDatFile *file, guint index, const char **name)
{
    GArray *cpus = TL_ARRAY_NEW(guint);
    g_autofree char *stats = g_strdup(file->cpu_stats->str);
    guint current = 0;
    guint64 cpu = G_MAXUINT64;
    for (char *lines = stats, *line; (line = strsep(&lines, "\n"));) {
        if (g_str_has_prefix(line, "Buffer: ") && ++current == index) {
            *name = tl_intern(line + strlen("Buffer: "), -1);
        } else if (g_str_has_prefix(line, "CPU: ")) {
            cpu = g_ascii_strtoull(line + strlen("CPU: "), NULL, 10);
        } else if (current == index && cpu <= TL_MAX_CPU && cpus->len <= TL_MAX_CPU &&
                   counts_events(line)) {
            TL_APPEND(cpus, guint, (guint)cpu);
            cpu = G_MAXUINT64;
        }
    }
    return cpus;
}

void tl_dat_salvage_buffer(const TlDatFile *file, TlDatBuffer *buffer, guint index, guint64 begin,
                           guint64 end)
{
    if (index)
        buffer->name = tl_intern_printf("instance %u", index);
    if (!buffer->page_size || buffer->page_size > TL_MAX_EVENT_BYTES)
        return;
    g_autoptr(GArray) cpus = list_busy_cpus(file, index, &buffer->name);
    if (buffer->compressed)
        find_packed_extents(file, buffer, align_to_page(buffer, begin), end);
    else
        find_plain_extents(file, buffer, align_to_page(buffer, begin), end);
    /* The CPUs that were cut off are still known to have had events. */
    while (end > file->size && buffer->extents->len < cpus->len)
        TL_APPEND(buffer->extents, TlDatExtent, .offset = file->size, .size = buffer->page_size);
    for (guint i = 0; i < buffer->extents->len; i++)
        TL_AT(buffer->extents, TlDatExtent, i)->cpu =
            buffer->extents->len <= cpus->len ? *TL_AT(cpus, guint, i) : i;
}
