#include "compare/gate.h"

#include "base/error.h"

#include <glib/gi18n.h>

static gboolean find_metric(TlGate *gate, const char *name, const TlSubjectKind *kind,
                            GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (gate->metric = 0; kind->metrics[gate->metric].column; gate->metric++) {
        if (g_str_equal(kind->metrics[gate->metric].column, name))
            return TRUE;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               kind->metrics[gate->metric].column);
    }
    return tl_fail(error, TL_ERROR_USAGE, _("--fail-if: %s has no metric “%s”; it has %s"),
                   kind->report, name, names->str);
}

gboolean tl_gate_parse(TlGate *gate, const char *text, const TlSubjectKind *kind, GError **error)
{
    enum { METRIC = 1, SIGN, NUMBER, UNIT, N_PARTS = UNIT + 2 };
    g_auto(GStrv) parts =
        g_utf8_validate(text, -1, NULL)
            ? g_regex_split_simple("^\\s*(\\w+)\\s*(>=?)\\s*([0-9]+(?:\\.[0-9]+)?)\\s*(\\S*)\\s*$",
                                   text, 0, 0)
            : NULL;
    if (!parts || g_strv_length(parts) != N_PARTS)
        return tl_fail(error, TL_ERROR_USAGE,
                       _("--fail-if: “%s” is not like “syscalls > 20%%” or “cpu_ns > 50ms”"), text);
    *gate = (TlGate){.text = text,
                     .limit = g_ascii_strtod(parts[NUMBER], NULL),
                     .is_percent = g_str_equal(parts[UNIT], "%"),
                     .includes_limit = g_str_equal(parts[SIGN], ">=")};
    if (!find_metric(gate, parts[METRIC], kind, error))
        return FALSE;
    if (gate->is_percent || !*parts[UNIT])
        return TRUE;
    g_autofree char *duration = g_strconcat(parts[NUMBER], parts[UNIT], NULL);
    gint64 ns;
    if (!g_str_has_suffix(parts[METRIC], "_ns") || !tl_duration_parse(duration, 1, &ns))
        return tl_fail(error, TL_ERROR_USAGE, _("--fail-if: “%s” is no unit of %s"), parts[UNIT],
                       parts[METRIC]);
    gate->limit = (double)ns;
    return TRUE;
}

static gboolean exceeds(const TlGate *gate, gint64 before, gint64 after)
{
    double growth = (double)(after - before) * (gate->is_percent ? 100 : 1);
    double limit = gate->limit * (gate->is_percent ? (double)before : 1);
    return after > before && (growth > limit || (gate->includes_limit && growth == limit));
}

gboolean tl_gate_check(const TlGate *gate, const TlComparison *comparison, const GRegex *only,
                       GPtrArray *breaches, GError **error)
{
    const char *metric = comparison->kind->metrics[gate->metric].column;
    if (!comparison->knows[TL_BEFORE][gate->metric] || !comparison->knows[TL_AFTER][gate->metric])
        return tl_fail(error, TL_ERROR_USAGE, _("--fail-if: one of the traces cannot tell %s"),
                       metric);
    TlColumnType type = g_str_has_suffix(metric, "_ns") ? TL_COLUMN_DURATION : TL_COLUMN_COUNT;
    guint n_chosen = 0;
    for (guint i = 0; i < comparison->subjects->len; i++) {
        const TlSubject *subject = comparison->subjects->pdata[i];
        gint64 before = tl_subject_value(comparison, subject, TL_BEFORE, gate->metric);
        gint64 after = tl_subject_value(comparison, subject, TL_AFTER, gate->metric);
        if (!tl_subject_matches(comparison, subject, only) || !++n_chosen ||
            !exceeds(gate, before, after))
            continue;
        g_autofree char *title = tl_subject_title(comparison, subject);
        GString *text = g_string_new(NULL);
        g_string_printf(text, "%s: %s: ", gate->text, title);
        tl_append_cell(text, type, (TlCell){.number = before});
        tl_append_cell(g_string_append(text, " → "), type, (TlCell){.number = after});
        g_ptr_array_add(breaches, g_string_free(text, FALSE));
    }
    return n_chosen || !only ||
           tl_fail(error, TL_ERROR_USAGE,
                   _("--only chooses no subject, so --fail-if checks nothing"));
}
