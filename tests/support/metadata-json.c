#include "support/metadata.h"

/* JSON is written here with apostrophes for quotes, and its parts are interned. */
static G_GNUC_PRINTF(1, 2) const char *json(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *part = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(g_strdelimit(part, "'", '"'));
}

static const char *integer(const Machine *machine, const char *sign, guint bits, const char *more)
{
    return json("{'type':'fixed-length-%s-integer','length':%u,'byte-order':'%s-endian'%s%s}", sign,
                bits, machine->big_endian ? "big" : "little",
                bits % 8 ? "" : json(",'alignment':%u", 8 * alignment_of(machine, bits / 8)), more);
}

static const char *role(const Machine *machine, guint bits, const char *name)
{
    return integer(machine, "unsigned", bits, json(",'roles':['%s']", name));
}

/* @members are names and field classes in turn, up to a NULL. */
static const char *structure(guint alignment, const char *const *members)
{
    const char *list = "";
    for (; *members; members += 2)
        list = json("%s%s{'name':'%s','field-class':%s}", list, *list ? "," : "", members[0],
                    members[1]);
    return json("{'type':'structure',%s'member-classes':[%s]}",
                alignment ? json("'minimum-alignment':%u,", 8 * alignment) : "", list);
}

#define STRUCTURE(alignment, ...) structure(alignment, (const char *[]){__VA_ARGS__, NULL})

static void fragment(GString *out, const char *type, const char *properties)
{
    g_string_append_printf(out, "\x1e{\"type\":\"%s\",%s}\n", type, properties);
}

static void alias(GString *out, const char *name, const char *field_class)
{
    fragment(out, "field-class-alias", json("'name':'%s','field-class':%s", name, field_class));
}

static void describe_headers(GString *out, const Machine *machine)
{
    alias(out, "u32-erc-id", role(machine, 32, "event-record-class-id"));
    alias(out, "u64-ts", role(machine, 64, "default-clock-timestamp"));
    const char *id = integer(machine, "unsigned", 5,
                             ",'mappings':{'compact':[[0,30]],'extended':[[31,31]]},"
                             "'roles':['event-record-class-id']");
    const char *rest =
        json("{'type':'variant','selector-field-location':{'path':['id']},'options':["
             "{'name':'compact','selector-field-ranges':[[0,30]],'field-class':%s},"
             "{'name':'extended','selector-field-ranges':[[31,31]],'field-class':%s}]}",
             STRUCTURE(0, "timestamp", role(machine, 27, "default-clock-timestamp")),
             STRUCTURE(0, "id", "'u32-erc-id'", "timestamp", "'u64-ts'"));
    alias(out, "er-header-compact", STRUCTURE(alignment_of(machine, 4), "id", id, "v", rest));
    guint long_bits = 8 * field_bytes(machine, FIELD_LONG);
    const char *const context[] = {
        "timestamp_begin",
        "'u64-ts'",
        "timestamp_end",
        role(machine, 64, "packet-end-default-clock-timestamp"),
        "content_size",
        role(machine, 64, "packet-content-length"),
        "packet_size",
        role(machine, 64, "packet-total-length"),
        "packet_seq_num",
        role(machine, 64, "packet-sequence-number"),
        "events_discarded",
        role(machine, long_bits, "discarded-event-record-counter-snapshot"),
        "cpu_id",
        integer(machine, "unsigned", 32, ""),
        NULL,
    };
    alias(out, "pkt-ctx", structure(0, context));
    const char *const header[] = {
        "magic",
        role(machine, 32, "packet-magic-number"),
        "uuid",
        "{'type':'static-length-blob','length':16,'roles':['metadata-stream-uuid']}",
        "stream_id",
        role(machine, 32, "data-stream-class-id"),
        "stream_instance_id",
        role(machine, 64, "data-stream-id"),
        NULL,
    };
    alias(out, "pkt-header", structure(0, header));
}

static void describe_event(GString *out, const Machine *machine, const EventType *type, guint id)
{
    const char *members[2 * MAX_EVENT_FIELDS + 1] = {0}, **member = members;
    for (const Field *field = type->fields; field->name; field++) {
        *member++ = field->name;
        if (field->type == FIELD_COMM)
            *member++ = "{'type':'static-length-string','length':16}";
        else if (field->type == FIELD_STRING)
            *member++ = "{'type':'null-terminated-string'}";
        else
            *member++ = integer(machine, "signed", 8 * field_bytes(machine, field->type), "");
    }
    fragment(out, "event-record-class",
             json("'data-stream-class-id':0,'id':%u,'name':'%s','payload-field-class':%s", id,
                  type->name, structure(0, members)));
}

void describe_in_json(GString *out, const Description *trace)
{
    const Machine *machine = &trace->machine;
    const char *uuid = json("%u", trace->uuid[0]);
    for (guint i = 1; i < sizeof trace->uuid; i++)
        uuid = json("%s,%u", uuid, trace->uuid[i]);
    fragment(out, "preamble", json("'version':2,'uuid':[%s]", uuid));
    describe_headers(out, machine);
    fragment(out, "trace-class",
             json("'namespace':'lttng.org,2009','name':'','uid':'%s','environment':{"
                  "'hostname':'%s','domain':'kernel','sysname':'Linux','kernel_release':'%s',"
                  "'tracer_name':'lttng-modules','tracer_major':%s,'tracer_minor':%s,"
                  "'tracer_patchlevel':%s},'packet-header-field-class':'pkt-header'",
                  trace->uuid_text, machine->host, machine->kernel, trace->version[0],
                  trace->version[1], trace->version[2]));
    fragment(out, "clock-class",
             json("'id':'monotonic','name':'monotonic','uid':'%s','frequency':1000000000,"
                  "'origin':'unix-epoch','offset-from-origin':{'seconds':%d,'cycles':0}",
                  trace->boot_id, WRITER_BOOT_SECONDS));
    fragment(out, "data-stream-class",
             json("'id':0,'default-clock-class-id':'monotonic',"
                  "'packet-context-field-class':'pkt-ctx',"
                  "'event-record-header-field-class':'er-header-compact'"));
    for (guint id = 0; id < trace->types->len; id++)
        describe_event(out, machine, &g_array_index(trace->types, EventType, id), id);
}
