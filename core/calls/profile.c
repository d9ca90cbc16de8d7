#include "base/error.h"
#include "calls/exact.h"
#include "calls/samples.h"
#include "symbols/jit.h"

#include <glib/gi18n.h>

gboolean tl_has_calls(const TlTrace *trace)
{
    g_autoptr(GPtrArray) events = tl_sampled_events(trace);
    return events->len || trace->roles & TL_FUNCTION_ROLES;
}

static gboolean has_unnamed_jit_code(const TlProfile *profile)
{
    TL_FOREACH (TlFunction, function, profile->functions)
        if (!function->has_symbol && function->path && tl_jit_may_use(function->path))
            return TRUE;
    return FALSE;
}

static void note_symbols(TlProfile *profile, const TlSymbols *symbols)
{
    const GArray *findings = tl_symbols_findings(symbols);
    gboolean lacks_kernel = FALSE, has_kernel = FALSE, has_user = FALSE, lacks_user = FALSE;
    TL_FOREACH (TlFinding, finding, findings)
        g_string_append_printf(profile->note, "%s ", finding->message);
    TL_FOREACH (TlFunction, function, profile->functions)
        *(function->is_kernel    ? function->has_symbol ? &has_kernel : &lacks_kernel
          : function->has_symbol ? &has_user
                                 : &lacks_user) = TRUE;
    if (lacks_kernel && !has_kernel)
        g_string_append(
            profile->note,
            "For the kernel's names, give the traced machine's /proc/kallsyms with --kallsyms. ");
    if (has_unnamed_jit_code(profile))
        g_string_append(profile->note, _("For the names of JIT code, have the runtime write "
                                         "/tmp/perf-PID.map, and put that beside the trace. "));
    if (lacks_user && !has_user && !findings->len)
        g_string_append(
            profile->note,
            "For the programs' names, give the traced machine's binaries with --sysroot. ");
}

TlProfile *tl_profile_new(const TlTrace *trace, const TlQuery *query, TlProfileOptions options,
                          GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) events = tl_sampled_events(trace);
    g_autofree char *listed = g_strjoinv(", ", (char **)events->pdata);
    g_autoptr(TlFunctions) functions = tl_functions_new(trace, query->symbols);
    g_autoptr(TlProfile) profile = tl_profile_new_empty(tl_functions_list(functions));
    gboolean has_exact = (trace->roles & TL_FUNCTION_ROLES) != 0;
    profile->event = options.event ? tl_sampled_event_named(events, options.event)
                     : has_exact   ? NULL
                                   : events->pdata[0];
    if (options.event && !profile->event) {
        tl_fail(error, TL_ERROR_USAGE, "--event: “%s” has no samples here%s%s", options.event,
                events->len ? "; choose from " : "", listed);
        return NULL;
    }
    if (profile->event)
        tl_profile_add_samples(profile, trace, query, options.by_process, functions, cancellable);
    else if (has_exact)
        tl_profile_add_calls(profile, trace, query, options.by_process, functions, cancellable);
    else
        g_string_append(profile->note,
                        "The trace has no call chains. Record them with “perf record -g”, or with "
                        "LTTng's lttng_ust_cyg_profile events. ");
    if (!options.event && events->len + has_exact > 1)
        g_string_append_printf(profile->note, "This is %s; --event chooses from %s. ",
                               profile->event ? profile->event : "exact calls", listed);
    note_symbols(profile, tl_functions_symbols(functions));
    tl_profile_finish(profile);
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&profile);
}
