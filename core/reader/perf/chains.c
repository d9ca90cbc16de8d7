#include "reader/perf/chains.h"

#include "base/array.h"
#include "base/class.h"
#include "base/io.h"

/* The last but one of a chain; the last is the cookie that the later record repeats. */
#define CHAIN_USER_DEFERRED ((guint64)-640)

/* Only where the frames are, since there may be as many of these as samples. */
typedef struct {
    guint64 cookie;
    gint32 tid;
    int fd;
    guint64 offset;
    gsize size;
} Deferred;

struct TlPerfChains {
    GArray *deferred;
    GArray *awaited; /* Deferred with no place, for each sample of the first pass */
    GArray *frames;  /* guint64 */
};

TlPerfChains *tl_perf_chains_new(void)
{
    TlPerfChains *chains = g_new(TlPerfChains, 1);
    *chains = (TlPerfChains){.deferred = TL_ARRAY_NEW(Deferred),
                             .awaited = TL_ARRAY_NEW(Deferred),
                             .frames = TL_ARRAY_NEW(guint64)};
    return chains;
}

void tl_perf_chains_free(TlPerfChains *chains)
{
    g_array_unref(chains->deferred);
    g_array_unref(chains->awaited);
    g_array_unref(chains->frames);
    g_free(chains);
}

static gboolean awaits_user_part(const TlPerfRecord *sample, Deferred *key)
{
    TlBytes chain = sample->chain;
    if (chain.left < 16)
        return FALSE;
    tl_bytes_take(&chain, chain.left - 16);
    if (tl_bytes_integer(&chain, 8) != CHAIN_USER_DEFERRED)
        return FALSE;
    *key = (Deferred){.cookie = tl_bytes_integer(&chain, 8), .tid = (gint32)sample->tid};
    return TRUE;
}

void tl_perf_chains_see(TlPerfChains *chains, const TlPerfRecord *record, int fd, guint64 offset)
{
    Deferred key;
    if (awaits_user_part(record, &key))
        g_array_append_val(chains->awaited, key);
    if (record->type != TL_PERF_RECORD_DEFERRED_CHAIN)
        return;
    TlBytes body = record->body;
    guint64 cookie = tl_bytes_integer(&body, 8);
    TlBytes frames = tl_bytes_take_array(&body, tl_bytes_integer(&body, 8), 8);
    if (!body.failed)
        TL_APPEND(chains->deferred, Deferred, .cookie = cookie, .tid = (gint32)record->tid,
                  .fd = fd,
                  .offset = offset + sizeof(struct perf_event_header) +
                            (guint64)(frames.at - record->body.at),
                  .size = frames.left);
}

static int compare_deferred(gconstpointer first, gconstpointer second)
{
    const Deferred *a = first, *b = second;
    return a->cookie != b->cookie ? TL_COMPARE(a->cookie, b->cookie) : TL_COMPARE(a->tid, b->tid);
}

static const Deferred *find_deferred(const TlPerfChains *chains, const Deferred *key)
{
    guint index;
    return g_array_binary_search(chains->deferred, key, compare_deferred, &index)
               ? TL_AT(chains->deferred, Deferred, index)
               : NULL;
}

guint tl_perf_chains_finish(TlPerfChains *chains)
{
    g_array_sort(chains->deferred, compare_deferred);
    guint missing = 0;
    TL_FOREACH (Deferred, key, chains->awaited)
        missing += !find_deferred(chains, key);
    g_free(g_array_steal(chains->awaited, NULL));
    return missing;
}

/* Starts the frames with the kernel's. Returns where user space was interrupted, or 0. */
static guint64 copy_kernel_part(TlPerfChains *chains, const TlPerfRecord *sample)
{
    gboolean in_user = (sample->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
    TlBytes chain = sample->chain;
    guint64 frame = 0;
    g_array_set_size(chains->frames, 0);
    while (chain.left) {
        frame = tl_bytes_integer(&chain, 8);
        if (frame == TL_CHAIN_USER || frame == CHAIN_USER_DEFERRED)
            break;
        g_array_append_val(chains->frames, frame);
    }
    if (!chains->frames->len && !in_user)
        g_array_append_vals(chains->frames, (const guint64[]){TL_CHAIN_KERNEL, sample->ip}, 2);
    TL_APPEND(chains->frames, guint64, TL_CHAIN_USER);
    if (frame == TL_CHAIN_USER && chain.left)
        return tl_bytes_integer(&chain, 8);
    return in_user ? sample->ip : 0;
}

static gboolean add_deferred(TlPerfChains *chains, const Deferred *deferred, gboolean big_endian)
{
    g_autofree guint8 *memory = g_malloc(deferred->size);
    if (!deferred->size || tl_read_at(deferred->fd, memory, deferred->size, deferred->offset) !=
                               (gssize)deferred->size)
        return FALSE;
    for (TlBytes frames = {.at = memory, .left = deferred->size, .big_endian = big_endian};
         frames.left;)
        TL_APPEND(chains->frames, guint64, tl_bytes_integer(&frames, 8));
    return TRUE;
}

/* Each branch is a call that has not returned, the innermost first. */
static void add_calls(TlPerfChains *chains, TlBytes branches, guint64 interrupted)
{
    for (gboolean innermost = TRUE; branches.left; innermost = FALSE) {
        TlBytes branch = tl_bytes_take(&branches, sizeof(struct perf_branch_entry));
        guint64 from = tl_bytes_integer(&branch, 8), to = tl_bytes_integer(&branch, 8);
        if (innermost)
            TL_APPEND(chains->frames, guint64, interrupted ? interrupted : to);
        /* A chain holds return addresses, of which the byte before is looked up. */
        if (from)
            TL_APPEND(chains->frames, guint64, from + 1);
    }
}

void tl_perf_chains_complete(TlPerfChains *chains, TlPerfRecord *sample)
{
    Deferred key;
    if (sample->branches.left && tl_perf_branches_are_calls(sample->attr)) {
        add_calls(chains, sample->branches, copy_kernel_part(chains, sample));
    } else if (awaits_user_part(sample, &key)) {
        guint64 interrupted = copy_kernel_part(chains, sample);
        const Deferred *deferred = find_deferred(chains, &key);
        gboolean added = deferred && add_deferred(chains, deferred, sample->chain.big_endian);
        if (!added && interrupted)
            g_array_append_val(chains->frames, interrupted);
    } else {
        return;
    }
    sample->chain = (TlBytes){.at = (const guint8 *)chains->frames->data,
                              .left = chains->frames->len * sizeof(guint64),
                              .big_endian = G_BYTE_ORDER == G_BIG_ENDIAN};
}
