#include "support/writer.h"

#include "support/metadata.h"

#include <stdio.h>

enum { EXTENDED_ID = 31, COMPACT_TIME_BITS = 27, EVENT_ROOM = 4096, METADATA_CHUNK = 1000 };

typedef struct {
    char *path;
    guint8 *bytes;
    gsize size;
    gint64 begin, clock;
    guint64 sequence, discarded;
} Stream;

struct Writer {
    Description trace;
    char *folder;
    Stream *streams;
    guint n_cpus;
    gint64 end;
};

static void put_bytes(Stream *stream, const void *bytes, gsize size)
{
    memcpy(stream->bytes + stream->size, bytes, size);
    stream->size += size;
}

static void align(const Writer *writer, Stream *stream, guint size)
{
    while (stream->size & (alignment_of(&writer->trace.machine, size) - 1))
        stream->bytes[stream->size++] = 0;
}

static void put(const Writer *writer, Stream *stream, guint64 value, guint size)
{
    align(writer, stream, size);
    value = writer->trace.machine.big_endian ? GUINT64_TO_BE(value << (64 - 8 * size))
                                             : GUINT64_TO_LE(value);
    memcpy(stream->bytes + stream->size, &value, sizeof value);
    stream->size += size;
}

/* Leaves the stream's size at the end of the header. */
static void put_packet_header(const Writer *writer, guint cpu, gint64 end, gsize content,
                              gsize total)
{
    guint8 bytes[128];
    Stream header = {.bytes = bytes}, *stream = &writer->streams[cpu];
    put(writer, &header, 0xc1fc1fc1, 4);
    put_bytes(&header, writer->trace.uuid, sizeof writer->trace.uuid);
    put(writer, &header, 0, 4);
    const guint64 wide[] = {cpu,
                            WRITER_CLOCK_START + stream->begin,
                            WRITER_CLOCK_START + end,
                            content * 8,
                            total * 8,
                            stream->sequence};
    for (guint i = 0; i < G_N_ELEMENTS(wide); i++)
        put(writer, &header, wide[i], 8);
    put(writer, &header, stream->discarded, field_bytes(&writer->trace.machine, FIELD_LONG));
    put(writer, &header, cpu, 4);
    stream->size = 0;
    put_bytes(stream, bytes, header.size);
}

static void append_to_file(const char *path, const void *bytes, gsize size)
{
    FILE *file = fopen(path, "abe");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        g_error("%s: %s", path, g_strerror(errno));
}

static void end_packet(const Writer *writer, guint cpu, gint64 time)
{
    Stream *stream = &writer->streams[cpu];
    gsize content = stream->size, total = (content + 63) / 64 * 64;
    memset(stream->bytes + content, 0, total - content);
    put_packet_header(writer, cpu, time, content, total);
    append_to_file(stream->path, stream->bytes, total);
    stream->sequence++;
    stream->begin = stream->clock = time;
}

static const char *uuid_of(const char *name, guint8 bytes[16])
{
    g_autofree char *hex = g_compute_checksum_for_string(G_CHECKSUM_MD5, name, -1);
    for (guint i = 0; i < 16; i++)
        bytes[i] = g_ascii_xdigit_value(hex[2 * i]) * 16 + g_ascii_xdigit_value(hex[2 * i + 1]);
    g_autofree char *dashed =
        g_strdup_printf("%.8s-%.4s-%.4s-%.4s-%s", hex, hex + 8, hex + 12, hex + 16, hex + 20);
    return g_intern_string(dashed);
}

Writer *writer_new(const char *folder, Machine machine, guint n_cpus)
{
    machine.host = machine.host ? machine.host : "demo";
    machine.kernel = machine.kernel ? machine.kernel : "6.1.0-47-amd64";
    machine.packet_bytes = machine.packet_bytes ? machine.packet_bytes : 4096;
    Writer *writer = g_new0(Writer, 1);
    *writer = (Writer){
        .trace = {.machine = machine,
                  .version = g_strsplit(machine.lttng ? machine.lttng : "2.13.9", ".", 3),
                  .types = g_array_new(FALSE, FALSE, sizeof(EventType))},
        .folder = g_strdup(folder),
        .streams = g_new0(Stream, n_cpus),
        .n_cpus = n_cpus,
    };
    guint8 boot[16];
    writer->trace.boot_id = uuid_of(machine.host, boot);
    writer->trace.uuid_text = uuid_of(folder, writer->trace.uuid);
    g_mkdir_with_parents(folder, 0755);
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        writer->streams[cpu].path = g_strdup_printf("%s/kernel_%u", folder, cpu);
        writer->streams[cpu].bytes = g_malloc(machine.packet_bytes + EVENT_ROOM);
        remove(writer->streams[cpu].path);
        put_packet_header(writer, cpu, 0, 0, 0);
    }
    return writer;
}

guint writer_declare(Writer *writer, const EventType *type)
{
    GArray *types = writer->trace.types;
    for (guint id = 0; id < types->len; id++)
        if (g_str_equal(g_array_index(types, EventType, id).name, type->name))
            return id;
    return g_array_append_vals(types, type, 1)->len - 1;
}

/* Five bits of id and the clock's low bits, or both in full if those do not suffice. */
static void put_event_header(const Writer *writer, Stream *stream, gint64 time, guint id)
{
    gboolean big = writer->trace.machine.big_endian;
    guint64 clock = WRITER_CLOCK_START + time, low = clock & ((1 << COMPACT_TIME_BITS) - 1);
    if (id < EXTENDED_ID && time >= stream->clock &&
        time - stream->clock < 1 << COMPACT_TIME_BITS) {
        put(writer, stream, big ? (guint64)id << COMPACT_TIME_BITS | low : low << 5 | id, 4);
    } else {
        align(writer, stream, 4);
        put(writer, stream, big ? EXTENDED_ID << 3 : EXTENDED_ID, 1);
        align(writer, stream, 8);
        put(writer, stream, id, 4);
        put(writer, stream, clock, 8);
    }
    stream->clock = time;
}

void writer_add(Writer *writer, gint64 time, guint cpu, guint id, const Value *values)
{
    Stream *stream = &writer->streams[cpu];
    if (stream->size >= writer->trace.machine.packet_bytes)
        end_packet(writer, cpu, stream->clock);
    put_event_header(writer, stream, time, id);
    for (const Field *field = g_array_index(writer->trace.types, EventType, id).fields; field->name;
         field++, values++) {
        if (field->type == FIELD_COMM) {
            char comm[COMM_BYTES] = "";
            memcpy(comm, values->text, strnlen(values->text, COMM_BYTES - 1));
            put_bytes(stream, comm, sizeof comm);
        } else if (field->type == FIELD_PAIR) {
            put(writer, stream, (guint32)values->number, 4);
            put(writer, stream, (guint64)values->number >> 32, 4);
        } else if (field->type == FIELD_STRING) {
            put_bytes(stream, values->text, strnlen(values->text, 255));
            put_bytes(stream, "", 1);
        } else {
            put(writer, stream, values->number, field_bytes(&writer->trace.machine, field->type));
        }
    }
    writer->end = MAX(writer->end, time);
}

void writer_lose(Writer *writer, gint64 begin, gint64 end, guint cpu, guint count)
{
    end_packet(writer, cpu, begin);
    writer->streams[cpu].discarded += count;
    end_packet(writer, cpu, end);
}

/* The text is cut into packets anywhere. CTF 2 adds padding and its own size to their header. */
static void write_metadata(const Writer *writer, const GString *text)
{
    g_autofree char *path = g_build_filename(writer->folder, "metadata", NULL);
    gboolean ctf2 = writer->trace.machine.metadata == IN_CTF2_PACKETS;
    gsize header = ctf2 ? 44 : 37;
    remove(path);
    if (writer->trace.machine.metadata == PLAIN) {
        append_to_file(path, text->str, text->len);
        return;
    }
    for (gsize at = 0; at < text->len; at += METADATA_CHUNK) {
        guint8 bytes[METADATA_CHUNK + 64] = {0};
        Stream packet = {.bytes = bytes};
        gsize size = MIN(METADATA_CHUNK, text->len - at);
        put(writer, &packet, 0x75d11d57, 4);
        put_bytes(&packet, writer->trace.uuid, sizeof writer->trace.uuid);
        put(writer, &packet, 0, 4);
        put(writer, &packet, (header + size) * 8, 4);
        put(writer, &packet, sizeof bytes * 8, 4);
        put_bytes(&packet, ctf2 ? "\0\0\0\2\0\0\0" : "\0\0\0\1\10", ctf2 ? 8 : 5);
        if (ctf2)
            put(writer, &packet, header * 8, 4);
        put_bytes(&packet, text->str + at, size);
        append_to_file(path, bytes, sizeof bytes);
    }
}

void writer_finish(Writer *writer)
{
    for (guint cpu = 0; cpu < writer->n_cpus; cpu++) {
        end_packet(writer, cpu, MAX(writer->end, writer->streams[cpu].clock));
        g_free(writer->streams[cpu].path);
        g_free(writer->streams[cpu].bytes);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    (writer->trace.machine.ctf2 ? describe_in_json : describe_in_tsdl)(text, &writer->trace);
    write_metadata(writer, text);
    g_strfreev(writer->trace.version);
    g_array_unref(writer->trace.types);
    g_free(writer->streams);
    g_free(writer->folder);
    g_free(writer);
}
