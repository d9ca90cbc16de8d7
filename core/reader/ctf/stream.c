#include "reader/ctf/stream.h"

#include "base/clones.h"
#include "base/io.h"
#include "base/text.h"
#include "reader/ctf/continuity.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <inttypes.h>

/* Old LTTng writes some events just after their packet's end. A corrupt timestamp is further out:
 * one wrap of the shortest is 134 ms. */
#define LATE_EVENT_SLACK (TL_SECOND / 10)

/* The page cache holds a file in pieces of up to half of this, and gives up only whole ones. */
enum { UNCACHING_STEP = 4 << 20 };

typedef struct {
    TlSource source;
    GArray *files;
    guint current;
    guint64 next_offset, bytes_of_earlier_files;
    guint64 uncached; /* of the current file */
    gboolean strict_times, in_packet, is_open;
    TlCtfDecoder decoder;
    TlCtfPacket packet, previous; /* @previous.stream is NULL before the first */
    gboolean previous_in_this_file;
    TlCtfPacketGaps gaps;
    TlCtfContinuity continuity;
    gint64 skip_until, last_time;
} Stream;

static TlCtfStreamFile *current_file(const Stream *stream)
{
    return TL_AT(stream->files, TlCtfStreamFile, stream->current);
}

/* @cause and @outcome are clauses, such as "the file is cut off" and "skipped what came after". */
static void damaged(Stream *stream, TlBatch *batch, guint64 offset, const char *cause,
                    const char *outcome)
{
    const TlCtfFile *file = &current_file(stream)->file;
    /* Translators: a file, a place in it, what is wrong there, and what was skipped. */
    const char *message = tl_intern_printf(_("%s: at byte %" PRIu64 ", %s; %s."), file->shown,
                                           offset, cause, outcome);
    /* What looks like damage may be a layout that we get wrong. Babeltrace 2.0 has no CTF 2. */
    if (file->plan->layout->version == 1)
        message =
            tl_intern_printf("%s %s", message, _("If the file is whole, try --reader babeltrace."));
    tl_ctf_stream_damaged(&stream->continuity, batch, message);
}

/* How much a counter of the packets rose. */
static gint64 rise(const Stream *stream, TlCtfRole role)
{
    guint bits = stream->packet.role_bits[role];
    guint64 before = stream->previous.stream ? stream->previous.roles[role] : 0;
    return bits ? (gint64)((stream->packet.roles[role] - before) << (64 - bits) >> (64 - bits)) : 0;
}

/* Two snapshots, or two copies, hold the same packets. */
static gboolean was_read_before(const Stream *stream)
{
    return stream->previous.stream && !stream->previous_in_this_file && stream->packet.end &&
           stream->packet.end <= stream->previous.end &&
           stream->packet.begin < stream->previous.end && !stream->continuity.damage;
}

static void begin_packet(Stream *stream, TlBatch *batch)
{
    const TlCtfPacket *packet = &stream->packet;
    TlCtfTimebase timebase = current_file(stream)->timebase;
    gboolean first = !stream->previous.stream;
    gboolean overlaps =
        !first && !stream->previous_in_this_file && packet->begin < stream->previous.end;
    stream->skip_until = overlaps ? stream->last_time : -TL_MAX_TIME;
    stream->gaps = (TlCtfPacketGaps){
        .begin = tl_ctf_time(timebase, packet->begin),
        .end = tl_ctf_time(timebase, MAX(packet->begin, packet->end)),
        .lost_packets = first || overlaps ? 0 : MAX(rise(stream, TL_CTF_SEQUENCE_NUMBER), 1) - 1,
        /* What a later chunk's counter starts with was lost before this part of the trace. */
        .lost_events = first && packet->roles[TL_CTF_SEQUENCE_NUMBER] > 0
                           ? 0
                           : MAX(rise(stream, TL_CTF_DISCARDED), 0),
    };
    tl_ctf_packet_begins(&stream->continuity, batch, &stream->gaps);
    stream->previous = *packet;
    stream->previous_in_this_file = stream->in_packet = TRUE;
}

static const char *read_packet(Stream *stream, guint64 offset)
{
    const TlCtfStreamFile *file = current_file(stream);
    const TlCtfPacket *packet = &stream->packet;
    const char *fault = tl_ctf_packet_read(&file->file, offset, &stream->decoder, &stream->packet);
    if (!fault && packet->stream != file->first.stream)
        return _("the packet belongs to another stream");
    if (!fault && stream->strict_times && packet->end && packet->end < packet->begin)
        return _("the packet ends before it begins");
    return fault;
}

/* A wrong size may have led past good packets, so the search starts at the last good one. */
static void recover(Stream *stream, TlBatch *batch, const char *fault)
{
    const TlCtfFile *file = &current_file(stream)->file;
    guint64 bad = stream->next_offset;
    guint64 from = stream->previous_in_this_file && !stream->continuity.damage
                       ? stream->previous.offset + 1
                       : bad + 1;
    TlCtfDecoder scratch = stream->decoder;
    TlCtfPacket found;
    gboolean any = tl_ctf_packet_find(file, from, &scratch, &found);
    stream->next_offset = any ? found.offset : file->size;
    damaged(stream, batch, bad, fault,
            any ? _("skipped to the next packet") : _("skipped the rest of the file"));
}

static void uncache_up_to(Stream *stream, guint64 end)
{
    if (!stream->source.spares_page_cache || end <= stream->uncached)
        return;
    tl_uncache_path(current_file(stream)->file.path, stream->uncached, end - stream->uncached);
    stream->uncached = end;
}

static void next_packet(Stream *stream, TlBatch *batch)
{
    const TlCtfFile *file = &current_file(stream)->file;
    if (stream->next_offset >= file->size) {
        uncache_up_to(stream, file->size);
        stream->bytes_of_earlier_files += file->size;
        stream->next_offset = stream->uncached = 0;
        stream->previous_in_this_file = FALSE;
        stream->source.ended = ++stream->current == stream->files->len;
        if (stream->source.ended && !stream->is_open)
            tl_ctf_stream_ends(&stream->continuity, batch);
        return;
    }
    uncache_up_to(stream, stream->next_offset / UNCACHING_STEP * UNCACHING_STEP);
    const char *fault = read_packet(stream, stream->next_offset);
    if (fault) {
        recover(stream, batch, fault);
        return;
    }
    stream->next_offset += stream->packet.size;
    if (!was_read_before(stream))
        begin_packet(stream, batch);
}

static void end_packet(Stream *stream, TlBatch *batch, const char *fault)
{
    const TlCtfFile *file = &current_file(stream)->file;
    const TlCtfPacket *packet = &stream->packet;
    if (fault)
        damaged(stream, batch, packet->offset + stream->decoder.position / 8, fault,
                _("skipped the rest of the packet"));
    else if (stream->next_offset > file->size)
        damaged(stream, batch, file->size, _("the file is cut off"), _("skipped what came after"));
    TlCtfDecoder scratch = stream->decoder;
    TlCtfPacket found;
    if (stream->continuity.damage && stream->next_offset > file->size &&
        tl_ctf_packet_find(file, packet->offset + 1, &scratch, &found))
        stream->next_offset = found.offset;
    tl_ctf_packet_ends(&stream->continuity, batch, &stream->gaps);
    stream->in_packet = FALSE;
}

static int compare_id(const void *id, const void *entry)
{
    return TL_COMPARE(*(const guint64 *)id, ((const TlCtfEventEntry *)entry)->id);
}

static inline const TlCtfEventEntry *entry_of(const GArray *events, guint64 id)
{
    const TlCtfEventEntry *entry = id < events->len ? TL_AT(events, TlCtfEventEntry, id) : NULL;
    if (G_UNLIKELY(!entry || entry->id != id) && events->len)
        entry = bsearch(&id, events->data, events->len, sizeof *entry, compare_id);
    return entry && entry->steps ? entry : NULL;
}

/* Where copy_plain_events() reads and writes. */
typedef struct {
    const guint8 *at, *end;
    guint64 clock, last_clock;
} Run;

G_ALWAYS_INLINE static inline void copy_run(Run *run, const TlCtfStreamFile *file, guint lane,
                                            TlBatch *batch, guint id_bits, guint time_bits)
{
    /* No store of bytes can alter these copies. */
    const Run bounds = *run;
    const TlCtfEventEntry *entries = (const void *)file->events->data;
    const guint64 n_ids = MIN(file->first.stream->short_header.last_id + 1, file->events->len);
    const gint64 clock_offset = file->timebase.offset;
    TlEvent *event = batch->events + batch->n_events;
    const TlEvent *const full = batch->events + batch->event_capacity;
    guint8 *const bytes = batch->bytes;
    const guint8 *at = run->at;
    guint64 clock = run->clock;
    gsize used = batch->n_bytes;
    for (; event < full; event++) {
        guint64 word = (guint64)tl_load_integer(at, 8, FALSE);
        guint64 id = word & ((G_GUINT64_CONSTANT(1) << id_bits) - 1);
        if (id >= n_ids)
            break;
        guint64 next_clock = tl_ctf_advance_clock(clock, word >> id_bits, time_bits);
        gsize size = (guint32)entries[id].copied_bytes, header_bytes = (id_bits + time_bits) / 8;
        /* A size of -1 is too large here. */
        if (header_bytes + (guint64)size > (guint64)(bounds.end - at) ||
            next_clock > bounds.last_clock)
            break;
        tl_batch_prefetch_room(event, bytes + used);
        *event = (TlEvent){.time = clock_offset + (gint64)next_clock,
                           .offset = (guint32)used,
                           .size = (guint32)size,
                           .class_id = entries[id].class_id,
                           .lane = lane};
        tl_copy_padded(bytes + used, at + header_bytes, size);
        used += size;
        at += header_bytes + size;
        clock = next_clock;
    }
    batch->n_events = (guint32)(event - batch->events);
    batch->n_bytes = (guint32)used;
    run->at = at;
    run->clock = clock;
}

/* Most of LTTng's events are a short header and bytes to copy. This does what decode_window() would
 * for a run of those, and stops at any other. */
TL_CLONED static void copy_plain_events(Stream *stream, TlBatch *batch, gint64 latest)
{
    const TlCtfStreamFile *file = current_file(stream);
    TlCtfDecoder *decoder = &stream->decoder;
    const TlCtfShortHeader header = file->first.stream->short_header;
    const guint header_bits = header.id_bits + header.time_bits, lane = stream->continuity.lane;
    const gint64 last_clock = MIN(MIN(latest, TL_MAX_TIME) - file->timebase.offset, TL_MAX_TIME);
    if (!header_bits || header_bits % 8 || decoder->position % 8 || !batch->events ||
        file->timebase.frequency != TL_SECOND || last_clock < 0 ||
        decoder->clock > (guint64)last_clock ||
        tl_ctf_time(file->timebase, decoder->clock) <= stream->skip_until)
        return;
    const guint8 *const first = tl_ctf_decoder_bytes(decoder);
    Run run = {.at = first,
               .end = first + (decoder->end - decoder->position) / 8,
               .clock = decoder->clock,
               .last_clock = (guint64)last_clock};
    tl_batch_reserve(batch, 0, (guint32)(run.end - first));
    if (header.id_bits == 16 && header.time_bits == 32) /* LTTng's, with over 31 classes */
        copy_run(&run, file, lane, batch, 16, 32);
    else
        copy_run(&run, file, lane, batch, header.id_bits, header.time_bits);
    if (run.at == first)
        return;
    stream->last_time = tl_ctf_time(file->timebase, run.clock);
    decoder->clock = run.clock;
    decoder->position += (guint64)(run.at - first) * 8;
}

/* Decodes events up to the window's end, and leaves the decoder at the first that fails. */
static TlDecodeResult decode_window(Stream *stream, TlBatch *batch, const char **fault)
{
    const TlCtfStreamFile *file = current_file(stream);
    TlCtfDecoder *decoder = &stream->decoder;
    gint64 latest = stream->strict_times && stream->packet.end ? stream->gaps.end + LATE_EVENT_SLACK
                                                               : TL_MAX_TIME - 1;
    /* A header without an id means the stream's only class. */
    guint64 only_id = file->first.stream->events->len
                          ? TL_AT(file->first.stream->events, TlCtfEventPlan, 0)->declared->id
                          : 0;
    decoder->roles[TL_CTF_EVENT_CLASS] = only_id;
    while (copy_plain_events(stream, batch, latest), decoder->position < decoder->end) {
        guint64 position = decoder->position, clock = decoder->clock;
        guint32 offset = batch->n_bytes;
        decoder->elements_left = TL_MAX_EVENT_BYTES;
        TlDecodeResult result = tl_ctf_decode_header(decoder, file->first.stream);
        gint64 time = tl_ctf_time(file->timebase, decoder->clock);
        const TlCtfEventEntry *entry = entry_of(file->events, decoder->roles[TL_CTF_EVENT_CLASS]);
        if (G_LIKELY(result == TL_DECODED && entry && time <= latest)) {
            result = tl_ctf_decode(decoder, entry->steps);
            if (G_LIKELY(result == TL_DECODED && decoder->position > position)) {
                if (G_LIKELY(time > stream->skip_until))
                    tl_batch_add(batch, stream->last_time = time, entry->class_id,
                                 stream->continuity.lane, offset);
                continue;
            }
        }
        *fault = result != TL_DECODED ? _("an event does not fit its description")
                 : !entry             ? _("an event has an unknown id")
                 : time > latest      ? _("an event's time is outside its packet")
                                      : _("an event has no size");
        decoder->position = position;
        decoder->clock = clock;
        batch->n_bytes = offset;
        g_string_truncate(decoder->text, 0);
        return result == TL_DECODED ? TL_DECODE_INVALID : result;
    }
    return TL_DECODED;
}

/* Returns the bytes read. */
static gsize decode_some(Stream *stream, TlBatch *batch, gsize budget)
{
    TlCtfDecoder *decoder = &stream->decoder;
    const TlCtfPacket *packet = &stream->packet;
    guint64 start = decoder->position, first = start / 8;
    guint64 left = (packet->content_bits + 7) / 8 - first;
    for (gsize size = MIN(budget, left);; size = MIN(size * 4, left)) {
        g_autofree guint8 *window = g_malloc(size + TL_BATCH_SLACK);
        gssize got =
            tl_read_path_at(current_file(stream)->file.path, window, size, packet->offset + first);
        if (got < 0) {
            end_packet(stream, batch, g_strerror(errno));
            return 0;
        }
        memset(window + got, 0, TL_BATCH_SLACK);
        decoder->window = window;
        decoder->window_start = first * 8;
        decoder->end = MIN((first + got) * 8, packet->content_bits);
        const char *fault = NULL;
        TlDecodeResult result = decode_window(stream, batch, &fault);
        decoder->window = NULL;
        if (result != TL_DECODE_INVALID && (gsize)got < size)
            end_packet(stream, batch, _("the file is cut off"));
        else if (result == TL_DECODE_INVALID || size == left)
            /* Fewer than eight bits are only the rounding of a size in bytes. */
            end_packet(stream, batch, decoder->position + 8 <= packet->content_bits ? fault : NULL);
        else if (decoder->position == start && size >= TL_MAX_EVENT_BYTES)
            end_packet(stream, batch, _("an event is larger than the limit of 16 MiB"));
        else if (decoder->position == start)
            continue;
        return size;
    }
}

static gboolean fill(TlSource *source, TlBatch *batch, gsize budget, GError **error)
{
    Stream *stream = (Stream *)source;
    stream->decoder.batch = batch;
    for (gsize used = 0; used < budget / 2 && !source->ended; used += 64) {
        if (stream->in_packet)
            used += decode_some(stream, batch, budget);
        else
            next_packet(stream, batch);
    }
    source->bytes_done = stream->bytes_of_earlier_files +
                         (stream->in_packet ? stream->packet.offset + stream->decoder.position / 8
                                            : stream->next_offset);
    return TRUE;
}

static void clear_file(gpointer data)
{
    TlCtfStreamFile *file = data;
    g_free(file->file.path);
    g_array_unref(file->events);
    g_ptr_array_unref(file->plans);
}

static void free_stream(TlSource *source)
{
    Stream *stream = (Stream *)source;
    g_array_unref(stream->files);
    g_string_free(stream->decoder.text, TRUE);
    g_free(stream->decoder.registers);
    g_free(stream);
}

TlSource *tl_ctf_stream_new(guint channel, guint lane, gboolean strict_times)
{
    Stream *stream = g_new0(Stream, 1);
    stream->source = (TlSource){.fill = fill, .free = free_stream, .channel = channel};
    stream->files = TL_ARRAY_NEW(TlCtfStreamFile);
    g_array_set_clear_func(stream->files, clear_file);
    stream->strict_times = strict_times;
    stream->continuity = (TlCtfContinuity){.channel = channel, .lane = lane};
    stream->decoder.text = g_string_new(NULL);
    stream->last_time = -TL_MAX_TIME;
    return &stream->source;
}

void tl_ctf_stream_add_file(TlSource *source, const TlCtfStreamFile *file)
{
    Stream *stream = (Stream *)source;
    TlCtfStreamFile copy = *file;
    copy.file.path = g_strdup(file->file.path);
    g_array_ref(copy.events);
    g_ptr_array_ref(copy.plans);
    if (source->ended) {
        g_array_set_size(stream->files, 0);
        stream->current = 0;
        source->ended = FALSE;
    }
    guint at = stream->files->len;
    while (at > 0 && TL_AT(stream->files, TlCtfStreamFile, at - 1)->first.begin > copy.first.begin)
        at--;
    g_array_insert_val(stream->files, at, copy);
    source->bytes_total += copy.file.size;

    guint n_registers = 1;
    TL_FOREACH (TlCtfStreamFile, each, stream->files)
        n_registers = MAX(n_registers, each->file.plan->n_registers);
    g_free(stream->decoder.registers);
    stream->decoder.registers = g_new0(guint64, n_registers);
}

void tl_ctf_stream_keep_open(TlSource *source)
{
    ((Stream *)source)->is_open = TRUE;
}

const char *tl_ctf_stream_name(const TlSource *source)
{
    return TL_AT(((const Stream *)source)->files, TlCtfStreamFile, 0)->file.shown;
}

TlCtfTimebase tl_ctf_stream_timebase(const TlSource *source)
{
    return TL_AT(((const Stream *)source)->files, TlCtfStreamFile, 0)->timebase;
}
