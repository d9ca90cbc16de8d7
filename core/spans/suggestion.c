#include "spans/suggestion.h"

#include "base/text.h"
#include "spans/pairs.h"
#include "store/log.h"

/* Pairs whose names do not tell, or that end on another thread. */
static const struct {
    const char *begin, *end, *label, *key;
} known_pairs[] = {
    {"block_rq_issue", "block_rq_complete", "rwbs", "sector"},
    {"irq_handler_entry", "irq_handler_exit", "name", ""},
    {"sys_enter", "sys_exit", "id", ""},
};

static const TlClass *find_class(const TlTrace *trace, const char *name)
{
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *class = tl_trace_class(trace, id);
        if (tl_trace_has_events_of(trace, id) &&
            (g_str_equal(class->name, name) || g_str_equal(tl_class_short_name(class), name)))
            return class;
    }
    return NULL;
}

static gboolean has_event(gpointer trace, const char *name)
{
    return find_class(trace, name) != NULL;
}

static gboolean accept_any(gpointer unused, const char *name)
{
    return TRUE;
}

static TlSpanSuggestion of_pair(const char *field, const char *begin, const char *end)
{
    g_autofree char *first = tl_pair_filter(field, begin);
    g_autofree char *last = tl_pair_filter(field, end ? end : begin);
    return (TlSpanSuggestion){.name = end ? tl_pair_name(begin) : tl_intern(begin, -1),
                              .begin = tl_intern(first, -1),
                              .end = tl_intern(last, -1),
                              .label = "",
                              .key = ""};
}

/* The event that @class ends, or else @class itself. */
static const TlClass *beginning_of(const TlTrace *trace, const TlClass *class)
{
    for (guint id = 0; id < trace->n_classes; id++) {
        const TlClass *other = tl_trace_class(trace, id);
        if (has_event((gpointer)trace, other->name) &&
            g_strcmp0(tl_pair_find_end(other->name, has_event, (gpointer)trace), class->name) == 0)
            return other;
    }
    return class;
}

static TlSpanSuggestion of_event(const TlTrace *trace, const TlClass *class)
{
    const char *name = tl_class_short_name(class);
    for (guint i = 0; i < G_N_ELEMENTS(known_pairs); i++) {
        const TlClass *begin = find_class(trace, known_pairs[i].begin);
        if (!begin || !find_class(trace, known_pairs[i].end) ||
            !(g_str_equal(name, known_pairs[i].begin) || g_str_equal(name, known_pairs[i].end)))
            continue;
        TlSpanSuggestion suggestion = of_pair(NULL, known_pairs[i].begin, known_pairs[i].end);
        if (tl_class_find_field(begin, known_pairs[i].label) >= 0)
            suggestion.label = known_pairs[i].label;
        suggestion.key = known_pairs[i].key;
        return suggestion;
    }
    class = beginning_of(trace, class);
    TlSpanSuggestion suggestion =
        of_pair(NULL, class->name, tl_pair_find_end(class->name, has_event, (gpointer)trace));
    for (guint i = class->n_fields; i-- > 0;)
        if (class->fields[i].kind == TL_FIELD_TEXT && !class->fields[i].context)
            suggestion.label = class->fields[i].name;
    return suggestion;
}

TlSpanSuggestion tl_suggest_spans(const TlTrace *trace, guint64 position)
{
    g_auto(TlLogReader) reader = {.trace = trace};
    const TlEvent *event = position < trace->n_events ? tl_log_event(&reader, position) : NULL;
    if (!event)
        return (TlSpanSuggestion){.name = "", .begin = "", .end = "", .label = "", .key = ""};
    const TlClass *class = tl_trace_class(trace, event->class_id);
    int field = tl_message_field(class);
    g_autoptr(GString) message = g_string_new(NULL);
    if (field < 0 ||
        !tl_message_text(
            tl_class_field(class, (guint)field, tl_batch_payload(&reader.batch, event)), message))
        return of_event(trace, class);
    return of_pair(class->fields[field].name, message->str,
                   tl_pair_find_end(message->str, accept_any, NULL));
}
