#include "io/history.h"

/* These bound the cost of a use. Past them, the oldest are forgotten. */
enum { MAX_UNORDERED_USES = 64, MAX_PARTS = 4096 };

/* At most one for each process. */
typedef struct {
    TlFileUse *items;
    guint8 count, room;
    guint8 has_forgotten;
} Uses;

typedef struct {
    TlRange bytes;
    TlFileUse change;
    Uses readers; /* since then */
} Part;

typedef struct {
    Part *parts; /* in order, and apart */
    guint n_parts, room;
    Uses appenders;
    Uses at_end; /* the reads and truncations that an append would alter */
    gboolean has_forgotten;
} Contents;

static void compare(TlHistories *histories, const TlFileUse *earlier, const TlFileUse *use)
{
    if (earlier->kind && !tl_order_is_past(histories->order, earlier->epoch, use->epoch.process))
        histories->conflict(histories->data, earlier, use);
}

static void compare_all(TlHistories *histories, const Uses *uses, const TlFileUse *use)
{
    histories->has_forgotten |= uses->has_forgotten;
    for (guint i = 0; i < uses->count; i++)
        compare(histories, &uses->items[i], use);
}

static void drop_past(const TlHistories *histories, Uses *uses, guint32 process)
{
    guint kept = 0;
    for (guint i = 0; i < uses->count; i++)
        if (!tl_order_is_past(histories->order, uses->items[i].epoch, process))
            uses->items[kept++] = uses->items[i];
    uses->count = kept;
}

/* A use that comes before @use need not be kept: what conflicts with it conflicts with @use. */
static void add_use(const TlHistories *histories, Uses *uses, const TlFileUse *use)
{
    for (guint i = uses->count; i-- > 0;)
        if (uses->items[i].epoch.process == use->epoch.process) {
            uses->items[i] = *use;
            return;
        }
    if (uses->count == uses->room) {
        drop_past(histories, uses, use->epoch.process);
        if (uses->count >= uses->room - uses->room / 4 && uses->room < MAX_UNORDERED_USES) {
            uses->room = MAX(2 * uses->room, 1);
            uses->items = g_renew(TlFileUse, uses->items, uses->room);
        } else if (uses->count == uses->room) {
            uses->count /= 2;
            memcpy(uses->items, uses->items + uses->count, uses->count * sizeof *use);
            uses->has_forgotten = TRUE;
        }
    }
    uses->items[uses->count++] = *use;
}

static void clear_uses(Uses *uses)
{
    g_free(uses->items);
    *uses = (Uses){0};
}

static void read_part(TlHistories *histories, Part *part, const TlFileUse *use)
{
    compare(histories, &part->change, use);
    add_use(histories, &part->readers, use);
}

static void change_part(TlHistories *histories, Part *part, const TlFileUse *use)
{
    compare(histories, &part->change, use);
    compare_all(histories, &part->readers, use);
    clear_uses(&part->readers);
    part->change = *use;
}

static void free_name(gpointer data)
{
    clear_uses(&((Part *)data)->readers);
    g_free(data);
}

void tl_history_use_name(TlHistories *histories, TlAttachment *place, const TlFileUse *use)
{
    if (!place->data)
        *place = (TlAttachment){.data = g_new0(Part, 1), .free = free_name};
    Part *name = place->data;
    if (use->kind >= TL_USE_CREATE)
        change_part(histories, name, use);
    else if (use->kind == TL_USE_ENSURE && name->change.kind == TL_USE_CREATE)
        add_use(histories, &name->readers, use);
    else
        read_part(histories, name, use);
}

void tl_history_pass_name(TlHistories *histories, const TlAttachment *place, const TlFileUse *use)
{
    if (place->data)
        compare(histories, &((const Part *)place->data)->change, use);
}

static void free_contents(gpointer data)
{
    Contents *contents = data;
    for (guint i = 0; i < contents->n_parts; i++)
        clear_uses(&contents->parts[i].readers);
    clear_uses(&contents->appenders);
    clear_uses(&contents->at_end);
    g_free(contents->parts);
    g_free(contents);
}

static void insert_part(Contents *contents, guint index, Part part)
{
    if (contents->n_parts == contents->room) {
        contents->room = MAX(2 * contents->room, 1);
        contents->parts = g_renew(Part, contents->parts, contents->room);
    }
    memmove(&contents->parts[index + 1], &contents->parts[index],
            (contents->n_parts++ - index) * sizeof part);
    contents->parts[index] = part;
}

/* Returns the index of the first part from @offset on, and cuts the one that it lies in. */
static guint split_at(Contents *contents, gint64 offset)
{
    guint n_before = TL_COUNT_WHILE(i, contents->n_parts, contents->parts[i].bytes.end <= offset);
    if (n_before == contents->n_parts || contents->parts[n_before].bytes.begin >= offset)
        return n_before;
    Part rest = contents->parts[n_before];
    contents->parts[n_before].bytes.end = rest.bytes.begin = offset;
    rest.readers.items = g_memdup2(rest.readers.items, rest.readers.room * sizeof(TlFileUse));
    insert_part(contents, n_before + 1, rest);
    return n_before + 1;
}

static gboolean uses_are_alike(const TlFileUse *a, const TlFileUse *b)
{
    return a->kind == b->kind && a->epoch.process == b->epoch.process &&
           a->epoch.tick == b->epoch.tick;
}

static gboolean can_merge(const Part *a, const Part *b)
{
    if (a->bytes.end != b->bytes.begin || !uses_are_alike(&a->change, &b->change) ||
        a->readers.count != b->readers.count)
        return FALSE;
    for (guint i = a->readers.count; i-- > 0;)
        if (!uses_are_alike(&a->readers.items[i], &b->readers.items[i]))
            return FALSE;
    return TRUE;
}

/* Among the parts from @first up to @end, so that a file that is used in sequence stays one. */
static void merge_parts(Contents *contents, guint first, guint end)
{
    guint last = first;
    for (guint i = first + 1; i < end; i++) {
        Part *part = &contents->parts[i];
        if (can_merge(&contents->parts[last], part)) {
            contents->parts[last].bytes.end = part->bytes.end;
            clear_uses(&part->readers);
        } else {
            contents->parts[++last] = *part;
        }
    }
    memmove(&contents->parts[last + 1], &contents->parts[end],
            (contents->n_parts - end) * sizeof(Part));
    contents->n_parts -= end - last - 1;
}

static gint64 last_use_of(const Part *part)
{
    gint64 time = part->change.kind ? part->change.when.begin : G_MININT64;
    for (guint i = 0; i < part->readers.count; i++)
        time = MAX(time, part->readers.items[i].when.begin);
    return time;
}

static int compare_times(const void *a, const void *b)
{
    return TL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

static void forget_older_half(Contents *contents)
{
    g_autofree gint64 *times = g_new(gint64, contents->n_parts);
    for (guint i = 0; i < contents->n_parts; i++)
        times[i] = last_use_of(&contents->parts[i]);
    qsort(times, contents->n_parts, sizeof *times, compare_times);
    guint kept = 0;
    for (guint i = 0; i < contents->n_parts; i++) {
        if (last_use_of(&contents->parts[i]) > times[contents->n_parts / 2])
            contents->parts[kept++] = contents->parts[i];
        else
            clear_uses(&contents->parts[i].readers);
    }
    contents->n_parts = kept;
    contents->has_forgotten = TRUE;
}

static void use_bytes(TlHistories *histories, Contents *contents, const TlFileUse *use,
                      TlRange bytes)
{
    guint first = split_at(contents, bytes.begin), index = first;
    split_at(contents, bytes.end);
    for (gint64 at = bytes.begin; at < bytes.end; at = contents->parts[index++].bytes.end) {
        gint64 next = index < contents->n_parts ? contents->parts[index].bytes.begin : bytes.end;
        if (next > at)
            insert_part(contents, index, (Part){.bytes = {at, MIN(next, bytes.end)}});
        (use->kind == TL_USE_READ ? read_part : change_part)(histories, &contents->parts[index],
                                                             use);
    }
    merge_parts(contents, first - (first > 0), MIN(index + 1, contents->n_parts));
    if (contents->n_parts > MAX_PARTS)
        forget_older_half(contents);
}

void tl_history_use_contents(TlHistories *histories, TlAttachment *place, const TlFileUse *use,
                             TlRange bytes, gboolean reaches_end)
{
    if (!place->data)
        *place = (TlAttachment){.data = g_new0(Contents, 1), .free = free_contents};
    Contents *contents = place->data;
    if (use->kind == TL_USE_APPEND) {
        compare_all(histories, &contents->at_end, use);
        add_use(histories, &contents->appenders, use);
        return;
    }
    histories->has_forgotten |= contents->has_forgotten && use->kind != TL_USE_READ;
    if (use->kind != TL_USE_WRITE)
        compare_all(histories, &contents->appenders, use);
    if (use->kind == TL_USE_TRUNCATE)
        clear_uses(&contents->appenders);
    if (reaches_end)
        add_use(histories, &contents->at_end, use);
    if (bytes.begin < bytes.end)
        use_bytes(histories, contents, use, bytes);
}

void tl_history_publish(TlHistories *histories, TlAttachment *place, guint32 process)
{
    Contents *contents = place->data;
    if (!contents)
        return;
    drop_past(histories, &contents->appenders, process);
    drop_past(histories, &contents->at_end, process);
    for (Part *part = contents->parts; part && part < contents->parts + contents->n_parts; part++)
        if (part->change.kind && tl_order_is_past(histories->order, part->change.epoch, process))
            part->change.kind = TL_USE_NONE;
}
