#include "sync/overlaps.h"

typedef struct {
    const TlTrace *trace;
    const GArray *sections;
    const TlLocks *locks;
    GArray **by_thread; /* the indexes of its sections */
    GArray **held;      /* by section: its locks, in order */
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

static const TlSpan *section_of(const Sweep *sweep, const GArray *indexes, guint position)
{
    return TL_AT(sweep->sections, TlSpan, *TL_AT(indexes, guint32, position));
}

static void insert_in_order(GArray **set, guint32 lock)
{
    if (!*set)
        *set = TL_ARRAY_NEW(guint32);
    guint at = (*set)->len;
    while (at > 0 && *TL_AT(*set, guint32, at - 1) > lock)
        at--;
    if (at == 0 || *TL_AT(*set, guint32, at - 1) != lock)
        g_array_insert_val(*set, at, lock);
}

static gboolean add_hold(const TlSpan *hold, gpointer data)
{
    Sweep *sweep = data;
    const GArray *own = sweep->by_thread[hold->thread];
    if (!own)
        return TRUE;
    guint first =
        TL_COUNT_WHILE(i, own->len, section_of(sweep, own, i)->when.end <= hold->when.begin);
    for (guint i = first; i < own->len && section_of(sweep, own, i)->when.begin < hold->when.end;
         i++)
        insert_in_order(&sweep->held[*TL_AT(own, guint32, i)], hold->subject);
    return TRUE;
}

/* A section may have held its locks outside the range, so the holds are read for all its time. */
static void find_held(Sweep *sweep)
{
    TlRange extent = {.begin = TL_MAX_TIME, .end = -TL_MAX_TIME};
    sweep->by_thread = g_new0(GArray *, sweep->trace->threads->len);
    for (guint32 i = 0; i < sweep->sections->len; i++) {
        const TlSpan *section = TL_AT(sweep->sections, TlSpan, i);
        append_index(&sweep->by_thread[section->thread], i);
        extent.begin = MIN(extent.begin, section->when.begin);
        extent.end = MAX(extent.end, section->when.end);
    }
    tl_lock_series_visit(&sweep->locks->recorded_holds, extent, add_hold, sweep);
    free_lists(sweep->by_thread, sweep->trace->threads->len);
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
    const TlSpan *section = TL_AT(sweep->sections, TlSpan, index);
    guint kept = 0;
    TL_FOREACH (guint32, other, inside) {
        TlOverlap overlap = {.sections = {TL_AT(sweep->sections, TlSpan, *other), section},
                             .locks = {sweep->held[*other], sweep->held[index]}};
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
        guint32 thread = TL_AT(sweep->sections, TlSpan, i)->thread;
        GArray **list = &inside[tl_address_space(trace, tl_trace_thread(trace, thread))];
        goes_on = !*list || meet(sweep, *list, i, protected);
        append_index(list, i);
    }
    free_lists(inside, n_spaces);
    return goes_on;
}

static int compare_sections(gconstpointer first, gconstpointer second)
{
    const TlSpan *a = first, *b = second;
    return a->when.begin != b->when.begin ? TL_COMPARE(a->when.begin, b->when.begin)
                                          : TL_COMPARE(a->detail, b->detail);
}

void tl_overlaps_visit(const TlTrace *trace, const TlSections *sections, const TlLocks *locks,
                       TlRange range, gboolean (*visit)(const TlOverlap *overlap, gpointer data),
                       gpointer data)
{
    g_autoptr(GArray) in_range = tl_spans_collect(sections->by_time, 0, range);
    g_array_sort(in_range, compare_sections);
    Sweep sweep = {.trace = trace,
                   .sections = in_range,
                   .locks = locks,
                   .held = g_new0(GArray *, in_range->len + 1),
                   .visit = visit,
                   .data = data};
    if (locks)
        find_held(&sweep);
    if (sweep_once(&sweep, FALSE) && locks)
        sweep_once(&sweep, TRUE);
    free_lists(sweep.held, in_range->len);
}
