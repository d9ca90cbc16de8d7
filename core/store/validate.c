#include "store/validate.h"

#include "base/batch.h"

#include <math.h>

static gboolean is_instant(gint64 time)
{
    return time >= -TL_MAX_TIME && time <= TL_MAX_TIME;
}

static gboolean may_be_instant(gint64 time)
{
    return time == TL_UNKNOWN || is_instant(time);
}

static gboolean follows(gint64 time, gint64 *last)
{
    gboolean in_order = time >= *last && time <= TL_MAX_TIME;
    *last = time;
    return in_order;
}

static gboolean track_is_sound(const TlTrack *track)
{
    TlParts top = tl_track_top(track);
    gboolean sound = track->n_tail <= TL_TRACK_BLOCK && (track->n_tail || !track->n_blocks) &&
                     tl_part(&top, 0)->first_block == 0 && tl_parts_are_sound(&top);
    gint64 last = -TL_MAX_TIME;
    for (guint32 i = 0; sound && i < track->n_tail; i++)
        sound = track->tail[i].state < TL_STATE_COUNT && follows(track->tail[i].time, &last);
    return sound;
}

static gboolean times_are_sound(const TlTrace *trace)
{
    gboolean sound = is_instant(trace->start) && is_instant(trace->end) &&
                     trace->start <= trace->end && is_instant(trace->clock_offset);
    TL_FOREACH (TlLogBlock, block, trace->blocks)
        sound &= is_instant(block->first_time) && is_instant(block->last_time);
    TL_FOREACH (TlThread, thread, trace->threads)
        sound &= may_be_instant(thread->birth) && may_be_instant(thread->end) &&
                 may_be_instant(thread->earliest);
    TL_FOREACH (TlProcess, process, trace->processes)
        sound &= may_be_instant(process->birth);
    TL_FOREACH (TlProgram, program, trace->programs)
        sound &= may_be_instant(program->begin);
    TL_FOREACH (TlFinding, finding, trace->findings)
        sound &= may_be_instant(finding->when.begin) && may_be_instant(finding->when.end);
    TL_FOREACH (TlChannelTotals, channel, trace->channels)
        sound &= may_be_instant(channel->first) && may_be_instant(channel->last);
    TL_FOREACH (TlHost, host, trace->catalog->hosts)
        sound &= is_instant(host->clock_offset);
    return sound;
}

static gboolean class_is_sound(const TlClass *class)
{
    gboolean sound = class->name && class->channel && class->role < TL_ROLE_COUNT &&
                     (!class->n_fields || class->fields[0].offset == 0);
    for (guint i = 0; i < TL_SLOT_COUNT; i++)
        sound &= class->slots[i] < (gint64) class->n_fields;
    for (guint i = 0; i < class->n_fields; i++) {
        const TlField *field = &class->fields[i];
        sound &= field->name && field->kind <= TL_FIELD_INTEGERS;
        if (field->kind == TL_FIELD_INTEGER || field->kind == TL_FIELD_INTEGERS)
            sound &= field->width == tl_width_of_bits((guint64)field->width * 8);
    }
    return sound;
}

static gboolean catalog_is_sound(const TlTrace *trace)
{
    TlCatalog *catalog = trace->catalog;
    gboolean sound = trace->tracks->len == tl_catalog_count_lanes(catalog) &&
                     trace->class_counts->len == trace->n_classes &&
                     trace->channels->len == catalog->channels->len;
    TL_FOREACH (TlHost, host, catalog->hosts)
        sound &= host->name != NULL;
    TL_FOREACH (TlRecording, recording, catalog->recordings)
        sound &= recording->path && recording->domain && recording->host < catalog->hosts->len &&
                 recording->identity && is_instant(recording->shift) &&
                 is_instant(recording->pivot) && fabs(recording->drift) < 1;
    sound &= trace->clocks->len == catalog->hosts->len;
    TL_FOREACH (TlHostClock, clock, trace->clocks)
        sound &= clock->via < catalog->hosts->len && is_instant(clock->estimate.time) &&
                 is_instant(clock->estimate.ahead) && fabs(clock->estimate.drift) < 1;
    TL_FOREACH (TlChannel, channel, catalog->channels)
        sound &= channel->name && channel->recording < catalog->recordings->len;
    for (guint lane = 0; sound && lane < trace->tracks->len; lane++)
        sound = catalog->lanes[lane].host < catalog->hosts->len &&
                track_is_sound(TL_AT(trace->tracks, TlTrack, lane));
    for (guint id = 0; sound && id < trace->n_classes; id++)
        sound = class_is_sound(catalog->classes[id]);
    return sound;
}

static gboolean tasks_are_sound(const TlTrace *trace)
{
    guint n_threads = trace->threads->len, n_processes = trace->processes->len;
    guint n_hosts = MAX(trace->catalog->hosts->len, 1);
    gboolean sound = n_threads >= TL_FIRST_TASK && n_processes >= TL_FIRST_TASK &&
                     trace->actors->len >= TL_FIRST_TASK && trace->interrupts->len &&
                     trace->programs->len && tl_trace_program(trace, 0)->begin == TL_UNKNOWN;
    TL_FOREACH (TlThread, thread, trace->threads)
        sound &= thread->name && thread->process < n_processes && thread->host < n_hosts &&
                 thread->actor < trace->actors->len && track_is_sound(&thread->track);
    TL_FOREACH (TlProcess, process, trace->processes)
        sound &= process->parent < n_processes && process->leader < n_threads &&
                 process->host < n_hosts && process->program < trace->programs->len;
    TL_FOREACH (TlMapping, mapping, trace->mappings)
        sound &= mapping->path && mapping->thread < n_threads && mapping->host < n_hosts;
    /* Histories point backwards, so that walking one ends. */
    for (guint i = 0; i < trace->actors->len; i++) {
        const TlActor *actor = tl_trace_actor(trace, i);
        sound &= actor->name && actor->thread < n_threads && actor->previous < MAX(i, 1) &&
                 actor->jump.to < MAX(i, 1);
    }
    for (guint i = 0; i < trace->programs->len; i++) {
        const TlProgram *program = tl_trace_program(trace, i);
        sound &= program->process < n_processes && program->previous < MAX(i, 1) &&
                 program->jump.to < MAX(i, 1);
    }
    return sound;
}

gboolean tl_trace_is_consistent(const TlTrace *trace)
{
    gboolean sound = trace->identity && times_are_sound(trace) && catalog_is_sound(trace) &&
                     tasks_are_sound(trace);
    guint64 n_events = 0, file_size = tl_store_file_size(trace->file);
    TL_FOREACH (TlLogBlock, block, trace->blocks) {
        sound &= block->events.size <= file_size && block->classes.extent.size <= file_size &&
                 block->calls.extent.size <= file_size;
        sound &= block->first_event == n_events && block->n_events > 0 &&
                 block->n_events <= MIN(block->events.size, TL_MERGED_EVENTS) &&
                 block->events.size < G_MAXINT32 / 2 &&
                 block->payloads.size <= MIN(file_size, G_MAXINT32 / 2);
        n_events += block->n_events;
    }
    TL_FOREACH (TlLogGroup, group, trace->groups)
        sound &= group->first_block <= group->last_block &&
                 group->last_block < trace->blocks->len && group->counts.extent.size <= file_size &&
                 group->calls.extent.size <= file_size;
    TL_FOREACH (TlFinding, finding, trace->findings)
        sound &= finding->message && finding->kind < TL_FINDING_KIND_COUNT && finding->lane >= -1 &&
                 finding->lane < (gint64)trace->tracks->len;
    return sound && trace->totals.extent.size <= file_size && n_events == trace->n_events;
}
