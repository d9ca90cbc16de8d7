#include "reader/json/events.h"

#include "base/text.h"
#include "reader/json/cursor.h"
#include "reader/json/extensions.h"
#include "reader/json/number.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#define ARGS "args."

/* The members that have a meaning. Those from FIRST_FIELD on are also fields, like all others. */
typedef enum {
    PHASE,
    TIME,
    PID,
    TID,
    OWNER,
    NAME,
    DURATION,
    FIRST_FIELD = DURATION,
    CATEGORY,
    ID,
    LOCAL_ID,
    GLOBAL_ID,
    SCOPE,
    BIND_ID,
    FLOW_IN,
    FLOW_OUT,
    GIVEN_NAME,
    KNOWN_COUNT,
} Known;

static const char *const known_paths[KNOWN_COUNT] = {
    [PHASE] = "ph",
    [TIME] = "ts",
    [PID] = "pid",
    [TID] = "tid",
    [OWNER] = TL_JSON_OWNER_MEMBER,
    [NAME] = "name",
    [DURATION] = "dur",
    [CATEGORY] = "cat",
    [ID] = "id",
    [LOCAL_ID] = "id2.local",
    [GLOBAL_ID] = "id2.global",
    [SCOPE] = "scope",
    [BIND_ID] = "bind_id",
    [FLOW_IN] = "flow_in",
    [FLOW_OUT] = "flow_out",
    [GIVEN_NAME] = "args.name",
};

static const struct {
    const char *phases;
    TlJsonKind kind;
} kinds[] = {
    {.phases = "BX", .kind = TL_JSON_BEGIN},
    {.phases = "E", .kind = TL_JSON_END},
    {.phases = "iIR", .kind = TL_JSON_INSTANT},
    {.phases = "C", .kind = TL_JSON_COUNTER},
    {.phases = "bS", .kind = TL_JSON_ASYNC_BEGIN},
    {.phases = "nTp", .kind = TL_JSON_ASYNC_INSTANT},
    {.phases = "eF", .kind = TL_JSON_ASYNC_END},
    {.phases = "s", .kind = TL_JSON_FLOW_BEGIN},
    {.phases = "t", .kind = TL_JSON_FLOW_STEP},
    {.phases = "f", .kind = TL_JSON_FLOW_END},
    {.phases = "P", .kind = TL_JSON_SAMPLE},
    {.phases = "N", .kind = TL_JSON_OBJECT_CREATED},
    {.phases = "O", .kind = TL_JSON_OBJECT_SNAPSHOT},
    {.phases = "D", .kind = TL_JSON_OBJECT_DELETED},
};

typedef enum { NO_PHASE, OTHER_PHASE, NO_TIME, NO_ID, NO_NUMBER, METADATA, REASON_COUNT } Reason;

static const char *const reasons[REASON_COUNT] = {
    [NO_PHASE] = N_("entries that have no “ph”"),
    [OTHER_PHASE] = N_("events of other phases, such as memory dumps and clock marks"),
    [NO_TIME] = N_("events without a valid “ts” or “dur”"),
    [NO_ID] = N_("asynchronous and flow events that have no “id”"),
    [NO_NUMBER] = N_("counter values that are no numbers"),
    [METADATA] = N_("metadata other than the names of threads and processes"),
};

struct TlJsonEvents {
    TlJsonRecords *records;
    TlJsonTasks *tasks;
    TlJsonClasses *classes;
    struct {
        guint64 count, first_offset;
    } skipped[REASON_COUNT];

    /* Of the event in hand. */
    guint64 offset;
    const char *known[KNOWN_COUNT]; /* NULL if it has no such member */
    char phase;
    GArray *fields, *other_fields; /* TlJsonMember */
    TlBatch payload, end_payload;
    GString *text;
};

TlJsonEvents *tl_json_events_new(TlJsonRecords *records, TlJsonTasks *tasks, TlJsonClasses *classes)
{
    TlJsonEvents *events = g_new(TlJsonEvents, 1);
    *events = (TlJsonEvents){.records = records,
                             .tasks = tasks,
                             .classes = classes,
                             .fields = TL_ARRAY_NEW(TlJsonMember),
                             .other_fields = TL_ARRAY_NEW(TlJsonMember),
                             .text = g_string_new(NULL)};
    return events;
}

void tl_json_events_free(TlJsonEvents *events)
{
    g_array_unref(events->fields);
    g_array_unref(events->other_fields);
    tl_batch_clear(&events->payload);
    tl_batch_clear(&events->end_payload);
    g_string_free(events->text, TRUE);
    g_free(events);
}

static Known known_as(const TlJsonMember *member)
{
    Known known = 0;
    while (known < KNOWN_COUNT && (member->path[0] != known_paths[known][0] ||
                                   !g_str_equal(member->path, known_paths[known])))
        known++;
    return known;
}

gboolean tl_json_is_event(const GArray *members)
{
    TL_FOREACH (TlJsonMember, member, members)
        if (known_as(member) == PHASE)
            return TRUE;
    return FALSE;
}

static void sort_members(TlJsonEvents *events, const GArray *members)
{
    memset(events->known, 0, sizeof events->known);
    g_array_set_size(events->fields, 0);
    TL_FOREACH (TlJsonMember, member, members) {
        Known known = known_as(member);
        gboolean is_null = member->type == TL_JSON_LITERAL && g_str_equal(member->text, "null");
        if (known < KNOWN_COUNT && !is_null)
            events->known[known] = member->text;
        if (known >= FIRST_FIELD)
            g_array_append_vals(events->fields, member, 1);
    }
    events->known[NAME] = events->known[NAME] ?: "";
}

static void skip(TlJsonEvents *events, Reason reason)
{
    if (events->skipped[reason].count++ == 0)
        events->skipped[reason].first_offset = events->offset;
}

static TlPayload bytes_of(const TlBatch *payload)
{
    return (TlPayload){.data = payload->bytes, .size = payload->n_bytes};
}

static guint16 encode(TlJsonEvents *events, const GArray *fields, TlBatch *payload)
{
    return (guint16)tl_json_classes_encode(events->classes, events->known[NAME], fields, payload);
}

static void add_plain(TlJsonEvents *events, TlJsonRecord record)
{
    record.shape = encode(events, events->fields, &events->payload);
    tl_json_records_add(events->records, record, bytes_of(&events->payload));
}

static void add_with_key(TlJsonEvents *events, TlJsonRecord record, const GArray *fields,
                         const GString *key)
{
    record.shape = encode(events, fields, &events->payload);
    tl_batch_put_text(&events->payload, key->str, key->len);
    tl_json_records_add(events->records, record, bytes_of(&events->payload));
}

/* The plain id of "b", "n" and "e" counts within its process, as in Perfetto. */
static void add_linked(TlJsonEvents *events, TlJsonRecord record)
{
    const char *const *known = events->known;
    const char *id = known[LOCAL_ID] ?: known[GLOBAL_ID] ?: known[ID];
    if (!id) {
        skip(events, NO_ID);
        return;
    }
    gboolean is_local = known[LOCAL_ID] || (!known[GLOBAL_ID] && strchr("bne", events->phase));
    const char *parts[] = {is_local ? known[PID] : NULL, known[CATEGORY], known[SCOPE],
                           known[NAME]};
    GString *key = g_string_truncate(events->text, 0);
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_c(g_string_append(key, parts[i] ?: ""), '|');
    add_with_key(events, record, events->fields, g_string_append(key, id));
}

static gboolean is_true(const char *text)
{
    return text && (g_str_equal(text, "true") || g_str_equal(text, "1"));
}

/* An event with a "bind_id" is itself a point of a flow. */
static void add_bound_flow(TlJsonEvents *events, TlJsonRecord record)
{
    gboolean in = is_true(events->known[FLOW_IN]), out = is_true(events->known[FLOW_OUT]);
    if (!events->known[BIND_ID] || (!in && !out))
        return;
    record.kind = !in ? TL_JSON_FLOW_BEGIN : out ? TL_JSON_FLOW_STEP : TL_JSON_FLOW_END;
    GArray *fields = TL_APPEND(g_array_set_size(events->other_fields, 0), TlJsonMember,
                               .path = "bp", .text = "e", .type = TL_JSON_STRING);
    add_with_key(events, record, fields, g_string_assign(events->text, events->known[BIND_ID]));
}

/* Chrome leaves out the duration of a span that had not ended, and Perfetto writes -1. */
static void add_complete(TlJsonEvents *events, TlJsonRecord record)
{
    gint64 duration = -1;
    if (events->known[DURATION] && (!tl_json_parse_time(events->known[DURATION], &duration) ||
                                    record.time + duration >= TL_MAX_TIME)) {
        skip(events, NO_TIME);
        return;
    }
    record.end = duration < 0 ? TL_MAX_TIME : record.time + duration;
    record.shape = encode(events, events->fields, &events->payload);
    guint16 end_shape =
        encode(events, g_array_set_size(events->other_fields, 0), &events->end_payload);
    tl_json_records_add_span(events->records, record, bytes_of(&events->payload), end_shape,
                             bytes_of(&events->end_payload));
}

static void add_series(TlJsonEvents *events, TlJsonRecord record, const TlJsonMember *member)
{
    double value;
    if (!tl_json_parse_real(member->text, &value)) {
        skip(events, NO_NUMBER);
        return;
    }
    const char *series = member->path + strlen(ARGS);
    const char *id = events->known[LOCAL_ID] ?: events->known[GLOBAL_ID] ?: events->known[ID];
    GString *name = g_string_assign(events->text, events->known[NAME]);
    if (id)
        g_string_append_printf(name, "[%s]", id);
    if (!g_str_equal(series, "value"))
        g_string_append(g_string_append_c(name, ' '), series);
    record.shape = (guint16)tl_json_classes_encode_counter(events->classes, name->str, value,
                                                           events->other_fields, &events->payload);
    tl_json_records_add(events->records, record, bytes_of(&events->payload));
}

/* Each argument is a series of its own. */
static void add_counter(TlJsonEvents *events, TlJsonRecord record)
{
    g_array_set_size(events->other_fields, 0);
    TL_FOREACH (TlJsonMember, member, events->fields)
        if (!g_str_has_prefix(member->path, ARGS))
            g_array_append_vals(events->other_fields, member, 1);
    if (events->other_fields->len == events->fields->len)
        skip(events, NO_NUMBER);
    TL_FOREACH (TlJsonMember, member, events->fields)
        if (g_str_has_prefix(member->path, ARGS))
            add_series(events, record, member);
}

static guint32 find_thread(TlJsonEvents *events)
{
    return tl_json_tasks_find(events->tasks, events->known[PID],
                              events->known[OWNER] ?: events->known[TID]);
}

static void add_metadata(TlJsonEvents *events)
{
    const char *what = events->known[NAME], *name = events->known[GIVEN_NAME];
    gboolean of_thread = g_str_equal(what, "thread_name");
    guint32 thread = TL_JSON_NO_THREAD;
    if (name && of_thread)
        thread = find_thread(events);
    else if (name && g_str_equal(what, "process_name"))
        thread = tl_json_tasks_find(events->tasks, events->known[PID], events->known[TID]);
    if (thread == TL_JSON_NO_THREAD)
        skip(events, METADATA);
    else if (!of_thread)
        tl_json_tasks_name_process(events->tasks, thread, name);
    else if (!events->known[OWNER])
        tl_json_tasks_name_thread(events->tasks, thread, name);
}

static void add_timed(TlJsonEvents *events, TlJsonKind kind, gint64 time)
{
    TlJsonRecord record = {.time = time, .thread = find_thread(events), .kind = kind};
    /* A program with one thread need not name it, but a span or counter needs an owner. */
    if (record.thread == TL_JSON_NO_THREAD && kind != TL_JSON_INSTANT)
        record.thread = tl_json_tasks_find(events->tasks, "0", "0");
    if (events->phase == 'X' && g_strcmp0(events->known[CATEGORY], TL_JSON_STATE_CATEGORY) == 0)
        record.kind = TL_JSON_STATE;
    if (record.kind == TL_JSON_BEGIN && events->phase == 'X')
        add_complete(events, record);
    else if (kind == TL_JSON_COUNTER)
        add_counter(events, record);
    else if (kind >= TL_JSON_ASYNC_BEGIN)
        add_linked(events, record);
    else
        add_plain(events, record);
    add_bound_flow(events, record);
}

void tl_json_events_add(TlJsonEvents *events, const GArray *members, guint64 offset)
{
    events->offset = offset;
    sort_members(events, members);
    const char *phase = events->known[PHASE];
    if (!phase || !*phase) {
        /* Some tracers close the array with an empty object, to have something after the comma. */
        if (members->len)
            skip(events, NO_PHASE);
        return;
    }
    events->phase = *phase;
    guint i = 0;
    while (i < G_N_ELEMENTS(kinds) && !strchr(kinds[i].phases, *phase))
        i++;
    gint64 time;
    if (g_str_equal(phase, "M"))
        add_metadata(events);
    else if (i == G_N_ELEMENTS(kinds) || phase[1])
        skip(events, OTHER_PHASE);
    else if (!tl_json_parse_time(events->known[TIME], &time))
        skip(events, NO_TIME);
    else
        add_timed(events, kinds[i].kind, time);
}

void tl_json_events_report(const TlJsonEvents *events, GArray *findings, const char *shown)
{
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        if (events->skipped[reason].count)
            /* Translators: a file, and a phrase such as "counter values that are no numbers". */
            tl_findings_add(findings, TL_FINDING_SKIPPED,
                            _("%s: skipped %s (%" PRIu64 ", the first at byte %" PRIu64 ")."),
                            shown, _(reasons[reason]), events->skipped[reason].count,
                            events->skipped[reason].first_offset);
}
