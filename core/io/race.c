#include "io/race.h"

#include "io/replay.h"
#include "query/scan.h"

typedef struct {
    const char *path;
    guint32 processes[2]; /* in order of index */
    TlRace race;
    TlFileUse looked; /* a look by one of them, */
    gint64 overtaken; /* and when the other then changed what it saw */
    gint64 last_counted;
} Pair;

struct TlRaceList {
    const TlTrace *trace;
    GHashTable *known;
    GPtrArray *pairs;
    GArray **losses; /* by host: TlRange in order of beginning, each with the latest end so far */
    gboolean is_full;
};

static guint hash_pair(gconstpointer data)
{
    const Pair *pair = data;
    return g_direct_hash(pair->path) + pair->processes[0] * 2654435761U +
           pair->processes[1] * 40503;
}

static gboolean pairs_equal(gconstpointer first, gconstpointer second)
{
    const Pair *a = first, *b = second;
    return a->path == b->path && a->processes[0] == b->processes[0] &&
           a->processes[1] == b->processes[1];
}

static void index_losses(TlRaceList *list)
{
    const TlTrace *trace = list->trace;
    for (guint host = 0; host < trace->catalog->hosts->len; host++)
        list->losses[host] = TL_ARRAY_NEW(TlRange);
    g_autoptr(GArray) losses = tl_losses_of(trace, TL_REPLAY_ROLES);
    TL_FOREACH (TlLoss, loss, losses) {
        GArray *ranges =
            list->losses[loss->lane >= 0 ? trace->catalog->lanes[loss->lane].host : loss->host];
        TlRange when = loss->when;
        if (ranges->len)
            when.end = MAX(when.end, TL_AT(ranges, TlRange, ranges->len - 1)->end);
        g_array_append_val(ranges, when);
    }
}

TlRaceList *tl_race_list_new(const TlTrace *trace)
{
    TlRaceList *list = g_new(TlRaceList, 1);
    *list = (TlRaceList){.trace = trace,
                         .known = g_hash_table_new(hash_pair, pairs_equal),
                         .pairs = g_ptr_array_new_with_free_func(g_free),
                         .losses = g_new(GArray *, trace->catalog->hosts->len)};
    index_losses(list);
    return list;
}

void tl_race_list_free(TlRaceList *list)
{
    for (guint host = 0; host < list->trace->catalog->hosts->len; host++)
        g_array_unref(list->losses[host]);
    g_free(list->losses);
    g_hash_table_unref(list->known);
    g_ptr_array_unref(list->pairs);
    g_free(list);
}

/* Whatever orders the two would lie between them, and may be in any process. */
static gboolean has_loss_between(const TlRaceList *list, const TlFileUse *earlier,
                                 const TlFileUse *later)
{
    const GArray *losses = list->losses[tl_trace_thread(list->trace, later->thread)->host];
    guint n_before =
        TL_COUNT_WHILE(i, losses->len, TL_AT(losses, TlRange, i)->begin < later->when.begin);
    return n_before > 0 && TL_AT(losses, TlRange, n_before - 1)->end > earlier->when.end;
}

static gboolean is_either(const TlFileUse *a, const TlFileUse *b, TlUseKind kind)
{
    return a->kind == kind || b->kind == kind;
}

static TlRaceKind kind_of(const Pair *pair, const TlFileUse *earlier, const TlFileUse *later)
{
    gboolean is_stale = pair->looked.epoch.process == later->epoch.process &&
                        pair->overtaken == earlier->when.begin;
    if (is_stale && pair->looked.kind == TL_USE_FIND && later->kind == TL_USE_MISS)
        return TL_RACE_FAILED_AFTER_CHECK;
    if (is_stale && pair->looked.kind == TL_USE_READ &&
        (later->kind == TL_USE_WRITE || later->kind == TL_USE_TRUNCATE))
        return TL_RACE_LOST_UPDATE;
    if ((earlier->kind == TL_USE_MISS && !earlier->is_probe) ||
        (later->kind == TL_USE_MISS && !later->is_probe))
        return TL_RACE_NOT_FOUND;
    if (later->kind >= TL_USE_FIND)
        return is_either(earlier, later, TL_USE_REPLACE) ? TL_RACE_REPLACE : TL_RACE_NAME;
    if (!is_either(earlier, later, TL_USE_READ))
        return TL_RACE_WRITE_WRITE;
    return is_either(earlier, later, TL_USE_APPEND) ? TL_RACE_READ_APPEND : TL_RACE_READ_WRITE;
}

static int rank_of(const TlRace *race)
{
    return race->order_is_unknown * TL_RACE_KINDS + race->kind;
}

void tl_race_list_add(TlRaceList *list, const char *path, const TlFileUse *earlier,
                      const TlFileUse *later)
{
    guint32 a = earlier->epoch.process, b = later->epoch.process;
    Pair wanted = {.path = path, .processes = {MIN(a, b), MAX(a, b)}, .last_counted = TL_UNKNOWN};
    Pair *pair = g_hash_table_lookup(list->known, &wanted);
    if (!pair) {
        list->is_full = list->pairs->len == TL_MAX_RACES;
        if (list->is_full)
            return;
        pair = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(list->pairs, pair);
        g_hash_table_add(list->known, pair);
    }
    TlRace found = {.kind = kind_of(pair, earlier, later),
                    .order_is_unknown = has_loss_between(list, earlier, later),
                    .count = pair->race.count,
                    .earlier = *earlier,
                    .later = *later};
    if (pair->race.count == 0 || rank_of(&found) < rank_of(&pair->race))
        pair->race = found;
    pair->race.count += later->when.begin != pair->last_counted;
    pair->last_counted = later->when.begin;
    if (earlier->kind == TL_USE_READ || earlier->kind == TL_USE_FIND) {
        pair->looked = *earlier;
        pair->overtaken = later->when.begin;
    } else if (later->kind == TL_USE_READ && pair->looked.epoch.process == b) {
        pair->looked = (TlFileUse){0};
    } else if (pair->looked.epoch.process == a && later->kind != TL_USE_READ &&
               later->kind != TL_USE_FIND) {
        pair->overtaken = later->when.begin;
    }
}

static int compare_races(gconstpointer first, gconstpointer second)
{
    const TlRace *a = first, *b = second;
    return rank_of(a) != rank_of(b) ? TL_COMPARE(rank_of(a), rank_of(b))
                                    : TL_COMPARE(a->later.when.begin, b->later.when.begin);
}

gboolean tl_race_list_finish(TlRaceList *list, GArray *races, GPtrArray *paths)
{
    for (guint i = 0; i < list->pairs->len; i++) {
        Pair *pair = list->pairs->pdata[i];
        pair->race.path = paths->len;
        g_ptr_array_add(paths, (gpointer)pair->path);
        g_array_append_val(races, pair->race);
    }
    g_array_sort(races, compare_races);
    return !list->is_full;
}

const char *tl_race_kind_name(TlRaceKind kind)
{
    static const char *const names[] = {"failed-after-check", "lost-update", "not-found",
                                        "write-write",        "read-write",  "name",
                                        "read-append",        "replace"};
    return names[kind];
}
