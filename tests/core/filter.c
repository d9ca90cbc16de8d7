/* The filter language. */
#include "load/load.h"
#include "query/search.h"
#include "store/log.h"
#include "support/script.h"
#include "support/table.h"
#include "support/workload.h"

static const char script[] = "0 0 dump worker-1:11:10 1 1\n"
                             "1 0 switch idle 0 worker-1:11\n"
                             "2 1 switch idle 0 shell:20\n"
                             "3 0 leave read -2\n"
                             "4 0 leave read 512\n"
                             "5 1 leave write 7\n"
                             "6 1 waking sleeper:42\n"
                             "7 0 note 'msg=Update \"begin\"'\n"
                             "8 1 note 'msg=update end'\n";

/* Filters, and the times of the events that they choose. */
static const char *const matches[][2] = {
    {"event == note", "7 8"},
    {"event == \"sched_switch\" and next_tid == 20", "2"},
    {"event != note and time >= 5", "5 6"},
    {"event ~ \"^syscall_exit\"", "3 4 5"},
    {"event contains waking", "6"},
    {"ret < 0", "3"},
    {"ret <= 7", "3 5"},
    {"ret > 7", "4"},
    {"ret >= 7", "4 5"},
    {"ret != 7", "3 4"},
    {"ret == -2", "3"},
    {"ret == 0x200", "4"},
    {"tid == 20 and time > 2", "5 6 8"},
    {"fields.tid == 42", "6"},
    {"tid == 42", ""},
    {"pid == 10 and time > 1", "3 4 7"},
    {"comm ~ \"^worker-\" and not (time < 3 or ret < 0)", "4 7"},
    {"cpu == 1 && !(ret > 0 || event == note)", "2 6"},
    {"ret == 7 or ret == 512 and cpu == 0", "4 5"},
    {"(ret == 7 or ret == 512) and cpu == 0", "4"},
    {"tid == 11 and ret > 7 or tid == 20 and ret > 0", "4 5"},
    {"not tid == 11 and ret > 0", "5"},
    {"not not ret == 7", "5"},
    {"channel == kernel and time == 8", "8"},
    {"msg == \"update end\"", "8"},
    {"msg == \"Update \\\"begin\\\"\"", "7"},
    {"msg contains end", "8"},
    {"UPDATE", "7 8"},
    {"sleeper", "6"},
    {"exit_write", "5"},
};

static void test_matches(void)
{
    write_trace(script);
    for (guint i = 0; i < G_N_ELEMENTS(matches); i++) {
        g_autofree char *times = g_strdelimit(g_strdup(matches[i][1]), " ", '\n');
        assert_report(text("events trace --filter '%s'", matches[i][0]),
                      text("time_ns\n%s", times));
    }
}

/* A search has short cuts of its own, which a listing does not take. */
static void test_search_matches(void)
{
    write_trace(script);
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){0}, NULL, NULL);
    g_auto(TlLogReader) log = {.trace = trace};
    for (guint i = 0; i < G_N_ELEMENTS(matches); i++) {
        g_autoptr(TlFilter) filter = tl_filter_new(trace, matches[i][0], NULL, NULL);
        g_autoptr(TlHits) hits = tl_search(trace, filter, NULL, NULL, NULL);
        const char *times = "";
        for (guint64 rank = 0; rank < tl_hits_count(hits); rank++)
            times =
                text("%s%s%d", times, rank ? " " : "",
                     (int)(tl_log_event(&log, tl_hits_select(hits, rank))->time - trace->start));
        g_assert_cmpstr(times, ==, matches[i][1]);
    }
}

static void test_mistakes(void)
{
    static const char *const mistakes[][2] = {
        {"ret ==", "column 7"},        {"ret == 1 and", "column 13"},
        {"(ret == 1", "column "},      {"ret == 1)", "column 9"},
        {"msg == \"open", "column 8"}, {"msg ~ \"(\"", "column 7"},
        {"next_tdi == 1", "next_tid"}, {"msg == \"é\" and nope == 1", "column 16"},
    };
    write_trace(script);
    for (guint i = 0; i < G_N_ELEMENTS(mistakes); i++)
        assert_refused(text("events trace --filter '%s'", mistakes[i][0]), 2, mistakes[i][1]);
    g_autofree char *deep = g_strnfill(50000, '(');
    assert_refused(text("events trace --filter '%s'", deep), 2, "column ");
}

static void test_filter_narrows_counts(void)
{
    write_trace(script);
    assert_report("event-types trace --filter 'ret > 0'",
                  "event,count\nsyscall_exit_read,1\nsyscall_exit_write,1\n");
}

static void test_counts_equal_babeltrace(void)
{
    static const char *const pairs[][3] = {
        {"fork-exec", "event == sched_switch and next_tid == 195",
         " sched_switch: .*next_tid = 195,"},
        {"fork-exec", "ret < 0", "[{,] ret = -"},
        {"fork-exec", "cpu == 3 and event ~ \"^irq_\"", " irq_[a-z_]*: \\{ cpu_id = 3 "},
        /* Not a field that can be empty: Babeltrace 2.0 then prints an earlier event's text. */
        {"fork-exec", "next_comm contains \"worker/\"", " next_comm = \"[^\"]*worker/"},
        {"fork-exec", "fields.tid == 5000", "[{,] tid = 5000[, ]"},
        {"contention", "next_comm ~ \"^worker-1\" or prev_state == 2",
         "next_comm = \"worker-1|prev_state = 2,"},
        {"race", "msg == \"update begin\"", " msg = \"update begin\""},
        {"race", "vtid == 525", "[{,] vtid = 525[, ]"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const char *name = pairs[i][0];
        shell("test -e %s || babeltrace2 corpus/recorded/%s >%s", name, name, name);
        const Table *events = report("events corpus/recorded/%s --filter '%s'", name, pairs[i][1]);
        assert_same_text(pairs[i][1], text("%u\n", events->rows->len),
                         shell("LC_ALL=C grep -acE '%s' %s", pairs[i][2], name));
    }
}

/* The window's search, which scans blocks in parallel, finds the calls that the workload failed. */
static void test_search(void)
{
    g_autoptr(GArray) spans = TL_ARRAY_NEW(Span);
    g_autoptr(GArray) calls = TL_ARRAY_NEW(Call);
    g_autoptr(GArray) switches = TL_ARRAY_NEW(Switch);
    g_autoptr(GArray) times = TL_ARRAY_NEW(gint64);
    workload_write("trace", (Workload){.seed = 5,
                                       .cpus = 4,
                                       .threads = 20,
                                       .events = 60000,
                                       .history = &(History){.spans = spans,
                                                             .calls = calls,
                                                             .switches = switches,
                                                             .event_times = times}});
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){.no_cache = TRUE}, NULL, NULL);
    g_autoptr(TlFilter) filter = tl_filter_new(trace, "ret < 0", NULL, NULL);
    g_autoptr(TlHits) hits = tl_search(trace, filter, NULL, NULL, NULL);
    g_auto(TlLogReader) log = {.trace = trace};
    guint64 failed = 0;
    TL_FOREACH (Call, call, calls) {
        if (!call->failed)
            continue;
        guint64 position = tl_log_find(&log, trace->start + call->end);
        g_assert_true(tl_hits_contains(hits, position));
        g_assert_cmpuint(tl_hits_select(hits, tl_hits_rank(hits, position)), ==, position);
        failed++;
    }
    g_assert_cmpuint(failed, >, 0);
    g_assert_cmpuint(tl_hits_count(hits), ==, failed);
}

static int compare_ends(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Call *)a)->end, ((const Call *)b)->end);
}

/* The trace has more blocks than the hits keep the places of, and each is asked for again. */
static void test_places_of_hits(void)
{
    g_autoptr(GArray) spans = TL_ARRAY_NEW(Span), calls = TL_ARRAY_NEW(Call),
                      switches = TL_ARRAY_NEW(Switch), times = TL_ARRAY_NEW(gint64);
    History history = {.spans = spans, .calls = calls, .switches = switches, .event_times = times};
    workload_write(
        "trace",
        (Workload){.seed = 6, .cpus = 4, .threads = 20, .events = 900000, .history = &history});
    g_autoptr(GArray) failed = TL_ARRAY_NEW(Call);
    TL_FOREACH (Call, call, calls)
        g_array_append_vals(failed, call, call->failed != 0);
    g_array_sort(failed, compare_ends);
    g_autoptr(TlTrace) trace =
        tl_load((const char *[]){"trace", NULL}, &(TlLoadOptions){.no_cache = TRUE}, NULL, NULL);
    g_autoptr(TlFilter) filter = tl_filter_new(trace, "ret < 0", NULL, NULL);
    g_autoptr(TlHits) hits = tl_search(trace, filter, NULL, NULL, NULL);
    g_auto(TlLogReader) log = {.trace = trace, .omits_payloads = TRUE};
    for (guint round = 0; round < 2; round++) {
        guint n_seen = 0;
        for (guint32 block = 0; block < trace->blocks->len; block++) {
            g_autoptr(GArray) places = tl_hits_places(hits, &log, block);
            TL_FOREACH (TlHitPlace, place, places) {
                g_assert_cmpuint(n_seen, <, failed->len);
                const Call *call = TL_AT(failed, Call, n_seen++);
                g_assert_cmpint(place->time - trace->start, ==, call->end);
                g_assert_cmpint(tl_trace_thread(trace, place->thread)->tid, ==, call->tid);
            }
        }
        g_assert_cmpuint(n_seen, ==, failed->len);
    }
}

/* A search restores only the payloads that it looks at. With thousands of event types, one may be
 * stored as its difference from that of another type. */
static void test_search_among_many_types(void)
{
    enum { TYPES = 2100, ROUNDS = 3 };
    g_autoptr(GString) lines = g_string_new("# tracer: nop\n");
    for (guint i = 0; i < TYPES * ROUNDS; i++)
        g_string_append_printf(lines, " a-1 [000] ..... 1.%06u: type%u: serial=%u\n", i, i % TYPES,
                               1000 + i);
    write_file("trace.txt", lines->str, -1);
    g_autoptr(TlTrace) trace = tl_load((const char *[]){"trace.txt", NULL},
                                       &(TlLoadOptions){.no_cache = TRUE}, NULL, NULL);
    for (guint i = TYPES; i < TYPES * ROUNDS; i += 419) {
        g_autoptr(TlFilter) filter = tl_filter_new(
            trace, text("event == type%u and serial == %u", i % TYPES, 1000 + i), NULL, NULL);
        g_autoptr(TlHits) hits = tl_search(trace, filter, NULL, NULL, NULL);
        g_assert_cmpuint(tl_hits_count(hits), ==, 1);
        g_assert_true(tl_hits_contains(hits, i));
    }
}

static void test_patterns_that_backtrack(void)
{
    assert_report("events cases/regex.txt --filter 'buf ~ \"^(\\\\w+ ?)+$|error\"'",
                  "time_ns\n0\n1000\n");
    assert_report("events cases/regex.txt --filter 'buf ~ \"^(\\\\w+ ?)+$|^ok\"'",
                  "time_ns\n1000\n");
    assert_report("events cases/regex.txt --filter 'not buf ~ \"(.*){1,30}[!#]\"'",
                  "time_ns\n0\n1000\n");
}

/* Only backtracking can follow a back reference. */
static void test_pattern_that_is_too_costly(void)
{
    for (char **command = split("events,event-types,threads,convert,timeline -o a.png", ",");
         *command; command++)
        assert_refused(
            text("%s cases/regex.txt --filter 'buf ~ \"^(\\\\w+ ?)+\\\\1$|error\"'", *command), 2,
            "too costly");
    g_assert_false(g_file_test("a.png", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    add_case("/filter/matches", test_matches);
    add_case("/filter/search-matches", test_search_matches);
    add_case("/filter/mistakes", test_mistakes);
    add_case("/filter/counts", test_filter_narrows_counts);
    add_case("/filter/search", test_search);
    add_case("/filter/places-of-hits", test_places_of_hits);
    add_case("/filter/search-among-many-types", test_search_among_many_types);
    add_case("/filter/babeltrace", test_counts_equal_babeltrace);
    add_case("/filter/backtracking", test_patterns_that_backtrack);
    add_case("/filter/too-costly", test_pattern_that_is_too_costly);
    return g_test_run();
}
