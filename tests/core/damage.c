/* Truncated and corrupt traces: what is good is read, and nothing crashes or hangs. */
#include "support/script.h"
#include "support/table.h"

enum { PACKET_BYTES = 128, ROUNDS = 40 };

/* Two CPUs with 100 events each. A packet has 84 bytes of header and four events of 8 bytes. */
static void write_small_packets(void)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint i = 0; i < 200; i++)
        g_string_append_printf(script, "%u %u tick id=%u\n", 10 * i, i % 2, i);
    write_trace_of("trace", (Machine){.packet_bytes = 84 + 4 * 8}, script->str);
}

static void assert_survivors(const char *options, gint64 on_damaged_cpu)
{
    g_assert_cmpint(sum(report("event-types trace --cpu 0 %s", options), "count"), ==, 100);
    g_assert_cmpint(sum(report("event-types trace --cpu 1 %s", options), "count"), ==,
                    on_damaged_cpu);
    const Table *damage = where(report("health trace %s", options), "kind", "damage");
    assert_contains(cell(damage, 0, "message"), "kernel_1");
}

static void test_truncated_stream(void)
{
    write_small_packets();
    shell("truncate -s %d trace/kernel_1", 10 * PACKET_BYTES + 50);
    assert_survivors("", 40);
    assert_survivors("--reader babeltrace", 40);
}

static void test_packets_after_a_corrupt_one(void)
{
    write_small_packets();
    shell("dd if=/dev/zero of=trace/kernel_1 bs=%d seek=10 count=1 conv=notrunc", PACKET_BYTES);
    assert_survivors("", 96);
}

static void test_corrupt_first_packet(void)
{
    write_small_packets();
    shell("dd if=/dev/zero of=trace/kernel_1 bs=%d count=1 conv=notrunc", PACKET_BYTES);
    assert_survivors("", 96);
}

static void test_missing_packet(void)
{
    write_small_packets();
    shell("(head -c %d trace/kernel_1 && tail -c +%d trace/kernel_1) >cut && mv cut trace/kernel_1",
          10 * PACKET_BYTES, 12 * PACKET_BYTES + 1);
    assert_report("info trace", "events\n192\n");
    assert_table(where(report("health trace"), "kind", "lost-packets"), "cpu,count\n1,2\n");
}

static void spoil(GRand *random, GByteArray *bytes)
{
    /* Headers, at the start, are where one byte changes most. */
    gint32 reach =
        g_rand_int_range(random, 0, 3) ? (gint32)bytes->len : MIN(128, (gint32)bytes->len);
    guint at = g_rand_int_range(random, 0, reach);
    guint length = 1U << g_rand_int_range(random, 0, 8);
    length = MIN(length, bytes->len - at);
    switch (g_rand_int_range(random, 0, 5)) {
    case 0:
        g_byte_array_set_size(bytes, at);
        break;
    case 1:
        memset(bytes->data + at, g_rand_boolean(random) ? 0 : 0xff, length);
        break;
    case 2:
        g_byte_array_remove_range(bytes, at, length);
        break;
    case 3:
        bytes->data[at] ^= 1 << g_rand_int_range(random, 0, 8);
        break;
    default:
        for (guint i = 0; i < 50; i++)
            bytes->data[g_rand_int_range(random, (gint32)at, (gint32)bytes->len)] =
                g_rand_int(random);
    }
}

/* A damaged stream never makes a trace unreadable; a damaged description may. */
static void assert_copes(const char *input, const char *spoiled, guint round)
{
    static const char *const reports[] = {"statistics", "events --filter 'cpu != 0' --limit 3000",
                                          "health",     "threads",
                                          "slices",     "locks",
                                          "functions",  "latency"};
    gboolean may_refuse = g_str_has_suffix(spoiled, "metadata") || g_str_equal(spoiled, input);
    const char *name = reports[round % G_N_ELEMENTS(reports)];
    Outcome outcome =
        try_shell("timeout 60 threadline-cli %s %s --no-cache --format csv", name, input);
    if (outcome.status != 0 && !(may_refuse && outcome.status == 1 && *outcome.err))
        fail("round %u, in %s: %s exited with %d: %.3000s", round, spoiled, name, outcome.status,
             outcome.err);
    g_assert_true(g_utf8_validate(outcome.out, -1, NULL));
}

static void spoil_repeatedly(const char *input, guint rounds)
{
    char **all = split(shell("find %s -type f -size +0 ! -name '*.*' | sort", input), "\n");
    char **descriptions = split(shell("find %s -name metadata | sort", input), "\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(g_test_get_path()));
    for (guint round = 0; round < rounds && all[0]; round++) {
        char **paths = round % 4 == 3 && descriptions[0] ? descriptions : all;
        const char *path = paths[g_rand_int_range(random, 0, (gint32)g_strv_length(paths))];
        g_autofree char *original = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(path, &original, &size, NULL));
        g_autoptr(GByteArray) bytes = g_byte_array_new_take(g_memdup2(original, size), size);
        spoil(random, bytes);
        write_file(path, bytes->data, bytes->len);
        assert_copes(input, path, round);
        write_file(path, original, (gssize)size);
    }
    g_assert_nonnull(all[0]);
}

static void test_sample(void)
{
    shell("mkdir copy && tar xf \"$THREADLINE_SAMPLE\" -C copy && chmod -R u+w copy");
    spoil_repeatedly("copy", ROUNDS);
}

static void test_archive(void)
{
    write_small_packets();
    shell("tar czf packed --sort=name --mtime=@0 --owner=0 --group=0 trace");
    spoil_repeatedly("packed", ROUNDS);
}

static void test_shared_trace(const void *path)
{
    shell("cp -rL --no-preserve=mode corpus/%s copy", (const char *)path);
    spoil_repeatedly("copy", ROUNDS);
}

static void test_recording(const void *path)
{
    shell("cp --no-preserve=mode corpus/recorded/%s copy", (const char *)path);
    spoil_repeatedly("copy", ROUNDS);
}

int main(int argc, char **argv)
{
    static const char *const victims[] = {
        "recorded/channels/first/kernel",          "recorded/lost-events/trace",
        "public/tracecompass/flipping-endianness", "public/tracecompass/perf-taskset2",
        "public/tracecompass/CTF2-7.0-succeed1",   "public/tracecompass/CTF2-vl-ints",
        "public/babeltrace/session-rotation",      "public/babeltrace/sequence",
    };
    static const char *const recordings[] = {"kernel-locks/perf.data",
                                             "perf-daemon/perf-zstd.data",
                                             "perf-daemon/perf-pipe.data",
                                             "perf-daemon/perf-dwarf.data",
                                             "ftrace/trace.dat",
                                             "ftrace/trace-v6.dat",
                                             "ftrace/trace.txt"};
    harness_init(&argc, &argv);
    add_case("/damage/truncated-stream", test_truncated_stream);
    add_case("/damage/corrupt-packet", test_packets_after_a_corrupt_one);
    add_case("/damage/corrupt-first-packet", test_corrupt_first_packet);
    add_case("/damage/missing-packet", test_missing_packet);
    add_case("/damage/random/sample", test_sample);
    add_case("/damage/random/archive", test_archive);
    for (guint i = 0; i < G_N_ELEMENTS(victims); i++)
        add_trace_case(text("/damage/random/%s", victims[i]), victims[i], test_shared_trace,
                       victims[i]);
    for (guint i = 0; i < G_N_ELEMENTS(recordings); i++)
        add_data_case(text("/damage/random/%s", recordings[i]), test_recording, recordings[i]);
    return g_test_run();
}
