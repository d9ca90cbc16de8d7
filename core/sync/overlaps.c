#include "sync/overlaps.h"

typedef struct {
    const TlTrace *trace;
    const GArray *sections;
    const TlLocks *locks;
    GArray **held; /* by section */
    gboolean (*visit)(const TlOverlap *overlap, gpointer data);
    gpointer data;
} Sweep;

static void append_index(GArray **list, guint32 index)
{
    *list = g_array_append_val(*list ? *list : TL_ARRAY_NEW(guint32), index);
}

static void free_lists(GArray **lists, guint count)
{
    for (guint i = 0; i < count; i++)
        g_clear_pointer(&lists[i], g_array_unref);
    g_free((gpointer)lists);
}

static const TlSection *section_of(const Sweep *sweep, const GArray *indexes, guint position)
{
    return TL_AT(sweep->sections, TlSection, *TL_AT(indexes, guint32, position));
}

/* Holds come lock by lock, so a repeat is always of the last one. */
static void add_hold(Sweep *sweep, const GArray *own, const TlLockSpan *hold)
{
    guint low = 0, high = own->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (section_of(sweep, own, middle)->when.end <= hold->when.begin)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < own->len && section_of(sweep, own, low)->when.begin < hold->when.end; low++) {
        GArray **held = &sweep->held[*TL_AT(own, guint32, low)];
        if (!*held || *TL_AT(*held, guint32, (*held)->len - 1) != hold->lock)
            append_index(held, hold->lock);
    }
}

static void find_held(Sweep *sweep)
{
    GArray **by_thread = g_new0(GArray *, sweep->trace->threads->len);
    for (guint32 i = 0; i < sweep->sections->len; i++)
        append_index(&by_thread[TL_AT(sweep->sections, TlSection, i)->thread], i);
    TL_FOREACH (TlLockSpan, hold, sweep->locks->holds)
        if (by_thread[hold->thread])
            add_hold(sweep, by_thread[hold->thread], hold);
    free_lists(by_thread, sweep->trace->threads->len);
}

static const TlLock *common_lock(const TlLocks *locks, const GArray *a, const GArray *b)
{
    for (guint i = 0, k = 0; a && b && i < a->len && k < b->len;) {
        guint32 first = *TL_AT(a, guint32, i), second = *TL_AT(b, guint32, k);
        if (first == second)
            return tl_lock(locks, first);
        i += first < second;
        k += second < first;
    }
    return NULL;
}

/* Drops from @inside those that have ended. */
static gboolean meet(const Sweep *sweep, GArray *inside, guint32 index, gboolean protected)
{
    const TlSection *section = TL_AT(sweep->sections, TlSection, index);
    guint kept = 0;
    TL_FOREACH (guint32, other, inside) {
        TlOverlap overlap = {{TL_AT(sweep->sections, TlSection, *other), section},
                             {sweep->held[*other], sweep->held[index]}};
        if (overlap.sections[0]->when.end <= section->when.begin)
            continue;
        *TL_AT(inside, guint32, kept++) = *other;
        overlap.common = common_lock(sweep->locks, overlap.locks[0], overlap.locks[1]);
        overlap.when = tl_range_clip(section->when, overlap.sections[0]->when);
        if ((overlap.common != NULL) == protected && !sweep->visit(&overlap, sweep->data))
            return FALSE;
    }
    g_array_set_size(inside, kept);
    return TRUE;
}

static gboolean sweep_once(const Sweep *sweep, gboolean protected)
{
    const TlTrace *trace = sweep->trace;
    guint n_spaces = tl_unknown_address_space(trace, trace->catalog->hosts->len);
    GArray **inside = g_new0(GArray *, n_spaces + 1);
    gboolean goes_on = TRUE;
    for (guint32 i = 0; goes_on && i < sweep->sections->len; i++) {
        guint32 thread = TL_AT(sweep->sections, TlSection, i)->thread;
        GArray **list = &inside[tl_address_space(trace, tl_trace_thread(trace, thread))];
        goes_on = !*list || meet(sweep, *list, i, protected);
        append_index(list, i);
    }
    free_lists(inside, n_spaces);
    return goes_on;
}

void tl_overlaps_visit(const TlTrace *trace, const GArray *sections, const TlLocks *locks,
                       gboolean (*visit)(const TlOverlap *overlap, gpointer data), gpointer data)
{
    Sweep sweep = {trace, sections, locks, g_new0(GArray *, sections->len + 1), visit, data};
    find_held(&sweep);
    if (sweep_once(&sweep, FALSE) && locks->holds->len)
        sweep_once(&sweep, TRUE);
    free_lists(sweep.held, sections->len);
}
