#include "support/random-layout.h"

#include "support/harness.h"

enum { MAX_DEPTH = 4, MAX_RANGES = 5 };

static const char *const member_names[] = {"a", "b", "c", "len", "tag", "type", "data"};
static const char *const labels[] = {"x", "y", "z"};

/* An enumeration's ranges. Several may have one label. */
typedef struct {
    guint count;
    struct {
        guint label;
        int low, high;
    } at[MAX_RANGES];
} Ranges;

/* A structure that is being written. */
typedef struct Scope {
    struct Scope *outer;
    guint taken; /* a bit for each of member_names that it has, or must not get */
} Scope;

typedef struct {
    const char *tsdl, *json;
} Text;

/* An integer that a later field may name as its length, or as its selector if it has ranges. */
typedef struct {
    const Scope *scope;
    guint first_name;
    Text relative, absolute;
    Ranges ranges;
} Source;

typedef struct {
    GRand *random;
    GArray *sources;
    gboolean big_endian;
} Generator;

/* Where a type stands. TSDL's paths name a variant's options, and those of CTF 2 do not. */
typedef struct {
    Scope *scope;
    Text path;
    guint depth;
} Place;

/* TSDL puts an array's lengths after its name. */
typedef struct {
    const char *tsdl, *dimensions, *json;
    gboolean is_source;
    Ranges ranges;
} Type;

static int pick(const Generator *generator, guint choices)
{
    return g_rand_int_range(generator->random, 0, (int)choices);
}

static const char *join(const char *list, const char *separator, const char *item)
{
    return text("%s%s%s", list, *list ? separator : "", item);
}

static const char *json_ranges(const Ranges *ranges, guint label)
{
    const char *list = "";
    for (guint i = 0; i < ranges->count; i++)
        if (ranges->at[i].label == label)
            list = join(list, ",", text("[%d,%d]", ranges->at[i].low, ranges->at[i].high));
    return list;
}

static Type integer(const Generator *generator, int least_bits, gboolean is_signed,
                    const char *json_extra)
{
    gboolean whole_bytes = pick(generator, 2);
    int bits = whole_bytes ? 8 << pick(generator, 4) : least_bits + pick(generator, 60);
    int align = whole_bytes ? 8 << pick(generator, 4) : 1 << pick(generator, 4);
    /* The byte order can change only between bytes. */
    gboolean big = whole_bytes ? pick(generator, 2) : generator->big_endian;
    int base = pick(generator, 3) ? 10 : 16;
    return (Type){
        .tsdl = text("integer { size = %d; align = %d; signed = %d; byte_order = %s; base = %d; }",
                     bits, align, is_signed, big ? "be" : "le", base),
        .dimensions = "",
        .json = text("{\"type\":\"fixed-length-%ssigned-integer\",\"length\":%d,\"alignment\":%d,"
                     "\"byte-order\":\"%s-endian\",\"preferred-display-base\":%d%s}",
                     is_signed ? "" : "un", bits, align, big ? "big" : "little", base, json_extra),
        .is_source = !is_signed && least_bits > 1};
}

static Type enumeration(const Generator *generator)
{
    gboolean is_signed = pick(generator, 3) == 0;
    Ranges ranges = {.count = 1 + pick(generator, MAX_RANGES)};
    const char *entries = "", *mappings = "";
    int next = is_signed ? -6 : 0;
    for (guint i = 0; i < ranges.count; i++) {
        ranges.at[i].label = pick(generator, G_N_ELEMENTS(labels));
        ranges.at[i].low = next + pick(generator, 2);
        ranges.at[i].high = ranges.at[i].low + pick(generator, 2);
        next = ranges.at[i].high + 1;
        entries = text("%s %s = %d ... %d,", entries, labels[ranges.at[i].label], ranges.at[i].low,
                       ranges.at[i].high);
    }
    for (guint label = 0; label < G_N_ELEMENTS(labels); label++)
        if (*json_ranges(&ranges, label))
            mappings = join(mappings, ",",
                            text("\"%s\":[%s]", labels[label], json_ranges(&ranges, label)));
    Type type = integer(generator, 5, is_signed, text(",\"mappings\":{%s}", mappings));
    type.tsdl = text("enum : %s {%s }", type.tsdl, entries);
    type.is_source = TRUE;
    type.ranges = ranges;
    return type;
}

static Type real(const Generator *generator)
{
    gboolean wide = pick(generator, 2);
    int align = 8 << pick(generator, 4);
    return (Type){.tsdl = text("floating_point { exp_dig = %d; mant_dig = %d; align = %d; }",
                               wide ? 11 : 8, wide ? 53 : 24, align),
                  .dimensions = "",
                  .json = text("{\"type\":\"fixed-length-floating-point-number\",\"length\":%d,"
                               "\"alignment\":%d,\"byte-order\":\"%s-endian\"}",
                               wide ? 64 : 32, align, generator->big_endian ? "big" : "little")};
}

/* Chooses a source, if there is one, and says where it is as seen from @place. */
static gboolean refer(const Generator *generator, Place place, gboolean to_selector, Source *source,
                      Text *location)
{
    gboolean found = FALSE;
    for (guint i = generator->sources->len; i-- > 0 && (!found || pick(generator, 2));)
        if ((g_array_index(generator->sources, Source, i).ranges.count > 0) == to_selector) {
            *source = g_array_index(generator->sources, Source, i);
            found = TRUE;
        }
    if (!found)
        return FALSE;
    gboolean hidden = FALSE;
    const char *steps_out = "";
    for (Scope *scope = place.scope; scope && scope != source->scope; scope = scope->outer) {
        hidden |= (scope->taken >> source->first_name & 1) != 0;
        scope->taken |= 1U << source->first_name;
        steps_out = text("%snull,", steps_out);
    }
    gboolean absolute = hidden || pick(generator, 4) == 0;
    location->json = absolute ? text("{\"origin\":\"event-record-payload\",\"path\":[%s]}",
                                     source->absolute.json)
                              : text("{\"path\":[%s%s]}", steps_out, source->relative.json);
    location->tsdl = absolute && !to_selector ? source->absolute.tsdl : source->relative.tsdl;
    /* Babeltrace's grammar takes only one name for a selector. */
    return !to_selector || (!hidden && !strchr(location->tsdl, '.'));
}

static Type any_type(const Generator *generator, Place place);

/* What is inside an option or an element cannot be named from outside it. */
static Type enclosed_type(const Generator *generator, Place place)
{
    guint outside = generator->sources->len;
    Type type = any_type(generator, place);
    g_array_set_size(generator->sources, outside);
    return type;
}

static Type structure(const Generator *generator, Place place)
{
    Scope scope = {.outer = place.scope};
    const char *tsdl = "", *json = "";
    for (int tries = place.scope ? pick(generator, 7) : 12; tries > 0; tries--) {
        guint index = pick(generator, G_N_ELEMENTS(member_names));
        if (scope.taken >> index & 1)
            continue;
        scope.taken |= 1U << index;
        Text name = {.tsdl = text("_%s", member_names[index]),
                     .json = text("\"%s\"", member_names[index])};
        Place inner = {.scope = &scope,
                       .path = {.tsdl = join(place.path.tsdl, ".", name.tsdl),
                                .json = join(place.path.json, ",", name.json)},
                       .depth = place.depth + 1};
        guint before = generator->sources->len;
        Type type = any_type(generator, inner);
        for (guint i = before; i < generator->sources->len; i++) {
            Source *nested = &g_array_index(generator->sources, Source, i);
            nested->scope = &scope;
            nested->first_name = index;
            nested->relative = (Text){.tsdl = join(name.tsdl, ".", nested->relative.tsdl),
                                      .json = join(name.json, ",", nested->relative.json)};
        }
        Source source = {.scope = &scope,
                         .first_name = index,
                         .relative = name,
                         .absolute = inner.path,
                         .ranges = type.ranges};
        if (type.is_source)
            g_array_append_val(generator->sources, source);
        tsdl = text("%s %s %s%s;\n", tsdl, type.tsdl, name.tsdl, type.dimensions);
        json = join(json, ",", text("{\"name\":%s,\"field-class\":%s}", name.json, type.json));
    }
    int align = pick(generator, 4) ? 1 : 8 << pick(generator, 4);
    return (Type){
        .tsdl = text("struct {\n%s} align(%d)", tsdl, align),
        .dimensions = "",
        .json = text("{\"type\":\"structure\",\"minimum-alignment\":%d,\"member-classes\":[%s]}",
                     align, json)};
}

static Type variant(const Generator *generator, Place place)
{
    Source selector;
    Text location;
    if (!refer(generator, place, TRUE, &selector, &location))
        return enumeration(generator);
    const char *tsdl = "", *json = "";
    for (guint i = 0, first = pick(generator, 3); i < G_N_ELEMENTS(labels); i++) {
        guint label = (first + i) % G_N_ELEMENTS(labels);
        const char *ranges = json_ranges(&selector.ranges, label);
        if (!*ranges)
            continue;
        Place inner = place;
        inner.path.tsdl = join(place.path.tsdl, ".", labels[label]);
        guint outside = generator->sources->len;
        Type type = pick(generator, 3) ? structure(generator, inner) : any_type(generator, inner);
        g_array_set_size(generator->sources, outside);
        tsdl = text("%s %s %s%s;\n", tsdl, type.tsdl, labels[label], type.dimensions);
        json = join(json, ",",
                    text("{\"selector-field-ranges\":[%s],\"field-class\":%s}", ranges, type.json));
    }
    return (Type){.tsdl = text("variant <%s> {\n%s}", location.tsdl, tsdl),
                  .dimensions = "",
                  .json =
                      text("{\"type\":\"variant\",\"selector-field-location\":%s,\"options\":[%s]}",
                           location.json, json)};
}

static Type array(const Generator *generator, Place place)
{
    Source source;
    Text location;
    int count = pick(generator, 4);
    gboolean dynamic = pick(generator, 3) && refer(generator, place, FALSE, &source, &location);
    const char *dimension = dynamic ? text("[%s]", location.tsdl) : text("[%d]", count);
    const char *kind = dynamic ? "dynamic" : "static";
    const char *length = dynamic ? text("\"length-field-location\":%s", location.json)
                                 : text("\"length\":%d", count);
    if (pick(generator, 4) == 0)
        return (Type){.tsdl = "integer { size = 8; align = 8; encoding = UTF8; }",
                      .dimensions = dimension,
                      .json = text("{\"type\":\"%s-length-string\",%s}", kind, length)};
    place.depth++;
    Type element = enclosed_type(generator, place);
    return (Type){.tsdl = element.tsdl,
                  .dimensions = text("%s%s", dimension, element.dimensions),
                  .json = text("{\"type\":\"%s-length-array\",%s,\"element-field-class\":%s}", kind,
                               length, element.json)};
}

static Type any_type(const Generator *generator, Place place)
{
    switch (pick(generator, place.depth < MAX_DEPTH ? 12 : 6)) {
    case 0:
        return integer(generator, 1, pick(generator, 2), "");
    case 1:
        return integer(generator, 2, FALSE, "");
    case 2:
        return real(generator);
    case 3:
        return (Type){
            .tsdl = "string", .dimensions = "", .json = "{\"type\":\"null-terminated-string\"}"};
    case 4:
    case 5:
        return enumeration(generator);
    case 6:
        return structure(generator, place);
    case 7:
    case 8:
        return array(generator, place);
    default:
        place.depth++;
        return variant(generator, place);
    }
}

static const char *json_header_field(const char *name, const char *order, const char *role)
{
    return text("{\"name\":\"%s\",\"field-class\":{\"type\":\"fixed-length-unsigned-integer\","
                "\"length\":64,\"alignment\":8,\"byte-order\":\"%s-endian\",\"roles\":[\"%s\"]}}",
                name, order, role);
}

RandomLayout random_layout(guint32 seed, guint n_event_classes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(Source));
    Generator generator = {.random = random, .sources = sources, .big_endian = seed % 2 != 0};
    const char *order = generator.big_endian ? "big" : "little";
    RandomLayout layout = {
        .tsdl = text("/* CTF 1.8 */\ntrace { major = 1; minor = 8; byte_order = %ce; };\n"
                     "clock { name = c; freq = 1000000000; };\n"
                     "typealias integer { size = 64; align = 8; } := u64;\n"
                     "stream { packet.context := struct { u64 content_size; u64 packet_size; };\n"
                     "event.header := struct { u64 id;\n"
                     "integer { size = 64; align = 8; map = clock.c.value; } timestamp; }; };\n",
                     order[0]),
        .json = text("\x1e{\"type\":\"preamble\",\"version\":2}\n"
                     "\x1e{\"type\":\"clock-class\",\"id\":\"c\",\"frequency\":1000000000}\n"
                     "\x1e{\"type\":\"data-stream-class\",\"default-clock-class-id\":\"c\","
                     "\"packet-context-field-class\":{\"type\":\"structure\","
                     "\"member-classes\":[%s,%s]},\"event-record-header-field-class\":"
                     "{\"type\":\"structure\",\"member-classes\":[%s,%s]}}\n",
                     json_header_field("content_size", order, "packet-content-length"),
                     json_header_field("packet_size", order, "packet-total-length"),
                     json_header_field("id", order, "event-record-class-id"),
                     json_header_field("timestamp", order, "default-clock-timestamp"))};
    for (guint id = 0; id < n_event_classes; id++) {
        g_array_set_size(sources, 0);
        Type payload = structure(&generator, (Place){.path = {.tsdl = "event.fields", .json = ""}});
        layout.tsdl = text("%sevent { name = e%u; id = %u; fields := %s; };\n", layout.tsdl, id, id,
                           payload.tsdl);
        layout.json = text("%s\x1e{\"type\":\"event-record-class\",\"id\":%u,\"name\":\"e%u\","
                           "\"payload-field-class\":%s}\n",
                           layout.json, id, id, payload.json);
    }
    return layout;
}
