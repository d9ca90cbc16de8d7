#include "reader/tracepoint/printk.h"

enum { MAX_WIDTH = 1024, MAX_MESSAGE_BYTES = 16 << 10 };

typedef struct {
    TlBytes bytes;
    const guint8 *start;
    guint long_size;
    TlKernelAddresses *addresses;
} Arguments;

static int take_count(const char **at, int fallback)
{
    if (**at == '*') {
        (*at)++;
        return TL_FROM_ARGUMENT;
    }
    if (!g_ascii_isdigit(**at))
        return fallback;
    char *end;
    guint64 count = g_ascii_strtoull(*at, &end, 10);
    *at = end;
    return (int)MIN(count, MAX_WIDTH);
}

static char take_length(const char **at)
{
    char letter = **at;
    if (!letter || !strchr("hlLzZt", letter))
        return 0;
    gboolean doubled = *++*at == letter;
    *at += doubled;
    if (letter == 'h')
        return doubled ? 'H' : 'h';
    return doubled || letter == 'L' ? 'L' : 'l';
}

TlConversion tl_printk_take_conversion(const char **format)
{
    TlConversion conversion = {.precision = TL_NOT_GIVEN};
    const char *at = *format + 1;
    for (; *at && strchr("-+ #0", *at); at++) {
        conversion.left_aligned |= *at == '-';
        conversion.zero_padded |= *at == '0';
        conversion.prefixed |= *at == '#';
        if (*at == '+' || (*at == ' ' && !conversion.sign))
            conversion.sign = *at;
    }
    conversion.width = take_count(&at, TL_NOT_GIVEN);
    if (*at == '.') {
        at++;
        conversion.precision = take_count(&at, 0);
    }
    conversion.length = take_length(&at);
    conversion.letter = *at;
    at += *at != '\0';
    if (conversion.letter == 'p' && g_ascii_isalnum(*at))
        for (conversion.extension = *at; g_ascii_isalnum(*at);)
            at++;
    *format = at;
    return conversion;
}

/* Integers are aligned to their size, but to no more than four bytes. */
static guint64 take_integer(Arguments *arguments, guint size)
{
    gsize used = arguments->bytes.at - arguments->start;
    tl_bytes_take(&arguments->bytes, -used % MIN(size, 4));
    return tl_bytes_integer(&arguments->bytes, size);
}

static void pad(GString *out, gsize place, int count, char filler)
{
    char padding[MAX_WIDTH];
    if (count > 0)
        g_string_insert_len(out, (gssize)place, memset(padding, filler, count), count);
}

static void append_integer(GString *out, const TlConversion *conversion, Arguments *arguments)
{
    guint size = conversion->length == 'l'   ? arguments->long_size
                 : conversion->length == 'L' ? 8
                 : conversion->length == 'h' ? 2
                 : conversion->length == 'H' ? 1
                                             : 4;
    guint64 value = take_integer(arguments, size);
    gsize start = out->len;
    char letter = conversion->letter;
    gboolean is_signed = letter == 'd' || letter == 'i';
    if (is_signed && tl_sign_extend(value, size * 8) < 0) {
        value = -(guint64)tl_sign_extend(value, size * 8);
        g_string_append_c(out, '-');
    } else if (is_signed && conversion->sign) {
        g_string_append_c(out, conversion->sign);
    } else if (conversion->prefixed && g_ascii_tolower(letter) == 'x') {
        g_string_append_c(g_string_append_c(out, '0'), letter);
    } else if (conversion->prefixed && letter == 'o' && value) {
        g_string_append_c(out, '0');
    }
    int digits = MAX(conversion->precision, 1);
    if (conversion->zero_padded && !conversion->left_aligned)
        digits = MAX(digits, conversion->width - (int)(out->len - start));
    g_string_append_printf(out,
                           letter == 'x'   ? "%.*llx"
                           : letter == 'X' ? "%.*llX"
                           : letter == 'o' ? "%.*llo"
                                           : "%.*llu",
                           digits, (unsigned long long)value);
}

static gboolean starts_with_text(TlBytes bytes)
{
    gsize length = tl_bytes_text_length(bytes);
    for (gsize i = 0; i < length; i++)
        if (!g_ascii_isprint(bytes.at[i]))
            return FALSE;
    return length > 0 && length < bytes.left;
}

static void append_pointer(GString *out, const TlConversion *conversion, Arguments *arguments)
{
    /* From Linux 4.16, what a pointer leads to, such as %pI4's address, is recorded as text. */
    if (conversion->extension && !strchr("sSfFxKe", conversion->extension) &&
        starts_with_text(arguments->bytes)) {
        g_string_append(out, tl_bytes_take_text(&arguments->bytes));
        return;
    }
    guint64 address = take_integer(arguments, arguments->long_size);
    const TlKernelText *symbol = tl_conversion_is_symbol(conversion)
                                     ? tl_kernel_symbol_at(arguments->addresses, address)
                                     : NULL;
    if (!symbol) {
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", address);
        return;
    }
    g_string_append(out, symbol->text);
    if (g_ascii_isupper(conversion->extension))
        g_string_append_printf(out, "+0x%" G_GINT64_MODIFIER "x", address - symbol->address);
}

static gboolean append_conversion(GString *out, TlConversion conversion, Arguments *arguments)
{
    if (conversion.width == TL_FROM_ARGUMENT) {
        gint64 width = (gint32)take_integer(arguments, 4);
        conversion.left_aligned |= width < 0;
        conversion.width = (int)MIN(ABS(width), MAX_WIDTH);
    }
    if (conversion.precision == TL_FROM_ARGUMENT) {
        gint32 precision = (gint32)take_integer(arguments, 4);
        conversion.precision = CLAMP(precision, 0, MAX_WIDTH);
    }
    gsize start = out->len;
    if (conversion.letter == '%') {
        g_string_append_c(out, '%');
    } else if (conversion.letter == 'c') {
        char character = (char)take_integer(arguments, 1);
        g_string_append_len(out, &character, character != '\0');
    } else if (conversion.letter == 's') {
        g_string_append_printf(out, "%.*s", conversion.precision,
                               tl_bytes_take_text(&arguments->bytes));
    } else if (conversion.letter == 'p') {
        append_pointer(out, &conversion, arguments);
    } else if (conversion.letter && strchr("diuxXo", conversion.letter)) {
        append_integer(out, &conversion, arguments);
    } else {
        return FALSE;
    }
    pad(out, conversion.left_aligned ? out->len : start, conversion.width - (int)(out->len - start),
        ' ');
    return !arguments->bytes.failed;
}

void tl_printk_append(GString *out, const char *format, TlBytes arguments, guint long_size,
                      TlKernelAddresses *addresses)
{
    Arguments rest = {
        .bytes = arguments, .start = arguments.at, .long_size = long_size, .addresses = addresses};
    gsize limit = out->len + MAX_MESSAGE_BYTES;
    for (const char *percent; out->len < limit && (percent = strchr(format, '%'));) {
        gsize length = g_string_append_len(out, format, percent - format)->len;
        format = percent;
        if (!append_conversion(out, tl_printk_take_conversion(&format), &rest)) {
            g_string_truncate(out, length);
            format = percent;
            break;
        }
    }
    g_string_append(out, format);
}
