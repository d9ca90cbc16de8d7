/* The right-hand side of a filter's comparison, and how values of each type compare with it. */
#pragma once

#include "base/field.h"
#include "query/pattern.h"
#include "query/syntax.h"

typedef struct {
    TlOperator op; /* 0 for a bare word */
    char *text;
    gsize length;
    TlPattern *pattern; /* or NULL */
    gboolean is_integer, is_real, negative;
    gint64 integer; /* above G_MAXINT64 it wraps, and is not @negative */
    double real;
} TlLiteral;

/* Fails for a wrong regular expression. */
gboolean tl_literal_init(TlLiteral *literal, TlOperator op, const char *text, GError **error);
void tl_literal_clear(TlLiteral *literal);

gboolean tl_literal_test_text(const TlLiteral *literal, const char *text, gsize length);
gboolean tl_literal_test_field(const TlLiteral *literal, const TlField *field, TlPayload value);

/* For a literal that is an integer, and an ordering. */
static inline gboolean tl_literal_test_integer(const TlLiteral *literal, gint64 value,
                                               gboolean is_signed)
{
    gboolean negative = is_signed && value < 0;
    guint64 a = (guint64)value, b = (guint64)literal->integer;
    int order = negative != literal->negative ? literal->negative - negative : (a > b) - (a < b);
    return (literal->op >> (order + 1) & 1) != 0;
}

static inline gboolean tl_literal_is_ordering(const TlLiteral *literal)
{
    return literal->op && literal->op < TL_OP_MATCHES;
}
