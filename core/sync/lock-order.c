#include "sync/lock-order.h"

typedef struct {
    guint32 held;
    const TlNestedRequest *request;
} Nesting;

static int compare_nestings(gconstpointer first, gconstpointer second)
{
    const Nesting *a = first, *b = second;
    return a->held != b->held ? TL_COMPARE(a->held, b->held)
                              : TL_COMPARE(a->request->wanted, b->request->wanted);
}

static void add_edges(TlLockOrder *order, const TlLockNesting *all)
{
    g_autoptr(GArray) nestings = TL_ARRAY_NEW(Nesting);
    TL_FOREACH (TlNestedRequest, request, all->requests)
        for (guint32 i = 0; !request->never_got_it && i < request->n_held; i++)
            TL_APPEND(nestings, Nesting,
                      .held = *TL_AT(all->held, guint32, request->first_held + i),
                      .request = request);
    g_array_sort(nestings, compare_nestings);
    order->requests = g_new(const TlNestedRequest *, nestings->len);
    for (guint i = 0; i < nestings->len; i++) {
        const Nesting *nesting = TL_AT(nestings, Nesting, i);
        order->requests[i] = nesting->request;
        if (i == 0 || compare_nestings(nesting - 1, nesting) != 0)
            TL_APPEND(order->edges, TlOrderEdge, .held = nesting->held,
                      .wanted = nesting->request->wanted, .requests = &order->requests[i]);
        TL_AT(order->edges, TlOrderEdge, order->edges->len - 1)->n_requests++;
    }
}

/* A lock in Tarjan's search for strongly connected components. */
typedef struct {
    guint32 visit, lowest; /* numbered from 1 */
    guint32 component;     /* 0 while it is on the stack */
    guint32 parent, below; /* in the search, and on the stack */
    guint next_edge;
} Node;

enum { NO_LOCK = G_MAXINT32 };

static guint first_edge(const TlLockOrder *order, guint32 held, guint32 wanted)
{
    const TlOrderEdge *edges = (const TlOrderEdge *)(void *)order->edges->data;
    return TL_COUNT_WHILE(i, order->edges->len,
                          edges[i].held != held ? edges[i].held < held : edges[i].wanted < wanted);
}

/* Without recursion: locks taken hand over hand make a path as long as their list. */
static void find_components(const TlLockOrder *order, Node *nodes, guint32 root, guint32 *n_visits)
{
    guint32 top = NO_LOCK;
    nodes[root].parent = NO_LOCK;
    for (guint32 lock = root; lock != NO_LOCK;) {
        Node *node = &nodes[lock];
        if (!node->visit) {
            node->visit = node->lowest = ++*n_visits;
            node->next_edge = first_edge(order, lock, 0);
            node->below = top;
            top = lock;
        }
        const TlOrderEdge *edge = TL_AT(order->edges, TlOrderEdge, node->next_edge);
        if (node->next_edge == order->edges->len || edge->held != lock) {
            for (; node->lowest == node->visit && !node->component; top = nodes[top].below)
                nodes[top].component = node->visit;
            lock = node->parent;
        } else if (!nodes[edge->wanted].visit) {
            nodes[edge->wanted].parent = lock;
            lock = edge->wanted;
        } else {
            if (!nodes[edge->wanted].component)
                node->lowest = MIN(node->lowest, nodes[edge->wanted].lowest);
            node->next_edge++;
        }
    }
}

TlLockOrder *tl_lock_order_new(const TlLockNesting *nesting, guint32 n_locks)
{
    TlLockOrder *order = g_new(TlLockOrder, 1);
    *order = (TlLockOrder){.edges = TL_ARRAY_NEW(TlOrderEdge)};
    add_edges(order, nesting);
    g_autofree Node *nodes = g_new0(Node, n_locks + 1);
    guint32 n_visits = 0;
    TL_FOREACH (TlOrderEdge, edge, order->edges)
        if (!nodes[edge->held].visit)
            find_components(order, nodes, edge->held, &n_visits);
    guint kept = 0;
    TL_FOREACH (TlOrderEdge, edge, order->edges)
        if (edge->held != edge->wanted &&
            nodes[edge->held].component == nodes[edge->wanted].component)
            *TL_AT(order->edges, TlOrderEdge, kept++) = *edge;
    g_array_set_size(order->edges, kept);
    return order;
}

void tl_lock_order_free(TlLockOrder *order)
{
    g_array_unref(order->edges);
    g_free((gpointer)order->requests);
    g_free(order);
}

const TlOrderEdge *tl_lock_order_from(const TlLockOrder *order, guint32 held, guint *count)
{
    guint first = first_edge(order, held, 0);
    *count = first_edge(order, held + 1, 0) - first;
    return *count ? TL_AT(order->edges, TlOrderEdge, first) : NULL;
}

const TlOrderEdge *tl_lock_order_edge(const TlLockOrder *order, guint32 held, guint32 wanted)
{
    guint index = first_edge(order, held, wanted);
    if (index == order->edges->len)
        return NULL;
    const TlOrderEdge *edge = TL_AT(order->edges, TlOrderEdge, index);
    return edge->held == held && edge->wanted == wanted ? edge : NULL;
}
