#include "model/gaps.h"

#include "base/notice.h"
#include "base/text.h"
#include "model/health.h"
#include "model/interrupts.h"
#include "model/transitions.h"

#include <glib/gi18n.h>

/* Of a recording's streams that hold switches. */
typedef struct {
    guint total, running;
} Coverage;

GArray *tl_gaps_new_coverage(void)
{
    return TL_ARRAY_NEW(Coverage);
}

void tl_gaps_follow_catalog(TlModel *model)
{
    const TlCatalog *catalog = model->trace->catalog;
    g_array_set_size(model->coverage, catalog->recordings->len);
    TL_FOREACH (Coverage, coverage, model->coverage)
        coverage->total = 0;
    TL_FOREACH (TlChannel, channel, catalog->channels)
        if (channel->roles & TL_SWITCH_ROLES)
            TL_AT(model->coverage, Coverage, channel->recording)->total += channel->n_streams;
}

static void forget_waiters(TlModel *model, const TlNow *now)
{
    GArray *waiters = tl_host(model, now->host)->known_waiters;
    TL_FOREACH (guint32, thread, waiters) {
        tl_task(model, *thread)->listed = FALSE;
        if (tl_task(model, *thread)->lane < 0)
            tl_forget_thread(model, *thread, now->time);
    }
    g_array_set_size(waiters, 0);
}

/* A channel's loss hides only what that channel records. */
static void hide(TlModel *model, const TlNow *now, guint lane, guint64 roles, gint64 end)
{
    TlCpu *cpu = tl_cpu(model, lane);
    TlHostState *host = tl_host(model, now->host);
    if (roles & TL_SWITCH_ROLES) {
        cpu->switches_lost = MAX(cpu->switches_lost, end);
        tl_forget_cpu(model, lane, now->time);
    }
    if (roles & (TL_SWITCH_ROLES | TL_WAKE_ROLES)) {
        host->waits_unknown_until = MAX(host->waits_unknown_until, end);
        forget_waiters(model, now);
    }
    if (roles & TL_INTERRUPT_ROLES) {
        cpu->interrupts_lost = MAX(cpu->interrupts_lost, end);
        tl_interrupts_unwind(model, lane, 0, now->time);
    }
    if (roles & TL_SYSCALL_ROLES) {
        cpu->calls_lost = MAX(cpu->calls_lost, end);
        host->calls_lost = MAX(host->calls_lost, end);
        if (cpu->thread >= TL_FIRST_TASK) {
            tl_forget_call(tl_task(model, cpu->thread));
            tl_append_running_state(model, cpu->thread, now->time, 0);
        }
    }
}

/* A stream that names no CPU may hold the events of any. */
static void hide_stream(TlModel *model, const TlNow *now, guint64 roles, gint64 end)
{
    if (tl_trace_cpu(model->trace, now->lane) >= 0) {
        hide(model, now, now->lane, roles, end);
        return;
    }
    for (guint lane = 0; lane < model->cpus->len; lane++)
        if (tl_cpu(model, lane)->host == now->host)
            hide(model, now, lane, roles, end);
}

static void track_coverage(TlModel *model, const TlNow *now, const TlChannel *channel,
                           gboolean begins)
{
    const TlRecording *recording = tl_catalog_recording(model->trace->catalog, channel->recording);
    Coverage *coverage = TL_AT(model->coverage, Coverage, channel->recording);
    TlHostState *host = tl_host(model, now->host);
    gboolean was_partial = coverage->running > 0 && coverage->running < coverage->total;
    if (begins && coverage->running == 0 && host->recorded++ > 0)
        tl_health_add(
            model, TL_FINDING_OVERLAP, -1, (TlRange){now->time, now->time}, TL_UNKNOWN,
            tl_intern_printf(_("%s records the scheduler while another trace of the same host "
                               "does, so events are counted twice."),
                             recording->path));
    coverage->running += begins ? 1 : -1;
    if (recording->excerpt) {
        host->partly_recorded +=
            (coverage->running > 0 && coverage->running < coverage->total) - was_partial;
        if (begins && model->has_events)
            tl_health_add(model, TL_FINDING_LATE_START, (gint32)now->lane,
                          (TlRange){-TL_MAX_TIME, now->time}, TL_UNKNOWN,
                          _("The CPU's recording starts later than the trace."))
                ->hidden_roles = channel->roles;
        if (!begins)
            hide_stream(model, now, channel->roles, now->time);
    }
    /* A later recording of this host must not continue what this one last saw. */
    if (coverage->running == 0 && --host->recorded == 0)
        for (guint lane = 0; lane < model->cpus->len; lane++)
            if (tl_cpu(model, lane)->host == now->host)
                hide(model, now, lane, G_MAXUINT64, now->time);
}

void tl_gaps_on_notice(TlModel *model, TlNow *now)
{
    TlNotice notice = tl_notice_of(now->payload);
    const TlChannel *channel = tl_catalog_channel(model->trace->catalog, notice.channel);
    gint64 end = tl_recording_shown_time(
        tl_catalog_recording(model->trace->catalog, channel->recording), notice.end);
    TlRange when = {now->time, MAX(end, now->time)};
    gint32 lane = (gint32)now->lane;
    TlFinding *loss = NULL;
    switch (notice.kind) {
    case TL_NOTICE_BEGIN:
    case TL_NOTICE_END:
        if (channel->roles & TL_SWITCH_ROLES)
            track_coverage(model, now, channel, notice.kind == TL_NOTICE_BEGIN);
        return;
    case TL_NOTICE_CLOCK_STEP:
        tl_health_add(model, TL_FINDING_CLOCK, lane, (TlRange){end, now->time}, notice.count,
                      _("Time steps back; the events are shown at the last time before the step."));
        return;
    case TL_NOTICE_LOST_EVENTS:
        TL_AT(model->trace->channels, TlChannelTotals, notice.channel)->lost_events +=
            MAX(notice.count, 0);
        if (notice.count)
            loss = tl_health_add(
                model, TL_FINDING_LOST_EVENTS, lane, when, notice.count,
                tl_intern_printf(_("The tracer discarded events of channel “%s”."), channel->name));
        break;
    case TL_NOTICE_LOST_PACKETS:
        loss = tl_health_add(
            model, TL_FINDING_LOST_PACKETS, lane, when, notice.count,
            tl_intern_printf(_("Packets of channel “%s” are missing."), channel->name));
        break;
    default:
        loss = tl_health_add(model, TL_FINDING_DAMAGE, lane, when, notice.count, notice.message);
    }
    if (loss)
        loss->hidden_roles = channel->roles;
    hide_stream(model, now, channel->roles, when.end);
}

void tl_gaps_finish(TlModel *model)
{
    const TlTrace *trace = model->trace;
    for (guint lane = 0; lane < model->cpus->len; lane++) {
        const TlCpu *cpu = tl_cpu(model, lane);
        gint64 known = cpu->first_switch == TL_UNKNOWN ? trace->end : cpu->first_switch;
        if (model->roles_seen & TL_SWITCH_ROLES && tl_trace_cpu(trace, lane) >= 0 &&
            known > trace->start)
            tl_health_add(model, TL_FINDING_FIRST_SWITCH, (gint32)lane,
                          (TlRange){trace->start, known}, TL_UNKNOWN,
                          _("What the CPU runs is unknown before its first switch."));
    }
    TL_FOREACH (TlFinding, finding, trace->findings)
        if (finding->when.begin != TL_UNKNOWN)
            finding->when = (TlRange){CLAMP(finding->when.begin, trace->start, trace->end),
                                      CLAMP(finding->when.end, trace->start, trace->end)};
}
