#include "paint/counter-overlay.h"

#include "counters/list.h"
#include "paint/query-rows.h"
#include "sql/drawing.h"

typedef struct {
    TlOverlay overlay;
    TlCounterList *list;
    GHashTable *by_id;    /* TlCounterInfo */
    GHashTable *by_place; /* a GPtrArray of them for each key_of() */
} CounterOverlay;

static void clear_overlay(TlOverlay *overlay)
{
    CounterOverlay *self = (CounterOverlay *)overlay;
    g_hash_table_unref(self->by_place);
    g_hash_table_unref(self->by_id);
    tl_counter_list_free(self->list);
}

enum { RECORDED, RUNNABLE, DISKS, N_CLASSES };

static const TlOverlayClass classes[N_CLASSES] = {
    {.size = sizeof(CounterOverlay), .clear = clear_overlay},
    {.size = sizeof(CounterOverlay), .clear = clear_overlay},
    {.size = sizeof(CounterOverlay), .clear = clear_overlay},
};

TlCounterPlace tl_counter_place(const TlCounterInfo *counter)
{
    return (TlCounterPlace){.process = counter->subject.process, .lane = counter->lane};
}

static gpointer key_of(TlCounterPlace place)
{
    return GINT_TO_POINTER(place.lane >= 0 ? -1 - place.lane : (int)place.process);
}

static void add_to_place(CounterOverlay *self, TlCounterInfo *counter)
{
    gpointer key = key_of(tl_counter_place(counter));
    GPtrArray *there = g_hash_table_lookup(self->by_place, key);
    if (!there) {
        there = g_ptr_array_new();
        g_hash_table_insert(self->by_place, key, there);
    }
    /* Counters come in order of kind, and a part of resident memory says little beside the whole.
     */
    const TlCounterInfo *last = there->len ? there->pdata[there->len - 1] : NULL;
    if (!last || last->subject.kind != TL_COUNTER_RESIDENT ||
        counter->subject.kind != TL_COUNTER_ANONYMOUS)
        g_ptr_array_add(there, counter);
}

/* Takes *@list, unless it is empty. */
static TlOverlay *overlay_new(const TlOverlayClass *class, TlCounterList **list)
{
    if ((*list)->counters->len == 0)
        return NULL;
    CounterOverlay *self = tl_overlay_new(class);
    self->list = g_steal_pointer(list);
    self->by_id = g_hash_table_new(NULL, NULL);
    self->by_place = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    TL_FOREACH (TlCounterInfo, counter, self->list->counters) {
        g_hash_table_insert(self->by_id, GUINT_TO_POINTER(counter->id), counter);
        add_to_place(self, counter);
    }
    return &self->overlay;
}

static gboolean add_saved(TlCounterList *list, const TlOverlayRequest *request,
                          const TlSavedText *rule, GError **error)
{
    if (tl_query_rule_kind(rule->text) != TL_DRAWN_AS_COUNTER)
        return tl_counter_list_add_saved(list, request->trace, rule->name, rule->text,
                                         request->cancellable, error);
    g_autoptr(TlTable) result = tl_overlay_run_query(request, rule, error);
    g_autoptr(GArray) points = result ? tl_result_points(result) : NULL;
    return points ? tl_counter_list_add_given(list, request->trace, rule->name, points,
                                              request->cancellable, error)
                  : !*error;
}

static TlOverlay *build_recorded(const TlOverlayRequest *request, GError **error)
{
    g_autoptr(TlCounterList) list = tl_counter_list_new();
    for (guint i = 0; request->notes && i < request->notes->rules->len; i++) {
        const TlSavedText *rule = TL_AT(request->notes->rules, TlSavedText, i);
        if (rule->text && !add_saved(list, request, rule, error))
            return NULL;
    }
    if (!tl_counter_list_add_recorded(list, request->trace, request->cancellable, error))
        return NULL;
    return overlay_new(&classes[RECORDED], &list);
}

static TlOverlay *build_runnable(const TlOverlayRequest *request, GError **error)
{
    g_autoptr(TlCounterList) list = tl_counter_list_new();
    if (!tl_counter_list_add_runnable(list, request->trace, request->cancellable, error))
        return NULL;
    return overlay_new(&classes[RUNNABLE], &list);
}

static TlOverlay *build_disks(const TlOverlayRequest *request, GError **error)
{
    g_autoptr(TlCounterList) list = tl_counter_list_new();
    if (!tl_counter_list_add_disks(list, request->trace, request->cancellable, error))
        return NULL;
    return overlay_new(&classes[DISKS], &list);
}

const TlStandingOverlay tl_standing_counters = {
    .class = &classes[RECORDED], .build = build_recorded, .setting = "counters"};
const TlStandingOverlay tl_standing_runnable = {
    .class = &classes[RUNNABLE], .build = build_runnable, .setting = "runnable", .is_extra = TRUE};
const TlStandingOverlay tl_standing_disks = {
    .class = &classes[DISKS], .build = build_disks, .setting = "disks", .is_extra = TRUE};

const TlStandingOverlay *tl_standing_for_counters(TlCounterKind kind)
{
    if (kind == TL_COUNTER_QUEUE_DEPTH || kind == TL_COUNTER_THROUGHPUT)
        return &tl_standing_disks;
    return kind == TL_COUNTER_RUNNABLE ? &tl_standing_runnable : &tl_standing_counters;
}

static const CounterOverlay *find_overlay(const TlOverlays *overlays, guint class)
{
    return (const CounterOverlay *)tl_overlays_find(overlays, &classes[class]);
}

GPtrArray *tl_overlays_list_counters(const TlOverlays *overlays, TlCounterPlace place)
{
    GPtrArray *all = g_ptr_array_new();
    for (guint i = 0; i < N_CLASSES; i++) {
        const CounterOverlay *overlay = find_overlay(overlays, i);
        GPtrArray *there = overlay ? g_hash_table_lookup(overlay->by_place, key_of(place)) : NULL;
        if (there)
            g_ptr_array_extend(all, there, NULL, NULL);
    }
    return all;
}

const TlCounterInfo *tl_overlays_find_counter(const TlOverlays *overlays, guint32 id)
{
    const TlCounterInfo *counter = NULL;
    for (guint i = 0; i < N_CLASSES && !counter; i++)
        if (find_overlay(overlays, i))
            counter = g_hash_table_lookup(find_overlay(overlays, i)->by_id, GUINT_TO_POINTER(id));
    return counter;
}
