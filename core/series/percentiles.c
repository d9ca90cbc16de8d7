#include "series/percentiles.h"

#include "base/array.h"
#include "base/time.h"

enum { MAX_SORTED = 1 << 16, BUCKET_BITS = 16, N_BUCKETS = 1 << BUCKET_BITS };
enum { MEDIAN, P99, N_TARGETS };

/* One percentile, whose bits are found from the top, BUCKET_BITS in each pass. */
typedef struct {
    guint64 known_bits;
    guint64 rank;    /* from 0, among the lengths that begin with those bits */
    guint64 *counts; /* of those lengths, by their next bits */
} Target;

struct TlPercentiles {
    GArray *lengths; /* the first MAX_SORTED */
    guint64 count;
    gint64 longest;
    guint unknown_bits; /* 0 in the first pass */
    Target targets[N_TARGETS];
};

TlPercentiles *tl_percentiles_new(void)
{
    TlPercentiles *percentiles = g_new0(TlPercentiles, 1);
    percentiles->lengths = TL_ARRAY_NEW(gint64);
    return percentiles;
}

void tl_percentiles_free(TlPercentiles *percentiles)
{
    g_array_unref(percentiles->lengths);
    for (guint i = 0; i < N_TARGETS; i++)
        g_free(percentiles->targets[i].counts);
    g_free(percentiles);
}

void tl_percentiles_add(TlPercentiles *percentiles, gint64 length)
{
    if (percentiles->unknown_bits == 0) {
        if (percentiles->count++ < MAX_SORTED)
            g_array_append_val(percentiles->lengths, length);
        percentiles->longest = MAX(percentiles->longest, length);
        return;
    }
    guint64 top = (guint64)length >> (percentiles->unknown_bits - BUCKET_BITS);
    for (guint i = 0; i < N_TARGETS; i++)
        if (top / N_BUCKETS == percentiles->targets[i].known_bits)
            percentiles->targets[i].counts[top % N_BUCKETS]++;
}

static guint64 rank_of(const TlPercentiles *percentiles, guint target)
{
    return (percentiles->count * (target == MEDIAN ? 50 : 99) - 1) / 100;
}

static void begin_counting(TlPercentiles *percentiles)
{
    percentiles->unknown_bits = BUCKET_BITS;
    while (percentiles->unknown_bits < 64 && percentiles->longest >> percentiles->unknown_bits)
        percentiles->unknown_bits += BUCKET_BITS;
    for (guint i = 0; i < N_TARGETS; i++) {
        g_free(percentiles->targets[i].counts);
        percentiles->targets[i] =
            (Target){.rank = rank_of(percentiles, i), .counts = g_new0(guint64, N_BUCKETS)};
    }
}

static void choose_bucket(Target *target)
{
    guint bucket = 0;
    for (; bucket + 1 < N_BUCKETS && target->rank >= target->counts[bucket]; bucket++)
        target->rank -= target->counts[bucket];
    target->known_bits = target->known_bits * N_BUCKETS + bucket;
    memset(target->counts, 0, N_BUCKETS * sizeof *target->counts);
}

static int compare_lengths(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

gboolean tl_percentiles_finish(TlPercentiles *percentiles, gint64 *median, gint64 *p99)
{
    if (percentiles->count == 0) {
        *median = *p99 = TL_UNKNOWN;
    } else if (percentiles->count <= MAX_SORTED) {
        g_array_sort(percentiles->lengths, compare_lengths);
        *median = *TL_AT(percentiles->lengths, gint64, rank_of(percentiles, MEDIAN));
        *p99 = *TL_AT(percentiles->lengths, gint64, rank_of(percentiles, P99));
    } else if (percentiles->unknown_bits == 0) {
        begin_counting(percentiles);
        return FALSE;
    } else {
        for (guint i = 0; i < N_TARGETS; i++)
            choose_bucket(&percentiles->targets[i]);
        percentiles->unknown_bits -= BUCKET_BITS;
        if (percentiles->unknown_bits > 0)
            return FALSE;
        *median = (gint64)percentiles->targets[MEDIAN].known_bits;
        *p99 = (gint64)percentiles->targets[P99].known_bits;
    }
    g_array_set_size(percentiles->lengths, 0);
    percentiles->count = 0;
    percentiles->longest = 0;
    return TRUE;
}
