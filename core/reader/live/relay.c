#include "reader/live/relay.h"

#include "base/array.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

enum { DEFAULT_PORT = 5344, TIMEOUT_SECONDS = 10, MAJOR = 2, MINOR = 4 };
enum { MAX_LISTED = 1 << 16, MAX_PACKET_BYTES = 1 << 30, PIECE_BYTES = 4 << 20 };
enum { HOST_BYTES = 64, NAME_BYTES = 255, PATH_BYTES = 4096 };

typedef enum {
    CONNECT = 1,
    LIST_SESSIONS,
    ATTACH_SESSION,
    GET_NEXT_INDEX,
    GET_PACKET,
    GET_METADATA,
    GET_NEW_STREAMS,
    CREATE_SESSION,
} Command;

enum { STATUS_OK = 1, ATTACH_TAKEN = 2, ATTACH_UNKNOWN = 3, STREAMS_NONE = 2 };
enum { INDEX_RETRY = 2, INDEX_HUNG_UP = 3, INDEX_IDLE = 5, INDEX_AT_END = 6 };
enum { COMMAND_CONNECTION = 1, FROM_THE_BEGINNING = 1 };

/* Once @error is set, reads give zeros and writes do nothing. All numbers are big-endian. */
struct TlRelay {
    GSocketConnection *connection;
    GInputStream *input;
    GCancellable *cancellable;
    GError *error;
};

typedef struct {
    guint64 value;
    guint width;
} Argument;

static void append_number(GByteArray *bytes, guint64 value, guint width)
{
    guint64 big = GUINT64_TO_BE(value);
    g_byte_array_append(bytes, (const guint8 *)&big + sizeof big - width, width);
}

/* @arguments end with a width of 0. */
static void request(TlRelay *relay, Command command, const Argument *arguments)
{
    guint size = 0;
    for (const Argument *argument = arguments; argument->width; argument++)
        size += argument->width;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    append_number(bytes, size, 8);
    append_number(bytes, command, 4);
    append_number(bytes, 0, 4);
    for (const Argument *argument = arguments; argument->width; argument++)
        append_number(bytes, argument->value, argument->width);
    if (!relay->error)
        g_output_stream_write_all(g_io_stream_get_output_stream(G_IO_STREAM(relay->connection)),
                                  bytes->data, bytes->len, NULL, relay->cancellable, &relay->error);
    /* The relay answers in two writes, and holds the second until the first is acknowledged. */
    g_socket_set_option(g_socket_connection_get_socket(relay->connection), IPPROTO_TCP,
                        TCP_QUICKACK, TRUE, NULL);
}
#define REQUEST(relay, command, ...) request(relay, command, (const Argument[]){__VA_ARGS__, {0}})
#define WORD(number)                                                                               \
    {                                                                                              \
        .value = (number), .width = 4                                                              \
    }
#define LONG(number)                                                                               \
    {                                                                                              \
        .value = (number), .width = 8                                                              \
    }

static void read_bytes(TlRelay *relay, void *bytes, gsize size)
{
    gsize got = 0;
    if (!relay->error &&
        g_input_stream_read_all(relay->input, bytes, size, &got, relay->cancellable,
                                &relay->error) &&
        got < size)
        tl_fail(&relay->error, TL_ERROR_INPUT, _("the relay closed the connection"));
    if (relay->error)
        memset(bytes, 0, size);
}

static guint64 read_number(TlRelay *relay, guint width)
{
    guint64 big = 0;
    read_bytes(relay, (guint8 *)&big + sizeof big - width, width);
    return GUINT64_FROM_BE(big);
}

static const char *read_text(TlRelay *relay, gsize size)
{
    char text[PATH_BYTES];
    read_bytes(relay, text, size);
    return tl_intern(text, (gssize)strnlen(text, size));
}

static void expect(TlRelay *relay, gboolean holds)
{
    if (!holds)
        tl_fail(&relay->error, TL_ERROR_INPUT, _("the answer is not that of an LTTng relay"));
}

static guint64 read_count(TlRelay *relay, guint width, guint64 most)
{
    guint64 count = read_number(relay, width);
    expect(relay, count <= most);
    return relay->error ? 0 : count;
}

static void read_onto(TlRelay *relay, GByteArray *bytes, guint size)
{
    guint before = bytes->len;
    g_byte_array_set_size(bytes, before + size);
    if (size)
        read_bytes(relay, bytes->data + before, size);
}

static gboolean finish(const TlRelay *relay, GError **error)
{
    if (relay->error)
        g_propagate_error(error, g_error_copy(relay->error));
    return !relay->error;
}

void tl_relay_free(TlRelay *relay)
{
    g_object_unref(relay->input);
    g_object_unref(relay->connection);
    g_clear_error(&relay->error);
    g_free(relay);
}

TlRelay *tl_relay_connect(const char *address, GCancellable *cancellable, GError **error)
{
    g_autoptr(GSocketClient) client =
        g_object_new(G_TYPE_SOCKET_CLIENT, "timeout", TIMEOUT_SECONDS, "enable-proxy", FALSE, NULL);
    GSocketConnection *connection =
        g_socket_client_connect_to_host(client, address, DEFAULT_PORT, cancellable, error);
    if (!connection)
        return NULL;
    g_autoptr(TlRelay) relay = g_new(TlRelay, 1);
    *relay = (TlRelay){
        .connection = connection,
        .input = g_buffered_input_stream_new(g_io_stream_get_input_stream(G_IO_STREAM(connection))),
        .cancellable = cancellable};
    REQUEST(relay, CONNECT, LONG(G_MAXUINT64), WORD(MAJOR), WORD(MINOR), WORD(COMMAND_CONNECTION));
    read_number(relay, 8);
    expect(relay, read_number(relay, 4) == MAJOR);
    read_number(relay, 8);
    REQUEST(relay, CREATE_SESSION, {0});
    expect(relay, read_number(relay, 4) == STATUS_OK);
    return finish(relay, error) ? g_steal_pointer(&relay) : NULL;
}

GArray *tl_relay_list(TlRelay *relay, GError **error)
{
    g_autoptr(GArray) sessions = TL_ARRAY_NEW(TlRelaySession);
    REQUEST(relay, LIST_SESSIONS, {0});
    for (guint64 left = read_count(relay, 4, MAX_LISTED); left && !relay->error; left--) {
        TlRelaySession session = {.id = read_number(relay, 8)};
        session.timer_us = (guint32)read_number(relay, 4);
        session.has_viewer = read_number(relay, 4) != 0;
        read_number(relay, 4);
        session.host = read_text(relay, HOST_BYTES);
        session.name = read_text(relay, NAME_BYTES);
        if (session.timer_us)
            g_array_append_val(sessions, session);
    }
    return finish(relay, error) ? g_steal_pointer(&sessions) : NULL;
}

/* Returns the status that comes before them. */
static guint64 read_streams(TlRelay *relay, GArray *streams)
{
    guint64 status = read_number(relay, 4);
    for (guint64 left = read_count(relay, 4, MAX_LISTED); left && !relay->error; left--) {
        TlRelayStream stream = {.id = read_number(relay, 8)};
        stream.trace_id = read_number(relay, 8);
        stream.is_metadata = read_number(relay, 4) != 0;
        stream.folder = read_text(relay, PATH_BYTES);
        stream.name = read_text(relay, NAME_BYTES);
        if (!relay->error)
            g_array_append_val(streams, stream);
    }
    return status;
}

gboolean tl_relay_attach(TlRelay *relay, guint64 session, GArray *streams, gboolean *ended,
                         GError **error)
{
    REQUEST(relay, ATTACH_SESSION, LONG(session), LONG(0), WORD(FROM_THE_BEGINNING));
    guint64 status = read_streams(relay, streams);
    if (status == ATTACH_TAKEN)
        tl_fail(&relay->error, TL_ERROR_INPUT,
                _("another viewer follows this session, and the relay allows only one"));
    *ended = status == ATTACH_UNKNOWN;
    expect(relay, status == STATUS_OK || *ended);
    return finish(relay, error);
}

gboolean tl_relay_new_streams(TlRelay *relay, guint64 session, GArray *streams, gboolean *ended,
                              GError **error)
{
    REQUEST(relay, GET_NEW_STREAMS, LONG(session));
    *ended = read_streams(relay, streams) > STREAMS_NONE;
    return finish(relay, error);
}

gboolean tl_relay_next(TlRelay *relay, guint64 stream, TlNextPacket *next, GError **error)
{
    enum { OFFSET, PACKET_BITS, CONTENT_BITS, BEGIN, END, DISCARDED, CLASS, N_NUMBERS };
    REQUEST(relay, GET_NEXT_INDEX, LONG(stream));
    guint64 index[N_NUMBERS];
    for (guint i = 0; i < N_NUMBERS; i++)
        index[i] = read_number(relay, 8);
    guint64 status = read_number(relay, 4);
    read_number(relay, 4);
    *next = (TlNextPacket){.status = status == STATUS_OK     ? TL_NEXT_PACKET
                                     : status == INDEX_RETRY ? TL_NEXT_NOT_YET
                                     : status == INDEX_IDLE  ? TL_NEXT_IDLE
                                                             : TL_NEXT_ENDED,
                           .offset = index[OFFSET],
                           .size = index[PACKET_BITS] / 8,
                           .until = index[END]};
    if (next->status == TL_NEXT_ENDED && status != INDEX_HUNG_UP && status != INDEX_AT_END)
        tl_fail(&relay->error, TL_ERROR_INPUT, _("the relay cannot read a stream's index"));
    expect(relay, next->status != TL_NEXT_PACKET || (next->size && next->size <= MAX_PACKET_BYTES));
    return finish(relay, error);
}

gboolean tl_relay_get_packet(TlRelay *relay, guint64 stream, const TlNextPacket *packet,
                             GByteArray *bytes, GError **error)
{
    guint before = bytes->len;
    for (guint64 done = 0; done < packet->size && !relay->error;) {
        guint64 wanted = MIN(packet->size - done, PIECE_BYTES);
        REQUEST(relay, GET_PACKET, LONG(stream), LONG(packet->offset + done), WORD(wanted));
        if (read_number(relay, 4) != STATUS_OK)
            tl_fail(&relay->error, TL_ERROR_INPUT, _("the relay cannot read a packet"));
        guint64 size = read_count(relay, 4, wanted);
        read_number(relay, 4);
        expect(relay, size > 0);
        read_onto(relay, bytes, (guint)size);
        done += size;
    }
    if (relay->error)
        g_byte_array_set_size(bytes, before);
    return finish(relay, error);
}

gboolean tl_relay_get_metadata(TlRelay *relay, guint64 stream, GByteArray *bytes, GError **error)
{
    guint before = bytes->len;
    REQUEST(relay, GET_METADATA, LONG(stream));
    guint64 size = read_count(relay, 8, TL_MAX_METADATA_BYTES - MIN(before, TL_MAX_METADATA_BYTES));
    if (read_number(relay, 4) == STATUS_OK)
        read_onto(relay, bytes, (guint)size);
    if (relay->error)
        g_byte_array_set_size(bytes, before);
    return finish(relay, error);
}
