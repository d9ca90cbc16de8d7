/* A filter is folded once for each event class, so that most events cost one look at a table. */
#include "query/filter.h"

#include "query/literal.h"
#include "store/summary.h"

#include <glib/gi18n.h>

/* A comparison or bare word, with its answers for all actors or lanes if it is about those. */
typedef struct {
    TlNameKind kind;
    const char *field;
    TlLiteral literal;
    guint8 *answers;
    guint column; /* of the value */
} Term;

/* Those from INTEGER on look at the payload. */
typedef enum { NEVER, ALWAYS, ALL, ANY, NOT, ACTOR, LANE, TIME, INTEGER, FIELD, WORD } Test;

/* In prefix order: operands follow their operator, and @size covers them. */
typedef struct {
    Test test;
    guint32 size, field;
    const Term *term;
} Step;

struct TlFilter {
    TlTrace *trace;
    char *text;
    TlSyntax *syntax;
    GHashTable *terms;        /* by TlSyntax */
    GPtrArray *with_patterns; /* Term */
    GArray *steps;
    guint32 *first_step;               /* by class */
    guint8 *may_match, *reads_payload; /* by class */
    guint8 *actor_may_match;
};

static void free_term(gpointer data)
{
    Term *term = data;
    tl_literal_clear(&term->literal);
    g_free(term->answers);
    g_free(term);
}

static gboolean test_name(const Term *term, const char *name)
{
    return tl_literal_test_text(&term->literal, name, strlen(name));
}

/* "sched_switch" also names perf's "sched:sched_switch". */
static gboolean test_event(const Term *term, const TlClass *class)
{
    gboolean whole = test_name(term, class->name),
             part = test_name(term, tl_class_short_name(class));
    return term->literal.op == TL_OP_UNEQUAL ? whole && part : whole || part;
}

/* An id that is not known satisfies no comparison. */
static gboolean test_id(const Term *term, gint64 id)
{
    guint64 stored = GUINT64_TO_LE(id);
    return id >= 0 && tl_literal_test_field(
                          &term->literal, &(TlField){.kind = TL_FIELD_INTEGER, .width = 8},
                          (TlPayload){.data = (const guint8 *)&stored, .size = sizeof stored});
}

static void answer_ahead(Term *term, const TlTrace *trace)
{
    guint count = term->kind == TL_NAME_CPU ? trace->tracks->len : trace->actors->len;
    term->answers = g_new0(guint8, count + 1);
    for (guint i = 0; i < count; i++) {
        const TlActor *actor = tl_trace_actor(trace, i);
        guint32 process = tl_trace_thread(trace, actor->thread)->process;
        term->answers[i] = term->kind == TL_NAME_CPU   ? test_id(term, tl_trace_cpu(trace, i))
                           : term->kind == TL_NAME_TID ? test_id(term, actor->tid)
                           : term->kind == TL_NAME_PID
                               ? test_id(term, tl_trace_process(trace, process)->pid)
                               : i != TL_NOBODY && test_name(term, actor->name);
    }
}

static gboolean any_class_has(const TlTrace *trace, const char *field)
{
    for (guint id = 0; id < trace->n_classes; id++)
        if (!tl_trace_class(trace, id)->sideband &&
            tl_class_find_field(tl_trace_class(trace, id), field) >= 0)
            return TRUE;
    return FALSE;
}

static gboolean bind_term(TlFilter *filter, const TlSyntax *node, guint *column, GError **error)
{
    const TlTrace *trace = filter->trace;
    Term *term = g_new0(Term, 1);
    g_hash_table_insert(filter->terms, (gpointer)node, term);
    term->kind = node->name ? tl_name_kind(node->name, &term->field) : TL_NAME_COMM;
    if (term->kind == TL_NAME_FIELD && !any_class_has(trace, term->field)) {
        g_autofree char *nearest = tl_name_nearest(trace, node->name);
        return tl_syntax_fail(node->name_column, column, error,
                              _("no event has a field “%s”; did you mean “%s”?"), term->field,
                              nearest);
    }
    TlLiteral *literal = &term->literal;
    g_autoptr(GError) fault = NULL;
    if (tl_literal_init(literal, node->op, node->value, &fault) && term->kind == TL_NAME_TIME) {
        if (!tl_literal_is_ordering(literal))
            return tl_syntax_fail(node->name_column, column, error, _("a time is not text"));
        tl_trace_parse_time(trace, node->value, &literal->integer, &fault);
        literal->negative = literal->integer < 0;
    }
    if (fault)
        return tl_syntax_fail(node->value_column, column, error, "%s", fault->message);
    term->column = node->value_column;
    if (literal->pattern)
        g_ptr_array_add(filter->with_patterns, term);
    gboolean is_id =
        term->kind == TL_NAME_CPU || term->kind == TL_NAME_TID || term->kind == TL_NAME_PID;
    if (is_id && tl_literal_is_ordering(literal) && !literal->is_integer)
        return tl_syntax_fail(node->value_column, column, error, _("“%s” is a whole number"),
                              node->name);
    if (is_id || term->kind == TL_NAME_COMM)
        answer_ahead(term, trace);
    return TRUE;
}

static gboolean bind_terms(TlFilter *filter, const TlSyntax *node, guint *column, GError **error)
{
    for (; node; node = node->next)
        if (!(node->first ? bind_terms(filter, node->first, column, error)
                          : bind_term(filter, node, column, error)))
            return FALSE;
    return TRUE;
}

static gboolean is_text(const TlField *field)
{
    return field->kind == TL_FIELD_TEXT || field->kind == TL_FIELD_COMPOUND;
}

static Step fold_term(const Term *term, const TlClass *class)
{
    Step step = {.test = ACTOR, .size = 1, .field = 0, .term = term};
    if (!term->literal.op) {
        /* @field counts the fields up to the last one that is text. */
        for (guint i = 0; i < class->n_fields; i++)
            step.field = is_text(&class->fields[i]) ? i + 1 : step.field;
        gboolean named =
            test_name(term, class->name) || (class->detail && test_name(term, class->detail));
        step.test = named ? ALWAYS : step.field ? WORD : ACTOR;
    } else if (term->kind == TL_NAME_EVENT || term->kind == TL_NAME_CHANNEL) {
        gboolean matches =
            term->kind == TL_NAME_EVENT ? test_event(term, class) : test_name(term, class->channel);
        step.test = matches ? ALWAYS : NEVER;
    } else if (term->kind == TL_NAME_CPU || term->kind == TL_NAME_TIME) {
        step.test = term->kind == TL_NAME_CPU ? LANE : TIME;
    } else if (term->kind == TL_NAME_FIELD) {
        int index = tl_class_find_field(class, term->field);
        if (index < 0)
            return (Step){.test = NEVER, .size = 1};
        const TlField *field = &class->fields[index];
        gboolean plain = field->kind == TL_FIELD_INTEGER && field->offset >= 0 &&
                         term->literal.is_integer && tl_literal_is_ordering(&term->literal);
        step = (Step){.test = plain ? INTEGER : FIELD, .size = 1, .field = index, .term = term};
    }
    return step;
}

/* An address also answers to its symbol, if the reader has put that in the field NAME_symbol. */
static void append_field_step(GArray *steps, Step step, const TlClass *class)
{
    const TlLiteral *literal = &step.term->literal;
    g_autofree char *name = g_strconcat(step.term->field, "_symbol", NULL);
    int symbol = is_text(&class->fields[step.field]) ? -1 : tl_class_find_field(class, name);
    if (symbol >= 0 && !tl_literal_is_ordering(literal)) {
        TL_APPEND(steps, Step, .test = ANY, .size = 3);
        TL_APPEND(steps, Step, .test = FIELD, .size = 1, .field = symbol, .term = step.term);
    } else if (symbol >= 0 && !literal->is_integer && !literal->is_real) {
        step.field = symbol;
    }
    g_array_append_val(steps, step);
}

/* Appends the steps of @node for one class, without those whose answer the class gives. */
static void fold(TlFilter *filter, const TlSyntax *node, const TlClass *class)
{
    GArray *steps = filter->steps;
    if (!node->first) {
        Step step = fold_term(g_hash_table_lookup(filter->terms, node), class);
        if (step.test == FIELD)
            append_field_step(steps, step, class);
        else
            g_array_append_val(steps, step);
        return;
    }
    guint32 head = steps->len;
    Test test = node->kind == TL_SYNTAX_AND ? ALL : node->kind == TL_SYNTAX_OR ? ANY : NOT;
    TL_APPEND(steps, Step, .test = test);
    for (const TlSyntax *operand = node->first; operand; operand = operand->next) {
        guint32 first = steps->len;
        fold(filter, operand, class);
        Test answer = TL_AT(steps, Step, first)->test;
        if (answer > ALWAYS)
            continue;
        if (test == NOT || (answer == ALWAYS) == (test == ANY)) {
            *TL_AT(g_array_set_size(steps, head + 1), Step, head) =
                (Step){.test = (answer == ALWAYS) != (test == NOT) ? ALWAYS : NEVER, .size = 1};
            return;
        }
        g_array_set_size(steps, first);
    }
    if (steps->len == head + 1) {
        test = test == ALL ? ALWAYS : NEVER;
    } else if (test != NOT && steps->len == head + 1 + TL_AT(steps, Step, head + 1)->size) {
        g_array_remove_index(steps, head); /* its one operand gives the answer */
        return;
    }
    *TL_AT(steps, Step, head) = (Step){.test = test, .size = steps->len - head};
}

static void add_steps(TlFilter *filter, guint class_id)
{
    guint first = filter->first_step[class_id] = filter->steps->len;
    fold(filter, filter->syntax, tl_trace_class(filter->trace, class_id));
    filter->may_match[class_id] = TL_AT(filter->steps, Step, first)->test != NEVER;
    for (guint i = first; i < filter->steps->len; i++)
        if (TL_AT(filter->steps, Step, i)->test >= INTEGER)
            filter->reads_payload[class_id] = TRUE;
}

/* Rules out the actors that fail a term which every match must satisfy. */
static void rule_out_actors(TlFilter *filter, const TlSyntax *node)
{
    if (node->kind == TL_SYNTAX_AND)
        for (const TlSyntax *operand = node->first; operand; operand = operand->next)
            rule_out_actors(filter, operand);
    const Term *term = g_hash_table_lookup(filter->terms, node);
    if (term && term->answers && term->literal.op && term->kind != TL_NAME_CPU)
        for (guint i = 0; i < filter->trace->actors->len; i++)
            filter->actor_may_match[i] &= term->answers[i] != 0;
}

TlFilter *tl_filter_new(const TlTrace *trace, const char *text, guint *column, GError **error)
{
    g_autoptr(TlFilter) filter = g_atomic_rc_box_new(TlFilter);
    *filter = (TlFilter){.trace = tl_trace_ref(trace),
                         .text = g_strdup(text),
                         .syntax = tl_syntax_parse(text, column, error),
                         .terms = g_hash_table_new_full(NULL, NULL, NULL, free_term),
                         .with_patterns = g_ptr_array_new(),
                         .steps = TL_ARRAY_NEW(Step),
                         .first_step = g_new0(guint32, trace->n_classes),
                         .may_match = g_new0(guint8, trace->n_classes),
                         .reads_payload = g_new0(guint8, trace->n_classes),
                         .actor_may_match =
                             memset(g_malloc(trace->actors->len), TRUE, trace->actors->len)};
    if (!filter->syntax || !bind_terms(filter, filter->syntax, column, error))
        return NULL;
    rule_out_actors(filter, filter->syntax);
    TL_APPEND(filter->steps, Step, .test = NEVER, .size = 1);
    for (guint id = 0; id < trace->n_classes; id++)
        if (*TL_AT(trace->class_counts, guint64, id))
            add_steps(filter, id);
    return tl_filter_check(filter, column, error) ? g_steal_pointer(&filter) : NULL;
}

const char *tl_filter_text(const TlFilter *filter)
{
    return filter->text;
}

gboolean tl_filter_check(const TlFilter *filter, guint *column, GError **error)
{
    for (guint i = 0; i < filter->with_patterns->len; i++) {
        const Term *term = filter->with_patterns->pdata[i];
        if (tl_pattern_gave_up(term->literal.pattern))
            return tl_syntax_fail(
                term->column, column, error,
                _("the pattern “%s” is too costly on this trace; avoid a repeat inside a repeat"),
                term->literal.text);
    }
    return TRUE;
}

TlFilter *tl_filter_ref(TlFilter *filter)
{
    return g_atomic_rc_box_acquire(filter);
}

static void clear_filter(gpointer data)
{
    TlFilter *filter = data;
    tl_trace_unref(filter->trace);
    tl_syntax_free(filter->syntax);
    g_hash_table_unref(filter->terms);
    g_ptr_array_unref(filter->with_patterns);
    g_array_unref(filter->steps);
    g_free(filter->first_step);
    g_free(filter->may_match);
    g_free(filter->reads_payload);
    g_free(filter->actor_may_match);
    g_free(filter->text);
}

void tl_filter_unref(TlFilter *filter)
{
    g_atomic_rc_box_release_full(filter, clear_filter);
}

static gboolean has_word(const Step *step, const TlClass *class, TlPayload payload)
{
    TlPayload rest = payload;
    for (const TlField *field = class->fields; field < class->fields + step->field; field++) {
        /* A number needs no look if the next field's place is known. */
        if (!is_text(field) && field[1].offset >= 0)
            continue;
        gsize skipped =
            field->offset >= 0 ? MIN((gsize)field->offset, payload.size) : payload.size - rest.size;
        rest = (TlPayload){.data = payload.data + skipped, .size = payload.size - skipped};
        TlPayload value = tl_field_take(field, &rest);
        if (is_text(field) &&
            tl_literal_test_text(&step->term->literal, (const char *)value.data, value.size))
            return TRUE;
    }
    return FALSE;
}

static gboolean run(const Step *step, const TlClass *class, const TlEvent *event, TlPayload payload)
{
    const Term *term = step->term;
    switch (step->test) {
    case ALL:
    case ANY:
        for (const Step *operand = step + 1; operand < step + step->size; operand += operand->size)
            if (run(operand, class, event, payload) == (step->test == ANY))
                return step->test == ANY;
        return step->test == ALL;
    case NOT:
        return !run(step + 1, class, event, payload);
    case ACTOR:
        return term->answers[event->actor];
    case LANE:
        return term->answers[event->lane];
    case TIME:
        return tl_literal_test_integer(&term->literal, event->time, TRUE);
    case INTEGER: {
        const TlField *field = &class->fields[step->field];
        return (guint32)field->offset + field->width <= payload.size &&
               tl_literal_test_integer(
                   &term->literal,
                   tl_load_integer(payload.data + field->offset, field->width, field->is_signed),
                   field->is_signed);
    }
    case FIELD:
        return tl_literal_test_field(&term->literal, &class->fields[step->field],
                                     tl_class_field(class, step->field, payload));
    case WORD:
        return term->answers[event->actor] || has_word(step, class, payload);
    default:
        return step->test == ALWAYS;
    }
}

static const Step *steps_of(const TlFilter *filter, guint class_id)
{
    return TL_AT(filter->steps, Step,
                 class_id < filter->trace->n_classes ? filter->first_step[class_id] : 0);
}

gboolean tl_filter_matches(const TlFilter *filter, const TlEvent *event, TlPayload payload)
{
    const TlTrace *trace = filter->trace;
    const Step *step = steps_of(filter, event->class_id);
    return step->test != NEVER && event->actor < trace->actors->len &&
           event->lane < trace->tracks->len &&
           run(step, trace->catalog->classes[event->class_id], event, payload) &&
           tl_filter_check(filter, NULL, NULL);
}

guint32 tl_filter_match_batch(const TlFilter *filter, const TlBatch *batch, guint64 *hits)
{
    /* Which events are out of the question is hard for the processor to predict, so the others are
     * first listed without a branch. */
    guint32 count = 0;
    for (guint32 first = 0; first < batch->n_events; first += 64) {
        const TlEvent *events = batch->events + first;
        guint64 open = 0, found = 0;
        for (guint32 i = MIN(64, batch->n_events - first); i-- > 0;)
            open = open << 1 | (filter->may_match[events[i].class_id] &
                                filter->actor_may_match[events[i].actor]);
        for (; open; open &= open - 1) {
            const TlEvent *event = &events[__builtin_ctzll(open)];
            guint64 hit = run(steps_of(filter, event->class_id),
                              filter->trace->catalog->classes[event->class_id], event,
                              tl_batch_payload(batch, event));
            found |= hit << (event - events);
            count += hit;
        }
        if (!tl_filter_check(filter, NULL, NULL))
            return 0;
        hits[first / 64] = found;
    }
    return count;
}

TlLogReader tl_filter_log_reader(const TlFilter *filter)
{
    return (TlLogReader){.trace = filter->trace,
                         .omits_payloads =
                             !memchr(filter->reads_payload, TRUE, filter->trace->n_classes),
                         .only_payloads_of = filter->reads_payload};
}

gboolean tl_filter_admits_class(const TlFilter *filter, guint class_id)
{
    return class_id < filter->trace->n_classes && filter->may_match[class_id];
}

gboolean tl_filter_admits_block(const TlFilter *filter, guint32 block)
{
    g_auto(TlSummaryReader) summary = {.trace = filter->trace};
    if (block >= filter->trace->blocks->len || !tl_filter_check(filter, NULL, NULL))
        return FALSE;
    guint32 count;
    const guint16 *classes =
        tl_summary_classes(&summary, tl_log_block(filter->trace, block), &count);
    for (guint32 i = 0; i < count; i++)
        if (tl_filter_admits_class(filter, classes[i]))
            return TRUE;
    return FALSE;
}
