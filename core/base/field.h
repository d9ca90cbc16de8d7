/* The one encoding of event fields, which every reader produces and the event log stores.
 * A payload is its fields end to end, unaligned and little-endian. */
#pragma once

#include <glib.h>
#include <string.h>

typedef enum {
    TL_FIELD_INTEGER,
    TL_FIELD_REAL,     /* a double */
    TL_FIELD_TEXT,     /* @count bytes, or NUL-terminated if that is 0 */
    TL_FIELD_COMPOUND, /* a variant or a nested array, as NUL-terminated text */
    TL_FIELD_INTEGERS, /* @count integers, or a 32-bit count first if that is 0 */
} TlFieldKind;

/* The name of a range of an enumeration's values. */
typedef struct {
    const char *name;
    gint64 low, high;
} TlLabel;

typedef struct {
    const char *name; /* interned */
    GArray *labels;   /* of TlLabel, or NULL */
    guint32 count;
    gint32 offset; /* -1 after a field whose size varies */
    guint8 kind;
    guint8 width; /* bytes of an integer: 1, 2, 4 or 8 */
    guint8 is_signed, hex;
    guint8 context; /* added by the tracer, not declared by the event */
    guint8 bulky;   /* left out of listings */
} TlField;

typedef struct {
    const guint8 *data;
    gsize size; /* a whole word: reading one that was stored in part stalls the processor */
} TlPayload;

static inline guint8 tl_width_of_bits(guint64 bits)
{
    return bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
}

static inline gint64 tl_sign_extend(guint64 value, guint bits)
{
    return (gint64)(value << (64 - bits)) >> (64 - bits);
}

static inline gint64 tl_load_integer(const guint8 *at, guint width, gboolean is_signed)
{
    guint64 wide;
    guint32 word;
    switch (width) {
    case 8:
        memcpy(&wide, at, 8);
        return (gint64)GUINT64_FROM_LE(wide);
    case 4:
        memcpy(&word, at, 4);
        wide = GUINT32_FROM_LE(word);
        break;
    case 2:
        wide = at[0] | (guint)at[1] << 8;
        break;
    default:
        return is_signed ? tl_sign_extend(at[0], 8) : at[0];
    }
    return is_signed ? tl_sign_extend(wide, width * 8) : (gint64)wide;
}

static inline gboolean tl_label_covers(const TlLabel *label, gint64 value, gboolean is_signed)
{
    return is_signed
               ? value >= label->low && value <= label->high
               : (guint64)value >= (guint64)label->low && (guint64)value <= (guint64)label->high;
}

/* The size of a field in every payload, or 0 if it varies. */
guint32 tl_field_fixed_size(const TlField *field);

/* Takes one field off the front of @rest and returns its bytes, without a count or a NUL. A field
 * that the payload is too short for is empty. */
TlPayload tl_field_take(const TlField *field, TlPayload *rest);

static inline gboolean tl_field_is_number(const TlField *field)
{
    return field->kind == TL_FIELD_INTEGER || field->kind == TL_FIELD_REAL;
}

double tl_field_real(TlPayload value);
/* NAN if the field is no number, or @value is too short. */
double tl_field_number(const TlField *field, TlPayload value);
/* The name of an enumeration's value, or NULL. */
const char *tl_field_label(const TlField *field, gint64 value);

void tl_append_field_integer(GString *out, const TlField *field, gint64 value);
/* Appends what tl_field_take() returned, as text for people. */
void tl_append_field_value(GString *out, const TlField *field, TlPayload value);
