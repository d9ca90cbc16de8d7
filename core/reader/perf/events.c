#include "reader/perf/events.h"

#include "base/text.h"
#include "reader/perf/counters.h"
#include "reader/tracepoint/plan.h"
#include "reader/vocabulary.h"

typedef struct {
    TlTracepointPlan *plan; /* or NULL for a plain sample */
    guint class_id;
    gboolean has_chain, has_stack;
} Kind;

struct TlPerfEvents {
    const TlPerfHeader *header;
    const TlPerfSurvey *survey;
    TlPerfCounters *counters;
    Kind *kinds; /* by attribute */
    int sidebands[TL_ROLE_COUNT];
    int switch_class, unplaced_switch_class; /* -1 if the scheduler's own tracepoint is there */
    gboolean follows_tasks; /* switches are recorded for each task, not for each CPU */
};

enum { STATE_PREEMPTED, STATE_SLEEPING };

static void add_field(GArray *fields, const char *name, TlField field)
{
    field.name = tl_intern_string(name);
    g_array_append_val(fields, field);
}

static GArray *context_fields(void)
{
    GArray *fields = tl_fields_new();
    add_field(fields, "perf_tid", (TlField){.width = 4, .is_signed = TRUE, .bulky = TRUE});
    add_field(fields, "perf_pid", (TlField){.width = 4, .is_signed = TRUE, .bulky = TRUE});
    return fields;
}

static int add_class(TlCatalog *catalog, const char *name, GArray *fields, TlDialect dialect,
                     GError **error)
{
    const TlClass *class =
        tl_vocabulary_add(catalog, tl_class_new(name, "perf", fields), dialect, error);
    return class ? class->id : -1;
}

static int learn_kind(TlPerfEvents *events, TlCatalog *catalog, const TlPerfAttr *attr,
                      TlDialect dialect, GError **error)
{
    const TlPerfHeader *header = events->header;
    gboolean is_tracepoint = attr->type == PERF_TYPE_TRACEPOINT;
    const TlTracepointFormat *format = tl_perf_format_of(header, attr);
    Kind *kind = &events->kinds[attr->index];
    GArray *fields = context_fields();
    if (format)
        kind->plan = tl_tracepoint_plan_new(format, header->big_endian, fields);
    kind->has_chain = !is_tracepoint || attr->sample_type & PERF_SAMPLE_CALLCHAIN;
    kind->has_stack = kind->has_chain && attr->sample_type & PERF_SAMPLE_STACK_USER;
    if (kind->has_chain) {
        add_field(fields, "perf_period", (TlField){.width = 8});
        add_field(fields, "perf_callchain",
                  (TlField){.kind = TL_FIELD_INTEGERS, .width = 8, .hex = TRUE});
    }
    if (kind->has_stack) {
        add_field(fields, "perf_user_registers",
                  (TlField){.kind = TL_FIELD_INTEGERS, .width = 8, .bulky = TRUE});
        add_field(fields, "perf_user_stack",
                  (TlField){.kind = TL_FIELD_INTEGERS, .width = 1, .bulky = TRUE});
    }
    int id = format ? add_class(catalog, tl_intern_printf("%s:%s", format->system, format->name),
                                fields, tl_tracepoint_dialect(format, dialect), error)
                    : add_class(catalog, attr->name, fields, dialect, error);
    kind->class_id = id;
    return id;
}

static int add_switch_class(TlCatalog *catalog, const char *name, GError **error)
{
    static const char *const names[] = {"prev_tid", "prev_state", "next_tid"};
    GArray *fields = context_fields();
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        add_field(fields, names[i], (TlField){.width = 4, .is_signed = TRUE});
    return add_class(catalog, name, fields, (TlDialect){0}, error);
}

static gboolean learn_classes(TlPerfEvents *events, TlCatalog *catalog, TlDialect dialect,
                              GError **error)
{
    static const TlRole roles[] = {TL_ROLE_FORK,      TL_ROLE_EXEC, TL_ROLE_EXIT,  TL_ROLE_RENAME,
                                   TL_ROLE_TASK_DUMP, TL_ROLE_MAP,  TL_ROLE_SWITCH};
    gboolean has_switches = FALSE;
    for (guint i = 0; i < events->header->attrs->len; i++) {
        int id = learn_kind(events, catalog, events->header->attrs->pdata[i], dialect, error);
        if (id < 0)
            return FALSE;
        has_switches |= catalog->classes[id]->role == TL_ROLE_SWITCH;
    }
    for (guint i = 0; i < G_N_ELEMENTS(roles); i++)
        if ((events->sidebands[roles[i]] = tl_sideband_class(catalog, roles[i], error)) < 0)
            return FALSE;
    return has_switches ||
           ((events->switch_class = add_switch_class(catalog, "perf_record_switch", error)) >= 0 &&
            (events->unplaced_switch_class =
                 add_switch_class(catalog, "perf_record_switch_without_cpu", error)) >= 0);
}

TlPerfEvents *tl_perf_events_new(TlCatalog *catalog, const TlPerfHeader *header,
                                 const TlPerfSurvey *survey, TlDialect dialect, GError **error)
{
    TlPerfEvents *events = g_new(TlPerfEvents, 1);
    *events = (TlPerfEvents){.header = header,
                             .survey = survey,
                             .counters = tl_perf_counters_new(header),
                             .kinds = g_new0(Kind, header->attrs->len),
                             .switch_class = -1};
    if (!learn_classes(events, catalog, dialect, error))
        g_clear_pointer(&events, tl_perf_events_free);
    return events;
}

void tl_perf_events_free(TlPerfEvents *events)
{
    for (guint i = 0; i < events->header->attrs->len; i++)
        g_clear_pointer(&events->kinds[i].plan, tl_tracepoint_plan_free);
    tl_perf_counters_free(events->counters);
    g_free(events->kinds);
    g_free(events);
}

/* An array of 64-bit integers: two of ours, if any, and then @rest. */
static void put_array(TlBatch *batch, const guint64 first[2], TlBytes rest)
{
    tl_batch_put_integer(batch, rest.left / 8 + (first ? 2 : 0), 4);
    for (guint i = 0; first && i < 2; i++)
        tl_batch_put_integer(batch, first[i], 8);
    if (rest.left && !rest.big_endian)
        tl_batch_put(batch, rest.at, (guint32)rest.left);
    while (rest.left && rest.big_endian)
        tl_batch_put_integer(batch, tl_bytes_integer(&rest, 8), 8);
}

static gboolean put_sample(const Kind *kind, const TlPerfRecord *record, TlBatch *batch)
{
    if (kind->plan && !tl_tracepoint_convert(kind->plan, &record->raw, batch))
        return FALSE;
    if (kind->has_chain) {
        guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
        const guint64 leaf[] = {mode == PERF_RECORD_MISC_USER ? TL_CHAIN_USER : TL_CHAIN_KERNEL,
                                record->ip};
        tl_batch_put_integer(batch, record->period, 8);
        gboolean has_frames = record->chain.left > 8;
        put_array(batch, has_frames ? NULL : leaf, has_frames ? record->chain : (TlBytes){0});
    }
    if (kind->has_stack) {
        put_array(batch, (const guint64[]){record->attr->user_registers, record->registers_abi},
                  record->registers);
        tl_batch_put_integer(batch, record->stack.left, 4);
        if (record->stack.left)
            tl_batch_put(batch, record->stack.at, (guint32)record->stack.left);
    }
    return TRUE;
}

static gint64 take_id(TlBytes *bytes)
{
    return (gint32)tl_bytes_integer(bytes, 4);
}

static gint64 host_id(const TlPerfEvents *events, gint64 id, gint64 time)
{
    const TlPerfNamespace *namespace = events->survey->namespace;
    return namespace ? tl_perf_host_id(namespace, id, time) : id;
}

/* Returns the class, or -1 for the second half of a switch that names both threads. */
static int put_switch(const TlPerfEvents *events, TlPerfRecord *record, gint64 time, TlBatch *batch)
{
    gboolean leaves = (record->misc & PERF_RECORD_MISC_SWITCH_OUT) != 0,
             names_both = record->type == PERF_RECORD_SWITCH_CPU_WIDE;
    tl_bytes_take(&record->body, names_both ? 4 : 0);
    tl_batch_put_integer(batch, leaves ? record->tid : -1, 4);
    tl_batch_put_integer(
        batch,
        record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? STATE_PREEMPTED : STATE_SLEEPING, 4);
    tl_batch_put_integer(batch,
                         names_both ? host_id(events, take_id(&record->body), time)
                         : leaves   ? -1
                                    : record->tid,
                         4);
    return events->switch_class < 0 || (names_both && !leaves) ? -1
           : record->cpu < 0                                   ? events->unplaced_switch_class
                                                               : events->switch_class;
}

static TlPayload rest_as_text(TlBytes bytes)
{
    return (TlPayload){.data = bytes.at, .size = (guint32)tl_bytes_text_length(bytes)};
}

static void describe_map(const TlPerfHeader *header, TlPerfRecord *record, TlSideband *facts)
{
    enum { LONGEST_ID = 20 };
    TlBytes *body = &record->body;
    facts->address = tl_bytes_integer(body, 8);
    facts->size = tl_bytes_integer(body, 8);
    facts->offset = tl_bytes_integer(body, 8);
    TlBytes identity = tl_bytes_take(body, record->type == PERF_RECORD_MMAP2 ? 32 : 0);
    facts->name = rest_as_text(*body);
    g_autofree char *path = g_strndup((const char *)facts->name.data, facts->name.size);
    GBytes *listed = g_hash_table_lookup(
        header->build_ids,
        g_str_has_prefix(path, "[kernel.kallsyms]") ? "[kernel.kallsyms]" : path);
    if (identity.left && record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
        facts->build_id =
            (TlPayload){.data = identity.at + 4, .size = MIN(identity.at[0], LONGEST_ID)};
    else if (listed)
        facts->build_id = (TlPayload){.data = g_bytes_get_data(listed, NULL),
                                      .size = (guint32)g_bytes_get_size(listed)};
}

/* Code that the kernel made, such as a BPF program, is a mapping named like its one function. */
static TlRole describe_kernel_symbol(TlBytes *body, TlSideband *facts)
{
    *facts = (TlSideband){.tid = -1, .pid = -1, .other_tid = -1, .other_pid = -1};
    facts->address = tl_bytes_integer(body, 8);
    facts->size = tl_bytes_integer(body, 4);
    tl_bytes_take(body, 2);
    gboolean is_gone = (tl_bytes_integer(body, 2) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) != 0;
    facts->name = rest_as_text(*body);
    return is_gone ? TL_ROLE_NONE : TL_ROLE_MAP;
}

/* perf makes up records, with no time, for what existed before it started. */
static TlRole describe(const TlPerfHeader *header, TlPerfRecord *record, TlSideband *facts)
{
    TlBytes *body = &record->body;
    gboolean made_up = record->has_time && record->time == 0;
    if (record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT) {
        gint64 pid = take_id(body), parent_pid = take_id(body), tid = take_id(body),
               parent_tid = take_id(body);
        gboolean forks = record->type == PERF_RECORD_FORK && !made_up &&
                         !(record->misc & PERF_RECORD_MISC_FORK_EXEC);
        *facts = forks ? (TlSideband){.tid = parent_tid,
                                      .pid = parent_pid,
                                      .other_tid = tid,
                                      .other_pid = pid}
                       : (TlSideband){.tid = tid,
                                      .pid = pid,
                                      .other_tid = -1,
                                      .other_pid = tid == pid ? parent_pid : -1};
        return forks                              ? TL_ROLE_FORK
               : record->type == PERF_RECORD_EXIT ? TL_ROLE_EXIT
                                                  : TL_ROLE_TASK_DUMP;
    }
    if (record->type == PERF_RECORD_KSYMBOL)
        return describe_kernel_symbol(body, facts);
    gboolean maps_code = (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2) &&
                         !(record->misc & PERF_RECORD_MISC_MMAP_DATA);
    if (!maps_code && record->type != PERF_RECORD_COMM)
        return TL_ROLE_NONE;
    gint64 pid = take_id(body), tid = take_id(body);
    *facts = (TlSideband){
        .tid = tid, .pid = pid, .other_tid = -1, .other_pid = -1, .name = rest_as_text(*body)};
    if (maps_code)
        describe_map(header, record, facts);
    return maps_code                                   ? TL_ROLE_MAP
           : made_up                                   ? TL_ROLE_TASK_DUMP
           : record->misc & PERF_RECORD_MISC_COMM_EXEC ? TL_ROLE_EXEC
                                                       : TL_ROLE_RENAME;
}

/* FALSE if @facts are about a task outside perf's PID namespace, which has no id in it. */
static gboolean move_to_host(const TlPerfEvents *events, TlRole role, gint64 time,
                             TlSideband *facts)
{
    static const char anonymous[] = "//anon";
    if (role != TL_ROLE_FORK && facts->pid == 0)
        return FALSE;
    /* A JIT compiler names its list of symbols by the id that it sees. */
    if (role == TL_ROLE_MAP && facts->name.size == strlen(anonymous) &&
        memcmp(facts->name.data, anonymous, facts->name.size) == 0) {
        const char *list = tl_intern_printf("/tmp/perf-%d.map", (int)facts->pid);
        facts->name = (TlPayload){.data = (const guint8 *)list, .size = (guint32)strlen(list)};
    }
    gint64 *ids[] = {&facts->tid, &facts->pid, &facts->other_tid, &facts->other_pid};
    for (guint i = 0; i < G_N_ELEMENTS(ids); i++)
        *ids[i] = host_id(events, *ids[i], time);
    return TRUE;
}

static gboolean add_sideband(TlPerfEvents *events, TlPerfRecord *record, gint64 time, guint lane,
                             TlBatch *batch)
{
    TlSideband facts;
    TlRole role = describe(events->header, record, &facts);
    if (!role || record->body.failed)
        return !record->body.failed;
    if (events->survey->namespace && !move_to_host(events, role, time, &facts))
        return TRUE;
    tl_batch_add_sideband(batch, time, events->sidebands[role], lane, &facts);
    /* A task that records only itself is not there to record its last switch. */
    if (role == TL_ROLE_EXIT && events->follows_tasks && record->cpu >= 0)
        tl_batch_add_sideband(batch, time, events->sidebands[TL_ROLE_SWITCH], lane,
                              &(TlSideband){.tid = facts.tid,
                                            .pid = -1,
                                            .other_tid = -1,
                                            .other_pid = -1,
                                            .state = STATE_SLEEPING});
    return TRUE;
}

/* Adds a switch, or a sample as one of @attr's. FALSE if nothing was added. */
static gboolean add_event(const TlPerfEvents *events, const TlPerfAttr *attr, TlPerfRecord *record,
                          gint64 time, guint lane, TlBatch *batch)
{
    const Kind *kind = &events->kinds[attr->index];
    guint32 offset = batch->n_bytes;
    tl_batch_put_integer(batch, record->tid, 4);
    tl_batch_put_integer(batch, record->pid, 4);
    int class_id = record->type != PERF_RECORD_SAMPLE ? put_switch(events, record, time, batch)
                   : put_sample(kind, record, batch)  ? (int)kind->class_id
                                                      : -1;
    if (class_id >= 0)
        tl_batch_add(batch, time, class_id, lane, offset);
    else
        batch->n_bytes = offset;
    return class_id >= 0;
}

/* The sampled event, and then each other one of its group that counted something meanwhile. */
static gboolean add_group(TlPerfEvents *events, TlPerfRecord *sample, gint64 time, guint lane,
                          TlBatch *batch)
{
    const GArray *increases = tl_perf_counters_advance(events->counters, sample);
    TL_FOREACH (TlPerfIncrease, increase, increases)
        if (increase->attr == sample->attr)
            sample->period = increase->period;
    if (!add_event(events, sample->attr, sample, time, lane, batch))
        return FALSE;
    TL_FOREACH (TlPerfIncrease, increase, increases)
        if (increase->attr != sample->attr && increase->attr->type != PERF_TYPE_TRACEPOINT) {
            sample->period = increase->period;
            add_event(events, increase->attr, sample, time, lane, batch);
        }
    return TRUE;
}

gboolean tl_perf_events_add(TlPerfEvents *events, TlPerfRecord *record, gint64 time, guint lane,
                            TlBatch *batch)
{
    gboolean is_sample = record->type == PERF_RECORD_SAMPLE;
    if (!is_sample && record->type != PERF_RECORD_SWITCH &&
        record->type != PERF_RECORD_SWITCH_CPU_WIDE)
        return add_sideband(events, record, time, lane, batch);
    if (record->is_off_cpu) { /* BPF sees the host's ids */
        tl_perf_off_cpu_order_ids(events->survey->off_cpu, record);
    } else {
        record->tid = host_id(events, record->tid, time);
        record->pid = host_id(events, record->pid, time);
    }
    if (!is_sample) {
        events->follows_tasks |= record->type == PERF_RECORD_SWITCH && events->switch_class >= 0;
        add_event(events, record->attr, record, time, lane, batch);
        return TRUE;
    }
    tl_perf_chains_complete(events->survey->chains, record);
    return record->counters.left ? add_group(events, record, time, lane, batch)
                                 : add_event(events, record->attr, record, time, lane, batch);
}
