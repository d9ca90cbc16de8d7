#include "query/literal.h"

#include "base/array.h"
#include "base/text.h"

#include <math.h>

static void read_number(TlLiteral *literal)
{
    const char *digits = literal->text + (literal->text[0] == '-');
    gboolean hex = g_ascii_strncasecmp(digits, "0x", 2) == 0;
    guint64 magnitude = 0, most = digits == literal->text ? G_MAXUINT64 : (guint64)G_MININT64;
    literal->is_integer = g_ascii_string_to_unsigned(digits + (hex ? 2 : 0), hex ? 16 : 10, 0, most,
                                                     &magnitude, NULL);
    literal->negative = digits != literal->text && magnitude;
    literal->integer = (gint64)(literal->negative ? -magnitude : magnitude);
    char *end;
    literal->real = g_ascii_strtod(literal->text, &end);
    literal->is_real = g_ascii_isdigit(*digits) && !*end;
}

gboolean tl_literal_init(TlLiteral *literal, TlOperator op, const char *text, GError **error)
{
    *literal = (TlLiteral){.op = op, .text = g_strdup(text), .length = strlen(text)};
    read_number(literal);
    if (op == TL_OP_MATCHES) {
        literal->pattern = tl_pattern_new(text, FALSE, error);
    } else if (!op && !g_str_is_ascii(text)) {
        g_autofree char *escaped = g_regex_escape_string(text, -1);
        literal->pattern = tl_pattern_new(escaped, TRUE, error);
    } else {
        return TRUE;
    }
    return literal->pattern != NULL;
}

void tl_literal_clear(TlLiteral *literal)
{
    g_clear_pointer(&literal->text, g_free);
    g_clear_pointer(&literal->pattern, tl_pattern_free);
}

static gboolean test_order(const TlLiteral *literal, int order)
{
    return (literal->op >> (TL_COMPARE(order, 0) + 1) & 1) != 0;
}

gboolean tl_literal_test_text(const TlLiteral *literal, const char *text, gsize length)
{
    if (literal->pattern)
        return tl_pattern_matches(literal->pattern, text, length);
    if (!literal->op)
        return length >= literal->length && tl_contains_folded(text, length, literal->text);
    if (literal->op == TL_OP_CONTAINS)
        return memmem(text, length, literal->text, literal->length) != NULL;
    int order = memcmp(text, literal->text, MIN(length, literal->length));
    return test_order(literal, order ? order : TL_COMPARE(length, literal->length));
}

static gboolean test_real(const TlLiteral *literal, double value)
{
    return isnan(value) ? literal->op == TL_OP_UNEQUAL
                        : test_order(literal, TL_COMPARE(value, literal->real));
}

gboolean tl_literal_test_field(const TlLiteral *literal, const TlField *field, TlPayload value)
{
    if (field->kind == TL_FIELD_TEXT || field->kind == TL_FIELD_COMPOUND)
        return tl_literal_test_text(literal, (const char *)value.data, value.size);
    gboolean ordering = tl_literal_is_ordering(literal);
    if (field->kind == TL_FIELD_REAL && ordering)
        return literal->is_real ? test_real(literal, tl_field_real(value))
                                : literal->op == TL_OP_UNEQUAL;
    if (field->kind == TL_FIELD_INTEGER && ordering && value.size) {
        gint64 number = tl_load_integer(value.data, field->width, field->is_signed);
        if (literal->is_integer)
            return tl_literal_test_integer(literal, number, field->is_signed);
        if (literal->is_real)
            return test_real(literal, field->is_signed ? (double)number : (double)(guint64)number);
        const char *label = tl_field_label(field, number);
        return label ? tl_literal_test_text(literal, label, strlen(label))
                     : literal->op == TL_OP_UNEQUAL;
    }
    g_autoptr(GString) shown = g_string_new(NULL);
    tl_append_field_value(shown, field, value);
    return tl_literal_test_text(literal, shown->str, shown->len);
}
