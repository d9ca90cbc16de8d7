#include "counters/resident.h"

/* The kernel's numbers. Swapped pages are not resident. */
enum { FILE_PAGES, ANONYMOUS_PAGES, SWAPPED_PAGES, SHARED_PAGES, PARTS };

/* An address space. Its events may come from other processes, as when they fork or reclaim it. */
typedef struct {
    guint64 key;
    guint32 process; /* TL_NOBODY until one uses it */
    gint64 bytes[PARTS];
    gint64 stated_at[PARTS]; /* or TL_UNKNOWN */
} Space;

struct TlResident {
    const TlTrace *trace;
    TlCounterBuilder *builder;
    GHashTable *spaces;
    Space **of_process;
};

TlResident *tl_resident_new(const TlTrace *trace, TlCounterBuilder *builder)
{
    TlResident *resident = g_new(TlResident, 1);
    *resident = (TlResident){
        .trace = trace,
        .builder = builder,
        .spaces = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .of_process = g_new0(Space *, trace->processes->len),
    };
    return resident;
}

void tl_resident_free(TlResident *resident)
{
    g_hash_table_unref(resident->spaces);
    g_free(resident->of_process);
    g_free(resident);
}

static gint64 part_of(const TlCounterEvent *event)
{
    static const char *const names[PARTS] = {"MM_FILEPAGES", "MM_ANONPAGES", "MM_SWAPENTS",
                                             "MM_SHMEMPAGES"};
    TlPayload name = tl_operand_bytes(event, TL_OPERAND_PART);
    for (int part = 0; part < PARTS; part++)
        if (name.size == strlen(names[part]) && memcmp(name.data, names[part], name.size) == 0)
            return part;
    return tl_operand_integer(event, TL_OPERAND_PART, -1);
}

static Space *space_of(TlResident *resident, const TlCounterEvent *event)
{
    guint32 id = (guint32)tl_operand_integer(event, TL_OPERAND_ADDRESS, event->process);
    guint64 key = (guint64)event->host << 32 | id;
    Space *space = g_hash_table_lookup(resident->spaces, &key);
    if (!space) {
        space = g_new(Space, 1);
        *space = (Space){.key = key, .stated_at = {TL_UNKNOWN, TL_UNKNOWN, TL_UNKNOWN, TL_UNKNOWN}};
        g_hash_table_add(resident->spaces, space);
    }
    return space;
}

static void release(TlResident *resident, Space *space)
{
    resident->of_process[space->process] = NULL;
    space->process = TL_NOBODY;
}

/* The first to use a space keeps it, since the child of a vfork only borrows its parent's. */
static void update_process(TlResident *resident, Space *space, const TlCounterEvent *event)
{
    if (event->time > tl_counter_builder_process_end(resident->builder, space->process))
        release(resident, space);
    if (space->process || event->process < TL_FIRST_TASK ||
        !tl_operand_integer(event, TL_OPERAND_IS_OWN, TRUE))
        return;
    if (resident->of_process[event->process])
        release(resident, resident->of_process[event->process]);
    space->process = event->process;
    resident->of_process[event->process] = space;
}

/* Few processes have shared pages, so that part counts as none until it is stated. */
static gboolean knows_total(const Space *space, gint64 trusted_from)
{
    return space->stated_at[FILE_PAGES] >= trusted_from &&
           space->stated_at[ANONYMOUS_PAGES] >= trusted_from &&
           (space->bytes[SHARED_PAGES] == 0 || space->stated_at[SHARED_PAGES] >= trusted_from);
}

void tl_resident_see(TlResident *resident, const TlCounterEvent *event)
{
    gint64 part = part_of(event), bytes = tl_operand_integer(event, TL_OPERAND_VALUE, -1);
    if (part < 0 || part >= PARTS || part == SWAPPED_PAGES || bytes < 0)
        return;
    Space *space = space_of(resident, event);
    space->bytes[part] = bytes;
    space->stated_at[part] = event->time;
    update_process(resident, space, event);
    if (!space->process)
        return;
    TlCounterSubject subject =
        tl_counter_of_process(resident->trace, TL_COUNTER_RESIDENT, event->host, space->process);
    double total = (double)space->bytes[FILE_PAGES] + (double)space->bytes[ANONYMOUS_PAGES] +
                   (double)space->bytes[SHARED_PAGES];
    if (knows_total(space, tl_counter_builder_trusted_from(resident->builder, subject)))
        tl_counter_builder_add(resident->builder, NULL, subject, total);
    subject.kind = TL_COUNTER_ANONYMOUS;
    if (part == ANONYMOUS_PAGES)
        tl_counter_builder_add(resident->builder, NULL, subject, (double)bytes);
    /* It was torn down, and the kernel will give its id to another. */
    if (total == 0)
        release(resident, space);
}
