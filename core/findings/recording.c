/* Faults of the recording, which put all other findings in doubt. */
#include "findings/detector.h"

#include <inttypes.h>

extern const TlReport tl_report_health, tl_report_hosts;

static TlEvidence evidence_of(const TlFinding *finding)
{
    return (TlEvidence){.report = &tl_report_health,
                        .row = {.when = finding->when, .lane = finding->lane}};
}

static gboolean is_in_range(const TlDetection *self, const TlFinding *finding)
{
    return finding->when.begin == TL_UNKNOWN || (finding->when.begin < self->query->range.end &&
                                                 finding->when.end >= self->query->range.begin);
}

void tl_detect_damage(TlDetection *self)
{
    TL_FOREACH (TlFinding, finding, self->trace->findings)
        if (finding->kind == TL_FINDING_DAMAGE && is_in_range(self, finding)) {
            tl_detection_add(self,
                             (TlRankedFinding){.kind = "damage",
                                               .title = N_("Damaged Trace"),
                                               .severity = TL_SEVERITY_ERROR,
                                               .evidence = evidence_of(finding)},
                             "%s", finding->message);
            return;
        }
}

void tl_detect_lost_events(TlDetection *self)
{
    const TlFinding *worst = NULL;
    guint64 lost = 0;
    guint places = 0;
    TL_FOREACH (TlFinding, finding, self->trace->findings) {
        gboolean counts_events = finding->kind == TL_FINDING_LOST_EVENTS;
        if (!(counts_events || finding->kind == TL_FINDING_LOST_PACKETS) ||
            !is_in_range(self, finding))
            continue;
        places++;
        lost += counts_events ? (guint64)MAX(finding->count, 0) : 0;
        if (!worst || (counts_events && finding->count > worst->count))
            worst = finding;
    }
    if (!worst)
        return;
    TlRankedFinding finding = {.kind = "lost-events",
                               .title = N_("Lost Events"),
                               .severity = TL_SEVERITY_WARNING,
                               .weight = (double)lost / (double)(lost + self->trace->n_events + 1),
                               .evidence = evidence_of(worst)};
    if (lost)
        tl_detection_add(self, finding,
                         ngettext("The tracer lost %" PRIu64 " event and kept %" PRIu64
                                  ", so figures may be too low.",
                                  "The tracer lost %" PRIu64 " events and kept %" PRIu64
                                  ", so figures may be too low.",
                                  lost),
                         lost, self->trace->n_events);
    else
        tl_detection_add(self, finding,
                         ngettext("The tracer lost events in %u place, so figures may be too low.",
                                  "The tracer lost events in %u places, so figures may be too low.",
                                  places),
                         places);
}

void tl_detect_clocks_apart(TlDetection *self)
{
    const TlTrace *trace = self->trace;
    for (guint host = 1; host < trace->clocks->len; host++) {
        const TlHostClock *clock = TL_AT(trace->clocks, TlHostClock, host);
        if (!clock->impossible || !clock->estimate.is_known || clock->is_synchronized)
            continue;
        tl_detection_add(
            self,
            (TlRankedFinding){.kind = "clocks",
                              .title = N_("Clocks Differ"),
                              .severity = TL_SEVERITY_WARNING,
                              .weight = G_MAXDOUBLE,
                              .evidence = {.report = &tl_report_hosts,
                                           .row = {.when = {TL_UNKNOWN, TL_UNKNOWN},
                                                   .lane = -1,
                                                   .key = host + 1}}},
            clock->estimate.ahead > 0
                ? _("The clock of %s is %s ahead of that of %s, so a wait can be followed between "
                    "them only once they are synchronized.")
                : _("The clock of %s is %s behind that of %s, so a wait can be followed between "
                    "them only once they are synchronized."),
            tl_catalog_host(trace->catalog, host)->name,
            tl_duration_text(ABS(clock->estimate.ahead)).text,
            tl_catalog_host(trace->catalog, 0)->name);
        return;
    }
}
