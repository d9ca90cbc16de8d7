#include "reader/ftrace/dat-version-7.h"

#include "base/array.h"
#include "base/finding.h"
#include "base/limits.h"
#include "base/text.h"
#include "reader/ftrace/dat-options.h"
#include "reader/ftrace/dat-salvage.h"
#include "reader/ftrace/dat-unpack.h"
#include "reader/tracepoint/formats.h"

#include <glib/gi18n.h>

enum {
    SECTION_HEADER_BYTES = 16,
    SECTION_COMPRESSED = 1,
    SECTION_OPTIONS = 0,
    MAX_SECTIONS = 4096,
};

typedef struct {
    guint id;
    gboolean compressed;
    guint64 content_offset, size;
} Section;

typedef struct {
    TlDatFile *file;
    TlDatUnpacker *unpacker;
    GByteArray *storage;
    guint64 offsets[TL_DAT_CMDLINES + 1]; /* of the sections, by id; or 0 */
} Reader;

static gboolean read_section_header(const TlDatFile *file, guint64 offset, Section *section)
{
    g_autoptr(GByteArray) storage = g_byte_array_new();
    TlBytes header = tl_dat_file_read(file, offset, SECTION_HEADER_BYTES, storage);
    section->id = (guint)tl_bytes_integer(&header, 2);
    section->compressed = (tl_bytes_integer(&header, 2) & SECTION_COMPRESSED) != 0;
    tl_bytes_take(&header, 4); /* its description */
    section->size = tl_bytes_integer(&header, 8);
    section->content_offset = offset + SECTION_HEADER_BYTES;
    return offset && !header.failed;
}

/* Good until the next call. */
static TlBytes read_section(Reader *reader, guint id, guint64 offset)
{
    Section section;
    TlBytes content = {.at = (const guint8 *)"", .failed = TRUE};
    if (!read_section_header(reader->file, offset, &section) || section.id != id ||
        section.size > TL_MAX_METADATA_BYTES)
        return content;
    if (section.compressed)
        return tl_dat_unpack(reader->unpacker, &section.content_offset, TL_MAX_METADATA_BYTES,
                             reader->storage);
    content = tl_dat_file_read(reader->file, section.content_offset, section.size, reader->storage);
    return tl_bytes_take(&content, section.size);
}

static gboolean add_buffer(TlDatFile *file, TlBytes option)
{
    guint64 offset = tl_bytes_integer(&option, 8);
    TlDatBuffer *buffer = tl_dat_file_add_buffer(file, tl_bytes_take_text(&option), offset);
    if (!buffer)
        return TRUE;
    buffer->clock = tl_trace_clock_name(tl_bytes_take_text(&option));
    buffer->page_size = (guint32)tl_bytes_integer(&option, 4);
    Section section;
    buffer->compressed = read_section_header(file, offset, &section) && section.id == TL_DAT_BUFFER
                             ? section.compressed
                             : file->compression != TL_DAT_PLAIN;
    guint64 count = tl_bytes_integer(&option, 4);
    for (guint i = 0; i < count && i <= TL_MAX_CPU && !option.failed; i++) {
        TlDatExtent extent = {.cpu = (guint)tl_bytes_integer(&option, 4)};
        extent.offset = tl_bytes_integer(&option, 8);
        extent.size = tl_bytes_integer(&option, 8);
        if (extent.size)
            g_array_append_val(buffer->extents, extent);
    }
    if (!option.failed && count <= TL_MAX_CPU + 1)
        return TRUE;
    g_array_set_size(file->buffers, file->buffers->len - 1);
    return FALSE;
}

/* Whether the chain is whole. */
static gboolean read_options(Reader *reader, guint64 offset)
{
    g_autoptr(GHashTable) visited =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    gboolean whole = TRUE;
    gsize total = 0;
    do {
        TlBytes options = read_section(reader, SECTION_OPTIONS, offset);
        total += options.left;
        if (total > TL_MAX_METADATA_BYTES ||
            !g_hash_table_add(visited, g_memdup2(&offset, sizeof offset)))
            return FALSE;
        for (guint id = G_MAXUINT; id != TL_DAT_DONE;) {
            id = (guint)tl_bytes_integer(&options, 2);
            TlBytes option = tl_bytes_take(&options, tl_bytes_integer(&options, 4));
            if (option.failed || (id == TL_DAT_DONE && option.left < 8))
                return FALSE;
            if (id == TL_DAT_DONE)
                offset = tl_bytes_integer(&option, 8);
            else if (id == TL_DAT_BUFFER)
                whole &= add_buffer(reader->file, option);
            else if (id == TL_DAT_BUFFER_TEXT)
                reader->file->has_latency_text = TRUE;
            else if (id >= TL_DAT_HEADER_INFO && id <= TL_DAT_CMDLINES)
                reader->offsets[id] = tl_bytes_integer(&option, 8);
            else
                tl_dat_apply_option(reader->file, id, option);
        }
    } while (offset);
    return whole;
}

static gboolean is_described(const TlDatFile *file, guint64 offset)
{
    TL_FOREACH (TlDatBuffer, buffer, file->buffers)
        if (buffer->offset == offset)
            return TRUE;
    return FALSE;
}

/* Finds sections without the options, by stepping from each to the next. Returns the offsets of
 * those that hold events. */
static GArray *walk_sections(Reader *reader, guint64 offset)
{
    GArray *flyrecords = TL_ARRAY_NEW(guint64);
    Section section;
    for (guint i = 0; i < MAX_SECTIONS && read_section_header(reader->file, offset, &section);
         i++) {
        if (section.id == TL_DAT_BUFFER)
            g_array_append_val(flyrecords, offset);
        else if (section.id <= TL_DAT_CMDLINES && !reader->offsets[section.id])
            reader->offsets[section.id] = offset;
        if (!section.size || section.size > reader->file->size)
            break;
        offset = section.content_offset + section.size;
    }
    return flyrecords;
}

static void salvage_buffers(TlDatFile *file, const GArray *flyrecords)
{
    for (guint i = 0; i < flyrecords->len && i <= TL_DAT_MAX_INSTANCES; i++) {
        guint64 offset = *TL_AT(flyrecords, guint64, i);
        Section section;
        if (is_described(file, offset) || !read_section_header(file, offset, &section))
            continue;
        TlDatBuffer *buffer = tl_dat_file_add_buffer(file, "", offset);
        if (!buffer)
            return;
        buffer->compressed = section.compressed;
        /* The size is 0 until trace-cmd has written the whole section. */
        guint64 size = section.size ? MIN(section.size, file->size) : file->size;
        tl_dat_salvage_buffer(file, buffer, i, section.content_offset,
                              section.content_offset + size);
    }
}

/* A file that follows its size of @size_width bytes; NULL if there is none. */
static char *read_text(Reader *reader, guint id, guint size_width, const char *what)
{
    if (!reader->offsets[id])
        return NULL;
    TlBytes section = read_section(reader, id, reader->offsets[id]);
    TlBytes text = tl_bytes_take(&section, tl_bytes_integer(&section, size_width));
    if (text.failed)
        tl_dat_file_report_damage(reader->file, what);
    if (!text.left)
        return tl_bytes_dup_text(text);
    /* The symbols are megabytes, so they keep the memory that they were unpacked into. */
    memmove(reader->storage->data, text.at, text.left);
    reader->storage->data[text.left] = '\0';
    return (char *)g_byte_array_steal(reader->storage, NULL);
}

static void read_descriptions(Reader *reader)
{
    TlDatFile *file = reader->file;
    const guint64 *offsets = reader->offsets;
    TlBytes headers = read_section(reader, TL_DAT_HEADER_INFO, offsets[TL_DAT_HEADER_INFO]);
    file->long_size = tl_tracepoint_take_headers(&headers, file->long_size);
    TlBytes own = read_section(reader, TL_DAT_FTRACE_EVENTS, offsets[TL_DAT_FTRACE_EVENTS]);
    tl_tracepoint_take_system(&own, "ftrace", file->long_size, file->formats);
    TlBytes systems = read_section(reader, TL_DAT_EVENT_FORMATS, offsets[TL_DAT_EVENT_FORMATS]);
    tl_tracepoint_take_systems(&systems, file->long_size, file->formats);
    if (headers.failed || (own.failed && offsets[TL_DAT_FTRACE_EVENTS]) ||
        (systems.failed && offsets[TL_DAT_EVENT_FORMATS]))
        tl_dat_file_report_damage(file, _("a list of event formats"));

    char *kallsyms = read_text(reader, TL_DAT_KALLSYMS, 4, _("the list of kernel symbols"));
    file->addresses = tl_kernel_addresses_new(
        kallsyms, read_text(reader, TL_DAT_PRINTK, 4, _("the list of printk formats")));
    file->saved_cmdlines = read_text(reader, TL_DAT_CMDLINES, 8, _("the list of thread names"));
}

gboolean tl_dat_read_version_7(TlDatFile *file, guint64 offset, guint64 options_offset)
{
    g_autoptr(TlDatUnpacker) unpacker = tl_dat_unpacker_new(file);
    g_autoptr(GByteArray) storage = g_byte_array_new();
    Reader reader = {.file = file, .unpacker = unpacker, .storage = storage};
    gboolean whole = read_options(&reader, options_offset);
    /* trace-cmd links the last options to the chain only when it has written all events. */
    g_autoptr(GArray) flyrecords =
        whole && file->buffers->len ? NULL : walk_sections(&reader, offset);
    read_descriptions(&reader);
    guint described = file->buffers->len;
    if (flyrecords)
        salvage_buffers(file, flyrecords);
    if (file->buffers->len > described)
        tl_findings_add(file->findings, TL_FINDING_DAMAGE,
                        _("%s: the file is cut short or damaged, and its table of CPUs is missing. "
                          "The CPUs' numbers are inferred from the order of their data."),
                        file->shown);
    else if (!whole)
        tl_dat_file_report_damage(file, _("the list of options"));
    return file->has_latency_text || (file->buffers->len && g_hash_table_size(file->formats));
}
