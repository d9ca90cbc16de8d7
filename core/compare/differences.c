#include "compare/differences.h"

#include <glib/gi18n.h>

enum { MAX_NAMED_EVENTS = 3, SIMILAR_PERCENT = 10 };

static guint count_cpus(const TlTrace *trace)
{
    guint count = 0;
    for (guint32 lane = 0; lane < trace->tracks->len; lane++)
        count += tl_trace_cpu(trace, lane) >= 0;
    return count;
}

/* Those that occur in @trace, and that @other does not even declare. */
static void append_extra_events(GString *text, const char *heading, const TlTrace *trace,
                                const TlTrace *other)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint id = 0; id < other->n_classes; id++)
        g_hash_table_add(known, (gpointer)tl_class_short_name(tl_trace_class(other, id)));
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        if (!class->sideband && tl_trace_has_events_of(trace, id) &&
            g_hash_table_add(known, (gpointer)tl_class_short_name(class)) &&
            count++ < MAX_NAMED_EVENTS)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", class->name);
    }
    if (count > MAX_NAMED_EVENTS)
        g_string_append_printf(names, _(" and %u more"), count - MAX_NAMED_EVENTS);
    if (count)
        g_string_append_printf(text, "%s %s. ", heading, names->str);
}

void tl_append_differences(GString *text, const TlTrace *before, TlRange before_range,
                           const TlTrace *after, TlRange after_range)
{
    gint64 earlier = tl_range_length(tl_trace_clip(before, before_range));
    gint64 later = tl_range_length(tl_trace_clip(after, after_range));
    if (ABS(later - earlier) > MIN(earlier, later) / 100 * SIMILAR_PERCENT)
        g_string_append_printf(
            text,
            _("The runs differ in length, %s and %s, so the totals of whatever goes "
              "on all the time differ too. "),
            tl_duration_text(earlier).text, tl_duration_text(later).text);
    if (count_cpus(before) != count_cpus(after))
        g_string_append_printf(text,
                               _("The runs have %u and %u CPUs, so waiting is not comparable. "),
                               count_cpus(before), count_cpus(after));
    append_extra_events(text, _("Recorded only before:"), before, after);
    append_extra_events(text, _("Recorded only after:"), after, before);
}
