/* The kernel's printf, for trace_printk(), which records only its arguments. */
#pragma once

#include "reader/tracepoint/addresses.h"

enum { TL_NOT_GIVEN = -1, TL_FROM_ARGUMENT = -2 };

typedef struct {
    int width, precision; /* or one of the above */
    char sign;            /* of numbers that are not negative: '+', ' ' or 0 */
    char length;          /* 'l', 'h', 'L' for "ll", 'H' for "hh", or 0 */
    char letter;
    char extension; /* the letter after a 'p', or 0 */
    gboolean left_aligned, zero_padded, prefixed;
} TlConversion;

/* Steps over the conversion whose '%' is at @format. */
TlConversion tl_printk_take_conversion(const char **format);

static inline gboolean tl_conversion_is_symbol(const TlConversion *conversion)
{
    return conversion->extension && strchr("sSfFB", conversion->extension);
}

/* @arguments are as the kernel's vbin_printf() packs them. From the first that is missing, the
 * format is appended as it is. */
void tl_printk_append(GString *out, const char *format, TlBytes arguments, guint long_size,
                      TlKernelAddresses *addresses);
