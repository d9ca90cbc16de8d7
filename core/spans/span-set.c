#include "spans/span-set.h"

#include "base/error.h"
#include "base/text.h"
#include "spans/bindings.h"
#include "spans/names.h"
#include "spans/rules.h"

#include <glib/gi18n.h>

static TlSpanRule rule_of(const TlOwnSpans *own)
{
    return (TlSpanRule){.source = "own",
                        .begin = own->begin,
                        .end = own->end,
                        .label = own->label,
                        .key = own->key,
                        .is_async = own->key != NULL};
}

gboolean tl_own_spans_check(const TlTrace *trace, const TlOwnSpans *own, GError **error)
{
    TlSpanRule rule = rule_of(own);
    g_autoptr(TlBindings) bindings = tl_bindings_new(trace, &rule, NULL, error);
    if (!bindings)
        return FALSE;
    for (guint id = 0; id < trace->n_classes; id++)
        if (tl_trace_has_events_of(trace, id) && tl_filter_admits_class(bindings->begin, id))
            return TRUE;
    return tl_fail(error, TL_ERROR_USAGE, _("--begin: the trace has no such event"));
}

static TlFoundSpans *find_own(const TlTrace *trace, const TlOwnSpans *own,
                              GCancellable *cancellable, GError **error)
{
    TlSpanRule rule = rule_of(own);
    /* A filter may name a time of day, which depends on the time zone. */
    g_autoptr(GString) key = g_string_new(tl_time_of_day_text(trace->start).text);
    const char *const parts[] = {own->begin, own->end, own->label, own->key};
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_printf(key, " %zu %s", parts[i] ? strlen(parts[i]) + 1 : 0,
                               parts[i] ? parts[i] : "");
    return tl_analysis_get(&tl_own_spans_class, trace,
                           &(TlAnalysisVariant){.key = key->str, .arguments = &rule}, cancellable,
                           error);
}

static void name_addresses(TlSpanSet *set, TlSymbolPaths paths)
{
    if (set->found->addresses->len == 0)
        return;
    g_autoptr(TlSymbols) symbols = tl_symbols_new(set->trace, paths);
    TL_FOREACH (TlAddressName, address, set->found->addresses) {
        TlPlace place = tl_symbols_kernel_place(symbols, address->host, address->address);
        if (place.symbol)
            set->names->pdata[address->name] = (gpointer)tl_intern(place.symbol->name, -1);
    }
}

TlSpanSet *tl_span_set_new(const TlTrace *trace, const TlOwnSpans *own, TlSymbolPaths symbols,
                           GCancellable *cancellable, GError **error)
{
    TlFoundSpans *found =
        own ? find_own(trace, own, cancellable, error)
            : tl_analysis_get(&tl_automatic_spans_class, trace, NULL, cancellable, error);
    if (!found)
        return NULL;
    TlSpanSet *set = g_new(TlSpanSet, 1);
    *set = (TlSpanSet){.trace = tl_trace_ref(trace), .found = found, .names = g_ptr_array_new()};
    g_ptr_array_extend(set->names, found->names, NULL, NULL);
    name_addresses(set, symbols);
    set->name_hashes = g_new(guint, set->names->len);
    for (guint i = 0; i < set->names->len; i++)
        set->name_hashes[i] = g_str_hash(set->names->pdata[i]);
    return set;
}

void tl_span_set_free(TlSpanSet *set)
{
    g_ptr_array_unref(set->names);
    g_free(set->name_hashes);
    tl_analysis_unref(set->found);
    tl_trace_unref(set->trace);
    g_free(set);
}

guint8 *tl_span_set_choose(const TlSpanSet *set, const char *const *wanted)
{
    guint8 *chosen = g_new0(guint8, set->names->len + 1);
    for (guint32 name = 0; name < set->names->len; name++)
        chosen[name] = !wanted || g_strv_contains(wanted, tl_span_set_name(set, name));
    return chosen;
}

typedef struct {
    const TlTrace *trace;
    TlSpanInstanceVisitor visit;
    gpointer data;
} Visit;

static gboolean decode_and_visit(const TlSpan *span, gpointer data)
{
    const Visit *visit = data;
    TlSpanInstance instance = tl_span_decode(visit->trace, span);
    return visit->visit(&instance, visit->data);
}

gboolean tl_span_set_visit_name(const TlSpanSet *set, guint32 name, TlRange range,
                                TlSpanInstanceVisitor visit, gpointer data)
{
    return tl_spans_visit_in_order(set->found->by_name, name, range, decode_and_visit,
                                   &(Visit){.trace = set->trace, .visit = visit, .data = data});
}

gboolean tl_span_set_visit(const TlSpanSet *set, const guint8 *chosen_names, TlRange range,
                           TlSpanInstanceVisitor visit, gpointer data)
{
    return tl_spans_visit_owners_in_order(
        set->found->by_name, chosen_names, set->names->len, range, decode_and_visit,
        &(Visit){.trace = set->trace, .visit = visit, .data = data});
}

guint64 tl_span_set_count_before(const TlSpanSet *set, guint32 name, gint64 time)
{
    const TlSpans *spans = set->found->by_name;
    TlSeriesBlocks blocks = tl_series_owner_blocks(&spans->series, name);
    guint64 count = 0;
    for (const TlSeriesBlock *block = blocks.begin; block != blocks.end; block++) {
        if (block->when.end < time) {
            count += block->count;
        } else if (block->when.begin < time) {
            TlSpan read[TL_SERIES_BLOCK];
            for (guint i = tl_spans_read_block(spans, block, time, read); i-- > 0;)
                count += read[i].when.begin < time;
        }
    }
    return count;
}

gboolean tl_span_set_find(const TlSpanSet *set, TlSeriesTrack track, gint64 time,
                          TlSpanInstance *span)
{
    TlSpan stored;
    /* One without length can only be found at its own instant. */
    if (!tl_spans_find(set->found->by_owner, track, time, &stored) &&
        !(tl_spans_step(set->found->by_owner, track, time + 1, -1, &stored) &&
          stored.when.begin == time))
        return FALSE;
    *span = tl_span_decode(set->trace, &stored);
    return TRUE;
}

gboolean tl_span_set_find_near(const TlSpanSet *set, TlSeriesTrack track, gint64 time,
                               gint64 reach_ns, TlSpanInstance *span)
{
    if (tl_span_set_find(set, track, time, span))
        return TRUE;
    gboolean found = FALSE;
    for (int direction = -1; direction <= 1; direction += 2) {
        TlSpan next;
        if (!tl_spans_step(set->found->by_owner, track, time, direction, &next))
            continue;
        gint64 distance = direction < 0 ? time - next.when.end + 1 : next.when.begin - time;
        if (distance <= reach_ns) {
            *span = tl_span_decode(set->trace, &next);
            reach_ns = distance;
            found = TRUE;
        }
    }
    return found;
}

gboolean tl_span_set_find_covering(const TlSpanSet *set, guint32 thread, TlRange range,
                                   TlSpanInstance *span)
{
    gint64 length = tl_range_length(range), middle = range.begin + length / 2;
    for (guint32 level = tl_spans_count_levels(set->found->by_owner, thread); level-- > 0;)
        if (tl_span_set_find(set, (TlSeriesTrack){.owner = thread, .level = level}, middle, span) &&
            tl_range_length(tl_range_clip(span->when, range)) >= length - length / 2)
            return TRUE;
    return FALSE;
}

gboolean tl_span_set_step(const TlSpanSet *set, guint32 name, gint64 time, int direction,
                          TlSpanInstance *span)
{
    const TlSpans *spans = set->found->by_name;
    gboolean found = FALSE;
    for (guint32 level = tl_spans_count_levels(spans, name); level-- > 0;) {
        TlSpan next;
        if (tl_spans_step(spans, (TlSeriesTrack){.owner = name, .level = level}, time, direction,
                          &next) &&
            (!found || TL_COMPARE(span->when.begin, next.when.begin) == direction)) {
            *span = tl_span_decode(set->trace, &next);
            found = TRUE;
        }
    }
    return found;
}
