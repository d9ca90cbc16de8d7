#include "base/finding.h"

#include "base/array.h"
#include "base/text.h"

#include <glib/gi18n.h>

static const TlFindingInfo kinds[TL_FINDING_KIND_COUNT] = {
    [TL_FINDING_LOST_EVENTS] =
        {.name = "lost-events",
         .severity = TL_SEVERITY_WARNING,
         .hides_events = TRUE,
         .advice = N_("Record fewer events, or with larger buffers (lttng "
                      "enable-channel --subbuf-size, perf record -m, trace-cmd -b).")},
    [TL_FINDING_LOST_PACKETS] =
        {.name = "lost-packets",
         .severity = TL_SEVERITY_WARNING,
         .hides_events = TRUE,
         .advice = N_("Open all chunks of the recording, or record with more buffers "
                      "(lttng enable-channel --num-subbuf).")},
    [TL_FINDING_DAMAGE] = {.name = "damage",
                           .severity = TL_SEVERITY_ERROR,
                           .hides_events = TRUE,
                           .advice = N_("Copy the trace again, after the tracer has stopped.")},
    [TL_FINDING_CONTRADICTION] = {.name = "contradiction",
                                  .severity = TL_SEVERITY_WARNING,
                                  .advice =
                                      N_("Record sched_switch on every CPU, with no filter.")},
    [TL_FINDING_CLOCK] = {.name = "clock-step",
                          .severity = TL_SEVERITY_WARNING,
                          .advice = N_(
                              "Do not trust durations across it; record with a monotonic clock.")},
    [TL_FINDING_CLOCKS_APART] = {.name = "clocks-apart", .severity = TL_SEVERITY_INFO},
    [TL_FINDING_LATE_START] = {.name = "late-start",
                               .severity = TL_SEVERITY_WARNING,
                               .hides_events = TRUE,
                               .advice = N_(
                                   "Select a range in which all CPUs are recorded, or use larger "
                                   "buffers.")},
    [TL_FINDING_MISSING_CPU] = {.name = "missing-cpu",
                                .severity = TL_SEVERITY_WARNING,
                                .hides_events = TRUE,
                                .advice = N_("Record every CPU, and open all the trace's files.")},
    [TL_FINDING_FIRST_SWITCH] = {.name = "first-switch",
                                 .severity = TL_SEVERITY_INFO,
                                 .advice = N_("Start tracing a little before the workload.")},
    [TL_FINDING_MISSING_EVENTS] = {.name = "missing-events", .severity = TL_SEVERITY_INFO},
    [TL_FINDING_OVERLAP] = {.name = "overlap",
                            .severity = TL_SEVERITY_WARNING,
                            .advice = N_("Open them one at a time.")},
    [TL_FINDING_STRAY_FILE] = {.name = "stray-file", .severity = TL_SEVERITY_INFO},
    [TL_FINDING_FORMAT] = {.name = "format", .severity = TL_SEVERITY_INFO},
    [TL_FINDING_SYMBOLS] = {.name = "symbols", .severity = TL_SEVERITY_WARNING},
    [TL_FINDING_THROTTLED] = {.name = "throttled",
                              .severity = TL_SEVERITY_WARNING,
                              .hides_events = TRUE,
                              .advice = N_("Sample less often (perf record -F), or raise "
                                           "kernel.perf_event_max_sample_rate.")},
    [TL_FINDING_IMPOSSIBLE_PACKETS] = {.name = "impossible-packets",
                                       .severity = TL_SEVERITY_WARNING},
    [TL_FINDING_NOT_SYNCHRONIZED] =
        {.name = "not-synchronized",
         .severity = TL_SEVERITY_WARNING,
         .advice = N_("Record a TCP connection on both hosts with “lttng enable-event --kernel "
                      "net_dev_queue,net_if_receive_skb”, or move a host with --offset.")},
    [TL_FINDING_LIVE] = {.name = "live", .severity = TL_SEVERITY_WARNING},
    [TL_FINDING_LIVE_END] = {.name = "live-end",
                             .severity = TL_SEVERITY_INFO,
                             .hides_events = TRUE},
    [TL_FINDING_SKIPPED] = {.name = "skipped", .severity = TL_SEVERITY_WARNING},
};

const TlFindingInfo *tl_finding_info(TlFindingKind kind)
{
    return &kinds[kind];
}

const char *tl_severity_name(TlSeverity severity)
{
    static const char *const names[] = {"info", "warning", "error"};
    return names[severity];
}

void tl_findings_add(GArray *findings, TlFindingKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    TL_APPEND(findings, TlFinding, .message = tl_intern(message, -1),
              .when = {TL_UNKNOWN, TL_UNKNOWN}, .count = TL_UNKNOWN, .lane = -1, .kind = kind);
}
