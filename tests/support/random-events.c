#include "support/random-events.h"

#include "reader/ctf/metadata.h"
#include "support/harness.h"

/* A field that was written. A variant or an array holds only its latest option or element. */
typedef struct Value {
    const char *name;
    const TlCtfType *type;
    struct Value *outer, *last_inner, *previous;
    guint64 position, number;
    gboolean is_settled; /* a length or selector was taken from it */
} Value;

typedef struct {
    const TlCtfLayout *layout;
    GRand *random;
    GByteArray *bytes;
    guint64 position; /* in bits */
    GPtrArray *values;
    Value *roots[TL_CTF_RELATIVE];
    TlCtfScope scope;
    guint64 stream_id, event_id, time;
} Writer;

static guint32 pick(const Writer *writer, guint32 choices)
{
    return g_rand_int_range(writer->random, 0, (gint32)choices);
}

static void set_number(Writer *writer, Value *value, guint64 number)
{
    const TlCtfType *type = value->type;
    gboolean big = type->order ? type->order == TL_CTF_BIG_ENDIAN : writer->layout->big_endian;
    value->number = number;
    for (guint i = 0; i < type->bits; i++) {
        guint64 at = value->position + i;
        guint8 mask = big ? 0x80 >> at % 8 : 1 << at % 8;
        writer->bytes->data[at / 8] &= ~mask;
        if (number >> (big ? type->bits - 1 - i : i) & 1)
            writer->bytes->data[at / 8] |= mask;
    }
}

static void advance_to(Writer *writer, guint64 position)
{
    writer->position = position;
    while (writer->bytes->len * 8ULL < position)
        g_byte_array_append(writer->bytes, (const guint8 *)"", 1);
}

static guint64 alignment_of(const TlCtfType *type)
{
    guint64 align = type->align;
    guint count = type->kind == TL_CTF_STRUCT ? type->members->len : type->kind == TL_CTF_ARRAY;
    for (guint i = 0; i < count; i++) {
        guint64 inner = alignment_of(type->element ? type->element
                                                   : TL_AT(type->members, TlCtfMember, i)->type);
        align = MAX(align, inner);
    }
    return align;
}

static Value *follow(Value *value, const GArray *path)
{
    for (guint i = 0; value && i < path->len; i++) {
        while (value->type->kind == TL_CTF_ARRAY && value->last_inner)
            value = value->last_inner;
        value = value->last_inner;
        while (value && value->name != *TL_AT(path, const char *, i))
            value = value->previous;
    }
    return value;
}

static Value *source_of(const Writer *writer, const Value *asking)
{
    const TlCtfType *type = asking->type;
    Value *source = NULL;
    for (Value *outer = asking->outer; type->origin == TL_CTF_RELATIVE && outer && !source;
         outer = outer->outer)
        source = follow(outer, type->path);
    for (int scope = writer->scope; scope >= 0 && !source; scope--)
        if (type->origin == TL_CTF_RELATIVE || type->origin == (TlCtfScope)scope)
            source = follow(writer->roots[scope], type->path);
    if (!source)
        g_error("%s has no length or selector", asking->name);
    return source;
}

/* The first field that needs a value for a length or selector goes back and chooses it. */
static guint64 settle(Writer *writer, Value *source, guint64 wish)
{
    if (!source->is_settled)
        set_number(writer, source, wish);
    source->is_settled = TRUE;
    return source->number;
}

static const TlCtfMember *choose_option(Writer *writer, const Value *variant)
{
    Value *selector = source_of(writer, variant);
    const GArray *ranges = selector->type->labels;
    /* The last option of LTTng's event header has room for any id and time. */
    const TlLabel *wish =
        TL_AT(ranges, TlLabel,
              writer->scope == TL_CTF_EVENT_HEADER ? ranges->len - 1 : pick(writer, ranges->len));
    gint64 number =
        (gint64)settle(writer, selector, (guint64)(pick(writer, 2) ? wish->low : wish->high));
    TL_FOREACH (TlLabel, range, ranges)
        TL_FOREACH (TlCtfMember, option, variant->type->members)
            if (range->low <= number && number <= range->high && option->label == range->name)
                return option;
    g_error("%s has no option for %" G_GINT64_FORMAT, variant->name, number);
}

static guint64 header_number(const Writer *writer, const char *name)
{
    return g_str_equal(name, "magic")            ? 0xc1fc1fc1
           : g_str_equal(name, "stream_id")      ? writer->stream_id
           : g_str_equal(name, "id")             ? writer->event_id
           : g_str_has_prefix(name, "timestamp") ? writer->time
                                                 : 0;
}

static guint64 random_number(const Writer *writer, const TlCtfType *type)
{
    if (type->kind == TL_CTF_REAL) {
        union {
            double wide;
            float narrow;
            guint64 bits;
        } real = {.wide = g_rand_double_range(writer->random, -1e6, 1e6)};
        if (type->bits == 32)
            real.narrow = (float)real.wide;
        return real.bits;
    }
    guint64 high = g_rand_int(writer->random);
    return pick(writer, 2) ? pick(writer, 8) : high << 32 | g_rand_int(writer->random);
}

static void write_text(Writer *writer, guint64 size, guint64 letters)
{
    guint64 start = writer->position / 8;
    advance_to(writer, writer->position + size * 8);
    for (guint64 i = 0; i < MIN(size, letters); i++)
        writer->bytes->data[start + i] = 'a' + pick(writer, 26);
}

static Value *write_value(Writer *writer, const char *name, const TlCtfType *type, Value *outer)
{
    guint64 align = alignment_of(type);
    advance_to(writer, (writer->position + align - 1) / align * align);
    Value *value = g_new(Value, 1);
    *value = (Value){.name = name, .type = type, .outer = outer, .position = writer->position};
    g_ptr_array_add(writer->values, value);
    if (outer) {
        value->previous = outer->last_inner;
        outer->last_inner = value;
    } else {
        writer->roots[writer->scope] = value;
    }
    guint64 length = type->path && type->kind != TL_CTF_VARIANT
                         ? settle(writer, source_of(writer, value), pick(writer, 4))
                         : type->length;
    if (type->kind == TL_CTF_STRUCT) {
        TL_FOREACH (TlCtfMember, member, type->members)
            write_value(writer, member->name, member->type, value);
    } else if (type->kind == TL_CTF_VARIANT) {
        const TlCtfMember *option = choose_option(writer, value);
        write_value(writer, option->name, option->type, value);
    } else if (type->kind == TL_CTF_ARRAY) {
        for (guint64 i = 0; i < length; i++)
            write_value(writer, "", type->element, value);
    } else if (type->kind == TL_CTF_TEXT) {
        write_text(writer, length, pick(writer, 20));
    } else if (type->kind == TL_CTF_STRING) {
        guint letters = pick(writer, 6);
        write_text(writer, letters + 1, letters);
    } else {
        advance_to(writer, writer->position + type->bits);
        set_number(writer, value,
                   writer->scope > TL_CTF_EVENT_HEADER ? random_number(writer, type)
                                                       : header_number(writer, name));
    }
    return value;
}

static void write_scope(Writer *writer, TlCtfScope scope, const TlCtfType *type)
{
    writer->scope = scope;
    writer->roots[scope] = type ? write_value(writer, "", type, NULL) : NULL;
}

static void finish_packet(Writer *writer)
{
    const Value *header = writer->roots[TL_CTF_PACKET_HEADER];
    for (Value *field = header ? header->last_inner : NULL; field; field = field->previous) {
        const char *digit = writer->layout->uuid;
        for (int i = 0; g_str_equal(field->name, "uuid") && i < 16; i++, digit += 2) {
            digit += *digit == '-';
            writer->bytes->data[field->position / 8 + i] =
                g_ascii_xdigit_value(digit[0]) * 16 + g_ascii_xdigit_value(digit[1]);
        }
    }
    const Value *context = writer->roots[TL_CTF_PACKET_CONTEXT];
    for (Value *field = context ? context->last_inner : NULL; field; field = field->previous)
        if (g_str_equal(field->name, "content_size"))
            set_number(writer, field, writer->position);
        else if (g_str_equal(field->name, "packet_size"))
            set_number(writer, field, writer->bytes->len * 8ULL);
        else if (g_str_equal(field->name, "timestamp_end"))
            set_number(writer, field, writer->time);
}

static guint write_packet(Writer *writer, const TlCtfStreamClass *stream, guint repeats)
{
    guint count = 0;
    writer->stream_id = stream->id;
    write_scope(writer, TL_CTF_PACKET_HEADER, writer->layout->packet_header);
    write_scope(writer, TL_CTF_PACKET_CONTEXT, stream->packet_context);
    TL_FOREACH (TlCtfEventClass, event, writer->layout->events)
        for (guint i = 0; event->stream_id == stream->id && i < repeats; i++, count++) {
            writer->event_id = event->id;
            writer->time += 1000;
            write_scope(writer, TL_CTF_EVENT_HEADER, stream->event_header);
            write_scope(writer, TL_CTF_COMMON_CONTEXT, stream->common_context);
            write_scope(writer, TL_CTF_SPECIFIC_CONTEXT, event->context);
            write_scope(writer, TL_CTF_PAYLOAD, event->payload);
        }
    finish_packet(writer);
    return count;
}

guint write_random_events(const char *folder, guint32 seed, guint repeats)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) metadata = tl_ctf_metadata_load(text("%s/metadata", folder), &error);
    g_autoptr(TlCtfLayout) layout = metadata
                                        ? tl_ctf_metadata_parse(g_bytes_get_data(metadata, NULL),
                                                                g_bytes_get_size(metadata), &error)
                                        : NULL;
    if (!layout) {
        fail("%s", error->message);
        return 0;
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    guint count = 0;
    TL_FOREACH (TlCtfStreamClass, stream, layout->streams) {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
        Writer writer = {.layout = layout,
                         .random = random,
                         .bytes = bytes,
                         .values = values,
                         .time = 1000ULL * count};
        count += write_packet(&writer, stream, repeats);
        write_file(text("%s/stream%" G_GUINT64_FORMAT "_0", folder, stream->id), bytes->data,
                   bytes->len);
    }
    return count;
}
