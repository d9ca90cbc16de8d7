#include "reader/ctf/decoder.h"

#include "base/text.h"

static inline gboolean has_bytes(const TlCtfDecoder *decoder, guint64 count)
{
    return count <= (decoder->end - decoder->position) / 8;
}

static guint64 take_bits(TlCtfDecoder *decoder, const TlStep *step)
{
    const guint8 *at = tl_ctf_decoder_bytes(decoder);
    guint skipped = decoder->position % 8;
    guint64 word = (guint64)tl_load_integer(at, 8, FALSE);
    decoder->position += step->bits;
    if (step->big_endian) {
        word = GUINT64_SWAP_LE_BE(word) << skipped | (guint64)at[8] >> (8 - skipped);
        return word >> (64 - step->bits);
    }
    word = word >> skipped | (skipped ? (guint64)at[8] << (64 - skipped) : 0);
    return word << (64 - step->bits) >> (64 - step->bits);
}

static void emit_integer(TlCtfDecoder *decoder, const TlStep *step, guint64 value, guint bits)
{
    if (step->field.is_signed)
        value = (guint64)tl_sign_extend(value, bits);
    decoder->registers[step->store] = value;
    decoder->roles[step->role] = value;
    decoder->role_bits[step->role] = (guint8)bits;
    if (step->role == TL_CTF_TIMESTAMP)
        decoder->clock = tl_ctf_advance_clock(decoder->clock, value, bits);
    if (step->output == TL_OUTPUT_BINARY)
        tl_batch_put_integer(decoder->batch, value, step->field.width);
    else if (step->output == TL_OUTPUT_TEXT)
        tl_append_field_integer(decoder->text, &step->field, (gint64)value);
}

static TlDecodeResult decode_varint(TlCtfDecoder *decoder, const TlStep *step)
{
    guint64 value = 0;
    for (guint bits = 0; bits < 64;) {
        if (!has_bytes(decoder, 1))
            return TL_DECODE_SHORT;
        guint8 byte = *tl_ctf_decoder_bytes(decoder);
        decoder->position += 8;
        value |= (guint64)(byte & 0x7f) << bits;
        bits += 7;
        if (!(byte & 0x80)) {
            emit_integer(decoder, step, value, MIN(bits, 64));
            return TL_DECODED;
        }
    }
    return TL_DECODE_INVALID;
}

static void emit_real(TlCtfDecoder *decoder, const TlStep *step, guint64 bits)
{
    union {
        guint32 bits;
        float value;
    } narrow = {.bits = (guint32)bits};
    union {
        guint64 bits;
        double value;
    } wide = {.bits = bits};
    double value = step->bits == 32 ? narrow.value : wide.value;
    if (step->output == TL_OUTPUT_BINARY)
        tl_batch_put(decoder->batch, &value, sizeof value);
    else if (step->output == TL_OUTPUT_TEXT)
        tl_append_real(decoder->text, value);
}

static TlDecodeResult decode_text(TlCtfDecoder *decoder, const TlStep *step)
{
    const char *text = (const char *)tl_ctf_decoder_bytes(decoder);
    guint64 size = step->load ? decoder->registers[step->load] : step->length;
    if (step->code == TL_STEP_STRING)
        size = strnlen(text, (decoder->end - decoder->position) / 8) + 1;
    if (!has_bytes(decoder, size))
        return TL_DECODE_SHORT;
    decoder->position += size * 8;
    if (step->output == TL_OUTPUT_TEXT)
        tl_append_field_value(
            decoder->text, &step->field,
            (TlPayload){.data = (const guint8 *)text, .size = (guint32)strnlen(text, size)});
    else if (step->output == TL_OUTPUT_BINARY && step->field.count)
        tl_batch_put(decoder->batch, text, step->field.count);
    else if (step->output == TL_OUTPUT_BINARY)
        tl_batch_put_text(decoder->batch, text, size);
    return TL_DECODED;
}

static void punctuate(TlCtfDecoder *decoder, const TlStep *step, const char *text)
{
    if (step->output == TL_OUTPUT_TEXT)
        g_string_append(decoder->text, text);
}

static TlDecodeResult decode_array(TlCtfDecoder *decoder, const TlStep *step)
{
    guint64 length = step->load ? decoder->registers[step->load] : step->length;
    if (length > (guint64)decoder->elements_left)
        return TL_DECODE_INVALID;
    decoder->elements_left -= (gint64)length;
    if (step->output == TL_OUTPUT_BINARY && !step->field.count)
        tl_batch_put_integer(decoder->batch, length, 4);
    punctuate(decoder, step, "[");
    for (guint64 i = 0; i < length; i++) {
        guint64 before = decoder->position;
        punctuate(decoder, step, i ? ", " : "");
        TlDecodeResult result = tl_ctf_decode(decoder, step->steps);
        if (result != TL_DECODED)
            return result;
        /* Elements that take no room would cost time and memory without any input. */
        if (decoder->position == before && length > 64) {
            punctuate(decoder, step, ", …");
            break;
        }
    }
    punctuate(decoder, step, "]");
    return TL_DECODED;
}

static TlDecodeResult decode_variant(TlCtfDecoder *decoder, const TlStep *step)
{
    gint64 selector = (gint64)decoder->registers[step->load];
    TL_FOREACH (TlCtfOption, option, step->options)
        if (tl_label_covers(&option->range, selector, step->field.is_signed))
            return tl_ctf_decode(decoder, option->steps);
    return step->is_optional ? TL_DECODED : TL_DECODE_INVALID;
}

static G_GNUC_NO_INLINE TlDecodeResult decode_step(TlCtfDecoder *decoder, const TlStep *step)
{
    switch (step->code) {
    case TL_STEP_INTEGER:
    case TL_STEP_REAL:
        if (step->bits > decoder->end - decoder->position)
            return TL_DECODE_SHORT;
        if (step->code == TL_STEP_REAL)
            emit_real(decoder, step, take_bits(decoder, step));
        else
            emit_integer(decoder, step, take_bits(decoder, step), step->bits);
        return TL_DECODED;
    case TL_STEP_VARINT:
        return decode_varint(decoder, step);
    case TL_STEP_STRING:
    case TL_STEP_TEXT:
        return decode_text(decoder, step);
    case TL_STEP_ARRAY:
        return decode_array(decoder, step);
    case TL_STEP_VARIANT:
        return decode_variant(decoder, step);
    case TL_STEP_LITERAL:
        punctuate(decoder, step, step->literal);
        return TL_DECODED;
    default:
        tl_batch_put_text(decoder->batch, decoder->text->str, decoder->text->len);
        g_string_truncate(decoder->text, 0);
        return TL_DECODED;
    }
}

TlDecodeResult tl_ctf_decode(TlCtfDecoder *decoder, const GArray *steps)
{
    TL_FOREACH (TlStep, step, steps) {
        decoder->position = (decoder->position + step->align - 1) & ~(guint64)(step->align - 1);
        if (decoder->position > decoder->end)
            return TL_DECODE_SHORT;
        if (step->code != TL_STEP_COPY) {
            TlDecodeResult result = decode_step(decoder, step);
            if (result != TL_DECODED)
                return result;
            continue;
        }
        if (!has_bytes(decoder, step->length))
            return TL_DECODE_SHORT;
        tl_batch_put_padded(decoder->batch, tl_ctf_decoder_bytes(decoder), (guint32)step->length);
        decoder->position += step->length * 8;
    }
    return TL_DECODED;
}
