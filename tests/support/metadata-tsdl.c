#include "support/metadata.h"

static void describe_integers(GString *out, const Machine *machine)
{
    static const struct {
        const char *name, *more;
        guint bits; /* 0 for a long */
    } integers[] = {
        {"uint8_t", "", 8},
        {"uint32_t", "", 32},
        {"uint64_t", "", 64},
        {"unsigned long", "", 0},
        {"uint5_t", "", 5},
        {"int", "signed = true;", 32},
        {"long", "signed = true;", 0},
        {"char", "signed = true; encoding = UTF8;", 8},
        {"uint27_clock_t", "map = clock.monotonic.value;", 27},
        {"uint64_clock_t", "map = clock.monotonic.value;", 64},
    };
    for (guint i = 0; i < G_N_ELEMENTS(integers); i++) {
        guint bits = integers[i].bits ? integers[i].bits : 8 * field_bytes(machine, FIELD_LONG);
        g_string_append_printf(out, "typealias integer { size = %u; align = %u; %s } := %s;\n",
                               bits, bits % 8 ? 1 : 8 * alignment_of(machine, bits / 8),
                               integers[i].more, integers[i].name);
    }
}

static void describe_event(GString *out, const EventType *type, guint id)
{
    static const char *const names[] = {[FIELD_INT] = "int",
                                        [FIELD_LONG] = "long",
                                        [FIELD_COMM] = "char",
                                        [FIELD_STRING] = "string",
                                        [FIELD_PAIR] = "int"};
    g_string_append_printf(out, "event { name = \"%s\"; id = %u; stream_id = 0; fields := struct {",
                           type->name, id);
    for (const Field *field = type->fields; field->name; field++)
        g_string_append_printf(out, " %s _%s%s;", names[field->type], field->name,
                               field->type == FIELD_COMM   ? "[16]"
                               : field->type == FIELD_PAIR ? "[2]"
                                                           : "");
    g_string_append(out, " }; };\n");
}

void describe_in_tsdl(GString *out, const Description *trace)
{
    const Machine *machine = &trace->machine;
    /* lttng-modules leaves out the signature that the specification asks for. */
    g_string_append(out, "typealias integer { size = 16; align = 8; } := uint16_t;\n");
    g_string_append_printf(out,
                           "clock { name = monotonic; uuid = \"%s\"; freq = 1000000000;\n"
                           "  offset = %d000000000; };\n",
                           trace->boot_id, WRITER_BOOT_SECONDS);
    describe_integers(out, machine);
    g_string_append_printf(
        out,
        "trace { major = 1; minor = 8; uuid = \"%s\"; byte_order = %s;\n"
        "  packet.header := struct { uint32_t magic; uint8_t uuid[16]; uint32_t stream_id;\n"
        "    uint64_t stream_instance_id; }; };\n"
        "env { hostname = \"%s\"; domain = \"kernel\"; sysname = \"Linux\";\n"
        "  kernel_release = \"%s\"; tracer_name = \"lttng-modules\";\n"
        "  tracer_major = %s; tracer_minor = %s; tracer_patchlevel = %s; };\n"
        "stream { id = 0;\n"
        "  packet.context := struct { uint64_clock_t timestamp_begin;\n"
        "    uint64_clock_t timestamp_end; uint64_t content_size; uint64_t packet_size;\n"
        "    uint64_t packet_seq_num; unsigned long events_discarded; uint32_t cpu_id; };\n"
        "  event.header := struct { enum : uint5_t { compact = 0 ... 30, extended = 31 } id;\n"
        "    variant <id> { struct { uint27_clock_t timestamp; } compact;\n"
        "      struct { uint32_t id; uint64_clock_t timestamp; } extended; } v; } align(%u); };\n",
        trace->uuid_text, machine->big_endian ? "be" : "le", machine->host, machine->kernel,
        trace->version[0], trace->version[1], trace->version[2], 8 * alignment_of(machine, 4));
    for (guint id = 0; id < trace->types->len; id++)
        describe_event(out, &g_array_index(trace->types, EventType, id), id);
}
