#include "io/vector-clock.h"

#include <string.h>

enum { LEAF_BITS = 5, BRANCH_BITS = 4, TICKS = 1 << LEAF_BITS, BRANCHES = 1 << BRANCH_BITS };

struct TlVectorClock {
    guint32 refs, height; /* a leaf's is 0 */
    guint64 serial;
    /* The serials of two that were found to know all that it does. Without them, each write to a
     * pipe that a whole build shares would compare all that its writer knows. */
    guint64 covered_by[2];
    union {
        guint32 ticks[TICKS];
        TlVectorClock *branches[BRANCHES];
    };
};

static guint shift_at(guint height)
{
    return LEAF_BITS + (height - 1) * BRANCH_BITS;
}

TlClockSpace tl_clock_space(guint32 n_processes)
{
    TlClockSpace space = {0};
    while ((guint64)n_processes >> shift_at(space.height + 1))
        space.height++;
    return space;
}

TlVectorClock *tl_vector_clock_ref(TlVectorClock *clock)
{
    if (clock)
        clock->refs++;
    return clock;
}

void tl_vector_clock_unref(TlVectorClock *clock)
{
    if (!clock || --clock->refs)
        return;
    for (guint i = 0; clock->height && i < BRANCHES; i++)
        tl_vector_clock_unref(clock->branches[i]);
    g_free(clock);
}

guint32 tl_vector_clock_get(const TlVectorClock *clock, guint32 process)
{
    while (clock && clock->height)
        clock = clock->branches[(process >> shift_at(clock->height)) % BRANCHES];
    return clock ? clock->ticks[process % TICKS] : 0;
}

/* Takes the references of @content's branches. */
static TlVectorClock *clock_new(TlClockSpace *space, const TlVectorClock *content)
{
    TlVectorClock *clock = g_memdup2(content, sizeof *content);
    clock->refs = 1;
    clock->serial = ++space->n_made;
    clock->covered_by[0] = clock->covered_by[1] = 0;
    return clock;
}

static TlVectorClock *with_tick(TlClockSpace *space, const TlVectorClock *clock, guint height,
                                guint32 process, guint32 tick)
{
    TlVectorClock content = clock ? *clock : (TlVectorClock){.height = height};
    if (height == 0)
        content.ticks[process % TICKS] = tick;
    for (guint i = 0; height && i < BRANCHES; i++)
        content.branches[i] = i == (process >> shift_at(height)) % BRANCHES
                                  ? with_tick(space, content.branches[i], height - 1, process, tick)
                                  : tl_vector_clock_ref(content.branches[i]);
    return clock_new(space, &content);
}

void tl_vector_clock_set(TlClockSpace *space, TlVectorClock **clock, guint32 process, guint32 tick)
{
    TlVectorClock *earlier = *clock;
    *clock = with_tick(space, earlier, space->height, process, tick);
    tl_vector_clock_unref(earlier);
}

static gboolean is_known_to_cover(const TlVectorClock *clock, const TlVectorClock *other)
{
    return !other || clock == other ||
           (clock &&
            (other->covered_by[0] == clock->serial || other->covered_by[1] == clock->serial));
}

static void note_cover(const TlVectorClock *clock, TlVectorClock *other)
{
    if (clock == other)
        return;
    other->covered_by[1] = other->covered_by[0];
    other->covered_by[0] = clock->serial;
}

/* Of two that are equal it gives @source, so that clocks come to share their parts. */
static TlVectorClock *joined(TlClockSpace *space, TlVectorClock *clock, TlVectorClock *source)
{
    if (is_known_to_cover(source, clock))
        return tl_vector_clock_ref(source);
    if (is_known_to_cover(clock, source))
        return tl_vector_clock_ref(clock);
    TlVectorClock content = {.height = clock->height};
    for (guint i = 0; !content.height && i < TICKS; i++)
        content.ticks[i] = MAX(clock->ticks[i], source->ticks[i]);
    for (guint i = 0; content.height && i < BRANCHES; i++)
        content.branches[i] = joined(space, clock->branches[i], source->branches[i]);
    TlVectorClock *same = memcmp(content.ticks, source->ticks, sizeof content.ticks) == 0  ? source
                          : memcmp(content.ticks, clock->ticks, sizeof content.ticks) == 0 ? clock
                                                                                           : NULL;
    for (guint i = 0; same && content.height && i < BRANCHES; i++)
        tl_vector_clock_unref(content.branches[i]);
    TlVectorClock *result = same ? tl_vector_clock_ref(same) : clock_new(space, &content);
    note_cover(result, source);
    return result;
}

G_STATIC_ASSERT(sizeof(guint32) * TICKS >= sizeof(gpointer) * BRANCHES);

void tl_vector_clock_join(TlClockSpace *space, TlVectorClock **clock, TlVectorClock *source)
{
    TlVectorClock *earlier = *clock;
    *clock = joined(space, earlier, source);
    tl_vector_clock_unref(earlier);
}
