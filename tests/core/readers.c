/* Two ways of reading the same events must agree, event by event and field by field. */
#include "load/load.h"
#include "store/log.h"
#include "support/harness.h"
#include "support/random-events.h"
#include "support/random-layout.h"
#include "support/shared-traces.h"
#include "support/workload.h"

static const TlTrace *load(const char *path, const char *reader)
{
    g_autoptr(GError) error = NULL;
    TlLoadOptions options = {.read.force_babeltrace = g_str_equal(reader, "babeltrace"),
                             .no_cache = TRUE};
    TlTrace *trace = tl_load((const char *[]){path, NULL}, &options, NULL, &error);
    if (!trace) {
        fail("%s: %s", reader, error->message);
        return NULL;
    }
    TL_FOREACH (TlRecording, recording, trace->catalog->recordings)
        g_assert_cmpstr(recording->reader, ==, reader);
    return free_after_case(trace, (GDestroyNotify)tl_trace_unref);
}

static void describe(TlLogReader *log, guint64 position, GString *out)
{
    const TlEvent *event = tl_log_event(log, position);
    const TlClass *class = tl_trace_class(log->trace, event->class_id);
    g_string_printf(out, "%" G_GINT64_FORMAT " cpu %d tid %d %s %s ", event->time,
                    tl_trace_cpu(log->trace, event->lane),
                    tl_trace_actor(log->trace, event->actor)->tid, class->channel, class->name);
    tl_append_fields(out, class, tl_batch_payload(&log->batch, event), TRUE);
}

static gint64 lost_events(const TlTrace *trace)
{
    gint64 lost = 0;
    TL_FOREACH (TlChannelTotals, channel, trace->channels)
        lost += (gint64)channel->lost_events;
    return lost;
}

static void assert_same_events(const TlTrace *got, const TlTrace *expected)
{
    if (!got || !expected)
        return;
    g_assert_cmpuint(got->n_events, ==, expected->n_events);
    g_assert_cmpint(lost_events(got), ==, lost_events(expected));
    g_auto(TlLogReader) got_log = {.trace = got};
    g_auto(TlLogReader) expected_log = {.trace = expected};
    g_autoptr(GString) got_text = g_string_new(NULL);
    g_autoptr(GString) expected_text = g_string_new(NULL);
    for (guint64 position = 0; position < got->n_events && !g_test_failed(); position++) {
        describe(&got_log, position, got_text);
        describe(&expected_log, position, expected_text);
        assert_same_text("an event", got_text->str, expected_text->str);
    }
}

static void test_shared_trace(const void *data)
{
    const char *path = text("corpus/%s", ((const SharedTrace *)data)->path);
    assert_same_events(load(path, "direct"), load(path, "babeltrace"));
}

static void test_ctf2_namesake(const void *data)
{
    const char *name = data;
    assert_same_events(load(text("corpus/public/tracecompass/CTF2-7.0-%s", name), "direct"),
                       load(text("corpus/public/babeltrace/%s", name), "babeltrace"));
}

typedef struct {
    const char *name;
    Machine machine;
} Variant;

static const Variant variants[] = {
    {"little-endian", {0}},
    {"big-endian", {.big_endian = TRUE}},
    {"32-bit", {.narrow = TRUE}},
    {"32-bit-big-endian", {.narrow = TRUE, .big_endian = TRUE}},
    {"lttng-2.14", {.lttng = "2.14.0", .metadata = PLAIN}},
    {"lttng-2.15", {.lttng = "2.15.0", .ctf2 = TRUE, .metadata = PLAIN}},
    {"lttng-2.15-packets", {.lttng = "2.15.0", .ctf2 = TRUE}},
    {"ctf2-packets", {.ctf2 = TRUE, .metadata = IN_CTF2_PACKETS}},
    {"ctf2-32-bit-big-endian", {.ctf2 = TRUE, .narrow = TRUE, .big_endian = TRUE}},
};

/* Babeltrace reads the same streams under CTF 1.8 metadata. */
static void test_written_trace(const void *data)
{
    Workload workload = {.machine = ((const Variant *)data)->machine,
                         .seed = 7,
                         .cpus = 3,
                         .threads = 10,
                         .events = 5000};
    workload_write("variant", workload);
    workload.machine.ctf2 = FALSE;
    workload.machine.metadata = IN_PACKETS;
    workload_write("classic", workload);
    const TlTrace *variant = load("variant", "direct");
    assert_same_events(variant, load("classic", "babeltrace"));
    g_assert_true(variant && variant->n_events >= workload.events);
}

static void assert_whole_and_same(const char *folder, const char *reference, guint events)
{
    const TlTrace *got = load(folder, "direct");
    assert_same_events(got, load(reference, "babeltrace"));
    g_assert_cmpuint(got ? got->n_events : 0, ==, events);
}

static void test_random_layouts(void)
{
    for (guint32 seed = 1; seed <= 30 && !g_test_failed(); seed++) {
        g_test_message("seed %u", seed);
        RandomLayout layout = random_layout(seed, 20);
        write_file("classic/metadata", layout.tsdl, -1);
        write_file("ctf2/metadata", layout.json, -1);
        guint events = write_random_events("classic", seed, 12);
        shell("cp classic/stream* ctf2");
        assert_whole_and_same("classic", "classic", events);
        assert_whole_and_same("ctf2", "classic", events);
    }
}

/* A recording declares every event type that was enabled, though it holds only a few of them. */
static void test_declared_event_types(void)
{
    shell("mkdir trace && cat corpus/recorded/all-events/trace/kernel/metadata > trace/metadata");
    gint64 declared =
        g_ascii_strtoll(shell("babeltrace2 -o ctf-metadata trace | grep -c '^event {'"), NULL, 10);
    g_assert_cmpint(declared, >, 1000);
    g_assert_cmpuint(write_random_events("trace", 1, 30), ==, declared * 30);
    assert_whole_and_same("trace", "trace", declared * 30);
}

static void test_clock_without_frequency(void)
{
    write_file("trace/metadata", random_layout(1, 1).tsdl, -1);
    write_random_events("trace", 1, 1);
    shell("sed -i 's/freq = 1000000000;//' trace/metadata && threadline-cli info trace");
    assert_refused("info trace --reader babeltrace", 1, "a clock has no frequency");
}

int main(int argc, char **argv)
{
    harness_init(&argc, &argv);
    for (guint i = 0; i < G_N_ELEMENTS(variants); i++)
        add_data_case(text("/readers/written/%s", variants[i].name), test_written_trace,
                      &variants[i]);
    add_case("/readers/clock-without-frequency", test_clock_without_frequency);
    add_case("/readers/random-layouts", test_random_layouts);
    add_case("/readers/declared-event-types", test_declared_event_types);
    for (const SharedTrace *trace = shared_traces; trace->path; trace++) {
        const char *ctf2 = strstr(trace->path, "CTF2-7.0-");
        if (!(trace->traits & NO_BABELTRACE))
            add_trace_case(text("/readers/%s", trace->path), trace->path, test_shared_trace, trace);
        else if (ctf2 && !strstr(ctf2, "debug-info")) /* its streams are another recording */
            add_trace_case(text("/readers/%s", trace->path), trace->path, test_ctf2_namesake,
                           ctf2 + strlen("CTF2-7.0-"));
    }
    return g_test_run();
}
