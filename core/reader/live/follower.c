#include "reader/live/follower.h"

#include "base/array.h"
#include "base/error.h"

#include <glib/gi18n.h>

/* So that a backlog need not fit in memory. */
enum { MAX_BYTES_AHEAD = 2 << 20 };
/* Even an idle stream reports at each timer. One that misses this many is not waited for. */
enum { PATIENCE_TIMERS = 4, PATIENCE_US = 3000000 };

typedef struct {
    guint64 id;
    gboolean has_ended;
} Session;

static void free_stream(gpointer data)
{
    g_byte_array_unref(((TlLiveStream *)data)->packets);
    g_free(data);
}

static void free_trace(gpointer data)
{
    TlLiveTrace *trace = data;
    g_ptr_array_unref(trace->streams);
    g_byte_array_unref(trace->metadata);
    g_free(trace);
}

void tl_follower_free(TlFollower *follower)
{
    g_ptr_array_unref(follower->traces);
    g_array_unref(follower->sessions);
    tl_relay_free(follower->relay);
    g_free(follower);
}

static TlLiveTrace *trace_of(const TlFollower *follower, const TlRelayStream *stream)
{
    for (guint i = 0; i < follower->traces->len; i++)
        if (((TlLiveTrace *)follower->traces->pdata[i])->id == stream->trace_id)
            return follower->traces->pdata[i];
    TlLiveTrace *trace = g_new(TlLiveTrace, 1);
    *trace = (TlLiveTrace){.id = stream->trace_id,
                           .folder = stream->folder,
                           .streams = g_ptr_array_new_with_free_func(free_stream),
                           .metadata = g_byte_array_new()};
    g_ptr_array_add(follower->traces, trace);
    return trace;
}

static void add_stream(const TlFollower *follower, const TlRelayStream *described)
{
    TlLiveTrace *trace = trace_of(follower, described);
    if (described->is_metadata) {
        trace->metadata_stream = described->id;
        trace->has_metadata_stream = TRUE;
        return;
    }
    TlLiveStream *stream = g_new(TlLiveStream, 1);
    *stream = (TlLiveStream){.described = *described,
                             .packets = g_byte_array_new(),
                             .last_progress = g_get_monotonic_time()};
    g_ptr_array_add(trace->streams, stream);
}

static gboolean is_attached(const TlFollower *follower, guint64 id)
{
    TL_FOREACH (Session, session, follower->sessions)
        if (session->id == id)
            return TRUE;
    return FALSE;
}

static gboolean is_wanted(const TlFollower *follower, const TlRelaySession *session)
{
    return g_strcmp0(session->host, follower->address->host) == 0 &&
           g_strcmp0(session->name, follower->address->session) == 0;
}

/* A domain that is enabled later comes as another session of the same name. */
static gboolean find_streams(TlFollower *follower, GError **error)
{
    g_autoptr(GArray) streams = TL_ARRAY_NEW(TlRelayStream);
    TL_FOREACH (Session, session, follower->sessions)
        if (!session->has_ended && !tl_relay_new_streams(follower->relay, session->id, streams,
                                                         &session->has_ended, error))
            return FALSE;
    g_autoptr(GArray) listed = tl_relay_list(follower->relay, error);
    if (!listed)
        return FALSE;
    TL_FOREACH (TlRelaySession, each, listed) {
        Session session = {.id = each->id};
        if (!is_wanted(follower, each) || is_attached(follower, each->id))
            continue;
        if (!tl_relay_attach(follower->relay, each->id, streams, &session.has_ended, error))
            return FALSE;
        g_array_append_val(follower->sessions, session);
        follower->timer_us = MAX(follower->timer_us, each->timer_us);
    }
    TL_FOREACH (TlRelayStream, stream, streams)
        add_stream(follower, stream);
    return TRUE;
}

static gboolean fetch_metadata(const TlFollower *follower, TlLiveTrace *trace, GError **error)
{
    enum { HEAD_BYTES = 64 };
    static const char opening[] = "/* CTF 1.";
    GByteArray *metadata = trace->metadata;
    while (trace->has_metadata_stream) {
        guint before = metadata->len;
        if (!tl_relay_get_metadata(follower->relay, trace->metadata_stream, metadata, error))
            return FALSE;
        if (metadata->len == before)
            break;
        trace->has_new_metadata = TRUE;
        /* After "lttng clear", it all comes again. */
        if (memmem(metadata->data + before, MIN(metadata->len - before, HEAD_BYTES), opening,
                   strlen(opening)))
            g_byte_array_remove_range(metadata, 0, before);
    }
    return TRUE;
}

static gboolean fetch_packets(TlFollower *follower, TlLiveTrace *trace, TlLiveStream *stream,
                              GError **error)
{
    if (stream->until <= follower->horizon)
        stream->bytes_ahead = 0;
    while (!stream->has_ended && stream->bytes_ahead < MAX_BYTES_AHEAD) {
        TlNextPacket next;
        if (!tl_relay_next(follower->relay, stream->described.id, &next, error))
            return FALSE;
        /* The relay has a packet's metadata before it announces the packet. */
        if (next.status == TL_NEXT_PACKET &&
            !(fetch_metadata(follower, trace, error) &&
              tl_relay_get_packet(follower->relay, stream->described.id, &next, stream->packets,
                                  error)))
            return FALSE;
        stream->has_ended = next.status == TL_NEXT_ENDED;
        /* A process that has just exited may leave packets at the relay, but no metadata. */
        gboolean is_of_process = strstr(trace->folder, "ust/pid/") != NULL;
        gboolean is_unreadable = is_of_process && stream->packets->len && !trace->metadata->len;
        if (is_unreadable)
            g_byte_array_set_size(stream->packets, 0);
        follower->may_lack_tails |= is_unreadable || (is_of_process && stream->has_ended);
        if ((next.status == TL_NEXT_PACKET || next.status == TL_NEXT_IDLE) &&
            next.until > stream->until) {
            stream->until = next.until;
            stream->last_progress = g_get_monotonic_time();
        }
        if (next.status != TL_NEXT_PACKET)
            return TRUE;
        stream->bytes_ahead += next.size;
    }
    /* It is we who hold it back. */
    stream->last_progress = g_get_monotonic_time();
    follower->is_behind |= stream->packets->len > 0;
    return TRUE;
}

static void find_horizon(TlFollower *follower, gint64 polled_at)
{
    gint64 patience = PATIENCE_US + (gint64)PATIENCE_TIMERS * follower->timer_us;
    const TlLiveStream *stalled = NULL;
    gboolean any_open = FALSE;
    follower->horizon = TL_NO_HORIZON;
    for (guint i = 0; i < follower->traces->len; i++) {
        const GPtrArray *streams = ((const TlLiveTrace *)follower->traces->pdata[i])->streams;
        for (guint k = 0; k < streams->len; k++) {
            const TlLiveStream *stream = streams->pdata[k];
            any_open |= !stream->has_ended;
            if (!stream->has_ended && polled_at - stream->last_progress > patience)
                stalled = stream;
            else if (!stream->has_ended)
                follower->horizon = MIN(follower->horizon, stream->until);
        }
    }
    /* If all are silent, the session is only stopped. */
    follower->stalled =
        stalled && follower->horizon != TL_NO_HORIZON ? stalled->described.name : NULL;
    follower->has_ended = !any_open;
    TL_FOREACH (Session, session, follower->sessions)
        follower->has_ended &= session->has_ended;
}

gboolean tl_follower_poll(TlFollower *follower, GError **error)
{
    gint64 now = g_get_monotonic_time();
    follower->is_behind = FALSE;
    for (guint i = 0; i < follower->traces->len; i++) {
        TlLiveTrace *trace = follower->traces->pdata[i];
        for (guint k = 0; k < trace->streams->len; k++)
            if (!fetch_packets(follower, trace, trace->streams->pdata[k], error))
                return FALSE;
    }
    /* Afterwards, so that a stream which began before the horizon is known by now. */
    if (!find_streams(follower, error))
        return FALSE;
    find_horizon(follower, now);
    return TRUE;
}

static GStrv list_addresses(TlRelay *relay, const char *name, GError **error)
{
    g_autoptr(GArray) sessions = tl_relay_list(relay, error);
    if (!sessions)
        return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GStrvBuilder) addresses = g_strv_builder_new();
    TL_FOREACH (TlRelaySession, session, sessions) {
        g_autofree char *address = tl_live_address_of(name, session->host, session->name);
        if (g_hash_table_add(seen, g_strdup(address)))
            g_strv_builder_add(addresses, address);
    }
    return g_strv_builder_end(addresses);
}

GStrv tl_live_sessions(const char *relay, GCancellable *cancellable, GError **error)
{
    g_autoptr(TlRelay) connection = tl_relay_connect(relay, cancellable, error);
    return connection ? list_addresses(connection, relay, error) : NULL;
}

static void fail_to_find(const TlFollower *follower, GError **error)
{
    g_auto(GStrv) addresses = list_addresses(follower->relay, follower->address->relay, error);
    g_autofree char *list = addresses ? g_strjoinv(", ", addresses) : NULL;
    if (list && *list)
        tl_fail(error, TL_ERROR_INPUT, _("name one of the relay's live sessions: %s"), list);
    else if (list)
        tl_fail(error, TL_ERROR_INPUT,
                _("the relay has no live session; begin one with “lttng create --live”, and "
                  "enable its events"));
}

/* The viewer may be this program, which has just closed the session and opens it again. */
static void wait_for_viewer_to_leave(const TlFollower *follower)
{
    enum { TRIES = 40, PAUSE_US = 50000 };
    gboolean is_taken = TRUE;
    for (guint i = 0; is_taken && i < TRIES; i++) {
        g_usleep(i ? PAUSE_US : 0);
        g_autoptr(GArray) sessions = tl_relay_list(follower->relay, NULL);
        is_taken = FALSE;
        if (sessions)
            TL_FOREACH (TlRelaySession, session, sessions)
                is_taken |= is_wanted(follower, session) && session->has_viewer;
    }
}

TlFollower *tl_follower_new(const TlLiveAddress *address, GCancellable *cancellable, GError **error)
{
    TlRelay *relay = tl_relay_connect(address->relay, cancellable, error);
    if (!relay)
        return NULL;
    g_autoptr(TlFollower) follower = g_new(TlFollower, 1);
    *follower = (TlFollower){.traces = g_ptr_array_new_with_free_func(free_trace),
                             .relay = relay,
                             .address = address,
                             .sessions = TL_ARRAY_NEW(Session)};
    wait_for_viewer_to_leave(follower);
    if (!find_streams(follower, error))
        return NULL;
    if (follower->sessions->len)
        return g_steal_pointer(&follower);
    fail_to_find(follower, error);
    return NULL;
}
