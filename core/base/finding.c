#include "base/finding.h"

#include "base/array.h"
#include "base/text.h"

#include <glib/gi18n.h>

static const TlFindingInfo kinds[TL_FINDING_KIND_COUNT] = {
    [TL_FINDING_LOST_EVENTS] = {"lost-events", TL_SEVERITY_WARNING, TRUE,
                                N_("Record fewer events, or with larger buffers (lttng "
                                   "enable-channel --subbuf-size, perf record -m, trace-cmd -b).")},
    [TL_FINDING_LOST_PACKETS] = {"lost-packets", TL_SEVERITY_WARNING, TRUE,
                                 N_("Open all chunks of the recording, or record with more buffers "
                                    "(lttng enable-channel --num-subbuf).")},
    [TL_FINDING_DAMAGE] = {"damage", TL_SEVERITY_ERROR, TRUE,
                           N_("Copy the trace again, after the tracer has stopped.")},
    [TL_FINDING_CONTRADICTION] = {"contradiction", TL_SEVERITY_WARNING, FALSE,
                                  N_("Record sched_switch on every CPU, with no filter.")},
    [TL_FINDING_CLOCK] = {"clock-step", TL_SEVERITY_WARNING, FALSE,
                          N_("Do not trust durations across it; record with a monotonic clock.")},
    [TL_FINDING_CLOCKS_APART] = {"clocks-apart", TL_SEVERITY_INFO, FALSE, NULL},
    [TL_FINDING_LATE_START] = {"late-start", TL_SEVERITY_WARNING, TRUE,
                               N_("Select a range in which all CPUs are recorded, or use larger "
                                  "buffers.")},
    [TL_FINDING_MISSING_CPU] = {"missing-cpu", TL_SEVERITY_WARNING, TRUE,
                                N_("Record every CPU, and open all the trace's files.")},
    [TL_FINDING_FIRST_SWITCH] = {"first-switch", TL_SEVERITY_INFO, FALSE,
                                 N_("Start tracing a little before the workload.")},
    [TL_FINDING_MISSING_EVENTS] = {"missing-events", TL_SEVERITY_INFO, FALSE, NULL},
    [TL_FINDING_OVERLAP] = {"overlap", TL_SEVERITY_WARNING, FALSE, N_("Open them one at a time.")},
    [TL_FINDING_STRAY_FILE] = {"stray-file", TL_SEVERITY_INFO, FALSE, NULL},
    [TL_FINDING_FORMAT] = {"format", TL_SEVERITY_INFO, FALSE, NULL},
    [TL_FINDING_SYMBOLS] = {"symbols", TL_SEVERITY_WARNING, FALSE, NULL},
    [TL_FINDING_THROTTLED] = {.name = "throttled",
                              .severity = TL_SEVERITY_WARNING,
                              .hides_events = TRUE,
                              .advice = N_("Sample less often (perf record -F), or raise "
                                           "kernel.perf_event_max_sample_rate.")},
    [TL_FINDING_SKIPPED] = {"skipped", TL_SEVERITY_WARNING, FALSE, NULL},
};

const TlFindingInfo *tl_finding_info(TlFindingKind kind)
{
    return &kinds[kind];
}

void tl_findings_add(GArray *findings, TlFindingKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    TL_APPEND(findings, TlFinding, tl_intern(message, -1), {TL_UNKNOWN, TL_UNKNOWN}, TL_UNKNOWN, -1,
              kind);
}
