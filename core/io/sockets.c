#include "io/sockets.h"

#include "io/fields.h"

enum { FAMILY_UNIX = 1, FAMILY_IPV4 = 2, FAMILY_IPV6 = 10, TYPE_MASK = 0xf, TYPE_DATAGRAM = 2 };
enum { IN_PROGRESS = 115, LOOPBACK_NETWORK = 127, MAX_WAITING = 1024 };

typedef struct {
    TlOpenFile *client;
    gboolean has_rivals; /* another was waiting at the same time */
} Waiting;

/* The trace gives no listener's address. So an accept is matched with a connect on the same host
 * only if no other one waits; else both keep an unknown peer. */
struct TlSockets {
    TlKernel *kernel;
    GQueue *waiting; /* for each host: UNIX sockets, and then the internet's */
};

static guint count_queues(const TlSockets *sockets)
{
    return 2 * sockets->kernel->trace->catalog->hosts->len;
}

TlSockets *tl_sockets_new(TlKernel *kernel)
{
    TlSockets *sockets = g_new(TlSockets, 1);
    sockets->kernel = kernel;
    sockets->waiting = g_new0(GQueue, count_queues(sockets));
    return sockets;
}

static void free_waiting(gpointer data)
{
    tl_open_file_unref(((Waiting *)data)->client);
    g_free(data);
}

void tl_sockets_free(TlSockets *sockets)
{
    for (guint i = 0; i < count_queues(sockets); i++)
        g_queue_clear_full(&sockets->waiting[i], free_waiting);
    g_free(sockets->waiting);
    g_free(sockets);
}

/* Appends " ADDRESS:PORT". Returns whether that is on this host. */
static gboolean append_address(GString *label, const TlClass *class, TlPayload payload,
                               const char *port)
{
    gboolean is_v4 = tl_named_number(class, payload, "family", 0) == FAMILY_IPV4;
    const char *field = is_v4 ? "v4addr" : "v6addr";
    guint count = is_v4 ? 4 : 8;
    gint64 sum = 0;
    for (guint i = 0; i < count; i++) {
        gint64 part = tl_named_number(class, payload, field, i);
        g_string_append(label, i ? (is_v4 ? "." : ":") : (is_v4 ? " " : " ["));
        g_string_append_printf(label, is_v4 ? "%u" : "%x", (guint)part);
        sum += part;
    }
    g_string_append_printf(label, "%s:%d", is_v4 ? "" : "]",
                           (int)tl_named_number(class, payload, port, 0));
    return is_v4 ? tl_named_number(class, payload, field, 0) == LOOPBACK_NETWORK : sum == 1;
}

/* Names @socket after its peer. Returns the queue for its family, or NULL if the peer is remote. */
static GQueue *describe_peer(TlSockets *sockets, const TlFileCall *call, TlOpenFile *socket,
                             const TlClass *class, TlPayload payload)
{
    gint64 family = tl_named_number(class, payload, "family", 0);
    GQueue *queues = &sockets->waiting[(gsize)2 * call->host];
    if (family != FAMILY_IPV4 && family != FAMILY_IPV6)
        return family == FAMILY_UNIX ? &queues[0] : NULL;
    gboolean connects = call->op == TL_OP_CONNECT;
    g_autoptr(GString) label = g_string_new(connects ? TL_CLIENT_SOCKET_LABEL : "socket from");
    gboolean is_local = append_address(label, class, payload, connects ? "dport" : "sport");
    socket->label = tl_tree_keep(sockets->kernel->tree, label->str);
    return is_local ? &queues[1] : NULL;
}

void tl_sockets_connect(TlSockets *sockets, const TlFileCall *call, const TlClass *class,
                        TlPayload payload)
{
    TlOpenFile *client = call->files[0];
    if (!client || client->node)
        return;
    client->kind = TL_FILE_SOCKET;
    client->peer_is_unknown |= !client->in;
    GQueue *queue = describe_peer(sockets, call, client, class, payload);
    if (!queue || !client->is_stream || client->in)
        return;
    client->in = tl_conduit_new();
    client->out = tl_conduit_new();
    Waiting *last = g_queue_peek_tail(queue);
    if (last)
        last->has_rivals = TRUE;
    g_queue_push_tail(
        queue, g_memdup2(&(Waiting){.client = tl_open_file_ref(client), .has_rivals = last != NULL},
                         sizeof(Waiting)));
    if (queue->length > MAX_WAITING)
        free_waiting(g_queue_pop_head(queue));
}

static void give_up_connecting(TlSockets *sockets, const TlFileCall *call)
{
    for (guint family = 0; family < 2; family++) {
        GQueue *queue = &sockets->waiting[2 * call->host + family];
        for (GList *link = queue->tail; link; link = link->prev)
            if (((Waiting *)link->data)->client == call->files[0]) {
                free_waiting(link->data);
                g_queue_delete_link(queue, link);
                return;
            }
    }
}

static TlOpenFile *socket_new(TlSockets *sockets)
{
    TlOpenFile *socket = tl_open_file_new(TL_FILE_SOCKET);
    socket->label = tl_kernel_new_label(sockets->kernel, "socket");
    socket->peer_is_unknown = TRUE;
    return socket;
}

static void join_ends(TlOpenFile *first, TlOpenFile *second)
{
    second->in = tl_conduit_ref(first->out);
    second->out = tl_conduit_ref(first->in);
    first->peer_is_unknown = second->peer_is_unknown = FALSE;
}

static TlOpenFile *accept_socket(TlSockets *sockets, const TlFileCall *call, const TlClass *class,
                                 TlPayload payload)
{
    TlOpenFile *server = socket_new(sockets);
    GQueue *queue = describe_peer(sockets, call, server, class, payload);
    Waiting *waiting = queue ? g_queue_pop_head(queue) : NULL;
    if (waiting && !waiting->has_rivals)
        join_ends(waiting->client, server);
    g_clear_pointer(&waiting, free_waiting);
    return server;
}

/* Only LTTng records the two descriptors. */
static void open_pair(TlSockets *sockets, const TlFileCall *call, const TlClass *class,
                      TlPayload payload, gboolean closes_on_exec)
{
    gboolean is_pipe = call->op == TL_OP_PIPE;
    const char *field = is_pipe ? "fildes" : "socket";
    if (tl_named_number(class, payload, field, 1) < 0)
        return;
    g_autoptr(TlOpenFile) first = tl_open_file_new(is_pipe ? TL_FILE_PIPE : TL_FILE_SOCKET);
    g_autoptr(TlOpenFile) second = tl_open_file_new(first->kind);
    first->label = second->label =
        tl_kernel_new_label(sockets->kernel, is_pipe ? "pipe" : "socket");
    first->in = tl_conduit_new();
    first->out = is_pipe ? NULL : tl_conduit_new();
    join_ends(first, second);
    tl_kernel_install(sockets->kernel, call->process, tl_named_number(class, payload, field, 0),
                      first, closes_on_exec);
    tl_kernel_install(sockets->kernel, call->process, tl_named_number(class, payload, field, 1),
                      second, closes_on_exec);
}

void tl_sockets_return(TlSockets *sockets, const TlFileCall *call, const TlClass *class,
                       TlPayload payload)
{
    if (call->op == TL_OP_CONNECT && !tl_call_succeeded(call) && call->result != -IN_PROGRESS)
        give_up_connecting(sockets, call);
    if (call->op == TL_OP_CONNECT || !tl_call_succeeded(call))
        return;
    gint64 type = call->args[TL_ARG_VALUE];
    gboolean closes_on_exec = ((tl_call_flags(call) | type) & TL_O_CLOEXEC) != 0;
    if (call->op == TL_OP_PIPE || call->op == TL_OP_SOCKET_PAIR) {
        open_pair(sockets, call, class, payload, closes_on_exec);
        return;
    }
    g_autoptr(TlOpenFile) socket = call->op == TL_OP_ACCEPT
                                       ? accept_socket(sockets, call, class, payload)
                                       : socket_new(sockets);
    socket->is_stream = call->op == TL_OP_SOCKET && (type & TYPE_MASK) != TYPE_DATAGRAM;
    tl_kernel_install(sockets->kernel, call->process, call->result, socket, closes_on_exec);
}
