#include "spans/finder.h"

#include "base/text.h"
#include "query/scan.h"
#include "spans/atrace.h"
#include "spans/bindings.h"
#include "spans/names.h"
#include "spans/pairing.h"
#include "spans/pairs.h"

#include <glib/gi18n.h>
#include <xxhash.h>

/* Messages of guessed pairs have the rule number 0. */
#define ATRACE_RULE G_MAXUINT32

typedef struct {
    const TlTrace *trace;
    const TlBindings *bindings;
    TlPairing *pairing;
    TlSpanNames *names;
    GHashTable *registered; /* from a hash of a rule, process and key, to the name plus 1 */
    GString *text;
    TlSpanWriter *by_owner, *by_name;
    TlSpanTotals totals;
} Finder;

/* An event, as a binding sees it. */
typedef struct {
    const TlBinding *binding;
    TlPayload payload;
    TlSpanEdge edge;
} Sighting;

static void store_span(const TlSpanInstance *instance, gpointer data)
{
    Finder *finder = data;
    TlSpan span = tl_span_encode(finder->trace, instance);
    tl_span_writer_add(finder->by_owner, tl_span_track(finder->trace, instance), &span);
    tl_span_writer_add_overlapping(finder->by_name, instance->name, &span);
    finder->totals.n_spans++;
}

static TlPayload bytes_of(const char *text)
{
    return (TlPayload){.data = (const guint8 *)text, .size = (guint32)strlen(text)};
}

static guint64 hash(TlPayload bytes, guint64 seed)
{
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}

static const TlField *field_of(const Sighting *seen, int index)
{
    return &seen->edge.class->fields[index];
}

static TlPayload value_of(const Sighting *seen, int index)
{
    return tl_class_field(seen->edge.class, (guint)index, seen->payload);
}

static gboolean read_integer(const Sighting *seen, int index, gint64 *number)
{
    if (index < 0 || field_of(seen, index)->kind != TL_FIELD_INTEGER)
        return FALSE;
    TlPayload value = value_of(seen, index);
    const TlField *field = field_of(seen, index);
    if (value.size >= field->width)
        *number = tl_load_integer(value.data, field->width, field->is_signed);
    return value.size >= field->width;
}

/* A field as people read it, but text without quotes, and an enumeration only by its label. */
static TlPayload text_of(Finder *finder, const Sighting *seen, int index)
{
    TlPayload value = value_of(seen, index);
    const TlField *field = field_of(seen, index);
    gint64 number;
    if (field->kind == TL_FIELD_TEXT) {
        value.size = (guint32)strnlen((const char *)value.data, value.size);
        value.size -= value.size > 0 && value.data[value.size - 1] == '\n';
        return value;
    }
    if (read_integer(seen, index, &number) && tl_field_label(field, number))
        return bytes_of(tl_field_label(field, number));
    tl_append_field_value(g_string_truncate(finder->text, 0), field, value);
    return bytes_of(finder->text->str);
}

/* Integers pair whatever their width. */
static guint64 key_of(Finder *finder, const Sighting *seen)
{
    gint64 number;
    if (read_integer(seen, seen->binding->key, &number))
        return (guint64)number;
    return seen->binding->key < 0 ? 0 : hash(text_of(finder, seen, seen->binding->key), 0);
}

static guint64 registration_key(const Finder *finder, const TlSpanEdge *edge, gboolean by_process)
{
    const guint64 parts[] = {edge->rule, edge->key, finder->trace->catalog->lanes[edge->lane].host,
                             by_process ? tl_trace_thread(finder->trace, edge->thread)->process
                                        : G_MAXUINT64};
    return XXH3_64bits(parts, sizeof parts);
}

static guint32 name_of(Finder *finder, const Sighting *seen)
{
    const TlBinding *binding = seen->binding;
    const TlSpanRule *rule = binding->rule;
    gint64 address;
    if (rule->is_kernel && read_integer(seen, binding->label, &address))
        return tl_span_names_add_address(finder->names, rule->source,
                                         finder->trace->catalog->lanes[seen->edge.lane].host,
                                         (guint64)address);
    if (binding->label >= 0)
        return tl_span_names_add(finder->names, rule->source,
                                 text_of(finder, seen, binding->label));
    /* Without a context that names processes, each thread passes for one. */
    for (int by_process = TRUE; rule->registered_by && by_process >= FALSE; by_process--) {
        guint64 key = registration_key(finder, &seen->edge, by_process);
        guint32 name = GPOINTER_TO_UINT(g_hash_table_lookup(finder->registered, &key));
        if (name && (by_process ||
                     tl_trace_process(finder->trace,
                                      tl_trace_thread(finder->trace, seen->edge.thread)->process)
                             ->pid < 0))
            return name - 1;
    }
    TlPayload text = bytes_of(rule->name ? rule->name : tl_pair_name(seen->edge.class->name));
    if (rule->registered_by && binding->key >= 0)
        text = text_of(finder, seen, binding->key);
    return tl_span_names_add(finder->names, rule->source, text);
}

static void register_name(Finder *finder, const Sighting *seen)
{
    if (seen->binding->label < 0)
        return;
    gpointer name = GUINT_TO_POINTER(name_of(finder, seen) + 1);
    for (int by_process = FALSE; by_process <= TRUE; by_process++) {
        guint64 key = registration_key(finder, &seen->edge, by_process);
        g_hash_table_insert(finder->registered, g_memdup2(&key, sizeof key), name);
    }
}

static void end_span(Finder *finder, const TlSpanEdge *edge)
{
    finder->totals.ends_without_begin += !tl_pairing_end(finder->pairing, edge);
}

static void see_atrace_mark(Finder *finder, TlSpanEdge *edge, const TlAtraceMark *mark)
{
    edge->rule = ATRACE_RULE;
    edge->is_async = mark->kind == TL_ATRACE_ASYNC_BEGIN || mark->kind == TL_ATRACE_ASYNC_END;
    if (edge->is_async)
        edge->key = hash(mark->cookie, hash(mark->group, (guint64)mark->pid));
    if (mark->kind == TL_ATRACE_BEGIN || mark->kind == TL_ATRACE_ASYNC_BEGIN) {
        edge->name = tl_span_names_add(finder->names, "atrace", mark->name);
        tl_pairing_begin(finder->pairing, edge);
    } else if (mark->kind != TL_ATRACE_COUNTER) {
        end_span(finder, edge);
    }
}

static void see_message(Finder *finder, Sighting *seen)
{
    TlPayload text = value_of(seen, seen->binding->label);
    TlAtraceMark mark;
    if (seen->binding->has_atrace && tl_atrace_parse(text, &mark)) {
        see_atrace_mark(finder, &seen->edge, &mark);
        return;
    }
    const TlPairMessage *message =
        tl_message_text(text, finder->text)
            ? g_hash_table_lookup(finder->bindings->messages, finder->text->str)
            : NULL;
    if (!message)
        return;
    /* Each pair is a rule by itself, since two need not nest. */
    seen->edge.name =
        tl_span_names_add(finder->names, seen->binding->rule->source, bytes_of(message->name));
    seen->edge.rule = ATRACE_RULE - 1 - seen->edge.name;
    if (message->begins)
        tl_pairing_begin(finder->pairing, &seen->edge);
    else
        end_span(finder, &seen->edge);
}

static void see_by_rule(Finder *finder, Sighting *seen)
{
    const TlBinding *binding = seen->binding;
    TlSpanEdge *edge = &seen->edge;
    edge->rule = binding->rule_number;
    edge->key = key_of(finder, seen);
    edge->is_async = binding->rule->is_async;
    edge->survives_exec = binding->rule->is_kernel;
    gint64 called, returned;
    if (binding->kind == TL_BINDING_REGISTER) {
        register_name(finder, seen);
    } else if (binding->kind == TL_BINDING_BEGIN) {
        edge->name = name_of(finder, seen);
        edge->is_unfinished = binding->is_unfinished;
        tl_pairing_begin(finder->pairing, edge);
    } else {
        if (read_integer(seen, binding->call_time, &called) &&
            read_integer(seen, binding->return_time, &returned) && called >= 0 &&
            returned >= called)
            edge->duration = returned - called;
        end_span(finder, edge);
    }
}

static gboolean see_event(guint64 position, const TlEvent *event, TlPayload payload, gpointer data)
{
    Finder *finder = data;
    const TlClass *class = tl_trace_class(finder->trace, event->class_id);
    guint32 thread = tl_event_thread(finder->trace, event);
    if (event->lane >= finder->trace->tracks->len)
        return TRUE;
    if (class->role == TL_ROLE_EXEC)
        tl_pairing_exec(finder->pairing, thread, event->time);
    if (!finder->bindings->by_class[event->class_id])
        return TRUE;
    TL_FOREACH (TlBinding, binding, finder->bindings->by_class[event->class_id]) {
        if (binding->filter && !tl_filter_matches(binding->filter, event, payload))
            continue;
        Sighting seen = {.binding = binding,
                         .payload = payload,
                         .edge = {.time = event->time,
                                  .thread = thread >= TL_FIRST_TASK ? thread : TL_NOBODY,
                                  .lane = event->lane,
                                  .class = class,
                                  .duration = TL_UNKNOWN}};
        if (binding->kind == TL_BINDING_MESSAGE)
            see_message(finder, &seen);
        else
            see_by_rule(finder, &seen);
    }
    return TRUE;
}

static void scan(Finder *finder, GCancellable *cancellable)
{
    const TlTrace *trace = finder->trace;
    g_autofree guint8 *wanted = tl_classes_of_roles(trace, TL_ROLE_BIT(TL_ROLE_EXEC));
    gboolean any_bound = FALSE;
    for (guint id = 0; id < trace->n_classes; id++)
        if (finder->bindings->by_class[id])
            any_bound = wanted[id] = TRUE;
    if (any_bound)
        tl_scan(trace, TL_MAX_TIME, wanted, see_event, finder, cancellable);
    tl_pairing_finish(finder->pairing);
}

static gboolean build_spans(const TlAnalysisBuild *build, GError **error)
{
    g_autoptr(TlBindings) bindings =
        tl_bindings_new(build->trace, build->arguments, build->cancellable, error);
    if (!bindings)
        return FALSE;
    g_autoptr(TlSpanNames) names = tl_span_names_new();
    g_autoptr(GHashTable) registered =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Finder finder = {.trace = build->trace,
                     .bindings = bindings,
                     .names = names,
                     .registered = registered,
                     .text = text,
                     .by_owner = tl_results_add_spans(build->results, "by-owner"),
                     .by_name = tl_results_add_spans(build->results, "by-name")};
    g_autoptr(TlPairing) pairing = tl_pairing_new(build->trace, store_span, &finder);
    finder.pairing = pairing;
    scan(&finder, build->cancellable);

    tl_span_names_store(names, build->results);
    finder.totals.has_too_many_names = tl_span_names_overflowed(names);
    g_autoptr(GArray) totals = g_array_append_val(TL_ARRAY_NEW(TlSpanTotals), finder.totals);
    tl_results_add_table(build->results, "totals", totals);
    return !bindings->begin || (tl_filter_check(bindings->begin, NULL, error) &&
                                tl_filter_check(bindings->end, NULL, error));
}

static gboolean open_spans(TlAnalysis *analysis, const TlTrace *trace)
{
    TlFoundSpans *found = (TlFoundSpans *)analysis;
    TlResults *results = analysis->results;
    found->names = tl_results_texts(results, "names");
    found->sources = tl_results_texts(results, "sources");
    found->addresses = tl_results_table(results, "addresses", sizeof(TlAddressName));
    TlSpanLimits limits = tl_span_limits(trace, found->names->len);
    found->by_owner = tl_results_spans_within(results, "by-owner", limits);
    found->by_name = tl_results_spans_within(results, "by-name", limits);
    const GArray *totals = tl_results_table(results, "totals", sizeof(TlSpanTotals));
    if (totals->len != 1 || found->sources->len != found->names->len ||
        g_ptr_array_find(found->names, NULL, NULL))
        return FALSE;
    found->totals = *TL_AT(totals, TlSpanTotals, 0);
    TL_FOREACH (TlAddressName, address, found->addresses)
        if (address->name >= found->names->len || address->host >= trace->catalog->hosts->len)
            return FALSE;
    TL_FOREACH (TlSeriesBlock, block, found->by_owner->series.blocks)
        if (block->longest_subject >= found->names->len)
            return FALSE;
    return TRUE;
}

const TlAnalysisClass tl_automatic_spans_class = {
    .name = "spans",
    .title = N_("Finding the spans"),
    .size = sizeof(TlFoundSpans),
    .build = build_spans,
    .open = open_spans,
};

const TlAnalysisClass tl_own_spans_class = {
    .name = "own-spans",
    .title = N_("Finding your spans"),
    .size = sizeof(TlFoundSpans),
    .build = build_spans,
    .open = open_spans,
    .stops_with_caller = TRUE,
};
