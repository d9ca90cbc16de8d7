#include "store/squeeze.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

/* The masks come first, and then the bytes that they keep. The last word is filled up with zeros.
 */
enum { WORD = 8, NO_BYTE = 0x80 };

static guint8 *squeeze_plainly(const guint8 *bytes, gsize size, guint8 *masks, guint8 *kept)
{
    memset(masks, 0, (size + WORD - 1) / WORD);
    for (gsize i = 0; i < size; i++) {
        *kept = bytes[i];
        kept += bytes[i] != 0;
        masks[i / WORD] |= (bytes[i] != 0) << i % WORD;
    }
    return kept;
}

static void expand_plainly(const guint8 *masks, const guint8 *kept, guint8 *bytes, gsize n_words)
{
    for (gsize i = 0; i < n_words * WORD; i++) {
        guint is_kept = masks[i / WORD] >> i % WORD & 1;
        bytes[i] = *kept & -is_kept;
        kept += is_kept;
    }
}

#ifdef __x86_64__
#define NARROW __attribute__((target("ssse3,popcnt")))
#define WIDE __attribute__((target("avx512bw,avx512vbmi2,popcnt")))
enum { WIDE_WORDS = 8 };

/* For each mask, where each byte of the result comes from. */
static guint8 gathering[256][WORD], spreading[256][WORD];

static gpointer choose_vectors(gpointer unused)
{
    memset(spreading, NO_BYTE, sizeof spreading);
    for (guint mask = 0; mask < 256; mask++)
        for (guint place = 0, count = 0; place < WORD; place++)
            if (mask >> place & 1) {
                gathering[mask][count] = place;
                spreading[mask][place] = count++;
            }
    if (!__builtin_cpu_supports("ssse3") || !__builtin_cpu_supports("popcnt"))
        return GUINT_TO_POINTER(TL_VECTORS_NONE);
    return GUINT_TO_POINTER(__builtin_cpu_supports("avx512bw") &&
                                    __builtin_cpu_supports("avx512vbmi2")
                                ? TL_VECTORS_WIDE
                                : TL_VECTORS_NARROW);
}

TlVectors tl_best_vectors(void)
{
    static GOnce best = G_ONCE_INIT;
    return GPOINTER_TO_UINT(g_once(&best, choose_vectors, NULL));
}

WIDE static guint8 *squeeze_wide(const guint8 *bytes, gsize n_words, guint8 *masks, guint8 *kept)
{
    for (gsize i = 0; i < n_words; i += WIDE_WORDS) {
        __m512i words = _mm512_loadu_si512(bytes + i * WORD);
        guint64 mask = _mm512_test_epi8_mask(words, words);
        memcpy(masks + i, &mask, sizeof mask);
        _mm512_storeu_si512(kept, _mm512_maskz_compress_epi8(mask, words));
        kept += __builtin_popcountll(mask);
    }
    return kept;
}

NARROW static guint8 *squeeze_narrow(const guint8 *bytes, gsize n_words, guint8 *masks,
                                     guint8 *kept)
{
    for (gsize i = 0; i < n_words; i++) {
        __m128i word = _mm_loadu_si64(bytes + i * WORD);
        guint8 mask = masks[i] = ~_mm_movemask_epi8(_mm_cmpeq_epi8(word, _mm_setzero_si128()));
        _mm_storeu_si64(kept, _mm_shuffle_epi8(word, _mm_loadu_si64(gathering[mask])));
        kept += __builtin_popcount(mask);
    }
    return kept;
}

/* Each of these two stops once the kept bytes would lie past @end, and returns where they got to.
 */
WIDE static const guint8 *expand_wide(const guint8 *masks, const guint8 *kept, const guint8 *end,
                                      guint8 *bytes, gsize n_words)
{
    for (gsize i = 0; i < n_words && kept <= end; i += WIDE_WORDS) {
        guint64 mask;
        memcpy(&mask, masks + i, sizeof mask);
        _mm512_storeu_si512(bytes + i * WORD,
                            _mm512_maskz_expand_epi8(mask, _mm512_loadu_si512(kept)));
        kept += __builtin_popcountll(mask);
    }
    return kept;
}

NARROW static const guint8 *expand_narrow(const guint8 *masks, const guint8 *kept,
                                          const guint8 *end, guint8 *bytes, gsize n_words)
{
    for (gsize i = 0; i < n_words && kept <= end; i++) {
        _mm_storeu_si64(bytes + i * WORD, _mm_shuffle_epi8(_mm_loadu_si64(kept),
                                                           _mm_loadu_si64(spreading[masks[i]])));
        kept += __builtin_popcount(masks[i]);
    }
    return kept;
}
#else
TlVectors tl_best_vectors(void)
{
    return TL_VECTORS_NONE;
}
#endif

gsize tl_squeeze(const guint8 *bytes, gsize size, guint8 *squeezed, TlVectors vectors)
{
    guint8 *kept = squeezed + (size + WORD - 1) / WORD;
    gsize done = 0;
#ifdef __x86_64__
    if (vectors != TL_VECTORS_NONE) {
        gsize wide = vectors == TL_VECTORS_WIDE ? size / WORD / WIDE_WORDS * WIDE_WORDS : 0;
        done = size / WORD;
        if (wide)
            kept = squeeze_wide(bytes, wide, squeezed, kept);
        kept = squeeze_narrow(bytes + wide * WORD, done - wide, squeezed + wide, kept);
    }
#endif
    return squeeze_plainly(bytes + done * WORD, size - done * WORD, squeezed + done, kept) -
           squeezed;
}

gboolean tl_unsqueeze(const guint8 *squeezed, gsize squeezed_size, guint8 *bytes, gsize size,
                      TlVectors vectors)
{
    gsize n_words = (size + WORD - 1) / WORD, n_kept = 0;
    if (n_words > squeezed_size)
        return FALSE;
    const guint8 *kept = squeezed + n_words;
#ifdef __x86_64__
    if (vectors != TL_VECTORS_NONE) {
        const guint8 *end = squeezed + squeezed_size;
        gsize wide = vectors == TL_VECTORS_WIDE ? n_words / WIDE_WORDS * WIDE_WORDS : 0;
        if (wide)
            kept = expand_wide(squeezed, kept, end, bytes, wide);
        return expand_narrow(squeezed + wide, kept, end, bytes + wide * WORD, n_words - wide) ==
               end;
    }
#endif
    for (gsize i = 0; i < n_words; i++)
        n_kept += __builtin_popcount(squeezed[i]);
    if (n_words + n_kept == squeezed_size)
        expand_plainly(squeezed, kept, bytes, n_words);
    return n_words + n_kept == squeezed_size;
}

gboolean tl_store_file_get(TlStoreFile *file, TlExtent extent, gsize size, GByteArray *bytes,
                           GByteArray *scratch)
{
    gboolean is_plausible = size / WORD <= extent.size && size < G_MAXINT32;
    if (is_plausible) {
        g_byte_array_set_size(scratch, extent.size + TL_SQUEEZE_SLACK);
        g_byte_array_set_size(bytes, (guint)size + TL_SQUEEZE_SLACK);
    }
    if (is_plausible && tl_store_file_read(file, extent, scratch->data) &&
        tl_unsqueeze(scratch->data, extent.size, bytes->data, size, tl_best_vectors()))
        return TRUE;
    tl_store_file_set_damaged(file);
    return FALSE;
}
