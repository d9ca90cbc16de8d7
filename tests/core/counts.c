/* Counts of events and system calls, against plain sums in a table. */
#include "base/text.h"
#include "store/counter.h"
#include "support/harness.h"

/* Each class is used by one actor in 32, which is the worst for runs of actors. */
static void test_sparse_counts(void)
{
    enum { CLASSES = 100, ACTORS = 32000, APART = 32, COUNTS = CLASSES * ACTORS / APART };
    g_auto(TlCounter) counter;
    tl_counter_init(&counter);
    for (guint round = 0; round < 2; round++)
        for (guint32 id = 0; id < CLASSES; id++)
            for (guint32 actor = id % APART; actor < ACTORS; actor += APART)
                tl_counter_add_all(&(TlCount){.actor = actor,
                                              .class_id = id,
                                              .events = 1 + id,
                                              .errors = 1,
                                              .total_ns = actor + 1,
                                              .max_ns = actor + 1},
                                   1, &counter);
    g_assert_cmpuint(tl_counter_size(&counter), <=, COUNTS * sizeof(TlCount));
    g_autoptr(GArray) counts = TL_ARRAY_NEW(TlCount);
    tl_counter_visit(&counter, tl_counts_append, counts);
    g_assert_cmpuint(counts->len, ==, COUNTS);
    TL_FOREACH (TlCount, count, counts) {
        g_assert_cmpuint(count->actor % APART, ==, count->class_id % APART);
        g_assert_cmpuint(count->events, ==, 2 * (guint64)(1 + count->class_id));
        g_assert_cmpuint(count->errors, ==, 2);
        g_assert_cmpint(count->total_ns, ==, 2 * (gint64)(count->actor + 1));
        g_assert_cmpint(count->max_ns, ==, count->actor + 1);
    }
}

/* More classes of each kind than the counter has columns for. The odd ones are entries. */
enum { N_CLASSES = 200, N_ACTORS = 100, N_EVENTS = 5000, NS_APART = 10 };

typedef struct {
    TlBatch batch;
    guint8 kept[N_EVENTS];
    TlRange range;
    TlCount expected[N_ACTORS][N_CLASSES + 1];
} Sample;

static TlCatalog *catalog_new(void)
{
    TlCatalog *catalog = tl_catalog_new();
    for (guint id = 1; id <= N_CLASSES; id++) {
        TlClass *class = tl_class_new(tl_intern_printf("class%u", id), "", tl_fields_new());
        class->role = id % 2 ? TL_ROLE_SYSCALL_ENTRY : TL_ROLE_SYSCALL_EXIT;
        g_assert_cmpuint(tl_catalog_add_class(catalog, class, NULL)->id, ==, id);
    }
    return catalog;
}

static void expect_call(Sample *sample, const TlEvent *entry, const TlEvent *exit)
{
    gint64 ns = MAX(MIN(exit->time, sample->range.end) - MAX(entry->time, sample->range.begin), 0);
    TlCount *count = &sample->expected[entry->actor][entry->class_id];
    count->errors += exit->flags & TL_EVENT_FAILED && tl_range_contains(sample->range, exit->time);
    count->total_ns += ns;
    count->max_ns = MAX(count->max_ns, ns);
}

static void draw_batch(Sample *sample, GRand *random, gboolean keeps_all)
{
    guint entries[N_ACTORS] = {0}; /* the position of the open call's, plus 1 */
    tl_batch_empty(&sample->batch);
    for (guint i = 0; i < N_EVENTS; i++) {
        tl_batch_add(&sample->batch, (gint64)i * NS_APART,
                     g_rand_int_range(random, 1, N_CLASSES + 1), 0, 0);
        TlEvent *event = &sample->batch.events[i];
        event->actor = g_rand_int_range(random, 0, N_ACTORS);
        sample->kept[i] = keeps_all || g_rand_boolean(random);
        sample->expected[event->actor][event->class_id].events +=
            sample->kept[i] && tl_range_contains(sample->range, event->time);
        guint entry = entries[event->actor];
        entries[event->actor] = event->class_id % 2 ? i + 1 : 0;
        if (event->class_id % 2 || !entry)
            continue;
        event->flags = TL_EVENT_PAIRED | (g_rand_boolean(random) ? TL_EVENT_FAILED : 0);
        if (sample->kept[entry - 1])
            expect_call(sample, &sample->batch.events[entry - 1], event);
    }
}

/* Leaves @sample expecting nothing. */
static void assert_counts(const TlCounter *counter, Sample *sample)
{
    g_autoptr(GArray) counts = TL_ARRAY_NEW(TlCount);
    tl_counter_visit(counter, tl_counts_append, counts);
    gsize n_with_events = 0;
    TL_FOREACH (TlCount, count, counts) {
        TlCount *expected = &sample->expected[count->actor][count->class_id];
        expected->actor = count->actor;
        expected->class_id = count->class_id;
        g_assert_cmpmem(count, sizeof *count, expected, sizeof *expected);
        n_with_events += count->events > 0;
        *expected = (TlCount){0};
    }
    g_assert_cmpuint(counter->n_counts, ==, n_with_events);
    g_autofree guint8 *zeros = g_malloc0(sizeof sample->expected);
    g_assert_cmpmem(sample->expected, sizeof sample->expected, zeros, sizeof sample->expected);
}

static void test_batches(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TlCatalog) catalog = catalog_new();
    g_autofree Sample *sample = g_new0(Sample, 1);
    g_auto(TlCounter) counter;
    tl_counter_init(&counter);
    for (guint round = 0; round < 8; round++) {
        gboolean keeps_all = round % 2 == 0;
        sample->range =
            round < 4 ? (TlRange){0, (gint64)N_EVENTS * NS_APART} : (TlRange){7005, 40000};
        for (guint batch = 0; batch < 3; batch++) {
            draw_batch(sample, random, keeps_all);
            tl_counter_add_batch(&counter, catalog, &sample->batch, sample->range,
                                 keeps_all ? NULL : sample->kept);
        }
        assert_counts(&counter, sample);
        tl_counter_empty(&counter);
    }
    tl_batch_clear(&sample->batch);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/counts/sparse", test_sparse_counts);
    add_case("/counts/batches", test_batches);
    return g_test_run();
}
