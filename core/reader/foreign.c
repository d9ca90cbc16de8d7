#include "reader/foreign.h"

#include "base/text.h"

#include <glib/gi18n.h>

/* Skips comments and empty lines. Later lines prove nothing, since a mark may quote any text. */
#define FIRST_LINE "(?:#[^\\n]*+\\n|\\r*\\n)*+"

/* A Perfetto trace has no signature. It is a run of protobuf fields, all of number 1. */
static gboolean is_packet_run(const guint8 *head, gsize size)
{
    enum { PACKET_TAG = 0x0a, MAX_LENGTH_BITS = 28 };
    gboolean is_binary = FALSE;
    for (gsize at = 0; at < size; at++)
        is_binary |= head[at] < '\t';
    for (gsize at = 0; is_binary && at < size;) {
        gsize length = 0;
        if (head[at++] != PACKET_TAG)
            return FALSE;
        for (guint shift = 0; at < size; shift += 7) {
            if (shift == MAX_LENGTH_BITS)
                return FALSE;
            length |= (gsize)(head[at] & 0x7f) << shift;
            if (head[at++] < 0x80)
                break;
        }
        at += length;
    }
    return is_binary;
}

/* Each pattern matches bytes from the start of the file. The first that matches wins. */
static const struct {
    const char *name, *pattern, *advice;
    gboolean (*confirm)(const guint8 *head, gsize size);
} formats[] = {
    {.name = N_("a pcap network capture"),
     .pattern =
         "\\xd4\\xc3\\xb2\\xa1|\\xa1\\xb2\\xc3\\xd4|\\x4d\\x3c\\xb2\\xa1|\\xa1\\xb2\\x3c\\x4d|"
         "\\n\\r\\r\\n.{4}(?:\\x4d\\x3c\\x2b\\x1a|\\x1a\\x2b\\x3c\\x4d)",
     .advice = N_("Open it in Wireshark.")},
    /* Times and periods may precede the first type of sample, a pair of string numbers. */
    {.name = N_("a pprof profile"),
     .pattern = "(?:[\\x48\\x50\\x60][\\x80-\\xff]{0,9}[\\x00-\\x7f])*+[\\x0a\\x5a][\\x04-\\x06]"
                "\\x08..?\\x10|"
                "\\x00{8}\\x03\\x00{15}",
     .advice = N_("Open it with “pprof -http=:”, or record with “perf record -g”.")},
    {.name = N_("a Perfetto trace"),
     .pattern = "\\n",
     .advice = N_("Convert it with “traceconv systrace IN OUT” and open the result, or use "
                  "ui.perfetto.dev."),
     .confirm = is_packet_run},
    {.name = N_("a Fuchsia trace"),
     .pattern = "\\x10\\x00\\x04FxT\\x16\\x00",
     .advice = N_("Open it at ui.perfetto.dev.")},
    {.name = N_("a Sysprof capture"),
     .pattern = "\\x5e\\x97\\xca\\xfd|\\xfd\\xca\\x97\\x5e",
     .advice = N_("Open it in Sysprof, or record with “perf record -g”.")},
    {.name = N_("a simpleperf report"),
     .pattern = "SIMPLEPERF",
     .advice = N_("Open the perf.data that it was made from.")},
    {.name = N_("a perf.data of the first version"),
     .pattern = "PERFFILE",
     .advice = N_("Record it again with a newer perf.")},
    {.name = N_("a Windows ETL trace"),
     .pattern = "\\x00..\\x00.{68}[\\x01\\x02]\\x00[\\x01\\x02]\\xc0..\\x00\\x00",
     .advice = N_("Open it in Windows Performance Analyzer.")},
    {.name = N_("a uftrace recording"),
     .pattern = "Ftrace!\\x00",
     .advice = N_("Open its folder with “uftrace tui”.")},
    {.name = N_("a Java Flight Recorder file"),
     .pattern = "FLR\\x00",
     .advice = N_("Open it in JDK Mission Control.")},
    {.name = "a .NET trace", .pattern = "Nettrace", .advice = N_("Open it in PerfView.")},
    {.name = N_("a Go execution trace"),
     .pattern = "go 1\\.\\d+ trace\\x00",
     .advice = N_("Open it with “go tool trace”.")},
    {.name = N_("an Android method trace"),
     .pattern = "\\*version\\n\\d\\n",
     .advice = N_("Open it in Android Studio.")},
    {.name = N_("a gprof profile"),
     .pattern = "gmon\\x01\\x00",
     .advice = N_("Read it with gprof, or record with “perf record -g”.")},
    {.name = N_("a Callgrind profile"),
     .pattern = "# callgrind format",
     .advice = N_("Open it in KCachegrind.")},
    {.name = N_("UTF-16 text"),
     .pattern = "\\xff\\xfe[^\\x00]\\x00|\\xfe\\xff\\x00[^\\x00]",
     .advice = N_("If it is ftrace text, convert it with “iconv -f UTF-16 -t UTF-8”.")},
    {.name = N_("a Firefox Profiler file"),
     .pattern = "\\s*+\\{\\s*\"meta\"\\s*:.*?\"(?:interval|preprocessedProfileVersion)\"",
     .advice = N_("Open it at profiler.firefox.com.")},
    {.name = N_("a V8 or speedscope profile"),
     .pattern = "\\s*+\\{.*?(?:\"callFrame\"\\s*:|speedscope\\.app/file-format)",
     .advice = N_("Open it at speedscope.app.")},
    {.name = N_("ftrace text in the latency format"),
     .pattern = "(?:#[^\\n]*+\\n)*?# \\S+ latency trace v|" FIRST_LINE
                "[^\\n]{1,20}-\\d+ +\\d+[^ \\n]{4,8} +\\d+us.?: ",
     .advice =
         N_("Write 0 to options/latency-format in tracefs, and read the “trace” file again.")},
    {.name = N_("the text of “perf script”"),
     .pattern =
         FIRST_LINE "[^\\n[]{1,32} (?:\\d+|-1)(?:/-?\\d+)? +(?:\\[-?\\d+\\] +)?\\d+\\.\\d+: ",
     .advice = N_("Open the perf.data that it was made from.")},
    {.name = N_("the text of Babeltrace"),
     .pattern = FIRST_LINE "\\[[\\d:. -]+\\] \\(\\+[\\d?.]+\\) ",
     .advice = N_("Open the folder of the CTF trace that it was made from.")},
    {.name = N_("the output of strace"),
     .pattern = "(?:strace: [^\\n]*+\\n)*+(?:\\[pid +\\d+\\] |\\d+ +)?(?: *[\\d:.]+ )?"
                "(?:[a-z_0-9]+\\([^\\n]*(?:\\) += [-\\d?]|<unfinished \\.\\.\\.>))",
     .advice = N_("Record with “trace-cmd record -e sched -e raw_syscalls” instead.")},
};

const char *tl_foreign_format(const char *head, gsize size)
{
    static GRegex *patterns[G_N_ELEMENTS(formats)];
    static gsize compiled;
    if (g_once_init_enter(&compiled)) {
        for (guint i = 0; i < G_N_ELEMENTS(formats); i++)
            patterns[i] = g_regex_new(formats[i].pattern,
                                      G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
        g_once_init_leave(&compiled, TRUE);
    }
    for (guint i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_regex_match_full(patterns[i], head, (gssize)size, 0, 0, NULL, NULL) &&
            (!formats[i].confirm || formats[i].confirm((const guint8 *)head, size)))
            /* Translators: a kind of file, such as "a pprof profile", and a sentence of advice. */
            return tl_intern_printf(_("this is %s, which Threadline does not read. %s"),
                                    _(formats[i].name), _(formats[i].advice));
    return NULL;
}
