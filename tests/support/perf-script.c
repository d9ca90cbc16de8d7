#include "support/perf-script.h"

#include "support/harness.h"

#include <linux/perf_event.h>

enum { N_EVENTS = 2, FIRST_ID = 70, MAX_CPUS = 4, HEADER_BYTES = 104, RECORD_ATTR = 64 };

typedef struct {
    GByteArray *bytes;
    PerfLayout layout;
} Out;

static Out new_out(PerfLayout layout)
{
    return (Out){.bytes = free_after_case(g_byte_array_new(), (GDestroyNotify)g_byte_array_unref),
                 .layout = layout};
}

static void put(Out out, guint width, guint64 value)
{
    for (guint i = 0; i < width; i++)
        g_byte_array_append(out.bytes,
                            &(guint8){value >> 8 * (out.layout.big_endian ? width - 1 - i : i)}, 1);
}

static void put_all(Out out, Out part)
{
    g_byte_array_append(out.bytes, part.bytes->data, part.bytes->len);
}

static void pad(Out out, guint multiple)
{
    while (out.bytes->len % multiple)
        put(out, 1, 0);
}

static void put_text(Out out, const char *words)
{
    g_byte_array_append(out.bytes, (const guint8 *)words, strlen(words) + 1);
    pad(out, 8);
}

static void put_pair(Out out, guint width, guint64 first, guint64 second)
{
    put(out, width, first);
    put(out, width, second);
}

static void put_record(Out out, guint type, guint misc, Out body)
{
    put(out, 4, type);
    put_pair(out, 2, misc, 8 + body.bytes->len);
    put_all(out, body);
}

static guint64 value_of(const char *word)
{
    return g_str_equal(word, "kernel") ? PERF_CONTEXT_KERNEL
           : g_str_equal(word, "user") ? PERF_CONTEXT_USER
                                       : g_ascii_strtoull(word, NULL, 0);
}

static Out attribute(PerfLayout layout, guint event)
{
    enum { INHERIT_BIT = 1, SAMPLE_ID_ALL_BIT = 18 };
    gboolean waits = event && layout.off_cpu;
    guint64 second = waits ? PERF_COUNT_SW_BPF_OUTPUT : PERF_COUNT_SW_PAGE_FAULTS;
    guint mirror = layout.big_endian ? 63 : 0;
    Out out = new_out(layout);
    put_pair(out, 4, PERF_TYPE_SOFTWARE, layout.attribute_size);
    put_pair(out, 8, event ? second : PERF_COUNT_SW_CPU_CLOCK, 1);
    put_pair(
        out, 8,
        PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_CPU |
            PERF_SAMPLE_PERIOD | (waits ? PERF_SAMPLE_RAW : PERF_SAMPLE_CALLCHAIN) |
            (layout.group ? PERF_SAMPLE_READ : 0) |
            (layout.branches ? PERF_SAMPLE_BRANCH_STACK : 0),
        PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_ID | PERF_FORMAT_LOST);
    put(out, 8,
        G_GUINT64_CONSTANT(1) << (SAMPLE_ID_ALL_BIT ^ mirror) | G_GUINT64_CONSTANT(1)
                                                                    << (INHERIT_BIT ^ mirror));
    pad(out, layout.attribute_size);
    return out;
}

static void put_context(Out out, char **words, guint event)
{
    put_pair(out, 4, value_of(words[2]), value_of(words[2]));
    put_pair(out, 8, 1000000 + value_of(words[0]), FIRST_ID + event);
    put_pair(out, 4, value_of(words[1]), 0);
}

static void put_counts(Out body, char **counts)
{
    put_pair(body, 8, N_EVENTS, 0);
    for (guint event = 0; event < N_EVENTS; event++) {
        put_pair(body, 8, value_of(counts[event]), FIRST_ID + event);
        put(body, 8, 0);
    }
}

static void put_wait(Out out, char **words)
{
    Out body = new_out(out.layout), raw = new_out(out.layout);
    put_pair(raw, 4, value_of(words[5]), value_of(words[6]));
    put_pair(raw, 8, value_of(words[4]), g_strv_length(words + 7));
    for (char **frame = words + 7; *frame; frame++)
        put(raw, 8, value_of(*frame));
    put(raw, 8, 0); /* the control group */
    put(raw, 4, 0);
    put(body, 8, 0);
    put_context(body, words, 1);
    put(body, 8, 1);
    put(body, 4, raw.bytes->len);
    put_all(body, raw);
    put_record(out, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, body);
}

static void put_sample(Out out, char **words)
{
    Out body = new_out(out.layout);
    gboolean in_user = g_str_equal(words[5], "user");
    put(body, 8, value_of(words[6]));
    put_context(body, words, g_str_equal(words[3], "fault"));
    put(body, 8, value_of(words[4]));
    if (out.layout.group)
        put_counts(body, split(words[4], ","));
    put(body, 8, g_strv_length(words + 5));
    for (char **frame = words + 5; *frame; frame++)
        put(body, 8, value_of(*frame));
    if (out.layout.branches) {
        put_pair(body, 8, 1, 0xb1);
        put_pair(body, 8, 0xb2, 0);
    }
    put_record(out, PERF_RECORD_SAMPLE, in_user ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL,
               body);
}

static guint put_map(Out body, char **arguments)
{
    const char *id = arguments[4] ? arguments[4] : "";
    put_pair(body, 8, value_of(arguments[0]), value_of(arguments[1]));
    put(body, 8, value_of(arguments[2]));
    put(body, 1, strlen(id) / 2);
    pad(body, 4);
    for (gsize i = 0; i < 20; i++)
        put(body, 1,
            2 * i < strlen(id)
                ? g_ascii_xdigit_value(id[2 * i]) << 4 | g_ascii_xdigit_value(id[2 * i + 1])
                : 0);
    put(body, 8, 0);
    put_text(body, arguments[3]);
    return PERF_RECORD_MISC_USER | (*id ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0);
}

static void put_sideband(Out out, char **words)
{
    Out body = new_out(out.layout);
    const char *kind = words[3];
    guint64 tid = value_of(words[2]), other = g_strv_length(words) > 4 ? value_of(words[4]) : tid;
    guint type, misc = 0;
    if (g_str_equal(kind, "lost")) {
        type = PERF_RECORD_LOST;
        put_pair(body, 8, FIRST_ID, other);
    } else if (g_str_equal(kind, "fork") || g_str_equal(kind, "exit")) {
        type = words[4] ? PERF_RECORD_FORK : PERF_RECORD_EXIT;
        put_pair(body, 4, other, tid);
        put_pair(body, 4, other, tid);
        put(body, 8, 0);
    } else if (g_str_equal(kind, "sleep") || g_str_equal(kind, "yield")) {
        type = PERF_RECORD_SWITCH_CPU_WIDE;
        misc =
            PERF_RECORD_MISC_SWITCH_OUT | (*kind == 'y' ? PERF_RECORD_MISC_SWITCH_OUT_PREEMPT : 0);
        put_pair(body, 4, other, other);
    } else if (g_str_equal(kind, "record")) {
        type = (guint)other;
        for (char **word = words + 5; *word; word++)
            put(body, 8, value_of(*word));
    } else if (g_str_equal(kind, "map")) {
        type = PERF_RECORD_MMAP2;
        put_pair(body, 4, tid, tid);
        misc = put_map(body, words + 4);
    } else {
        type = PERF_RECORD_COMM;
        misc = g_str_equal(kind, "exec") ? PERF_RECORD_MISC_COMM_EXEC : 0;
        put_pair(body, 4, tid, tid);
        put_text(body, words[4]);
    }
    put_context(body, words, 0);
    put_record(out, type, misc, body);
}

static void put_header(Out out, guint data_size)
{
    PerfLayout layout = out.layout;
    put_pair(out, 8, 0x32454c4946524550 /* "PERFILE2" */, layout.pipe ? 16 : HEADER_BYTES);
    for (guint event = 0; layout.pipe && event < N_EVENTS; event++) {
        Out body = attribute(layout, event);
        put(body, 8, FIRST_ID + event);
        put_record(out, RECORD_ATTR, 0, body);
    }
    if (layout.off_cpu) {
        enum { RECORD_EVENT_UPDATE = 78, UPDATE_NAME = 2 };
        Out body = new_out(layout);
        put_pair(body, 8, UPDATE_NAME, FIRST_ID + 1);
        put_text(body, "offcpu-time");
        put_record(out, RECORD_EVENT_UPDATE, 0, body);
    }
    if (layout.pipe)
        return;
    guint entry = layout.attribute_size + 16, ids = HEADER_BYTES + N_EVENTS * entry;
    put(out, 8, entry);
    put_pair(out, 8, HEADER_BYTES, N_EVENTS * entry);
    put_pair(out, 8, ids + N_EVENTS * 8, layout.killed ? 0 : data_size);
    pad(out, HEADER_BYTES);
    for (guint event = 0; event < N_EVENTS; event++) {
        put_all(out, attribute(layout, event));
        put_pair(out, 8, ids + event * 8, 8);
    }
    put_pair(out, 8, FIRST_ID, FIRST_ID + 1);
}

void write_perf(const char *path, PerfLayout layout, const char *script)
{
    layout.attribute_size = layout.attribute_size ? layout.attribute_size : 128;
    Out file = new_out(layout), common = new_out(layout), cpus[MAX_CPUS];
    for (guint cpu = 0; cpu < MAX_CPUS; cpu++)
        cpus[cpu] = layout.per_cpu ? new_out(layout) : common;
    for (char **line = split(script, "\n"); *line; line++) {
        char **words = split(*line, " ");
        if (g_str_equal(words[3], "sample") || g_str_equal(words[3], "fault"))
            put_sample(cpus[value_of(words[1])], words);
        else if (g_str_equal(words[3], "wait"))
            put_wait(cpus[value_of(words[1])], words);
        else
            put_sideband(line[1] ? cpus[value_of(words[1])] : common, words);
    }
    put_header(file, common.bytes->len);
    put_all(file, common);
    if (layout.per_cpu)
        shell("mkdir %s", path);
    for (guint cpu = 0; layout.per_cpu && cpu < MAX_CPUS; cpu++)
        write_file(text("%s/data.%u", path, cpu),
                   cpus[cpu].bytes->len ? (char *)cpus[cpu].bytes->data : "", cpus[cpu].bytes->len);
    write_file(layout.per_cpu ? text("%s/data", path) : path, file.bytes->data, file.bytes->len);
}
