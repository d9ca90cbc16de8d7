#include "reader/babeltrace/stream.h"

#include "base/text.h"
#include "reader/babeltrace/fields.h"

#include <glib/gi18n.h>

/* What an event is taken to cost, since the library does not tell how far it has read. */
enum { EVENT_BYTES = 24 };

static bt_message_iterator_next_status read_more(TlBabeltraceStream *stream)
{
    bt_message_array_const messages;
    uint64_t count;
    bt_message_iterator_next_status status =
        bt_message_iterator_next(stream->iterator, &messages, &count);
    for (guint64 i = 0; status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK && i < count; i++)
        g_queue_push_tail(&stream->messages, (gpointer)messages[i]);
    return status;
}

static gint64 time_of(const TlBabeltraceStream *stream, const bt_clock_snapshot *snapshot)
{
    return tl_ctf_time(stream->timebase, snapshot ? bt_clock_snapshot_get_value(snapshot) : 0);
}

static void add_event(TlBabeltraceStream *stream, TlBatch *batch, const bt_message *message)
{
    const bt_stream_class *class = bt_stream_borrow_class_const(stream->stream);
    const bt_event *event = bt_message_event_borrow_event_const(message);
    gint64 time =
        time_of(stream, bt_stream_class_borrow_default_clock_class_const(class)
                            ? bt_message_event_borrow_default_clock_snapshot_const(message)
                            : NULL);
    guint32 offset = batch->n_bytes;
    tl_babeltrace_encode(batch, bt_event_borrow_common_context_field_const(event));
    tl_babeltrace_encode(batch, bt_event_borrow_specific_context_field_const(event));
    tl_babeltrace_encode(batch, bt_event_borrow_payload_field_const(event));
    gpointer id = g_hash_table_lookup(stream->class_ids, bt_event_borrow_class_const(event));
    tl_batch_add(batch, time, GPOINTER_TO_UINT(id), stream->continuity.lane, offset);
}

static void handle(TlBabeltraceStream *stream, TlBatch *batch, const bt_message *message)
{
    const bt_stream_class *class = bt_stream_borrow_class_const(stream->stream);
    TlCtfPacketGaps *gaps = &stream->gaps;
    uint64_t count;
    switch (bt_message_get_type(message)) {
    case BT_MESSAGE_TYPE_EVENT:
        add_event(stream, batch, message);
        break;
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
        gaps->lost_events =
            bt_message_discarded_events_get_count(message, &count) ? (gint64)count : TL_UNKNOWN;
        break;
    case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
        gaps->lost_packets =
            bt_message_discarded_packets_get_count(message, &count) ? (gint64)count : TL_UNKNOWN;
        break;
    case BT_MESSAGE_TYPE_PACKET_BEGINNING:
        gaps->begin = time_of(
            stream, bt_stream_class_packets_have_beginning_default_clock_snapshot(class)
                        ? bt_message_packet_beginning_borrow_default_clock_snapshot_const(message)
                        : NULL);
        tl_ctf_packet_begins(&stream->continuity, batch, gaps);
        break;
    case BT_MESSAGE_TYPE_PACKET_END:
        gaps->end =
            time_of(stream, bt_stream_class_packets_have_end_default_clock_snapshot(class)
                                ? bt_message_packet_end_borrow_default_clock_snapshot_const(message)
                                : NULL);
        tl_ctf_packet_ends(&stream->continuity, batch, gaps);
        *gaps = (TlCtfPacketGaps){0};
        break;
    default:
        break;
    }
}

static gboolean fill(TlSource *source, TlBatch *batch, gsize budget, GError **error)
{
    TlBabeltraceStream *stream = (TlBabeltraceStream *)source;
    g_autoptr(GMutexLocker) locker = tl_babeltrace_lock();
    for (gsize used = 0; used < budget && !source->ended; used += EVENT_BYTES) {
        const bt_message *message = g_queue_pop_head(&stream->messages);
        if (message) {
            handle(stream, batch, message);
            bt_message_put_ref(message);
            continue;
        }
        bt_message_iterator_next_status status = read_more(stream);
        if (status < 0) {
            g_autoptr(GError) fault = NULL;
            tl_babeltrace_fail(&fault, stream->shown);
            tl_ctf_stream_damaged(
                &stream->continuity, batch,
                tl_intern_printf(_("%s; skipped the rest of the stream."), fault->message));
        }
        source->ended = status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK;
    }
    if (source->ended)
        tl_ctf_stream_ends(&stream->continuity, batch);
    source->bytes_done = MIN(source->bytes_done + budget, source->bytes_total);
    return TRUE;
}

static void free_stream(TlSource *source)
{
    TlBabeltraceStream *stream = (TlBabeltraceStream *)source;
    g_autoptr(GMutexLocker) locker = tl_babeltrace_lock();
    g_queue_clear_full(&stream->messages, (GDestroyNotify)bt_message_put_ref);
    bt_stream_put_ref(stream->stream);
    g_clear_pointer(&stream->class_ids, g_hash_table_unref);
    tl_babeltrace_graph_unref(stream->graph);
    g_free(stream);
}

static gint64 cpu_of(const bt_packet *packet)
{
    const bt_field *context = bt_packet_borrow_context_field_const(packet);
    const bt_field *cpu =
        context ? bt_field_structure_borrow_member_field_by_name_const(context, "cpu_id") : NULL;
    if (!cpu ||
        !bt_field_class_type_is(bt_field_get_class_type(cpu), BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
        return -1;
    return (gint32)bt_field_integer_unsigned_get_value(cpu);
}

TlBabeltraceStream *tl_babeltrace_stream_new(TlBabeltraceGraph *graph, guint port)
{
    TlBabeltraceStream *stream = g_new0(TlBabeltraceStream, 1);
    stream->source = (TlSource){.fill = fill, .free = free_stream};
    stream->graph = g_rc_box_acquire(graph);
    stream->iterator = graph->iterators->pdata[port];
    stream->name.cpu = -1;
    if (read_more(stream) != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
        return stream;
    stream->stream = bt_message_stream_beginning_borrow_stream_const(stream->messages.head->data);
    bt_stream_get_ref(stream->stream);
    const char *path = bt_stream_get_name(stream->stream);
    g_autofree char *file = g_path_get_basename(path ? path : "stream");
    stream->name.file = tl_intern(file, -1);
    stream->name.stream_class =
        bt_stream_class_get_id(bt_stream_borrow_class_const(stream->stream));
    for (const GList *link = stream->messages.head; link; link = link->next)
        if (bt_message_get_type(link->data) == BT_MESSAGE_TYPE_PACKET_BEGINNING)
            stream->name.cpu = cpu_of(bt_message_packet_beginning_borrow_packet_const(link->data));
    return stream;
}
