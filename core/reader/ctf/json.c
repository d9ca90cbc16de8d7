#include "reader/ctf/json.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/time.h"

#include <glib/gi18n.h>
#include <json.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

typedef struct {
    TlCtfLayout *layout;
    GHashTable *aliases;
    GError *error;
} Parser;

static const TlCtfType byte = {.kind = TL_CTF_INTEGER, .bits = 8, .align = 8, .hex = TRUE};

static json_object *member(json_object *object, const char *key, json_type type)
{
    json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, type) ? value : NULL;
}

static const char *text_of(json_object *value)
{
    return value ? tl_intern(json_object_get_string(value), -1) : NULL;
}

static const char *text_member(json_object *object, const char *key, const char *fallback)
{
    json_object *value = member(object, key, json_type_string);
    return value ? text_of(value) : fallback;
}

static gint64 number_of(json_object *value)
{
    gint64 number = json_object_get_int64(value);
    return number < 0 ? number : (gint64)json_object_get_uint64(value);
}

static guint64 number_member(json_object *object, const char *key, guint64 fallback)
{
    json_object *value = member(object, key, json_type_int);
    return value ? (guint64)number_of(value) : fallback;
}

static size_t length_of(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static const char *uuid_member(json_object *object)
{
    json_object *array = member(object, "uuid", json_type_array);
    guint8 bytes[16];
    if (length_of(array) != sizeof bytes)
        return text_member(object, "uid", NULL);
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (guint8)json_object_get_int(json_object_array_get_idx(array, i));
    return tl_ctf_uuid_text(bytes);
}

static guint32 alignment_member(Parser *parser, json_object *object, const char *key)
{
    guint64 bits = number_member(object, key, 1);
    if (bits && bits <= 1 << 16 && (bits & (bits - 1)) == 0)
        return (guint32)bits;
    tl_fail(&parser->error, TL_ERROR_INPUT, _("an alignment is not a power of two"));
    return 1;
}

static void add_ranges(GArray *labels, const char *name, json_object *ranges)
{
    for (size_t i = 0; i < length_of(ranges); i++) {
        json_object *range = json_object_array_get_idx(ranges, i);
        if (length_of(range) == 2)
            TL_APPEND(labels, TlLabel, .name = name,
                      .low = number_of(json_object_array_get_idx(range, 0)),
                      .high = number_of(json_object_array_get_idx(range, 1)));
    }
}

static void read_location(Parser *parser, json_object *class, const char *key, TlCtfType *type)
{
    static const char *const origins[] = {
        "packet-header",
        "packet-context",
        "event-record-header",
        "event-record-common-context",
        "event-record-specific-context",
        "event-record-payload",
    };
    json_object *location = json_object_object_get(class, key);
    gboolean candidate = length_of(location) > 0;
    json_object *names = candidate ? location : member(location, "path", json_type_array);
    const char *origin = candidate ? text_of(json_object_array_get_idx(location, 0))
                                   : text_member(location, "origin", NULL);
    type->origin = TL_CTF_RELATIVE;
    for (guint i = 0; i < G_N_ELEMENTS(origins); i++)
        if (g_strcmp0(origin, origins[i]) == 0)
            type->origin = i;
    type->path = tl_ctf_layout_array(parser->layout, sizeof(char *));
    for (size_t i = candidate; i < length_of(names); i++)
        TL_APPEND(type->path, const char *, text_of(json_object_array_get_idx(names, i)));
}

static TlCtfRole role_of(json_object *class)
{
    static const char *const names[TL_CTF_ROLE_COUNT] = {
        [TL_CTF_MAGIC] = "packet-magic-number",
        [TL_CTF_STREAM_CLASS] = "data-stream-class-id",
        [TL_CTF_STREAM_INSTANCE] = "data-stream-id",
        [TL_CTF_TIMESTAMP] = "default-clock-timestamp",
        [TL_CTF_END_TIMESTAMP] = "packet-end-default-clock-timestamp",
        [TL_CTF_CONTENT_BITS] = "packet-content-length",
        [TL_CTF_PACKET_BITS] = "packet-total-length",
        [TL_CTF_SEQUENCE_NUMBER] = "packet-sequence-number",
        [TL_CTF_DISCARDED] = "discarded-event-record-counter-snapshot",
        [TL_CTF_EVENT_CLASS] = "event-record-class-id",
    };
    json_object *roles = member(class, "roles", json_type_array);
    for (size_t i = 0; i < length_of(roles); i++)
        for (guint role = 0; role < TL_CTF_ROLE_COUNT; role++)
            if (names[role] &&
                g_strcmp0(names[role], text_of(json_object_array_get_idx(roles, i))) == 0)
                return role;
    return TL_CTF_NO_ROLE;
}

static void read_number(Parser *parser, json_object *class, const char *kind, TlCtfType *type)
{
    gboolean fixed = g_str_has_prefix(kind, "fixed-");
    gboolean big = g_str_equal(text_member(class, "byte-order", ""), "big-endian");
    const char *natural_order = big ? "last-to-first" : "first-to-last";
    if (!g_str_equal(text_member(class, "bit-order", natural_order), natural_order))
        tl_fail(&parser->error, TL_ERROR_INPUT, _("reversed bit order is unsupported"));
    type->kind = !fixed ? TL_CTF_VARINT : strstr(kind, "floating") ? TL_CTF_REAL : TL_CTF_INTEGER;
    type->bits = fixed ? (guint32)MIN(number_member(class, "length", 0), 1024) : 64;
    type->align = fixed ? alignment_member(parser, class, "alignment") : 8;
    type->order = big ? TL_CTF_BIG_ENDIAN : TL_CTF_LITTLE_ENDIAN;
    type->is_signed = strstr(kind, "-signed-") != NULL;
    type->hex = number_member(class, "preferred-display-base", 10) == 16 || strstr(kind, "-bit-");
    type->role = role_of(class);
    json_object *mappings = member(class, "mappings", json_type_object);
    if (!mappings)
        return;
    type->labels = tl_ctf_layout_array(parser->layout, sizeof(TlLabel));
    json_object_iter mapping;
    json_object_object_foreachC(mappings, mapping)
    {
        add_ranges(type->labels, tl_intern(mapping.key, -1), mapping.val);
    }
}

static const TlCtfType *read_type(Parser *parser, json_object *owner, const char *key);

static void add_member(Parser *parser, TlCtfType *type, json_object *object)
{
    TlCtfMember added = {.name = text_member(object, "name", tl_intern_string("")),
                         .type = read_type(parser, object, "field-class")};
    if (!added.type) {
        tl_fail(&parser->error, TL_ERROR_INPUT, _("“%s” has no field class"), added.name);
        return;
    }
    if (type->kind == TL_CTF_VARIANT) {
        added.ranges = tl_ctf_layout_array(parser->layout, sizeof(TlLabel));
        add_ranges(added.ranges, NULL, member(object, "selector-field-ranges", json_type_array));
        if (type->is_optional && added.ranges->len == 0) /* selected by a boolean */
            TL_APPEND(added.ranges, TlLabel, .name = NULL, .low = 1, .high = -1);
    }
    g_array_append_val(type->members, added);
}

static void read_compound(Parser *parser, json_object *class, const char *kind, TlCtfType *type)
{
    type->kind = g_str_equal(kind, "structure") ? TL_CTF_STRUCT : TL_CTF_VARIANT;
    type->is_optional = g_str_equal(kind, "optional");
    type->align = alignment_member(parser, class, "minimum-alignment");
    type->members = tl_ctf_layout_array(parser->layout, sizeof(TlCtfMember));
    json_object *members =
        member(class, type->kind == TL_CTF_STRUCT ? "member-classes" : "options", json_type_array);
    for (size_t i = 0; i < length_of(members); i++)
        add_member(parser, type, json_object_array_get_idx(members, i));
    if (type->is_optional)
        add_member(parser, type, class);
    if (type->kind == TL_CTF_VARIANT)
        read_location(parser, class, "selector-field-location", type);
}

static void read_sized(Parser *parser, json_object *class, const char *kind, TlCtfType *type)
{
    type->kind = g_str_has_suffix(kind, "-string") ? TL_CTF_TEXT : TL_CTF_ARRAY;
    type->align =
        type->kind == TL_CTF_TEXT ? 8 : alignment_member(parser, class, "minimum-alignment");
    type->element =
        g_str_has_suffix(kind, "-array") ? read_type(parser, class, "element-field-class") : &byte;
    if (!type->element)
        tl_fail(&parser->error, TL_ERROR_INPUT, _("an array has no element class"));
    if (g_str_has_prefix(kind, "dynamic-"))
        read_location(parser, class, "length-field-location", type);
    else
        type->length = number_member(class, "length", 0);
}

/* NULL if @owner has no such member. */
static const TlCtfType *read_type(Parser *parser, json_object *owner, const char *key)
{
    json_object *class = json_object_object_get(owner, key);
    if (!class)
        return NULL;
    if (json_object_is_type(class, json_type_string)) {
        const TlCtfType *aliased = g_hash_table_lookup(parser->aliases, text_of(class));
        if (!aliased)
            tl_fail(&parser->error, TL_ERROR_INPUT, _("unknown field class “%s”"), text_of(class));
        return aliased;
    }
    const char *kind = text_member(class, "type", "");
    TlCtfType type = {.kind = TL_CTF_STRING, .align = 8};
    if (!g_str_equal(text_member(class, "encoding", "utf-8"), "utf-8"))
        tl_fail(&parser->error, TL_ERROR_INPUT, _("UTF-16 and UTF-32 strings are unsupported"));
    if (g_str_has_prefix(kind, "fixed-length-") || g_str_has_prefix(kind, "variable-length-"))
        read_number(parser, class, kind, &type);
    else if (g_str_has_prefix(kind, "static-length-") || g_str_has_prefix(kind, "dynamic-length-"))
        read_sized(parser, class, kind, &type);
    else if (g_strv_contains((const char *[]){"structure", "variant", "optional", NULL}, kind))
        read_compound(parser, class, kind, &type);
    else if (!g_str_equal(kind, "null-terminated-string"))
        tl_fail(&parser->error, TL_ERROR_INPUT, _("unknown field class type “%s”"), kind);
    return tl_ctf_layout_type(parser->layout, type);
}

static void read_preamble(Parser *parser, json_object *fragment)
{
    json_object *extensions = member(fragment, "extensions", json_type_object);
    if (number_member(fragment, "version", 0) != 2)
        tl_fail(&parser->error, TL_ERROR_INPUT, _("the CTF version is not 2"));
    if (extensions && json_object_object_length(extensions))
        tl_fail(&parser->error, TL_ERROR_INPUT, _("the trace needs a CTF extension"));
    parser->layout->uuid = uuid_member(fragment);
}

static void read_alias(Parser *parser, json_object *fragment)
{
    g_hash_table_insert(parser->aliases, (gpointer)text_member(fragment, "name", ""),
                        (gpointer)read_type(parser, fragment, "field-class"));
}

static void read_trace(Parser *parser, json_object *fragment)
{
    TlCtfLayout *layout = parser->layout;
    layout->packet_header = read_type(parser, fragment, "packet-header-field-class");
    if (!layout->uuid)
        layout->uuid = uuid_member(fragment);
    json_object *environment = member(fragment, "environment", json_type_object);
    if (!environment)
        return;
    json_object_iter entry;
    json_object_object_foreachC(environment, entry)
    {
        g_hash_table_insert(layout->environment, (gpointer)tl_intern(entry.key, -1),
                            (gpointer)text_of(entry.val));
    }
}

static void read_clock(Parser *parser, json_object *fragment)
{
    json_object *offset = member(fragment, "offset-from-origin", json_type_object);
    guint64 frequency = number_member(fragment, "frequency", 0);
    TL_APPEND(parser->layout->clocks, TlCtfClock,
              .name = text_member(fragment, "id", text_member(fragment, "name", NULL)),
              .uuid = uuid_member(fragment), .frequency = frequency ? frequency : TL_SECOND,
              .offset_seconds = (gint64)number_member(offset, "seconds", 0),
              .offset_cycles = (gint64)number_member(offset, "cycles", 0));
}

static void read_stream(Parser *parser, json_object *fragment)
{
    TL_APPEND(parser->layout->streams, TlCtfStreamClass, .id = number_member(fragment, "id", 0),
              .clock = text_member(fragment, "default-clock-class-id",
                                   text_member(fragment, "default-clock-class-name", NULL)),
              .packet_context = read_type(parser, fragment, "packet-context-field-class"),
              .event_header = read_type(parser, fragment, "event-record-header-field-class"),
              .common_context =
                  read_type(parser, fragment, "event-record-common-context-field-class"));
}

static void read_event(Parser *parser, json_object *fragment)
{
    TL_APPEND(parser->layout->events, TlCtfEventClass, .name = text_member(fragment, "name", ""),
              .id = number_member(fragment, "id", 0),
              .stream_id = number_member(fragment, "data-stream-class-id", 0),
              .context = read_type(parser, fragment, "specific-context-field-class"),
              .payload = read_type(parser, fragment, "payload-field-class"));
}

static void read_fragment(Parser *parser, const char *text, gsize length, gboolean first)
{
    static const struct {
        const char *type;
        void (*read)(Parser *parser, json_object *fragment);
    } readers[] = {{"preamble", read_preamble},        {"field-class-alias", read_alias},
                   {"trace-class", read_trace},        {"clock-class", read_clock},
                   {"data-stream-class", read_stream}, {"event-record-class", read_event}};
    g_autoptr(json_tokener) tokener = json_tokener_new_ex(4 * TL_MAX_NESTING);
    g_autoptr(json_object) fragment = json_tokener_parse_ex(tokener, text, (int)length);
    if (!fragment) {
        enum json_tokener_error cause = json_tokener_get_error(tokener);
        tl_fail(&parser->error, TL_ERROR_INPUT, "%s",
                cause == json_tokener_continue ? _("cut off") : json_tokener_error_desc(cause));
        return;
    }
    const char *type = text_member(fragment, "type", "");
    for (guint i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_str_equal(type, readers[i].type) && first == (i == 0)) {
            readers[i].read(parser, fragment);
            return;
        }
    tl_fail(&parser->error, TL_ERROR_INPUT, _("type “%s” is unknown or out of place"), type);
}

TlCtfLayout *tl_ctf_parse_json(const char *text, gsize length, GError **error)
{
    g_autoptr(TlCtfLayout) layout = tl_ctf_layout_new(2);
    g_autoptr(GHashTable) aliases = g_hash_table_new(NULL, NULL);
    Parser parser = {.layout = layout, .aliases = aliases, .error = NULL};
    guint count = 0;
    for (const char *at = text, *end = text + length; at < end && !parser.error;) {
        const char *next = memchr(at + 1, '\x1e', end - at - 1);
        next = next ? next : end;
        if (at + 1 + strspn(at + 1, " \t\r\n") < next)
            read_fragment(&parser, at + 1, next - at - 1, count++ == 0);
        at = next;
    }
    if (!parser.error)
        return g_steal_pointer(&layout);
    g_propagate_prefixed_error(error, parser.error, _("fragment %u: "), count);
    return NULL;
}
