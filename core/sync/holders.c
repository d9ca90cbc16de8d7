#include "sync/holders.h"

typedef struct {
    GArray *holders;
    GHashTable *places; /* from a thread to 1 + its last index in @holders */
} Tally;

/* Waits come lock by lock, so only a thread's last entry can be of the same lock. */
static void add_time(Tally *tally, const TlLockSpan *hold, TlRange when)
{
    if (!tl_range_length(when))
        return;
    gpointer key = GUINT_TO_POINTER(hold->thread);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(tally->places, key));
    if (!place || TL_AT(tally->holders, TlHolder, place - 1)->lock != hold->lock) {
        TL_APPEND(tally->holders, TlHolder, .lock = hold->lock, .thread = hold->thread,
                  .inferred = hold->inferred);
        place = tally->holders->len;
        g_hash_table_insert(tally->places, key, GUINT_TO_POINTER(place));
    }
    TlHolder *holder = TL_AT(tally->holders, TlHolder, place - 1);
    holder->ns += tl_range_length(when);
    holder->holds++;
    if (tl_range_length(when) > tl_range_length(holder->longest))
        holder->longest = when;
}

static void add_wait(Tally *tally, const TlLocks *locks, const TlLockSpan *wait, TlRange left)
{
    const TlLockSpan no_hold = {.lock = wait->lock, .thread = TL_NOBODY};
    guint count;
    const TlLockSpan *holds = tl_lock_spans(locks->holds, wait->lock, &count);
    for (guint i = tl_first_hold_after(holds, count, left.begin);
         i < count && holds[i].when.begin < left.end; i++) {
        TlRange held = tl_range_clip(holds[i].when, left);
        if (!tl_range_length(held))
            continue;
        add_time(tally, &no_hold, (TlRange){.begin = left.begin, .end = held.begin});
        add_time(tally, &holds[i], held);
        left.begin = held.end;
    }
    add_time(tally, &no_hold, left);
}

static int compare_holders(gconstpointer first, gconstpointer second)
{
    const TlHolder *a = first, *b = second;
    int unknown_last = (a->thread == TL_NOBODY) - (b->thread == TL_NOBODY);
    return unknown_last ? unknown_last : TL_COMPARE(b->ns, a->ns);
}

GArray *tl_holders_find(const TlLocks *locks, guint32 thread, TlRange range)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Tally tally = {.holders = TL_ARRAY_NEW(TlHolder), .places = places};
    TL_FOREACH (TlLockSpan, wait, locks->waits)
        if (wait->thread == thread && !tl_lock_is_idle(tl_lock(locks, wait->lock)))
            add_wait(&tally, locks, wait, tl_range_clip(wait->when, range));
    g_array_sort(tally.holders, compare_holders);
    return tally.holders;
}

gboolean tl_may_have_holders(const TlTrace *trace, guint32 thread, TlRange range)
{
    if (trace->roles & TL_MUTEX_ROLES)
        return TRUE;
    TlTrackCursor cursor;
    tl_track_cursor_init(&cursor, &tl_trace_thread(trace, thread)->track, trace->file, range.begin);
    do
        if (cursor.change.state >= TL_THREAD_SLEEPING &&
            tl_class_is_futex(tl_trace_class(trace, cursor.change.subject)))
            return TRUE;
    while (cursor.end < range.end && tl_track_cursor_next(&cursor));
    return FALSE;
}
