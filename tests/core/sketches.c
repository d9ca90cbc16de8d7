/* The rows of a long track, as drawn from its sketches. */
#include "load/load.h"
#include "query/columns.h"
#include "query/follow.h"
#include "query/gathered.h"
#include "store/track-sketch.h"
#include "support/harness.h"
#include "support/writer.h"

#include <math.h>

enum { TID = 7, COLUMNS = 1500, RUNS = 30000, RUNS_ON_A_CPU = 700, LABEL_COLUMNS = 32 };
/* A block that is drawn as one is narrower than this, and a slice narrower still. */
enum { BLUR_COLUMNS = 4 };

/* The thread sleeps from the end of a run until it is woken for the next, a nanosecond before. */
typedef struct {
    TlRange when;
    int cpu;
} Run;

typedef struct {
    GArray *runs;
    TlTrace *trace;
    guint32 thread;
} Sample;

static void clear_sample(Sample *sample)
{
    g_array_unref(sample->runs);
    tl_trace_unref(sample->trace);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, clear_sample)

static void write_run(Writer *writer, Run run)
{
    enum { PREEMPTED = 0, SLEEPING = 1 };
    static const EventType waking = {"sched_waking", {{"comm", FIELD_COMM}, {"tid", FIELD_INT}}};
    static const EventType change = {"sched_switch",
                                     {{"prev_comm", FIELD_COMM},
                                      {"prev_tid", FIELD_INT},
                                      {"prev_state", FIELD_LONG},
                                      {"next_comm", FIELD_COMM},
                                      {"next_tid", FIELD_INT}}};
    const Value cat = {.text = "cat"}, idle = {.text = "swapper"};
    writer_add(writer, run.when.begin - 1, run.cpu, writer_declare(writer, &waking),
               (Value[]){cat, {TID}});
    writer_add(writer, run.when.begin, run.cpu, writer_declare(writer, &change),
               (Value[]){idle, {0}, {PREEMPTED}, cat, {TID}});
    writer_add(writer, run.when.end, run.cpu, writer_declare(writer, &change),
               (Value[]){cat, {TID}, {SLEEPING}, idle, {0}});
}

typedef enum { STEADY, IN_BURSTS } Pace;

/* Most runs are far shorter than a slice. A few sleeps are as long as a third of a page. */
static Sample write_sample(Pace pace)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Writer *writer = writer_new("trace", (Machine){0}, 2);
    Sample sample = {.runs = TL_ARRAY_NEW(Run)};
    for (gint64 i = 0, time = 1; i < RUNS; i++) {
        Run run = {{time, time + g_rand_int_range(random, 1, i % 300 < 9 ? 2000 : 40)},
                   .cpu = (int)(i / RUNS_ON_A_CPU % 2)};
        write_run(writer, run);
        g_array_append_val(sample.runs, run);
        int longest_sleep = pace == IN_BURSTS ? (i % 12 ? 4 : 20000) : (i % 400 ? 600 : 200000);
        time = run.when.end + g_rand_int_range(random, 2, longest_sleep);
    }
    writer_finish(writer);
    sample.trace = tl_load((const char *[]){"trace", NULL},
                           &(TlLoadOptions){.track_parts_in_memory = 1}, NULL, NULL);
    sample.thread = sample.trace->threads->len - 1;
    g_assert_cmpint(tl_trace_thread(sample.trace, sample.thread)->tid, ==, TID);
    g_assert_true(tl_gathered_prepare(sample.trace, NULL, NULL));
    return sample;
}

/* Like the runs, it counts from the trace's start. Its columns are whole nanoseconds. */
static TlAxis random_axis(const Sample *sample, GRand *random)
{
    gint64 whole = sample->trace->end - sample->trace->start;
    gint64 length =
        (gint64)((double)whole * pow(10, -1.2 * g_rand_double(random))) / COLUMNS * COLUMNS;
    gint64 begin = (gint64)(g_rand_double(random) * (double)(whole - length));
    return (TlAxis){.range = {begin, begin + length}, .count = COLUMNS};
}

static TlPixelColumn *draw(const Sample *sample, TlAxis axis, GArray *spans)
{
    TlPixelColumn *columns = g_new(TlPixelColumn, axis.count);
    axis.range.begin += sample->trace->start;
    axis.range.end += sample->trace->start;
    tl_thread_columns_prefetch(sample->trace, sample->thread, axis);
    tl_thread_columns(sample->trace, sample->thread, axis, columns, spans, LABEL_COLUMNS);
    return columns;
}

typedef struct {
    double running;
    guint cpus; /* a bit for each */
    gboolean is_woken;
} Expected;

static Expected *expect(const Sample *sample, TlAxis axis)
{
    Expected *columns = g_new0(Expected, axis.count);
    gint64 width = tl_range_length(axis.range) / axis.count;
    g_assert(width > 0);
    TL_FOREACH (Run, run, sample->runs) {
        if (tl_range_contains(axis.range, run->when.begin - 1))
            columns[(run->when.begin - 1 - axis.range.begin) / width].is_woken = TRUE;
        TlRange when = tl_range_clip(run->when, axis.range);
        for (gint64 at = when.begin, end = 0; at < when.end; at = end) {
            gint64 x = (at - axis.range.begin) / width;
            end = MIN(when.end, axis.range.begin + (x + 1) * width);
            columns[x].running += (double)(end - at) / (double)width;
            columns[x].cpus |= 1U << run->cpu;
        }
    }
    return columns;
}

static float on_cpu(const TlPixelColumn *column)
{
    return column->share[TL_THREAD_RUNNING] + column->share[TL_THREAD_USER];
}

static void check_column(const Sample *sample, const TlPixelColumn *column,
                         const Expected *expected)
{
    guint cpus_nearby = 0;
    double most = 0;
    for (int x = -BLUR_COLUMNS; x <= BLUR_COLUMNS; x++) {
        cpus_nearby |= expected[x].cpus;
        most += expected[x].running;
    }
    /* No state is lost, and no run is drawn far from where it was. */
    g_assert_true(!expected->cpus || on_cpu(column - 1) + on_cpu(column) + on_cpu(column + 1) > 0);
    g_assert_true(!expected->is_woken ||
                  (column[-1].states | column->states | column[1].states) & 1 << TL_THREAD_WOKEN);
    g_assert_true(on_cpu(column) == 0 || cpus_nearby);
    g_assert_cmpfloat(on_cpu(column), <, 2 * most + 1.0 / TL_WHOLE_SLICE);
    if (column->owner != TL_MIXED)
        g_assert_true(cpus_nearby >> tl_trace_cpu(sample->trace, column->owner) & 1);
    else if (on_cpu(column) > 0)
        g_assert_cmpuint(cpus_nearby, ==, 3);
    float whole = 0;
    for (guint state = 0; state < TL_STATE_COUNT; state++) {
        whole += column->share[state];
        g_assert_cmpint(column->states >> state & 1, ==, column->share[state] > 0);
    }
    g_assert_cmpfloat_with_epsilon(whole, 1, 1e-3);
}

/* Returns how many columns differ from the exact ones. */
static guint check_columns(const Sample *sample, TlAxis axis)
{
    g_autofree TlPixelColumn *columns = draw(sample, axis, NULL);
    g_autofree Expected *expected = expect(sample, axis);
    double drawn = 0, running = 0;
    guint blurred = 0;
    for (guint x = BLUR_COLUMNS; x < COLUMNS - BLUR_COLUMNS; x++) {
        check_column(sample, &columns[x], &expected[x]);
        drawn += on_cpu(&columns[x]);
        running += expected[x].running;
        blurred += fabs(on_cpu(&columns[x]) - expected[x].running) > 1e-4;
    }
    g_assert_cmpfloat_with_epsilon(drawn / running, 1, 0.05);
    return blurred;
}

static void test_columns(void)
{
    g_auto(Sample) sample = write_sample(STEADY);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    guint blurred = 0;
    for (guint round = 0; round < 40; round++)
        blurred += check_columns(&sample, random_axis(&sample, random));
    g_assert_cmpuint(blurred, >, 0);
    g_assert_true(tl_trace_check(sample.trace, NULL));
}

/* Else a page would look busier from its sketch than its neighbour does from its blocks. */
static void test_as_many_columns_are_busy(void)
{
    g_auto(Sample) sample = write_sample(IN_BURSTS);
    gint64 whole = sample.trace->end - sample.trace->start;
    for (gint64 width = whole / COLUMNS / 2; width > whole / COLUMNS / 10; width = width * 9 / 10) {
        TlAxis axis = {.range = {0, width * COLUMNS}, .count = COLUMNS};
        g_autofree TlPixelColumn *columns = draw(&sample, axis, NULL);
        g_autofree Expected *expected = expect(&sample, axis);
        double drawn = 0, busy = 0;
        for (guint x = 0; x < COLUMNS; x++) {
            drawn += on_cpu(&columns[x]) > 0;
            busy += expected[x].cpus != 0;
        }
        g_assert_cmpfloat_with_epsilon(drawn / busy, 1, 0.1);
    }
}

static void test_long_states(void)
{
    g_auto(Sample) sample = write_sample(STEADY);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    guint total = 0;
    for (guint round = 0; round < 40; round++) {
        TlAxis axis = random_axis(&sample, random);
        g_autoptr(GArray) spans = TL_ARRAY_NEW(TlStateSpan);
        g_free(draw(&sample, axis, spans));
        guint found = 0;
        for (const Run *run = TL_AT(sample.runs, Run, 0); run < TL_AT(sample.runs, Run, RUNS - 1);
             run++) {
            TlRange sleep = {run->when.end, run[1].when.begin - 1};
            if (tl_range_length(tl_range_clip(sleep, axis.range)) * COLUMNS <
                LABEL_COLUMNS * tl_range_length(axis.range))
                continue;
            g_assert_cmpuint(found, <, spans->len);
            const TlStateSpan *span = TL_AT(spans, TlStateSpan, found++);
            g_assert_cmpuint(span->change.state, ==, TL_THREAD_SLEEPING);
            g_assert_cmpint(span->when.begin - sample.trace->start, ==, sleep.begin);
            g_assert_cmpint(span->when.end - sample.trace->start, ==, sleep.end);
        }
        g_assert_cmpuint(found, ==, spans->len);
        total += found;
    }
    g_assert_cmpuint(total, >, 100);
}

static void test_damaged_sketch(void)
{
    g_auto(Sample) sample = write_sample(STEADY);
    TlBlockReading reading =
        tl_thread_reading(sample.trace, sample.thread, tl_trace_everything(sample.trace));
    g_assert_nonnull(reading.sketches);
    TlPageSketch sketches[8];
    memset(sketches, 0xff, sizeof sketches);
    g_assert_true(tl_store_file_write(reading.sketches, sketches, sizeof sketches,
                                      reading.sketches_offset + sizeof *sketches, NULL));
    gint64 length = (sample.trace->end - sample.trace->start) / 2 / COLUMNS * COLUMNS;
    /* The blocks stand in. */
    check_columns(&sample, (TlAxis){.range = {0, length}, .count = COLUMNS});
    g_assert_false(tl_trace_check(sample.trace, NULL));
}

/* A range with too many changes gives none, which the index tells without reading them. */
static void test_wake_ups_in_pages(void)
{
    enum { MAX_CHANGES = 1500, CHANGES_OF_A_RUN = 3 };
    g_auto(Sample) sample = write_sample(STEADY);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (guint round = 0; round < 300; round++) {
        guint count =
            round % 2 ? MAX_CHANGES / CHANGES_OF_A_RUN - 1 : g_rand_int_range(random, 1, 2000);
        const Run *first = TL_AT(sample.runs, Run, g_rand_int_range(random, 0, RUNS - (int)count));
        TlRange range = {sample.trace->start + first->when.begin,
                         sample.trace->start + first[count].when.begin};
        g_autoptr(GArray) wake_ups = TL_ARRAY_NEW(TlWakeUp);
        tl_follow_wake_ups(sample.trace, sample.thread, range, MAX_CHANGES, wake_ups);
        g_assert_cmpuint(wake_ups->len, ==, count * CHANGES_OF_A_RUN <= MAX_CHANGES ? count : 0);

        TlParts top = tl_track_top(&tl_trace_thread(sample.trace, sample.thread)->track);
        guint32 blocks = tl_parts_count_blocks_within(&top, sample.trace->file, range, G_MAXUINT32);
        g_assert_cmpuint(blocks, <=, count * CHANGES_OF_A_RUN / TL_TRACK_BLOCK);
        g_assert_cmpuint(blocks + 4, >=, count * CHANGES_OF_A_RUN / TL_TRACK_BLOCK);
    }
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/sketches/columns", test_columns);
    add_case("/sketches/as-many-columns-are-busy", test_as_many_columns_are_busy);
    add_case("/sketches/long-states", test_long_states);
    add_case("/sketches/damaged", test_damaged_sketch);
    add_case("/sketches/wake-ups-in-pages", test_wake_ups_in_pages);
    return g_test_run();
}
