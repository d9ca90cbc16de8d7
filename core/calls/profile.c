#include "calls/profile.h"

#include "base/error.h"
#include "calls/blocked.h"
#include "calls/exact.h"
#include "calls/samples.h"
#include "symbols/jit.h"

#include <glib/gi18n.h>

gboolean tl_has_calls(const TlTrace *trace)
{
    g_autoptr(GPtrArray) events = tl_sampled_events(trace);
    return events->len || trace->roles & TL_EXACT_CALL_ROLES;
}

static gboolean has_unnamed_jit_code(const TlProfile *profile)
{
    TL_FOREACH (TlFunction, function, profile->functions)
        if (!function->has_symbol && function->path && tl_jit_may_use(function->path))
            return TRUE;
    return FALSE;
}

static gboolean has_function(const TlProfile *profile, gboolean is_kernel, gboolean has_symbol)
{
    TL_FOREACH (TlFunction, function, profile->functions)
        if (function->is_kernel == is_kernel && function->has_symbol == has_symbol)
            return TRUE;
    return FALSE;
}

/* Whether it has functions of the kernel, or of user space, and none of them has a name. */
static gboolean lacks_all_names(const TlProfile *profile, gboolean is_kernel)
{
    return has_function(profile, is_kernel, FALSE) && !has_function(profile, is_kernel, TRUE);
}

static void note_symbols(TlProfile *profile, const TlSymbols *symbols)
{
    const GArray *findings = tl_symbols_findings(symbols);
    TL_FOREACH (TlFinding, finding, findings)
        tl_profile_add_note(profile, "%s", finding->message);
    if (lacks_all_names(profile, TRUE))
        tl_profile_add_note(
            profile,
            _("For the kernel's names, give the traced machine's /proc/kallsyms with --kallsyms."));
    if (has_unnamed_jit_code(profile))
        tl_profile_add_note(profile, _("For the names of JIT code, have the runtime write "
                                       "/tmp/perf-PID.map, and put that beside the trace."));
    if (lacks_all_names(profile, FALSE) && !findings->len)
        tl_profile_add_note(
            profile,
            _("For the programs' names, give the traced machine's binaries with --sysroot."));
}

static void note_other_events(TlProfile *profile, const char *listed)
{
    if (profile->event)
        tl_profile_add_note(profile, _("This is %s; --event chooses from %s."), profile->event,
                            listed);
    else
        tl_profile_add_note(profile, _("This is exact calls; --event chooses from %s."), listed);
}

static void refuse_event(const char *event, const char *listed, GError **error)
{
    if (*listed)
        tl_fail(error, TL_ERROR_USAGE, _("--event: “%s” has no samples here; choose from %s"),
                event, listed);
    else
        tl_fail(error, TL_ERROR_USAGE, _("--event: “%s” has no samples here"), event);
}

static gboolean add_calls_or_samples(TlProfile *profile, const TlTrace *trace, const TlQuery *query,
                                     TlProfileOptions options, TlFunctions *functions,
                                     GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) events = tl_sampled_events(trace);
    g_autofree char *listed = g_strjoinv(", ", (char **)events->pdata);
    gboolean has_exact = (trace->roles & TL_EXACT_CALL_ROLES) != 0;
    if (options.event)
        profile->event = tl_sampled_event_named(events, options.event);
    else if (!has_exact)
        profile->event = events->pdata[0];
    if (options.event && !profile->event) {
        refuse_event(options.event, listed, error);
        return FALSE;
    }
    if (profile->event) {
        tl_profile_add_samples(profile, trace, query, options.by_process, functions, cancellable);
    } else if (has_exact) {
        g_autoptr(TlCalls) calls = tl_calls_new(trace, functions, cancellable, error);
        if (!calls)
            return FALSE;
        tl_profile_add_calls(profile, trace, query, options.by_process, calls, cancellable);
    } else {
        tl_profile_add_note(profile,
                            _("The trace has no call chains. Record them with “perf record -g”, or "
                              "with LTTng's lttng_ust_cyg_profile events."));
    }
    if (!options.event && events->len + has_exact > 1)
        note_other_events(profile, listed);
    return TRUE;
}

TlProfile *tl_profile_new(const TlTrace *trace, const TlQuery *query, TlProfileOptions options,
                          GCancellable *cancellable, GError **error)
{
    g_autoptr(TlFunctions) functions = options.detail == TL_PROFILE_LINES
                                           ? tl_functions_new_by_line(trace, query->symbols)
                                           : tl_functions_new(trace, query->symbols);
    if (options.detail == TL_PROFILE_SOURCES)
        tl_functions_prepare_sources(functions);
    g_autoptr(TlProfile) profile = tl_profile_new_empty(tl_functions_list(functions));
    if (options.by_blocked_time)
        tl_profile_add_blocked_time(profile, trace, query, options.by_process, functions,
                                    cancellable);
    else if (!add_calls_or_samples(profile, trace, query, options, functions, cancellable, error))
        return NULL;
    note_symbols(profile, tl_functions_symbols(functions));
    tl_profile_finish(profile);
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&profile);
}
