#include "io/requests.h"

#include "base/text.h"
#include "io/fields.h"
#include "query/scan.h"

/* A bio that is merged unseen is never issued, so what waits must be bounded. */
enum { MAX_PENDING = 1 << 16, MAX_DISKS = 1 << 16 };
/* A later request for its sectors must not be taken for such a bio. */
#define MAX_QUEUE_TIME (60 * TL_SECOND)
/* Requests without data are told apart only by their order. */
#define NO_SECTOR G_MAXUINT64

/* Where a request is next seen. */
typedef struct {
    guint64 sector;
    guint32 disk, kind;
} Place;

typedef struct {
    Place place;
    gint64 time;
    guint32 thread;
} Queued;

typedef struct {
    Place place;
    GQueue requests; /* of Issued, the oldest first */
} Issues;

typedef struct {
    TlRequest request;
    guint64 sectors_left;
} Issued;

typedef struct {
    const TlTrace *trace;
    const TlBlockFields *fields; /* by class */
    GArray *disks, *losses;
    GPtrArray *names;
    GHashTable *disk_indexes;
    GTree *queued;      /* a set of Queued */
    GHashTable *issued; /* a set of Issues */
    guint n_issued, next_loss;
    GArray *depths; /* guint, by disk */
    const TlRequestObserver *observer;
} Finder;

static guint hash_place(gconstpointer data)
{
    const Place *place = data;
    return (guint)((place->sector + place->disk) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32) +
           place->kind;
}

static gboolean places_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Place)) == 0;
}

static int compare_places(gconstpointer first, gconstpointer second, gpointer unused)
{
    const Place *a = first, *b = second;
    if (a->disk != b->disk || a->kind != b->kind)
        return a->disk != b->disk ? TL_COMPARE(a->disk, b->disk) : TL_COMPARE(a->kind, b->kind);
    return TL_COMPARE(a->sector, b->sector);
}

static gboolean find_disk(Finder *finder, TlDisk disk, guint32 *index)
{
    guint64 key = (guint64)disk.host << 32 | disk.device;
    *index = GPOINTER_TO_UINT(g_hash_table_lookup(finder->disk_indexes, &key)) - 1;
    if (*index < finder->disks->len || finder->disks->len == MAX_DISKS)
        return *index < finder->disks->len;
    *index = finder->disks->len;
    g_array_append_val(finder->disks, disk);
    TL_APPEND(finder->depths, guint, 0);
    g_ptr_array_add(finder->names,
                    (gpointer)tl_intern_printf("%u:%u", disk.device >> TL_MINOR_BITS,
                                               disk.device & ((1 << TL_MINOR_BITS) - 1)));
    g_hash_table_insert(finder->disk_indexes, g_memdup2(&key, sizeof key),
                        GUINT_TO_POINTER(*index + 1));
    return TRUE;
}

static void queue(Finder *finder, Queued queued)
{
    const Queued *earlier = g_tree_lookup(finder->queued, &queued);
    if (earlier && queued.time - earlier->time < MAX_QUEUE_TIME)
        return;
    if (g_tree_nnodes(finder->queued) == MAX_PENDING)
        g_tree_remove_all(finder->queued);
    Queued *copy = g_memdup2(&queued, sizeof queued);
    g_tree_replace(finder->queued, copy, copy);
}

/* The first that was queued of those that a request takes in; its time is TL_UNKNOWN if none was.
 */
static Queued take_queued(Finder *finder, Place place, guint32 n_sectors, gint64 now)
{
    Queued first = {.time = TL_UNKNOWN};
    for (GTreeNode *node; (node = g_tree_lower_bound(finder->queued, &place));) {
        const Queued *queued = g_tree_node_key(node);
        if (queued->place.disk != place.disk || queued->place.kind != place.kind ||
            queued->place.sector - place.sector >= MAX(n_sectors, 1))
            break;
        if (now - queued->time < MAX_QUEUE_TIME &&
            (first.time == TL_UNKNOWN || queued->time < first.time))
            first = *queued;
        g_tree_remove(finder->queued, queued);
    }
    return first;
}

static void change_depth(Finder *finder, guint32 disk, gint64 time, int change)
{
    guint depth = *TL_AT(finder->depths, guint, disk) += change;
    if (finder->observer->depth_changed)
        finder->observer->depth_changed(disk, time, depth, finder->observer->data);
}

static void add_issued(Finder *finder, Place place, Issued *issued)
{
    Issues *issues = g_hash_table_lookup(finder->issued, &place);
    if (!issues) {
        issues = g_memdup2(&(Issues){.place = place}, sizeof *issues);
        g_hash_table_add(finder->issued, issues);
    }
    g_queue_push_tail(&issues->requests, issued);
    finder->n_issued++;
}

static Issued *take_issued(Finder *finder, Place place)
{
    Issues *issues = g_hash_table_lookup(finder->issued, &place);
    if (!issues)
        return NULL;
    Issued *issued = g_queue_pop_head(&issues->requests);
    if (g_queue_is_empty(&issues->requests))
        g_hash_table_remove(finder->issued, issues);
    finder->n_issued--;
    return issued;
}

/* Those of @host, or with -1 of all. Their completions may be among the events that were lost. */
static void give_up(Finder *finder, gint64 host, gint64 time)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, finder->issued);
    for (gpointer key; g_hash_table_iter_next(&each, &key, NULL);) {
        Issues *issues = key;
        if (host >= 0 && TL_AT(finder->disks, TlDisk, issues->place.disk)->host != host)
            continue;
        for (Issued *issued; (issued = g_queue_pop_head(&issues->requests)); g_free(issued)) {
            issued->request.unfinished = TRUE;
            issued->request.in_device.end = MAX(time, issued->request.in_device.begin);
            finder->observer->found(&issued->request, finder->observer->data);
            finder->n_issued--;
            --*TL_AT(finder->depths, guint, issues->place.disk);
        }
        g_hash_table_iter_remove(&each);
    }
    g_tree_remove_all(finder->queued);
}

/* Old kernels trace a flush as a write of no sectors, issue one at a time, and do not trace the end
 * of one that goes before a write. The next one's end must not be taken for it. */
static void drop_earlier_flush(Finder *finder, Place place, gint64 time)
{
    g_autofree Issued *earlier = take_issued(finder, place);
    if (!earlier)
        return;
    earlier->request.unfinished = TRUE;
    earlier->request.in_device.end = time;
    change_depth(finder, place.disk, time, -1);
    finder->observer->found(&earlier->request, finder->observer->data);
}

static void issue(Finder *finder, Place place, const TlBlockEvent *block, gint64 time,
                  guint32 thread)
{
    Queued queued = take_queued(finder, place, block->n_sectors, time);
    gboolean was_queued = queued.time != TL_UNKNOWN;
    Issued issued = {.request = {.disk = place.disk,
                                 .thread = was_queued ? queued.thread : thread,
                                 .kind = block->kind,
                                 .sector = block->n_sectors ? block->sector : 0,
                                 .bytes = (guint64)block->n_sectors * TL_SECTOR_BYTES,
                                 .queue_ns = was_queued ? time - queued.time : TL_UNKNOWN,
                                 .in_device = {time, time}},
                     .sectors_left = block->n_sectors};
    if (finder->n_issued == MAX_PENDING)
        give_up(finder, -1, time);
    if (block->kind == TL_REQUEST_WRITE && block->n_sectors == 0)
        drop_earlier_flush(finder, place, time);
    add_issued(finder, place, g_memdup2(&issued, sizeof issued));
    change_depth(finder, place.disk, time, 1);
}

/* A write that needed a flush completes a second time, with no sectors; that matches nothing. */
static void complete(Finder *finder, Place place, const TlBlockEvent *block, gint64 time)
{
    g_autofree Issued *issued = take_issued(finder, place);
    if (!issued)
        return;
    issued->request.failed |= block->failed;
    issued->request.in_device.end = time;
    if (block->n_sectors < issued->sectors_left) {
        issued->sectors_left -= block->n_sectors;
        place.sector += block->n_sectors;
        add_issued(finder, place, g_steal_pointer(&issued));
    } else {
        change_depth(finder, place.disk, time, -1);
        finder->observer->found(&issued->request, finder->observer->data);
    }
}

static void requeue(Finder *finder, Place place, gint64 time)
{
    g_autofree Issued *issued = take_issued(finder, place);
    if (!issued)
        return;
    change_depth(finder, place.disk, time, -1);
    queue(finder,
          (Queued){.place = place,
                   .time = issued->request.in_device.begin - MAX(issued->request.queue_ns, 0),
                   .thread = issued->request.thread});
}

static void pass_losses(Finder *finder, gint64 now)
{
    for (; finder->next_loss < finder->losses->len; finder->next_loss++) {
        const TlLoss *loss = TL_AT(finder->losses, TlLoss, finder->next_loss);
        if (loss->when.begin >= now)
            return;
        give_up(finder,
                loss->lane >= 0 ? finder->trace->catalog->lanes[loss->lane].host : loss->host,
                loss->when.begin);
    }
}

static void name_disk(Finder *finder, guint32 host, const TlClass *class, TlPayload payload)
{
    g_autofree char *name = tl_named_text(class, payload, "diskname");
    guint32 disk;
    if (*name && find_disk(finder,
                           (TlDisk){.host = host,
                                    .device = (guint32)tl_named_number(class, payload, "dev", 0)},
                           &disk))
        finder->names->pdata[disk] = (gpointer)tl_intern(name, -1);
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Finder *finder = data;
    const TlClass *class = tl_trace_class(finder->trace, event->class_id);
    const TlBlockFields *fields = &finder->fields[event->class_id];
    guint32 host = finder->trace->catalog->lanes[event->lane].host;
    guint32 thread = tl_event_thread(finder->trace, event);
    pass_losses(finder, event->time);
    TlBlockEvent block;
    Place place;
    if (fields->step == TL_BLOCK_DEVICE_NAME)
        name_disk(finder, host, class, payload);
    if (fields->step == TL_BLOCK_DEVICE_NAME ||
        !tl_block_event_read(fields, class, payload, &block) ||
        !find_disk(finder, (TlDisk){.host = host, .device = block.device}, &place.disk))
        return TRUE;
    place.sector = block.n_sectors ? block.sector : NO_SECTOR;
    place.kind = block.kind;
    if (fields->step == TL_BLOCK_QUEUE)
        queue(finder, (Queued){.place = place, .time = event->time, .thread = thread});
    else if (fields->step == TL_BLOCK_ISSUE)
        issue(finder, place, &block, event->time, thread);
    else if (fields->step == TL_BLOCK_REQUEUE)
        requeue(finder, place, event->time);
    else
        complete(finder, place, &block, event->time);
    return TRUE;
}

void tl_requests_find(const TlTrace *trace, GArray *disks, GPtrArray *names,
                      const TlRequestObserver *observer, GCancellable *cancellable)
{
    g_autofree TlBlockFields *fields = g_new(TlBlockFields, trace->n_classes);
    g_autofree guint8 *wanted = g_new(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++) {
        fields[id] = tl_block_fields_of(tl_trace_class(trace, id));
        wanted[id] = fields[id].step != TL_BLOCK_NONE;
    }
    g_autoptr(GArray) losses = tl_losses_of(trace, TL_ROLE_BIT(TL_ROLE_BLOCK_DONE));
    g_autoptr(GHashTable) disk_indexes =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) issued = g_hash_table_new_full(hash_place, places_equal, g_free, NULL);
    g_autoptr(GTree) queued = g_tree_new_full(compare_places, NULL, g_free, NULL);
    g_autoptr(GArray) depths = TL_ARRAY_NEW(guint);
    Finder finder = {.trace = trace,
                     .fields = fields,
                     .disks = disks,
                     .losses = losses,
                     .names = names,
                     .disk_indexes = disk_indexes,
                     .queued = queued,
                     .issued = issued,
                     .depths = depths,
                     .observer = observer};
    tl_scan(trace, TL_MAX_TIME, wanted, see_event, &finder, cancellable);
    pass_losses(&finder, trace->end);
    give_up(&finder, -1, trace->end);
}
