#include "sync/holders.h"

#include "sync/futexes.h"

typedef struct {
    GArray *holders;
    GHashTable *places; /* from a thread to 1 + its last index in @holders */
    TlRange left;       /* the part of the present wait that is not yet added */
} Tally;

/* Waits come lock by lock, so only a thread's last entry can be of the same lock. */
static void add_time(Tally *tally, const TlSpan *hold, TlRange when)
{
    if (!tl_range_length(when))
        return;
    gpointer key = GUINT_TO_POINTER(hold->thread);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(tally->places, key));
    if (!place || TL_AT(tally->holders, TlHolder, place - 1)->lock != hold->subject) {
        TL_APPEND(tally->holders, TlHolder, .lock = hold->subject, .thread = hold->thread,
                  .inferred = (hold->flags & TL_LOCK_INFERRED) != 0);
        place = tally->holders->len;
        g_hash_table_insert(tally->places, key, GUINT_TO_POINTER(place));
    }
    TlHolder *holder = TL_AT(tally->holders, TlHolder, place - 1);
    holder->ns += tl_range_length(when);
    holder->holds++;
    if (tl_range_length(when) > tl_range_length(holder->longest))
        holder->longest = when;
}

static void add_unheld(Tally *tally, guint32 lock, gint64 end)
{
    add_time(tally, &(TlSpan){.subject = lock, .thread = TL_NOBODY},
             (TlRange){.begin = tally->left.begin, .end = end});
}

static gboolean add_hold(const TlSpan *hold, gpointer data)
{
    Tally *tally = data;
    TlRange held = tl_range_clip(hold->when, tally->left);
    if (tl_range_length(held)) {
        add_unheld(tally, hold->subject, held.begin);
        add_time(tally, hold, held);
        tally->left.begin = held.end;
    }
    return TRUE;
}

static void add_wait(Tally *tally, const TlLocks *locks, guint32 lock, TlRange when)
{
    const TlSpans *holds = tl_locks_holds(locks, lock);
    tally->left = when;
    if (holds)
        tl_spans_visit(holds, (TlSeriesTrack){.owner = lock}, when, add_hold, tally);
    add_unheld(tally, lock, when.end);
}

typedef struct {
    guint32 thread;
    GArray *waits;
} Waiter;

static gboolean take_own_wait(const TlSpan *wait, gpointer data)
{
    const Waiter *waiter = data;
    if (wait->thread == waiter->thread)
        g_array_append_vals(waiter->waits, wait, 1);
    return TRUE;
}

static int compare_waits(gconstpointer first, gconstpointer second)
{
    const TlSpan *a = first, *b = second;
    return a->subject != b->subject ? TL_COMPARE(a->subject, b->subject) : tl_spans_compare(a, b);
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
    g_autoptr(GArray) waits = TL_ARRAY_NEW(TlSpan);
    tl_lock_series_visit(&locks->waits, range, take_own_wait,
                         &(Waiter){.thread = thread, .waits = waits});
    g_array_sort(waits, compare_waits);
    TL_FOREACH (TlSpan, wait, waits)
        if (!tl_lock_is_idle(tl_lock(locks, wait->subject)))
            add_wait(&tally, locks, wait->subject, tl_range_clip(wait->when, range));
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
