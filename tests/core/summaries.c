/* Answers from stored summaries, against those from every event or track. */
#include "query/active.h"
#include "query/follow.h"
#include "query/usage.h"
#include "store/counter.h"
#include "support/harness.h"
#include "support/loaded.h"
#include "support/workload.h"

static TlTrace *load_crowd(guint threads)
{
    workload_write("trace", (Workload){.seed = 3, .cpus = 4, .threads = threads, .events = 900000});
    return load_written((TlLoadOptions){0});
}

static void test_active_threads(const void *path)
{
    g_autoptr(TlTrace) trace =
        path ? tl_load((const char *[]){path, NULL}, &(TlLoadOptions){0}, NULL, NULL)
             : load_crowd(4500);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_assert_cmpuint(trace->threads->len, >, 4000);
    for (guint round = 0; round < 60; round++) {
        TlRange range = random_trace_range(random, trace);
        g_autofree guint8 *active = tl_active_threads(trace, range);
        for (guint32 i = TL_FIRST_TASK; i < trace->threads->len; i++)
            g_assert_cmpint(active[i], ==, tl_follow_is_active(trace, i, range));
    }
}

/* Frees @counts. */
static TlCount add_up(GArray *counts)
{
    TlCount all = {0};
    TL_FOREACH (TlCount, count, counts) {
        tl_count_add(&all, count);
        all.actor +=
            (count->actor * 31 + count->class_id) * (guint32)(count->events + count->total_ns);
    }
    g_array_unref(counts);
    return all;
}

/* A filter makes the count read every event, where it would take the summaries of groups. */
static void test_groups(void)
{
    g_autoptr(TlTrace) trace = load_crowd(1500);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_assert_cmpuint(trace->groups->len, >, 2);
    g_assert_cmpuint(trace->groups->len, <, trace->blocks->len / 4);
    for (guint round = 0; round < 25; round++) {
        g_auto(TlQuery) query = {.range = round ? random_trace_range(random, trace)
                                                : tl_trace_everything(trace)};
        TlCount summed = add_up(tl_query_count(&query, trace, NULL));
        query.filter = tl_filter_new(trace, "cpu >= 0", NULL, NULL);
        TlCount read = add_up(tl_query_count(&query, trace, NULL));
        g_assert_cmpmem(&summed, sizeof summed, &read, sizeof read);
    }
}

static void test_totals(void)
{
    g_autoptr(TlTrace) trace = load_crowd(1500);
    g_assert_cmpuint(trace->totals.count, >, 1);
    TlRange all = tl_trace_everything(trace);
    const TlQuery queries[] = {{.range = all},
                               {.range = all, .thread = TL_FIRST_TASK + 7},
                               {.range = {all.begin + 1, all.end}},
                               {.range = {all.begin, all.end - 1}}};
    for (guint i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_auto(TlQuery) query = queries[i];
        g_autoptr(TlUsage) usage = tl_usage_new(&query, trace, NULL);
        TlCount stored = add_up(g_array_ref(usage->counts));
        query.filter = tl_filter_new(trace, "cpu >= 0", NULL, NULL);
        TlCount read = add_up(tl_query_count(&query, trace, NULL));
        g_assert_cmpmem(&stored, sizeof stored, &read, sizeof read);
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/summaries/groups", test_groups);
    add_case("/summaries/totals", test_totals);
    add_data_case("/summaries/active-threads", test_active_threads, NULL);
    const char *many = "corpus/public/tracecompass/many-threads";
    add_trace_case("/summaries/active-threads-recorded", many, test_active_threads, many);
    return g_test_run();
}
