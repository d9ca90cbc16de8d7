#include "model/health.h"

#include "base/text.h"

#include <glib/gi18n.h>

/* Contradictions past this many are only counted, in the last finding. */
enum { MAX_CONTRADICTIONS = 1000 };

TlFinding *tl_health_add(TlModel *model, TlFindingKind kind, gint32 lane, TlRange when,
                         gint64 count, const char *message)
{
    GArray *findings = TL_APPEND(model->trace->findings, TlFinding, .message = message,
                                 .when = when, .count = count, .lane = lane, .kind = kind);
    return TL_AT(findings, TlFinding, findings->len - 1);
}

void tl_health_missed_cpu(TlModel *model, const TlNow *now, guint cpu)
{
    guint8 *missed = &tl_host(model, now->host)->missed_cpus[cpu];
    if (!*missed && model->roles_seen & TL_SWITCH_ROLES) {
        *missed = tl_host(model, now->host)->misses_cpus = TRUE;
        tl_health_add(
            model, TL_FINDING_MISSING_CPU, -1, (TlRange){now->time, TL_MAX_TIME}, TL_UNKNOWN,
            tl_intern_printf(_("CPU %u is in use but has no events, so the waits of threads "
                               "that use it are unknown."),
                             cpu))
            ->hidden_roles = TL_SYSCALL_ROLES | TL_CONTENTION_ROLES;
    }
}

void tl_health_contradiction(TlModel *model, gint32 lane, TlRange when, const char *format, ...)
{
    GArray *findings = model->trace->findings;
    if (model->contradictions++ >= MAX_CONTRADICTIONS) {
        TlFinding *last = TL_AT(findings, TlFinding, model->last_contradiction);
        last->message = tl_intern_string(_("Further switches contradict each other."));
        last->lane = -1;
        last->when.end = when.end;
        last->count++;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    model->last_contradiction = findings->len;
    tl_health_add(model, TL_FINDING_CONTRADICTION, lane, when, 1, tl_intern_string(message));
}
