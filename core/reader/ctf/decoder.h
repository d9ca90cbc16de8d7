/* Runs plans over the bytes of a packet. Every read is checked against the window's end. */
#pragma once

#include "base/batch.h"
#include "reader/ctf/plan.h"

typedef enum {
    TL_DECODED,
    TL_DECODE_SHORT, /* the field runs past the window */
    TL_DECODE_INVALID,
} TlDecodeResult;

typedef struct {
    /* A window on the packet, with TL_BATCH_SLACK readable bytes after it. Positions are in bits
     * from the start of the packet. */
    const guint8 *window;
    guint64 window_start, position, end;

    guint64 clock; /* in cycles */
    guint64 roles[TL_CTF_ROLE_COUNT];
    guint8 role_bits[TL_CTF_ROLE_COUNT]; /* 0 if the role was not decoded */
    guint64 *registers;
    gint64 elements_left; /* array elements that this event may still have */
    TlBatch *batch;
    GString *text; /* the compound field so far */
} TlCtfDecoder;

TlDecodeResult tl_ctf_decode(TlCtfDecoder *decoder, const GArray *steps);

static inline const guint8 *tl_ctf_decoder_bytes(const TlCtfDecoder *decoder)
{
    return decoder->window + ((decoder->position - decoder->window_start) >> 3);
}

/* The clock after a timestamp that has only its low @bits. */
static inline guint64 tl_ctf_advance_clock(guint64 clock, guint64 low, guint bits)
{
    return bits == 64 ? low : clock + ((low - clock) & ((G_GUINT64_CONSTANT(1) << bits) - 1));
}

/* Like tl_ctf_decode() on the stream's event header. */
static inline TlDecodeResult tl_ctf_decode_header(TlCtfDecoder *decoder,
                                                  const TlCtfStreamPlan *stream)
{
    TlCtfShortHeader header = stream->short_header;
    guint bits = header.id_bits + header.time_bits;
    if (bits && decoder->position % 8 == 0 && decoder->position + bits <= decoder->end) {
        guint64 word = (guint64)tl_load_integer(tl_ctf_decoder_bytes(decoder), 8, FALSE);
        guint64 id = word & ((G_GUINT64_CONSTANT(1) << header.id_bits) - 1);
        if (id <= header.last_id) {
            decoder->roles[TL_CTF_EVENT_CLASS] = id;
            decoder->clock =
                tl_ctf_advance_clock(decoder->clock, word >> header.id_bits, header.time_bits);
            decoder->position += bits;
            return TL_DECODED;
        }
    }
    return tl_ctf_decode(decoder, stream->event_header);
}
