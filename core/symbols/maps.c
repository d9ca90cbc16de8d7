#include "symbols/maps.h"

typedef struct {
    guint32 first; /* mapping, plus 1 */
    guint32 donor; /* the nearest ancestor that has mappings, or G_MAXUINT32 */
    gint64 forked; /* from that ancestor */
} Program;

struct TlMaps {
    const TlTrace *trace;
    Program *programs;
    guint32 *next; /* of the same program, plus 1 */
};

guint32 tl_thread_program_at(const TlTrace *trace, guint32 thread, gint64 time)
{
    return tl_process_program_at(
        trace, tl_trace_process(trace, tl_trace_thread(trace, thread)->process), time);
}

static void find_donor(TlMaps *maps, guint32 index)
{
    const TlTrace *trace = maps->trace;
    const TlProgram *program = tl_trace_program(trace, index);
    const TlProcess *process = tl_trace_process(trace, program->process);
    gint64 forked = process->birth != TL_UNKNOWN
                        ? process->birth
                        : tl_trace_thread(trace, process->leader)->earliest;
    guint32 parent = tl_process_program_at(trace, tl_trace_process(trace, process->parent), forked);
    Program *own = &maps->programs[index];
    own->donor = G_MAXUINT32;
    if (program->previous || !process->parent || forked == -TL_MAX_TIME || parent >= index)
        return;
    const Program *donor = &maps->programs[parent];
    own->donor = donor->first ? parent : donor->donor;
    own->forked = donor->first ? forked : donor->forked;
}

TlMaps *tl_maps_new(const TlTrace *trace)
{
    TlMaps *maps = g_new(TlMaps, 1);
    *maps = (TlMaps){.trace = trace,
                     .programs = g_new0(Program, trace->programs->len),
                     .next = g_new0(guint32, trace->mappings->len + 1)};
    for (guint32 i = trace->mappings->len; i > 0; i--) {
        const TlMapping *mapping = TL_AT(trace->mappings, TlMapping, i - 1);
        Program *program =
            &maps->programs[tl_thread_program_at(trace, mapping->thread, mapping->time)];
        maps->next[i] = program->first;
        program->first = i;
    }
    for (guint32 i = 0; i < trace->programs->len; i++)
        find_donor(maps, i);
    return maps;
}

void tl_maps_free(TlMaps *maps)
{
    g_free(maps->programs);
    g_free(maps->next);
    g_free(maps);
}

/* The newest from before @time, and else the first after it. */
static const TlMapping *find_own(const TlMaps *maps, guint32 program, guint64 address, gint64 time,
                                 TlRange *valid)
{
    const TlMapping *found = NULL;
    *valid = (TlRange){-TL_MAX_TIME, TL_MAX_TIME};
    for (guint32 i = maps->programs[program].first; i; i = maps->next[i]) {
        const TlMapping *mapping = TL_AT(maps->trace->mappings, TlMapping, i - 1);
        if (address < mapping->start || address >= mapping->end)
            continue;
        if (mapping->time > time) {
            valid->end = mapping->time;
            return found ? found : mapping;
        }
        valid->begin = mapping->time;
        found = mapping;
    }
    return found;
}

const TlMapping *tl_maps_find(const TlMaps *maps, guint32 program, guint64 address, gint64 time,
                              TlRange *valid)
{
    /* One told of later will do if there is no other: a state dump comes after the first events. */
    const TlMapping *own = find_own(maps, program, address, time, valid);
    if (own && own->time <= time)
        return own;
    for (const Program *heir = &maps->programs[program]; heir->donor != G_MAXUINT32;
         heir = &maps->programs[heir->donor]) {
        TlRange unused;
        const TlMapping *inherited = find_own(maps, heir->donor, address, heir->forked, &unused);
        if (inherited && inherited->time <= heir->forked)
            return inherited;
    }
    return own;
}

guint64 tl_maps_last_before(const TlMaps *maps, guint32 program, guint64 address)
{
    guint64 nearest = 0;
    for (; program != G_MAXUINT32; program = maps->programs[program].donor)
        for (guint32 i = maps->programs[program].first; i; i = maps->next[i]) {
            const TlMapping *mapping = TL_AT(maps->trace->mappings, TlMapping, i - 1);
            if (mapping->start <= address && mapping->path[0] == '/' && mapping->path[1] != '/')
                nearest = MAX(nearest, mapping->start);
        }
    return nearest;
}
