#include "counters/rules.h"

#include "reader/json/extensions.h"
#include "spans/atrace.h"

typedef struct {
    const char *events[4]; /* as ftrace, perf and LTTng name it */
    TlCounterReading reading;
    TlCounterKind kind;
    const char *fields[TL_OPERANDS]; /* the event must have them all */
} Rule;

#define OF_CPU(counter, ...)                                                                       \
    {                                                                                              \
        .events = {__VA_ARGS__}, .reading = TL_READ_OF_CPU, .kind = (counter),                     \
        .fields = {[TL_OPERAND_VALUE] = "state", [TL_OPERAND_CPU] = "cpu_id"},                     \
    }
#define RESIDENT(...)                                                                              \
    {                                                                                              \
        .events = {"rss_stat", "kmem:rss_stat", "kmem_rss_stat"}, .reading = TL_READ_RESIDENT,     \
        .kind = TL_COUNTER_RESIDENT, .fields = {[TL_OPERAND_VALUE] = "size", __VA_ARGS__},         \
    }
#define HEAP_CALL(function, ...)                                                                   \
    {                                                                                              \
        .events = {"lttng_ust_libc:" function, "ust_libc:" function},                              \
        .reading = TL_READ_HEAP_CALL, .kind = TL_COUNTER_MALLOC, .fields = {__VA_ARGS__},          \
    }
#define ALLOCATES(address) [TL_OPERAND_VALUE] = "size", [TL_OPERAND_ADDRESS] = (address)
#define NAMES_SPACE [TL_OPERAND_ADDRESS] = "mm_id", [TL_OPERAND_IS_OWN] = "curr"

/* The first that fits is used. */
static const Rule rules[] = {
    {.events = {"trace_event:counter"},
     .reading = TL_READ_CONVERTED,
     .kind = TL_COUNTER_PROGRAM,
     .fields = {[TL_OPERAND_TEXT] = (TL_JSON_COUNTER_MEMBER ".name"),
                [TL_OPERAND_VALUE] = "value",
                [TL_OPERAND_CPU] = (TL_JSON_COUNTER_MEMBER ".cpu"),
                [TL_OPERAND_PART] = (TL_JSON_COUNTER_MEMBER ".kind"),
                [TL_OPERAND_ERROR] = (TL_JSON_COUNTER_MEMBER ".unknown")}},
    {.events = {"trace_event:counter"},
     .reading = TL_READ_NAMED,
     .kind = TL_COUNTER_PROGRAM,
     .fields = {[TL_OPERAND_TEXT] = "name", [TL_OPERAND_VALUE] = "value"}},
    OF_CPU(TL_COUNTER_FREQUENCY, "cpu_frequency", "power:cpu_frequency", "power_cpu_frequency"),
    OF_CPU(TL_COUNTER_IDLE_STATE, "cpu_idle", "power:cpu_idle", "power_cpu_idle"),
    RESIDENT([TL_OPERAND_PART] = "member", NAMES_SPACE),
    RESIDENT([TL_OPERAND_PART] = "type", NAMES_SPACE), /* as the kernel prints it since 6.2 */
    RESIDENT([TL_OPERAND_PART] = "member"),            /* older Android kernels */
    HEAP_CALL("malloc", ALLOCATES("ptr")),
    HEAP_CALL("calloc", ALLOCATES("ptr"), [TL_OPERAND_COUNT] = "nmemb"),
    HEAP_CALL("realloc", ALLOCATES("ptr"), [TL_OPERAND_OLD_ADDRESS] = "in_ptr"),
    HEAP_CALL("memalign", ALLOCATES("ptr")),
    HEAP_CALL("posix_memalign", ALLOCATES("out_ptr"), [TL_OPERAND_ERROR] = "result"),
    HEAP_CALL("free", [TL_OPERAND_OLD_ADDRESS] = "ptr"),
};

static gboolean bind_rule(TlCounterSource *source, const TlClass *class, const Rule *rule)
{
    *source = (TlCounterSource){.class = class, .reading = rule->reading, .kind = rule->kind};
    for (guint i = 0; i < TL_OPERANDS; i++) {
        source->fields[i] = rule->fields[i] ? tl_class_find_field(class, rule->fields[i]) : -1;
        if (rule->fields[i] && source->fields[i] < 0)
            return FALSE;
    }
    return TRUE;
}

gboolean tl_counter_source_bind(TlCounterSource *source, const TlClass *class)
{
    static const Rule marks = {.reading = TL_READ_MARK, .kind = TL_COUNTER_PROGRAM};
    if (tl_atrace_field(class) >= 0) {
        bind_rule(source, class, &marks);
        source->fields[TL_OPERAND_TEXT] = tl_atrace_field(class);
        return TRUE;
    }
    for (const Rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++)
        if (g_strv_contains(rule->events, class->name) && bind_rule(source, class, rule))
            return TRUE;
    return FALSE;
}

TlPayload tl_operand_bytes(const TlCounterEvent *event, TlCounterOperand operand)
{
    int field = event->source->fields[operand];
    return field < 0 ? (TlPayload){.data = event->payload.data}
                     : tl_class_field(event->source->class, (guint)field, event->payload);
}

gint64 tl_operand_integer(const TlCounterEvent *event, TlCounterOperand operand, gint64 fallback)
{
    TlPayload bytes = tl_operand_bytes(event, operand);
    if (bytes.size == 0)
        return fallback;
    const TlField *field = &event->source->class->fields[event->source->fields[operand]];
    if (field->kind == TL_FIELD_INTEGER && bytes.size >= field->width)
        return tl_load_integer(bytes.data, field->width, field->is_signed);
    if (field->kind != TL_FIELD_TEXT || !g_ascii_isdigit(bytes.data[0]))
        return fallback;
    char digits[24] = "";
    memcpy(digits, bytes.data, MIN(bytes.size, sizeof digits - 1));
    return g_ascii_strtoll(digits, NULL, 10);
}
