#include "base/field.h"

#include "base/array.h"
#include "base/text.h"

#include <math.h>

guint32 tl_field_fixed_size(const TlField *field)
{
    switch (field->kind) {
    case TL_FIELD_INTEGER:
        return field->width;
    case TL_FIELD_REAL:
        return sizeof(double);
    case TL_FIELD_INTEGERS:
        return field->count * field->width;
    default:
        return field->count;
    }
}

static TlPayload take_bytes(TlPayload *rest, guint64 size)
{
    TlPayload taken = {.data = rest->data, .size = size <= rest->size ? (guint32)size : 0};
    guint32 used = (guint32)MIN(size, rest->size);
    rest->data += used;
    rest->size -= used;
    return taken;
}

TlPayload tl_field_take(const TlField *field, TlPayload *rest)
{
    guint32 size = tl_field_fixed_size(field);
    if (field->kind == TL_FIELD_TEXT || field->kind == TL_FIELD_COMPOUND) {
        guint32 room = size ? MIN(size, rest->size) : rest->size;
        TlPayload text = {.data = rest->data,
                          .size = (guint32)strnlen((const char *)rest->data, room)};
        take_bytes(rest, size ? size : text.size + 1);
        return text;
    }
    if (size)
        return take_bytes(rest, size);
    TlPayload count = take_bytes(rest, 4);
    return take_bytes(rest, count.size ? tl_load_integer(count.data, 4, FALSE) * field->width : 0);
}

double tl_field_real(TlPayload value)
{
    double real = 0;
    if (value.size == sizeof real)
        memcpy(&real, value.data, sizeof real);
    return real;
}

double tl_field_number(const TlField *field, TlPayload value)
{
    if (field->kind == TL_FIELD_REAL && value.size == sizeof(double))
        return tl_field_real(value);
    if (field->kind != TL_FIELD_INTEGER || value.size < field->width)
        return NAN;
    gint64 integer = tl_load_integer(value.data, field->width, field->is_signed);
    return field->is_signed ? (double)integer : (double)(guint64)integer;
}

const char *tl_field_label(const TlField *field, gint64 value)
{
    if (field->labels)
        TL_FOREACH (TlLabel, label, field->labels)
            if (tl_label_covers(label, value, field->is_signed))
                return label->name;
    return NULL;
}

void tl_append_field_integer(GString *out, const TlField *field, gint64 value)
{
    if (field->hex && field->width < 8)
        value &= (G_GINT64_CONSTANT(1) << field->width * 8) - 1;
    tl_append_integer(out, value, field->is_signed, field->hex);
}

void tl_append_field_value(GString *out, const TlField *field, TlPayload value)
{
    switch (field->kind) {
    case TL_FIELD_INTEGER:
        if (value.size) {
            gint64 number = tl_load_integer(value.data, field->width, field->is_signed);
            const char *label = tl_field_label(field, number);
            tl_append_field_integer(out, field, number);
            if (label) {
                tl_append_printable(g_string_append(out, " ("), label, strlen(label), FALSE);
                g_string_append_c(out, ')');
            }
        }
        break;
    case TL_FIELD_REAL:
        tl_append_real(out, tl_field_real(value));
        break;
    case TL_FIELD_TEXT:
        g_string_append_c(out, '"');
        tl_append_printable(out, (const char *)value.data, value.size, TRUE);
        g_string_append_c(out, '"');
        break;
    case TL_FIELD_COMPOUND:
        tl_append_printable(out, (const char *)value.data, value.size, FALSE);
        break;
    default:
        g_string_append_c(out, '[');
        for (guint32 at = 0; at + field->width <= value.size; at += field->width)
            tl_append_field_integer(
                g_string_append(out, at ? ", " : ""), field,
                tl_load_integer(value.data + at, field->width, field->is_signed));
        g_string_append_c(out, ']');
    }
}
