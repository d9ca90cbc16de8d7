#include "reader/ctf/plan.h"

#include "base/class.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "reader/ctf/references.h"

#include <glib/gi18n.h>

/* Aliases let a short text describe an enormous tree. */
enum { MAX_TYPE_VISITS = 4 << 20 };

typedef struct {
    TlCtfPlan *plan;
    TlCtfFields *tree;
    GArray *fields; /* of the event: TlField */
    TlCtfScope scope;
    const char *clock;
    guint depth;
    guint64 visits;
    GError *error;
} Compiler;

/* Where a type is compiled. */
typedef struct {
    GArray *steps;
    TlStepOutput output;
    const char *name;
    const char *title; /* the name with those of the structures around it */
} Place;

static void refuse(Compiler *compiler, const char *name, const char *cause)
{
    tl_fail(&compiler->error,
            compiler->plan->layout->version == 1 ? TL_ERROR_DECLINED : TL_ERROR_INPUT,
            _("field “%s”: %s"), name ? name : "", cause);
}

/* libbabeltrace2 has no limits, and would run out of memory. */
static void refuse_as_too_large(Compiler *compiler, const char *name, const char *cause)
{
    tl_fail(&compiler->error, TL_ERROR_INPUT, _("field “%s”: %s"), name ? name : "", cause);
}

static GArray *new_steps(Compiler *compiler)
{
    return tl_ctf_layout_array(compiler->plan->layout, sizeof(TlStep));
}

/* Makes @step load the current field's length or selector, and returns the type of that. */
static const TlCtfType *connect_to_source(Compiler *compiler, Place place, TlStep *step)
{
    const TlCtfType *source = tl_ctf_fields_resolve(compiler->tree, &step->load, &compiler->visits);
    if (!source)
        refuse(compiler, place.name, _("its length or selector is not an earlier integer"));
    return source;
}

/* CTF 1.8 gives roles by name. */
static TlCtfRole role_of(const Compiler *compiler, const TlCtfType *type, const char *name)
{
    static const struct {
        const char *name;
        TlCtfScope scope;
        TlCtfRole role;
    } roles[] = {
        {"magic", TL_CTF_PACKET_HEADER, TL_CTF_MAGIC},
        {"stream_id", TL_CTF_PACKET_HEADER, TL_CTF_STREAM_CLASS},
        {"stream_instance_id", TL_CTF_PACKET_HEADER, TL_CTF_STREAM_INSTANCE},
        {"timestamp_begin", TL_CTF_PACKET_CONTEXT, TL_CTF_TIMESTAMP},
        {"timestamp_end", TL_CTF_PACKET_CONTEXT, TL_CTF_END_TIMESTAMP},
        {"content_size", TL_CTF_PACKET_CONTEXT, TL_CTF_CONTENT_BITS},
        {"packet_size", TL_CTF_PACKET_CONTEXT, TL_CTF_PACKET_BITS},
        {"packet_seq_num", TL_CTF_PACKET_CONTEXT, TL_CTF_SEQUENCE_NUMBER},
        {"events_discarded", TL_CTF_PACKET_CONTEXT, TL_CTF_DISCARDED},
        {"cpu_id", TL_CTF_PACKET_CONTEXT, TL_CTF_CPU},
        {"id", TL_CTF_EVENT_HEADER, TL_CTF_EVENT_CLASS},
        {"timestamp", TL_CTF_EVENT_HEADER, TL_CTF_TIMESTAMP},
    };
    if (compiler->scope > TL_CTF_EVENT_HEADER)
        return TL_CTF_NO_ROLE;
    for (guint i = 0; i < G_N_ELEMENTS(roles); i++)
        if (roles[i].scope == compiler->scope && g_strcmp0(roles[i].name, name) == 0 &&
            (compiler->plan->layout->version == 1 || roles[i].role == TL_CTF_CPU))
            return roles[i].role;
    return type->clock && compiler->scope == TL_CTF_EVENT_HEADER ? TL_CTF_TIMESTAMP : type->role;
}

static guint32 alignment_of(Compiler *compiler, const TlCtfType *type, guint depth)
{
    guint32 align = type->align;
    if (depth > TL_MAX_NESTING || ++compiler->visits > MAX_TYPE_VISITS)
        return align;
    guint n_inner = type->kind == TL_CTF_STRUCT ? type->members->len : type->kind == TL_CTF_ARRAY;
    for (guint i = 0; i < n_inner; i++) {
        guint32 inner = alignment_of(
            compiler, type->element ? type->element : TL_AT(type->members, TlCtfMember, i)->type,
            depth + 1);
        align = MAX(align, inner);
    }
    return align;
}

static void add_field(Compiler *compiler, Place place, TlField field)
{
    if (place.output != TL_OUTPUT_BINARY || !place.title)
        return;
    field.name = place.title;
    field.context = compiler->scope != TL_CTF_PAYLOAD;
    if (field.labels)
        g_array_ref(field.labels);
    g_array_append_val(compiler->fields, field);
}

static void add_literal(Place place, const char *text, guint32 align)
{
    if (place.output == TL_OUTPUT_TEXT || align > 1)
        TL_APPEND(place.steps, TlStep, .code = TL_STEP_LITERAL, .output = place.output,
                  .align = align, .literal = text);
}

static TlField integer_field(const TlCtfType *type)
{
    return (TlField){.kind = TL_FIELD_INTEGER,
                     .width = tl_width_of_bits(type->bits),
                     .is_signed = type->is_signed,
                     .hex = type->hex};
}

static void compile(Compiler *compiler, const TlCtfType *type, Place place);

static void compile_struct(Compiler *compiler, const TlCtfType *type, Place place)
{
    add_literal(place, "{", alignment_of(compiler, type, 0));
    for (guint i = 0; i < type->members->len; i++) {
        const TlCtfMember *member = TL_AT(type->members, TlCtfMember, i);
        Place inner = {.steps = place.steps,
                       .output = place.output,
                       .name = member->name,
                       .title = member->name};
        if (place.output == TL_OUTPUT_TEXT)
            add_literal(place, tl_intern_printf("%s%s=", i ? ", " : "", member->name), 1);
        else if (place.title)
            inner.title = tl_intern_printf("%s.%s", place.title, member->name);
        compile(compiler, member->type, inner);
    }
    add_literal(place, "}", 1);
}

static void compile_variant(Compiler *compiler, const TlCtfType *type, Place place, TlStep *step)
{
    const TlCtfType *selector = connect_to_source(compiler, place, step);
    if (!selector)
        return;
    step->is_optional = type->is_optional;
    step->field.is_signed = selector->is_signed;
    step->options = tl_ctf_layout_array(compiler->plan->layout, sizeof(TlCtfOption));
    TL_FOREACH (TlCtfMember, option, type->members) {
        Place inner = {.steps = new_steps(compiler),
                       .output = place.output,
                       .name = option->name,
                       .title = NULL};
        const GArray *ranges = option->ranges ? option->ranges : selector->labels;
        compile(compiler, option->type, inner);
        for (guint i = 0; ranges && i < ranges->len && !compiler->error; i++) {
            const TlLabel *range = TL_AT(ranges, TlLabel, i);
            if (++compiler->visits > MAX_TYPE_VISITS)
                refuse_as_too_large(compiler, place.name, _("too many options"));
            if (option->ranges || range->name == option->label)
                TL_APPEND(step->options, TlCtfOption, .range = *range, .steps = inner.steps);
        }
    }
}

static void compile_sized(Compiler *compiler, const TlCtfType *type, Place place, TlStep *step)
{
    if (type->path)
        connect_to_source(compiler, place, step);
    else if (type->length > TL_MAX_EVENT_BYTES)
        refuse_as_too_large(compiler, place.name, _("too long"));
    step->length = type->length;
    if (type->kind == TL_CTF_TEXT) {
        step->field = (TlField){.kind = TL_FIELD_TEXT, .count = (guint32)type->length};
        return;
    }
    step->field = integer_field(type->element);
    step->field.kind = TL_FIELD_INTEGERS;
    step->field.count = (guint32)type->length;
    step->steps = new_steps(compiler);
    compile(compiler, type->element,
            (Place){.steps = step->steps, .output = place.output, .name = "[]", .title = NULL});
}

static void compile_step(Compiler *compiler, const TlCtfType *type, Place place)
{
    static const TlStepCode codes[] = {
        [TL_CTF_INTEGER] = TL_STEP_INTEGER, [TL_CTF_VARINT] = TL_STEP_VARINT,
        [TL_CTF_REAL] = TL_STEP_REAL,       [TL_CTF_STRING] = TL_STEP_STRING,
        [TL_CTF_TEXT] = TL_STEP_TEXT,       [TL_CTF_ARRAY] = TL_STEP_ARRAY,
        [TL_CTF_VARIANT] = TL_STEP_VARIANT};
    TlStep step = {.code = codes[type->kind],
                   .output = place.output,
                   .big_endian = type->order ? type->order == TL_CTF_BIG_ENDIAN
                                             : compiler->plan->layout->big_endian,
                   .align = alignment_of(compiler, type, 0),
                   .bits = type->bits,
                   .field.kind = type->kind == TL_CTF_REAL ? TL_FIELD_REAL : TL_FIELD_TEXT};
    if (tl_ctf_is_integer(type)) {
        if (type->bits < 1 || type->bits > 64)
            refuse(compiler, place.name, _("an integer must have 1 to 64 bits"));
        step.field = integer_field(type);
        step.field.labels = type->labels;
        step.role = role_of(compiler, type, place.name);
        if (step.role == TL_CTF_TIMESTAMP && type->clock)
            compiler->clock = type->clock;
    } else if (type->kind == TL_CTF_REAL && type->bits != 32 && type->bits != 64) {
        refuse(compiler, place.name, _("a real number must have 32 or 64 bits"));
    } else if (type->kind == TL_CTF_TEXT || type->kind == TL_CTF_ARRAY) {
        compile_sized(compiler, type, place, &step);
    } else if (type->kind == TL_CTF_VARIANT) {
        compile_variant(compiler, type, place, &step);
    }
    add_field(compiler, place, step.field);
    g_array_append_val(place.steps, step);
}

static void compile(Compiler *compiler, const TlCtfType *type, Place place)
{
    if (compiler->depth > TL_MAX_NESTING || ++compiler->visits > MAX_TYPE_VISITS)
        refuse_as_too_large(compiler, place.name,
                            _("types nest too deeply, or have too many fields"));
    if (tl_ctf_fields_count(compiler->tree) > TL_MAX_FIELDS)
        refuse_as_too_large(compiler, place.name, _("too many fields"));
    if (compiler->error)
        return;
    compiler->depth++;
    tl_ctf_fields_enter(compiler->tree, compiler->scope, place.name, type, place.steps);
    if (type->kind == TL_CTF_STRUCT) {
        compile_struct(compiler, type, place);
    } else if (place.output == TL_OUTPUT_BINARY &&
               (type->kind == TL_CTF_VARIANT ||
                (type->kind == TL_CTF_ARRAY && !tl_ctf_is_integer(type->element)))) {
        add_field(compiler, place, (TlField){.kind = TL_FIELD_COMPOUND});
        place.output = TL_OUTPUT_TEXT;
        compile_step(compiler, type, place);
        TL_APPEND(place.steps, TlStep, .code = TL_STEP_END_COMPOUND, .align = 1);
    } else {
        compile_step(compiler, type, place);
    }
    tl_ctf_fields_leave(compiler->tree);
    compiler->depth--;
}

static void compile_scope(Compiler *compiler, TlCtfScope scope, const TlCtfType *type,
                          GArray *steps)
{
    compiler->scope = scope;
    if (type && type->kind != TL_CTF_STRUCT)
        refuse(compiler, NULL, _("a header, context or payload is not a structure"));
    else if (type)
        compile(compiler, type,
                (Place){.steps = steps,
                        .output = scope > TL_CTF_EVENT_HEADER ? TL_OUTPUT_BINARY : TL_OUTPUT_NONE,
                        .name = NULL,
                        .title = NULL});
}

/* The bytes of a step that decodes to exactly what it reads, or 0. */
static guint64 copied_bytes(const TlStep *step)
{
    if (step->output != TL_OUTPUT_BINARY || step->store || step->load)
        return 0;
    if (step->code == TL_STEP_TEXT)
        return step->length;
    return step->code == TL_STEP_INTEGER && step->bits == step->field.width * 8U &&
                   (!step->big_endian || step->bits == 8)
               ? step->field.width
               : 0;
}

/* Folds alignment into the next step and joins copies, which leaves most events one step. */
static void shorten(GArray *steps)
{
    guint kept = 0;
    for (guint i = 0; i < steps->len; i++) {
        TlStep step = *TL_AT(steps, TlStep, i);
        TlStep *last = kept ? TL_AT(steps, TlStep, kept - 1) : NULL;
        if (last && last->code == TL_STEP_LITERAL && last->output != TL_OUTPUT_TEXT) {
            step.align = MAX(step.align, last->align);
            last = --kept ? last - 1 : NULL;
        }
        guint64 bytes = copied_bytes(&step);
        if (bytes && last && last->code == TL_STEP_COPY && step.align <= 8) {
            last->length += bytes;
            continue;
        }
        if (bytes && step.align >= 8)
            step = (TlStep){.code = TL_STEP_COPY, .align = step.align, .length = bytes};
        *TL_AT(steps, TlStep, kept++) = step;
    }
    g_array_set_size(steps, kept);
}

static gboolean is_plain(const TlStep *step, TlCtfRole role)
{
    return step->code == TL_STEP_INTEGER && step->role == role && !step->big_endian &&
           !step->field.is_signed;
}

static TlCtfShortHeader find_short_header(const GArray *header, gboolean id_is_shared)
{
    const TlStep *id = (const void *)header->data;
    if (header->len != 2 || id_is_shared || !is_plain(id, TL_CTF_EVENT_CLASS) || id->align != 8 ||
        id[1].code != TL_STEP_VARIANT || id[1].load != id->store || id[1].options->len == 0)
        return (TlCtfShortHeader){0};
    const TlCtfOption *option = TL_AT(id[1].options, TlCtfOption, 0);
    shorten(option->steps);
    const TlStep *time = (const void *)option->steps->data;
    if (option->range.low != 0 || option->steps->len != 1 || !is_plain(time, TL_CTF_TIMESTAMP) ||
        time->store || time->align > 8 || id->bits % time->align || id->bits + time->bits > 64)
        return (TlCtfShortHeader){0};
    return (TlCtfShortHeader){
        .id_bits = id->bits, .time_bits = time->bits, .last_id = (guint64)option->range.high};
}

static gboolean loads(const GArray *steps, guint32 reg)
{
    TL_FOREACH (TlStep, step, steps) {
        if (step->load == reg || (step->steps && loads(step->steps, reg)))
            return TRUE;
        for (guint i = 0; step->options && i < step->options->len; i++)
            if (loads(TL_AT(step->options, TlCtfOption, i)->steps, reg))
                return TRUE;
    }
    return FALSE;
}

static int compare_events(gconstpointer a, gconstpointer b)
{
    return TL_COMPARE(((const TlCtfEventPlan *)a)->declared->id,
                      ((const TlCtfEventPlan *)b)->declared->id);
}

static void compile_stream(Compiler *compiler, const TlCtfStreamClass *declared)
{
    TlCtfLayout *layout = compiler->plan->layout;
    TlCtfStreamPlan stream = {.id = declared->id,
                              .packet_context = new_steps(compiler),
                              .event_header = new_steps(compiler),
                              .events = tl_ctf_layout_array(layout, sizeof(TlCtfEventPlan))};
    guint trace_fields = tl_ctf_fields_count(compiler->tree);
    compiler->clock = declared->clock;
    compile_scope(compiler, TL_CTF_PACKET_CONTEXT, declared->packet_context, stream.packet_context);
    compile_scope(compiler, TL_CTF_EVENT_HEADER, declared->event_header, stream.event_header);
    TL_FOREACH (TlCtfClock, clock, layout->clocks)
        if (!stream.clock || clock->name == compiler->clock)
            stream.clock = clock;

    guint stream_fields = tl_ctf_fields_count(compiler->tree);
    TL_FOREACH (TlCtfEventClass, event, layout->events) {
        compiler->visits++;
        if (event->stream_id != declared->id || compiler->error)
            continue;
        GArray *steps = new_steps(compiler);
        compiler->fields = tl_fields_new();
        g_ptr_array_add(layout->arrays, compiler->fields);
        compile_scope(compiler, TL_CTF_COMMON_CONTEXT, declared->common_context, steps);
        compile_scope(compiler, TL_CTF_SPECIFIC_CONTEXT, event->context, steps);
        compile_scope(compiler, TL_CTF_PAYLOAD, event->payload, steps);
        shorten(steps);
        TL_APPEND(stream.events, TlCtfEventPlan, .declared = event, .steps = steps,
                  .fields = compiler->fields);
        tl_ctf_fields_truncate(compiler->tree, stream_fields);
    }
    tl_ctf_fields_truncate(compiler->tree, trace_fields);
    if (compiler->visits > MAX_TYPE_VISITS)
        refuse_as_too_large(compiler, NULL, _("there are too many types"));
    if (compiler->error)
        return;
    g_array_sort(stream.events, compare_events);
    shorten(stream.event_header);
    if (stream.event_header->len) {
        gboolean id_is_shared = FALSE;
        TL_FOREACH (TlCtfEventPlan, event, stream.events)
            id_is_shared |= loads(event->steps, TL_AT(stream.event_header, TlStep, 0)->store);
        stream.short_header = find_short_header(stream.event_header, id_is_shared);
    }
    g_array_append_val(compiler->plan->streams, stream);
}

TlCtfPlan *tl_ctf_plan_new(TlCtfLayout *layout, GError **error)
{
    g_autoptr(TlCtfPlan) plan = g_new0(TlCtfPlan, 1);
    g_autoptr(TlCtfFields) tree = tl_ctf_fields_new(plan);
    Compiler compiler = {.plan = plan, .tree = tree};
    plan->layout = layout;
    plan->n_registers = 1;
    plan->streams = tl_ctf_layout_array(layout, sizeof(TlCtfStreamPlan));
    plan->packet_header = new_steps(&compiler);
    compile_scope(&compiler, TL_CTF_PACKET_HEADER, layout->packet_header, plan->packet_header);
    for (guint i = 0; i < layout->streams->len && !compiler.error; i++)
        compile_stream(&compiler, TL_AT(layout->streams, TlCtfStreamClass, i));
    if (!compiler.error)
        return g_steal_pointer(&plan);
    g_propagate_error(error, compiler.error);
    return NULL;
}

void tl_ctf_plan_free(TlCtfPlan *plan)
{
    tl_ctf_layout_free(plan->layout);
    g_free(plan);
}
