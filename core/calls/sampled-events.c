#include "calls/sampled-events.h"

#include "base/text.h"

typedef struct {
    const char *name;
    guint64 count;
    gboolean is_sum;
    guint n_parts;
} Sampled;

/* "cycles:pu" for "cpu_core/cycles:p/u"; NULL unless @name is of one kind of core. A numbered event
 * has none, since the number means something else on another kind. */
static const char *name_on_all_cores(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    if (g_strv_length(parts) != 3 ||
        !g_regex_match_simple("^(cpu_(core|atom|lowpower)|armv\\d.*|apple_.*)$", parts[0],
                              G_REGEX_RAW, 0) ||
        g_regex_match_simple("^([^,]*=|r(0x)?[0-9a-f]+\\b|$)", parts[1], G_REGEX_RAW, 0))
        return NULL;
    const char *modifiers = parts[2] + (*parts[2] == ':');
    return tl_intern_printf("%s%s%s", parts[1], *modifiers && !strchr(parts[1], ':') ? ":" : "",
                            modifiers);
}

static void count_as(GArray *sampled, GHashTable *places, const char *name, guint64 count,
                     gboolean is_sum)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));
    if (!place) {
        place = TL_APPEND(sampled, Sampled, .name = name, .is_sum = TRUE)->len;
        g_hash_table_insert(places, (gpointer)name, GUINT_TO_POINTER(place));
    }
    Sampled *event = TL_AT(sampled, Sampled, place - 1);
    event->count += count;
    event->is_sum &= is_sum;
    event->n_parts++;
}

static int compare_frequency(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const Sampled *)b)->count, ((const Sampled *)a)->count);
}

GPtrArray *tl_sampled_events(const TlTrace *trace)
{
    g_autoptr(GArray) sampled = TL_ARRAY_NEW(Sampled);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* in @sampled, plus 1 */
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        guint64 count = *TL_AT(trace->class_counts, guint64, id);
        if (!count || !tl_class_has_chain(class))
            continue;
        const char *sum = name_on_all_cores(class->name);
        count_as(sampled, places, class->name, count, FALSE);
        if (sum)
            count_as(sampled, places, sum, count, TRUE);
    }
    g_array_sort(sampled, compare_frequency);
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    TL_FOREACH (Sampled, event, sampled)
        if (!event->is_sum || event->n_parts > 1)
            g_ptr_array_add(names, (gpointer)event->name);
    return names;
}

const char *tl_sampled_event_named(const GPtrArray *events, const char *wanted)
{
    const char *found = NULL;
    for (guint i = events->len; i-- > 0;) {
        const char *name = events->pdata[i];
        if (!name)
            continue;
        if (g_str_equal(name, wanted))
            return name;
        g_auto(GStrv) by_colon = g_strsplit(name, ":", -1);
        g_auto(GStrv) words = g_strsplit_set(name, ":/,", -1);
        if (g_strv_contains((const char *const *)by_colon, wanted) ||
            (*wanted && g_strv_contains((const char *const *)words, wanted)) ||
            g_strcmp0(name_on_all_cores(name), wanted) == 0)
            found = name;
    }
    return found;
}

guint8 *tl_sampled_classes(const TlTrace *trace, const char *event)
{
    guint8 *chosen = g_new0(guint8, trace->n_classes);
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        chosen[id] = tl_class_has_chain(class) &&
                     (class->name == event || name_on_all_cores(class->name) == event);
    }
    return chosen;
}
