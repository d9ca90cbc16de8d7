/* When an analysis is built, kept, cancelled and built again. */
#include "analysis/analysis.h"
#include "base/progress.h"
#include "load/load.h"
#include "support/harness.h"
#include "support/script.h"

/* It stores one span, which lasts as long as its argument says. */
typedef struct {
    TlAnalysis parent;
    const TlSpans *spans;
} Sample;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sample, tl_analysis_unref)

static gint n_builds, builds_are_held;

static gboolean build(const TlAnalysisBuild *work, GError **error)
{
    tl_progress_report(work->cancellable, 0.25);
    g_atomic_int_inc(&n_builds);
    while (g_atomic_int_get(&builds_are_held) && !g_cancellable_is_cancelled(work->cancellable))
        g_usleep(1000);
    tl_span_writer_add(tl_results_add_spans(work->results, "spans"), (TlSeriesTrack){0},
                       &(TlSpan){.when = {0, work->arguments ? *(int *)work->arguments : 100}});
    return TRUE;
}

static gboolean open_sample(TlAnalysis *analysis, const TlTrace *trace)
{
    ((Sample *)analysis)->spans = tl_results_spans(analysis->results, "spans");
    return TRUE;
}

static const TlAnalysisClass lasting = {.name = "lasting",
                                        .title = "Lasting",
                                        .size = sizeof(Sample),
                                        .build = build,
                                        .open = open_sample};
static const TlAnalysisClass passing = {.name = "passing",
                                        .title = "Passing",
                                        .size = sizeof(Sample),
                                        .build = build,
                                        .open = open_sample,
                                        .stops_with_caller = TRUE};

static const TlTrace *load(TlLoadOptions options)
{
    TlTrace *trace = tl_load((const char *[]){"trace", NULL}, &options, NULL, NULL);
    if (!trace)
        g_error("the trace does not load");
    return free_after_case(trace, (GDestroyNotify)tl_trace_unref);
}

static const TlTrace *begin(gboolean hold_builds)
{
    g_atomic_int_set(&n_builds, 0);
    g_atomic_int_set(&builds_are_held, hold_builds);
    write_trace("0 0 switch idle 0 cat:7\n");
    return load((TlLoadOptions){0});
}

/* -1 if there is no analysis, and 0 if it has no span. */
static gint64 length_in(const TlAnalysisClass *class, const TlTrace *trace,
                        const TlAnalysisVariant *variant, GCancellable *cancellable)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Sample) sample = tl_analysis_get(class, trace, variant, cancellable, &error);
    TlSpan span = {0};
    if (!sample)
        return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ? -1 : -2;
    tl_spans_find(sample->spans, (TlSeriesTrack){0}, 0, &span);
    return span.when.end;
}

static void assert_answers(const TlTrace *trace, int builds_by_now)
{
    g_assert_cmpint(length_in(&lasting, trace, NULL, NULL), ==, 100);
    g_assert_cmpint(g_atomic_int_get(&n_builds), ==, builds_by_now);
}

static void test_built_once(void)
{
    const TlTrace *trace = begin(FALSE);
    assert_answers(trace, 1);
    assert_answers(trace, 1);
    assert_answers(load((TlLoadOptions){0}), 1);
    assert_answers(load((TlLoadOptions){.rebuild = TRUE}), 2);
    shell("threadline-cli clear-cache && test -z \"$(ls cache/threadline)\"");
    assert_answers(load((TlLoadOptions){.no_cache = TRUE}), 3);
    shell("test -z \"$(ls cache/threadline)$(ls tmp)\"");
}

static void test_variants(void)
{
    const TlTrace *trace = begin(FALSE);
    for (int round = 0; round < 2; round++)
        for (int length = 1; length <= 10; length++) {
            TlAnalysisVariant variant = {.key = text("%d", length), .arguments = &length};
            g_assert_cmpint(length_in(&passing, trace, &variant, NULL), ==, length);
        }
    g_assert_cmpint(g_atomic_int_get(&n_builds), ==, 10);
    g_assert_cmpuint(trace->analyses->len, <, 10);
}

/* The file keeps its time, as when the disk itself goes wrong. */
static void damage_at(const char *offset)
{
    shell("file=$(echo cache/threadline/*-lasting-*) && size=$(stat -c %%s $file) && "
          "touch -r $file stamp && printf '\\177' | dd of=$file bs=1 seek=$((%s)) conv=notrunc && "
          "touch -r stamp $file",
          offset);
}

static void test_damage(void)
{
    assert_answers(begin(FALSE), 1);
    damage_at("size - 60"); /* the table of contents, which is read at once */
    const TlTrace *trace = load((TlLoadOptions){0});
    assert_answers(trace, 2);
    g_assert_true(tl_trace_check(trace, NULL));

    damage_at("1"); /* a block, which is read when it is asked for */
    trace = load((TlLoadOptions){0});
    g_assert_cmpint(length_in(&lasting, trace, NULL, NULL), ==, 0);
    g_assert_false(tl_trace_check(trace, NULL));
    assert_answers(load((TlLoadOptions){.rebuild = TRUE}), 3);
}

/* A question on a thread of its own. */
typedef struct {
    const TlAnalysisClass *class;
    const TlTrace *trace;
    GCancellable *cancellable;
    GThread *thread;
    gint64 length;
} Question;

static gpointer answer(gpointer data)
{
    Question *question = data;
    question->length = length_in(question->class, question->trace, NULL, question->cancellable);
    return NULL;
}

static Question *ask(const TlAnalysisClass *class, const TlTrace *trace)
{
    Question *question = free_after_case(g_new(Question, 1), g_free);
    *question = (Question){.class = class,
                           .trace = trace,
                           .cancellable = free_after_case(g_cancellable_new(), g_object_unref)};
    question->thread = g_thread_new("question", answer, question);
    while (g_atomic_int_get(&n_builds) == 0)
        g_usleep(1000);
    return question;
}

static gint64 await(Question *question)
{
    g_thread_join(question->thread);
    return question->length;
}

static void test_build_outlives_its_question(void)
{
    const TlTrace *trace = begin(TRUE);
    Question *first = ask(&lasting, trace), *impatient = ask(&lasting, trace);
    Question *last = ask(&lasting, trace);
    double fraction = 0;
    g_assert_cmpstr(tl_analyses_progress(trace, &fraction), ==, "Lasting");
    g_assert_cmpfloat(fraction, ==, 0.25);
    g_cancellable_cancel(first->cancellable);
    g_cancellable_cancel(impatient->cancellable);
    g_assert_cmpint(await(impatient), ==, -1);
    g_atomic_int_set(&builds_are_held, FALSE);
    await(first);
    g_assert_cmpint(await(last), ==, 100);
    assert_answers(trace, 1);
    g_assert_null(tl_analyses_progress(trace, &fraction));
}

static void test_build_stops_with_its_question(void)
{
    const TlTrace *trace = begin(TRUE);
    Question *first = ask(&passing, trace), *second = ask(&passing, trace);
    g_cancellable_cancel(first->cancellable);
    g_assert_cmpint(await(first), ==, -1);
    g_atomic_int_set(&builds_are_held, FALSE);
    g_assert_cmpint(await(second), ==, 100);
    g_assert_cmpint(g_atomic_int_get(&n_builds), ==, 2);
}

static void test_cancel(void)
{
    const TlTrace *trace = begin(TRUE);
    Question *question = ask(&lasting, trace);
    tl_analyses_cancel(trace);
    g_assert_cmpint(await(question), ==, -1);
    g_atomic_int_set(&builds_are_held, FALSE);
    assert_answers(load((TlLoadOptions){0}), 2);
    assert_answers(trace, 2);
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/analyses/built-once", test_built_once);
    add_case("/analyses/variants", test_variants);
    add_case("/analyses/damage", test_damage);
    add_case("/analyses/outlives-its-question", test_build_outlives_its_question);
    add_case("/analyses/stops-with-its-question", test_build_stops_with_its_question);
    add_case("/analyses/cancel", test_cancel);
    return g_test_run();
}
