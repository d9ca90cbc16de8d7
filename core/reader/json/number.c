#include "reader/json/number.h"

#include "base/limits.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

gboolean tl_json_parse_time(const char *text, gint64 *ns)
{
    enum { NS_DIGITS = 3, MAX_EXPONENT = 400 };
    if (!text)
        return FALSE;
    const char *whole = text + (*text == '-');
    gint64 n_whole = (gint64)strspn(whole, DIGITS);
    const char *fraction = whole + n_whole + (whole[n_whole] == '.');
    gint64 n_fraction = (gint64)strspn(fraction, DIGITS), exponent = 0;
    const char *rest = fraction + n_fraction;
    if (!n_whole || (*rest && (g_ascii_tolower(*rest) != 'e' ||
                               !g_ascii_string_to_signed(rest + 1, 10, -MAX_EXPONENT, MAX_EXPONENT,
                                                         &exponent, NULL))))
        return FALSE;
    /* The digit after the last of the nanoseconds rounds them. */
    gint64 value = 0, n_digits = n_whole + exponent + NS_DIGITS;
    for (gint64 i = 0; i <= n_digits; i++) {
        int digit = 0;
        if (i < n_whole + n_fraction)
            digit = (i < n_whole ? whole[i] : fraction[i - n_whole]) - '0';
        if (i == n_digits)
            value += digit >= 5;
        else if (value >= TL_MAX_TIME / 10)
            return FALSE;
        else
            value = value * 10 + digit;
    }
    *ns = *text == '-' ? -value : value;
    return TRUE;
}

gboolean tl_json_parse_integer(const char *text, gint64 *value)
{
    const char *digits = text + (*text == '-');
    if (!*digits || digits[strspn(digits, DIGITS)])
        return FALSE;
    errno = 0;
    *value = g_ascii_strtoll(text, NULL, 10);
    return errno == 0;
}

gboolean tl_json_parse_real(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end > text && !*end && isfinite(*value);
}
