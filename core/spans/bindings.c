#include "spans/bindings.h"

#include "base/error.h"
#include "spans/atrace.h"
#include "spans/pairs.h"

#include <glib/gi18n.h>

static const TlSpanRule message_rule = {.source = "message"};

static gboolean is_named(const TlClass *class, const char *name)
{
    return name &&
           (g_str_equal(class->name, name) || g_str_equal(tl_class_short_name(class), name));
}

static void bind(TlBindings *bindings, const TlClass *class, TlBinding binding)
{
    if (binding.kind != TL_BINDING_MESSAGE) {
        binding.label = tl_span_rule_field(class, binding.rule->label);
        binding.key = tl_span_rule_field(class, binding.rule->key);
        binding.call_time = tl_span_rule_field(class, binding.rule->call_time);
        binding.return_time = tl_span_rule_field(class, binding.rule->return_time);
        binding.is_unfinished = tl_span_rule_field(class, binding.rule->unfinished) >= 0;
    }
    if (!bindings->by_class[class->id])
        bindings->by_class[class->id] = TL_ARRAY_NEW(TlBinding);
    g_array_append_val(bindings->by_class[class->id], binding);
}

/* Rules are numbered from 1; messages and atrace's marks have 0. */
static TlBinding add_rule(TlBindings *bindings, const TlSpanRule *rule)
{
    TlSpanRule *copy = g_memdup2(rule, sizeof *rule);
    g_ptr_array_add(bindings->rules, copy);
    return (TlBinding){.rule = copy, .rule_number = bindings->rules->len};
}

static void bind_by_names(TlBindings *bindings, const TlTrace *trace, const TlSpanRule *rule)
{
    const char *const names[] = {[TL_BINDING_END] = rule->end,
                                 [TL_BINDING_BEGIN] = rule->begin,
                                 [TL_BINDING_REGISTER] = rule->registered_by};
    TlBinding binding = add_rule(bindings, rule);
    for (guint id = 0; id < trace->n_classes; id++)
        for (binding.kind = 0; binding.kind < G_N_ELEMENTS(names); binding.kind++)
            if (tl_trace_has_events_of(trace, id) &&
                is_named(tl_trace_class(trace, id), names[binding.kind]))
                bind(bindings, tl_trace_class(trace, id), binding);
}

static gboolean has_built_in_rule(const char *begin)
{
    for (const TlSpanRule *rule = tl_built_in_span_rules; rule->source; rule++)
        if (g_str_equal(rule->begin, begin))
            return TRUE;
    return FALSE;
}

static void add_message(TlBindings *bindings, const char *text, TlPairMessage message)
{
    g_hash_table_insert(bindings->messages, (gpointer)text, g_memdup2(&message, sizeof message));
}

static void bind_automatic(TlBindings *bindings, const TlTrace *trace, GCancellable *cancellable)
{
    for (const TlSpanRule *rule = tl_built_in_span_rules; rule->source; rule++)
        bind_by_names(bindings, trace, rule);
    g_autoptr(GArray) pairs = tl_pairs_find(trace, cancellable);
    TL_FOREACH (TlPair, pair, pairs) {
        if (pair->field) {
            add_message(bindings, pair->begin, (TlPairMessage){.name = pair->name, .begins = TRUE});
            add_message(bindings, pair->end, (TlPairMessage){.name = pair->name});
        } else if (!has_built_in_rule(pair->begin)) {
            bind_by_names(bindings, trace,
                          &(TlSpanRule){.source = "pair",
                                        .begin = pair->begin,
                                        .end = pair->end,
                                        .label = "name label",
                                        .name = pair->name});
        }
    }
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        TlBinding binding = {.kind = TL_BINDING_MESSAGE,
                             .rule = &message_rule,
                             .label = tl_message_field(class),
                             .has_atrace = tl_atrace_field(class) >= 0};
        if (binding.label >= 0 && tl_trace_has_events_of(trace, id) &&
            (binding.has_atrace || g_hash_table_size(bindings->messages) > 0))
            bind(bindings, class, binding);
    }
}

/* Fails if no event that @filter admits has the field. */
static gboolean check_field(const TlTrace *trace, const TlFilter *filter, const char *field,
                            const char *option, const char *filter_option, GError **error)
{
    for (guint id = 0; field && id < trace->n_classes; id++)
        if (tl_filter_admits_class(filter, id) &&
            tl_class_find_field(tl_trace_class(trace, id), field) >= 0)
            return TRUE;
    return !field || tl_fail(error, TL_ERROR_USAGE, _("%s: the events of %s have no field “%s”"),
                             option, filter_option, field);
}

static TlFilter *compile(const TlTrace *trace, const char *text, const char *option, GError **error)
{
    TlFilter *filter = tl_filter_new(trace, text, NULL, error);
    if (!filter)
        g_prefix_error(error, "%s: ", option);
    return filter;
}

static gboolean bind_own(TlBindings *bindings, const TlTrace *trace, const TlSpanRule *rule,
                         GError **error)
{
    bindings->begin = compile(trace, rule->begin, "--begin", error);
    bindings->end = bindings->begin ? compile(trace, rule->end, "--end", error) : NULL;
    if (!bindings->end ||
        !check_field(trace, bindings->begin, rule->label, "--label", "--begin", error) ||
        !check_field(trace, bindings->begin, rule->key, "--key", "--begin", error) ||
        !check_field(trace, bindings->end, rule->key, "--key", "--end", error))
        return FALSE;
    TlBinding binding = add_rule(bindings, rule);
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        if (class->sideband || (rule->key && tl_class_find_field(class, rule->key) < 0))
            continue;
        for (binding.kind = TL_BINDING_END; binding.kind <= TL_BINDING_BEGIN; binding.kind++) {
            binding.filter = binding.kind == TL_BINDING_END ? bindings->end : bindings->begin;
            if (tl_filter_admits_class(binding.filter, id))
                bind(bindings, class, binding);
        }
    }
    return TRUE;
}

TlBindings *tl_bindings_new(const TlTrace *trace, const TlSpanRule *own, GCancellable *cancellable,
                            GError **error)
{
    g_autoptr(TlBindings) bindings = g_new(TlBindings, 1);
    *bindings =
        (TlBindings){.by_class = g_new0(GArray *, trace->n_classes),
                     .messages = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                     .n_classes = trace->n_classes,
                     .rules = g_ptr_array_new_with_free_func(g_free)};
    if (!own)
        bind_automatic(bindings, trace, cancellable);
    else if (!bind_own(bindings, trace, own, error))
        return NULL;
    return g_steal_pointer(&bindings);
}

void tl_bindings_free(TlBindings *bindings)
{
    for (guint id = 0; id < bindings->n_classes; id++)
        g_clear_pointer(&bindings->by_class[id], g_array_unref);
    g_free(bindings->by_class);
    g_hash_table_unref(bindings->messages);
    g_ptr_array_unref(bindings->rules);
    g_clear_pointer(&bindings->begin, tl_filter_unref);
    g_clear_pointer(&bindings->end, tl_filter_unref);
    g_free(bindings);
}

gboolean tl_trace_may_have_spans(const TlTrace *trace)
{
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        if (tl_trace_has_events_of(trace, id) &&
            (has_built_in_rule(tl_class_short_name(class)) || tl_message_field(class) >= 0))
            return TRUE;
    }
    g_autoptr(GArray) pairs = tl_pairs_of_events(trace);
    return pairs->len > 0;
}
