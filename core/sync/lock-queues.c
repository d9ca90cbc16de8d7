#include "sync/lock-queues.h"

typedef struct {
    TlCounterWriter *writer;
    guint32 lock;
    GArray *ends;  /* gint64: of the waits under way, the latest first */
    gint64 now;    /* of the last arrival or departure */
    guint written; /* the last length that was stored */
} Queue;

/* Stores the length once all changes of an instant are made. */
static void advance(Queue *queue, gint64 time)
{
    if (time > queue->now && queue->ends->len != queue->written) {
        queue->written = queue->ends->len;
        tl_counter_writer_add(queue->writer, queue->lock,
                              (TlCounterPoint){.time = queue->now, .value = queue->written});
    }
    queue->now = time;
}

static void depart_until(Queue *queue, gint64 time)
{
    GArray *ends = queue->ends;
    while (ends->len && *TL_AT(ends, gint64, ends->len - 1) <= time) {
        advance(queue, *TL_AT(ends, gint64, ends->len - 1));
        g_array_set_size(ends, ends->len - 1);
    }
    advance(queue, time);
}

static gboolean arrive(const TlSpan *wait, gpointer data)
{
    Queue *queue = data;
    depart_until(queue, wait->when.begin);
    guint n_before =
        TL_COUNT_WHILE(i, queue->ends->len, *TL_AT(queue->ends, gint64, i) >= wait->when.end);
    g_array_insert_vals(queue->ends, n_before, &wait->when.end, 1);
    return TRUE;
}

void tl_count_queue(const TlSpans *waits, guint32 lock, TlCounterWriter *queues)
{
    g_autoptr(GArray) ends = TL_ARRAY_NEW(gint64);
    Queue queue = {.writer = queues, .lock = lock, .ends = ends};
    tl_spans_visit_in_order(waits, lock, TL_ALL_TIME, arrive, &queue);
    depart_until(&queue, G_MAXINT64);
}
